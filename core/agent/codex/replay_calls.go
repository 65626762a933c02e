package codex

import (
	"cmp"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/portao-gate/portao/core/agent"
	"github.com/portao-gate/portao/core/internal/shell"
)

// pastCall is one of the model's calls.
type pastCall struct {
	id, tool string
	input    gjson.Result // an object, or the text of a patch or a script
	at       time.Time
	output   string // so far, if it outlives its call
}

// result is what came back from a call.
type result struct {
	ending shell.Ending
	code   int
	output string
	handle string // by which the model polls it, if it has not ended
}

// maxKeptOutput bounds what is kept of a command that is polled again and again.
const maxKeptOutput = 1 << 20

func (r *reader) noteCall(body gjson.Result) {
	body = gjson.Parse(strings.Clone(body.Raw))
	call := &pastCall{id: body.Get("call_id").Str, tool: body.Get("name").Str, at: r.Now}
	call.input = body.Get("input")
	if arguments := body.Get("arguments"); arguments.Exists() {
		call.input = gjson.Parse(arguments.Str)
	}
	r.calls[call.id] = call
}

// outputEvents returns the events that the hook had when a call returned.
func (r *reader) outputEvents(body gjson.Result) []*agent.Event {
	id := body.Get("call_id").Str
	call := r.calls[id]
	if call == nil {
		return nil
	}
	delete(r.calls, id)
	res, ran := readResult(strings.Join(agent.Texts(body.Get("output")), ""))
	if ran && !r.hasItems {
		return r.callEvents(call, res)
	}
	return nil
}

// callEvents returns the events of a call that ran. One that outlives its call has them when a poll sees it end.
func (r *reader) callEvents(call *pastCall, res result) []*agent.Event {
	if call.tool == "write_stdin" || call.tool == "wait" {
		handle := call.tool + cmp.Or(call.input.Get("session_id").String(), call.input.Get("cell_id").String())
		call = r.running[handle]
		delete(r.running, handle)
		if call == nil {
			return nil
		}
		res.output = call.output + res.output
	}
	if res.handle != "" {
		call.output = strings.Clone(res.output[max(len(res.output)-maxKeptOutput, 0):])
		r.running[strings.Clone(res.handle)] = call
		return nil
	}
	switch call.tool {
	case "exec":
		return r.scriptEvents(call, res)
	case "apply_patch":
		if res.code == 0 {
			return r.patchEvents(cmp.Or(call.input.Str, call.input.Get("input").Str))
		}
	case "exec_command", "shell_command", "shell":
		ev := r.Event(agent.AfterCommand)
		ev.Call, ev.Duration, ev.WorkDir = call.id, r.Now.Sub(call.at), call.input.Get("workdir").Str
		ev.Command, ev.PowerShell = r.commandOf(call.input)
		ev.Ended(res.ending, res.code, res.output)
		return []*agent.Event{ev}
	}
	return nil
}

// commandOf returns a shell call's command, which is a line or a list of words.
func (r *reader) commandOf(input gjson.Result) (command string, powerShell bool) {
	given := input.Get("command")
	if !given.IsArray() {
		program := input.Get("shell").Str
		onWindows := len(r.Root) > 1 && r.Root[1] == ':'
		return cmp.Or(input.Get("cmd").Str, given.Str), isPowerShell(program) || program == "" && onWindows
	}
	words := given.Array()
	if len(words) > 1 && isPowerShell(words[0].Str) {
		return words[len(words)-1].Str, true
	}
	texts := make([]string, len(words))
	for i, word := range words {
		texts[i] = word.Str
	}
	return shell.Join(texts), false
}

// readResult reads the text that the model got. It reports false for a refusal, an abort or a failed patch.
func readResult(text string) (res result, ran bool) {
	if strings.HasPrefix(text, "{") {
		return readResultObject(gjson.Parse(text))
	}
	if strings.HasPrefix(text, "Command: ") { // which may hold anything
		_, text, _ = strings.Cut(text, "\nChunk ID: ")
	}
	header, output, ran := strings.Cut(text, "\nOutput:\n")
	res = result{ending: shell.Unreported, output: output}
	for line := range strings.SplitSeq(header, "\n") {
		split := strings.LastIndexByte(line, ' ') + 1
		switch label, value := line[:split], line[split:]; {
		case label == "Process exited with code " || label == "Exit code: ":
			res.ending = shell.Exited
			res.code, _ = strconv.Atoi(value)
		case label == "Process running with session ID ":
			res.handle = "write_stdin" + value
		case label == "Script running with cell ID ":
			res.handle = "wait" + value
		case line == "Script failed":
			res.code = 1
		}
	}
	return res, ran
}

// readResultObject reads a result that is JSON: an older tool's, or one that a script printed.
func readResultObject(object gjson.Result) (res result, ran bool) {
	res = result{ending: shell.Exited, output: object.Get("output").Str}
	if session := object.Get("session_id"); session.Type == gjson.Number {
		res.handle = "write_stdin" + session.String()
		return res, true
	}
	code := object.Get("[exit_code,metadata.exit_code].0")
	res.code = int(code.Int())
	return res, code.Type == gjson.Number
}
