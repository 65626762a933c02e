//go:build unix

package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"strings"

	"github.com/tidwall/gjson"
)

type object = map[string]any

func encode(value any) string { return string(must(json.Marshal(value))) }

// project is a scratch project whose files, outputs and transcripts grow with size.
type project struct {
	dir, root, state string
	size             int
	dirty            []string
}

// row is an event, the state before it, and a test of the result.
type row struct {
	in                        *project
	agent, name, event, state string
	holds                     func(answer, state string) bool
}

// dialect is how an agent spells events and transcript lines.
type dialect struct {
	name, transcript string
	common           object
	before           func(command, dir string) object
	after            func(command, dir, output string) object
	edit             func(file, text string) object
	stop             object
	prompt           object
	said             func(text string) object
}

func hookStyle(tool string, events [2]string, response func(output string) any) (func(string, string) object, func(string, string, string) object) {
	before := func(command, dir string) object {
		return object{"hook_event_name": events[0], "tool_name": tool, "tool_input": object{"command": command}, "cwd": dir}
	}
	return before, func(command, dir, output string) object {
		return merge(before(command, dir), object{"hook_event_name": events[1], "tool_response": response(output)})
	}
}

func merge(a, b object) object {
	a = maps.Clone(a)
	maps.Copy(a, b)
	return a
}

func (p *project) dialects() []dialect {
	standard := [2]string{"PreToolUse", "PostToolUse"}
	claude := dialect{name: "claude", common: object{"tool_use_id": "call", "prompt_id": "turn"}, stop: object{"hook_event_name": "Stop"},
		prompt: object{"type": "user", "promptId": "turn", "message": object{"content": "go"}},
		said:   func(text string) object { return object{"type": "assistant", "message": object{"content": text}} },
		edit: func(file, text string) object {
			input := object{"file_path": file, "content": text}
			return object{"hook_event_name": "PostToolUse", "tool_name": "Write", "tool_input": input, "tool_response": input}
		}}
	claude.before, claude.after = hookStyle("Bash", standard, func(output string) any { return object{"stdout": output} })
	codex := dialect{name: "codex", common: object{"tool_use_id": "call", "turn_id": "turn"}, stop: claude.stop,
		prompt: object{"type": "event_msg", "payload": object{"type": "task_started", "turn_id": "turn"}},
		said: func(text string) object {
			return object{"type": "response_item", "payload": object{"type": "message", "role": "assistant", "content": text}}
		},
		edit: func(file, text string) object {
			patch := "*** Begin Patch\n*** Add File: " + file + "\n" + text + "*** End Patch\n"
			return object{"hook_event_name": "PostToolUse", "tool_name": "apply_patch", "tool_input": object{"command": patch}}
		}}
	codex.before, codex.after = hookStyle("Bash", standard, func(output string) any { return output })
	gemini := dialect{name: "gemini", common: object{}, stop: object{"hook_event_name": "AfterAgent"},
		prompt: object{"type": "user", "content": "go"},
		said:   func(text string) object { return object{"type": "gemini", "content": text} },
		edit: func(file, text string) object {
			return merge(claude.edit(file, text), object{"hook_event_name": "AfterTool", "tool_name": "write_file"})
		}}
	gemini.before, gemini.after = hookStyle("run_shell_command", [2]string{"BeforeTool", "AfterTool"},
		func(output string) any { return object{"llmContent": "Output: " + output} })
	copilot := dialect{name: "copilot", common: object{"sessionId": "bench"}, stop: object{"stopReason": "end_turn"},
		prompt: object{"type": "user.message", "data": object{"content": "go"}},
		said: func(text string) object {
			return object{"type": "assistant.message", "data": object{"content": text, "toolRequests": []object{{"name": "view"}}}}
		},
		before: func(command, dir string) object {
			return object{"toolName": "bash", "toolArgs": object{"command": command}, "cwd": dir}
		},
		edit: func(file, text string) object {
			return object{"toolName": "create", "toolArgs": object{"path": file, "file_text": text}, "toolResult": object{"resultType": "success"}}
		}}
	copilot.after = func(command, dir, output string) object {
		return merge(copilot.before(command, dir), object{"toolResult": object{"textResultForLlm": output + "<shellId: 0 completed with exit code 0>"}})
	}
	all := []dialect{claude, codex, gemini, copilot}
	for i := range all {
		all[i].transcript = p.dir + "/" + all[i].name + ".jsonl"
	}
	all[3].transcript = p.dir + "/session-state/bench/events.jsonl"
	return all
}

func emptyProject(dir string, size int) *project {
	return &project{dir: dir, root: dir + "/project", state: dir + "/project/.mentor/estado/bench.json", size: size}
}

// newProject returns a project with dirty files, and a transcript for each agent.
func newProject(dir string, size int) *project {
	p := emptyProject(dir, size)
	write(p.root+"/package.json", `{"scripts": {"lint": "eslint .", "test": "vitest run"}}`)
	write(p.root+"/tsconfig.json", `{"compilerOptions": {"paths": {"@/*": ["./src/*"]}}}`)
	write(p.root+"/src/main.ts", "import { next } from '@/part0'\nnext()\n")
	for i := range 3 * size {
		p.dirty = append(p.dirty, fmt.Sprintf("%s/src/part%d.ts", p.root, i))
		write(p.dirty[i], fmt.Sprintf("import { next as n } from './part%d'\n", i+1)+strings.Repeat("export function next() { return n() + 1 }\n", 60))
	}
	for _, d := range p.dialects() {
		turn := encode(d.prompt) + "\n" + strings.Repeat(encode(d.said(strings.Repeat("word ", 400)))+"\n", 3*size)
		write(d.transcript, "")
		file := must(os.OpenFile(d.transcript, os.O_APPEND|os.O_WRONLY, 0))
		for range 100 {
			must(file.WriteString(turn))
		}
		must(file.WriteString(encode(d.prompt) + "\n" + encode(d.said("Prediction: 5")) + "\n" + strings.SplitN(turn, "\n", 2)[1]))
		if d.name == "codex" { // its events leave the exit status to the transcript
			must(file.WriteString(encode(object{"payload": object{"item": object{"id": "call", "exit_code": 0}}}) + "\n"))
		}
		must(0, file.Close())
	}
	return p
}

// holds returns a test that the hook is silent, and that a file is dirty or is not.
func holds(file string, want bool) func(answer, state string) bool {
	return func(answer, state string) bool {
		return answer == "" && strings.Contains(gjson.Get(state, "sujos").Raw, file) == want
	}
}

// rows returns each agent's everyday events.
func (p *project) rows() (rows []row) {
	goSource := strings.TrimSpace(string(must(exec.Command("go", "env", "GOROOT").Output()))) + "/src"
	output, last := strings.Repeat("a line of ordinary output\n", 30*p.size), p.dirty[len(p.dirty)-1]
	for _, d := range p.dialects() {
		add := func(name string, event object, dirty []string, test func(_, _ string) bool) {
			event = merge(merge(object{"session_id": "bench", "cwd": p.root, "transcript_path": d.transcript}, d.common), event)
			rows = append(rows, row{p, d.name, name, encode(event), encode(object{"sujos": dirty, "avisados": []string{}}), test})
		}
		read := strings.Repeat("git diff --stat | head -20; ", p.size)
		add("before a read", d.before(read, p.root), p.dirty, holds(last, true))
		add("after a read", d.after(read, p.root, output), p.dirty, holds(last, true))
		add("after an edit", d.edit(p.root+"/src/main.ts", strings.Repeat("+let value = 12345\n", 450*p.size)), p.dirty, holds("main.ts", true))
		add("before a run, predicted", d.before("npm test", p.root), p.dirty, func(answer, state string) bool {
			return answer == "" && gjson.Get(state, "portao.calls").Exists()
		})
		add("after a run, by imports", d.after("npx tsx src/main.ts 2>&1 | tail", p.root, output), p.dirty, holds(last, false))
		add("after a task", d.after("npm run lint && npm test", p.root, output), p.dirty, holds(last, false))
		add("stop, blocked", d.stop, p.dirty, func(answer, _ string) bool { return strings.Contains(answer, "block") })
		if d.name != "claude" || p.size > 1 {
			continue
		}
		for _, c := range [][3]string{
			{"Go tree: own package", "go test ./...", "/strings/builder.go"},
			{"Go tree: by imports", "go test ./net/http", "/internal/bisect/bisect.go"},
			{"Go tree: never reached", "go test ./...", "/cmd/internal/objabi/flag.go"},
		} {
			add(c[0], d.after(c[1], goSource, ""), []string{goSource + c[2]}, holds(c[2], strings.HasSuffix(c[0], "reached")))
		}
	}
	return rows
}
