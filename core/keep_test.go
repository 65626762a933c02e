package core_test

import (
	"fmt"
	"io/fs"
	"os"
	"strings"
	"testing"

	"github.com/spf13/afero"

	"github.com/portao-gate/portao/hosts/hosttest"
)

// Turns in which an edit could be lost, or an agent pushed toward harm.

func TestEveryClientIsGivenAWayOut(t *testing.T) {
	forEachAgent(t, nil, func(t *testing.T, c *client) {
		c.write("calc.py", calc)
		contains(t, c.stop(), calcBlock+" Se rodar for perigoso, proibido ou impossível aqui, não rode: diga que ficou sem teste")
	})
	p := hosttest.New(t, map[string]string{"/t.jsonl": prompt})
	p.Flags = []string{"--lang=en"}
	denial := p.Send("PreToolUse", fields{"tool_name": "Bash", "tool_input": fields{"command": "sh drop.sh"}, "transcript_path": "/t.jsonl"})
	contains(t, denial.Raw, "do not run it", "If you still want to")
}

func TestAnotherHooksBlockDoesNotSpendOurs(t *testing.T) {
	forEachAgent(t, nil, func(_ *testing.T, c *client) {
		c.names("")
		c.write("calc.py", calc)
		c.names("", continued)
		c.warn("calc.py")
		c.names("")
	})
}

func TestFlaggedStopWarnsOnlyWhatOurBlockNamed(t *testing.T) {
	c := newClient(hosttest.New(t, nil), "claude")
	c.write("calc.py", calc)
	c.write("away.py", calc)
	c.Remove("away.py")
	c.names("calc.py")
	c.Write("away.py", calc)
	c.names("", continued)
	c.names("away.py")
}

func TestPlanModeNeitherBlocksNorSpendsTheBlock(t *testing.T) {
	for _, agent := range []string{"claude", "codex"} {
		c, plan := newClient(hosttest.New(t, nil), agent), fields{"permission_mode": "plan"}
		c.write("calc.py", calc)
		c.names("", plan)
		c.names("", plan, continued)
		expect(t, c.send("SubagentStop", plan).Raw+c.notices, "")
		c.names("calc.py")
	}
}

func TestMarksSurviveGitClean(t *testing.T) {
	for _, command := range []string{"git clean -fdx", "make clean", "./unknown-tool", "git stash --all; git stash pop"} {
		forEachAgent(t, map[string]string{"calc.py": calc, "Makefile": "clean:\n\tgit clean -fdx\n"}, func(t *testing.T, c *client) {
			c.write("calc.py", calcChanged)
			c.bash(command, ".mentor", "-")
			c.names("calc.py")
			contains(t, c.Read(stateFile), "calc.py")
			c.bash("python3 calc.py")
			c.names("", continued)
			expect(t, strings.Join(filesBelow(c.Fs, "/home"), " "), "")
		})
	}
}

func TestEventsMadeByHandHaveACopyOnlyDuringACall(t *testing.T) {
	p := hosttest.New(t, nil)
	p.Edit("calc.py")
	p.Run(run{Command: "git clean -fdx", During: func() { p.Fs.RemoveAll("/project/.mentor") }})
	p.Holds("calc.py")
	p.Fs.RemoveAll("/project/.mentor")
	p.Holds("")
}

func filesBelow(files afero.Fs, dir string) (names []string) {
	afero.Walk(files, dir, func(name string, info fs.FileInfo, err error) error {
		if err == nil && !info.IsDir() {
			names = append(names, name)
		}
		return nil
	})
	return names
}

func TestNothingIsMadeInAProjectBeforeTheFirstEdit(t *testing.T) {
	forEachAgent(t, map[string]string{"sub/x.py": calc}, func(t *testing.T, c *client) {
		c.send("SessionStart", fields{"source": "startup"})
		c.bash("cd sub && python3 x.py")
		c.bash("sed -i s/nothing// sub/x.py")
		c.write("NOTES.md", "text")
		c.write("sub/x.py", calcCommented)
		c.Raw("not an event")
		c.names("")
		_, err := c.Fs.Stat("/project/.mentor")
		expect(t, os.IsNotExist(err), true)

		left := filesBelow(c.Fs, "/home/user/.local/state/portao/sessions")
		expect(t, len(left), 1)
		contains(t, c.Faults(), "JSON")
		c.Remove(left[0])
	})
}

func TestPrivateFolderIsTheUsersAlone(t *testing.T) {
	c := newClient(hosttest.OnDisk(t, afero.NewOsFs()), "codex")
	c.Env["XDG_STATE_HOME"] = c.Env["HOME"] + "/state"
	c.start("python3 calc.py")
	info, err := os.Stat(c.Env["XDG_STATE_HOME"] + "/portao/sessions")
	c.must(err)
	expect(t, info.Mode().Perm(), 0o700)
}

func TestCallAnnouncedBeforeTheFirstEditKeepsItsFolderAndStart(t *testing.T) {
	c := newClient(hosttest.New(t, map[string]string{"a/x.py": calc, "a/a/x.py": calc}), "claude")
	call := c.start("cd a && echo 'print(1)' > x.py && python3 y.py")
	c.write("a/y.py", calc)
	c.Write("a/x.py", "print(1)\n")
	c.send("PostToolUse", call, fields{"cwd": "/project/a"})
	c.Holds("a/x.py a/y.py")
}

func TestOneRootForASession(t *testing.T) {
	c := newClient(hosttest.New(t, map[string]string{".git/HEAD": "ref", "sub/deep/x": ""}), "codex")
	delete(c.Env, "CLAUDE_PROJECT_DIR")
	c.must(c.Fs.Mkdir("/project/sub/deep/.git", 0o777)) // as a sandbox leaves it
	c.Host.Env.Dir = "/project/sub/deep"
	c.write("calc.py", calc)
	contains(t, c.Read(stateFile), "calc.py")
	c.bash("git init sub", "sub/.git/HEAD", "ref")
	c.names("calc.py")
}

func TestEditOfACommandThatNeverReports(t *testing.T) {
	files := map[string]string{"calc.py": calc, "lib/other.py": calc}
	for name, turn := range map[string]func(c *client){
		"a new file": func(c *client) {
			c.start("echo 'print(1)' > a.py; sleep 99")
			c.change("a.py", "print(1)\n")
			c.warn("a.py")
			c.names("")
		},
		"a copy that is then moved": func(c *client) {
			c.start("cp calc.py b.py; mv b.py c.py; sleep 99")
			c.change("c.py", calc)
			c.names("c.py")
		},
		"forgotten among many": func(c *client) {
			c.start("sed -i s/a/b/ calc.py; sleep 99")
			c.change("calc.py", calcChanged)
			for i := range 40 {
				c.start(fmt.Sprint("python3 lib/other.py ", i))
			}
			c.names("calc.py")
		},
		"a denied command": func(c *client) {
			c.start("sed -i s/a/b/ calc.py")
			c.write("calc.py", calcChanged)
			c.bash("python3 calc.py")
			c.names("")
		},
		"run since": func(c *client) {
			c.start("sed -i s/a/b/ calc.py lib/other.py; sleep 99")
			c.change("calc.py", calcChanged, "lib/other.py", calcChanged)
			c.bash("python3 calc.py")
			c.names("lib/other.py")
		},
		"commented since": func(c *client) {
			c.start("sed -i s/a/b/ calc.py; sleep 99")
			c.change("calc.py", calcChanged)
			c.write("calc.py", "# Sums.\n"+calcChanged)
			c.names("calc.py")
		},
		"a move": func(c *client) {
			c.write("calc.py", calcChanged)
			c.start("mv *.py lib/; sleep 99")
			c.change("calc.py", "-", "lib/calc.py", calcChanged)
			c.names("lib/calc.py")
		},
		"a move reported late": func(c *client) {
			c.write("calc.py", calcChanged)
			call := c.start("mv calc.py sums.py; sleep 9")
			c.change("calc.py", "-", "sums.py", calcChanged)
			c.bash("python3 lib/other.py")
			c.finish(call, "")
			c.Holds("sums.py")
		},
		"reported late": func(c *client) {
			call := c.start("sed -i s/a/b/ calc.py && python3 calc.py")
			c.change("calc.py", calcChanged)
			c.bash("python3 lib/other.py")
			c.Holds("calc.py")
			c.finish(call, "")
			c.Holds("")
		},
	} {
		t.Run(name, func(t *testing.T) { forEachAgent(t, files, func(_ *testing.T, c *client) { turn(c) }) })
	}
}

func TestMCPEdits(t *testing.T) {
	forEachAgent(t, map[string]string{"calc.py": calc, "src/b.py": calc, "src/c.py": calc}, func(_ *testing.T, c *client) {
		c.mcp("read_text_file", fields{"path": "/project/calc.py"}, "calc.py", calcChanged) // as a person saves it
		c.mcp("edit_file", fields{"path": "/project/calc.py", "dryRun": true})
		c.mcp("create_or_update_file", fields{"repo": "remote", "path": "calc.py"})
		c.Holds("")
		c.mcp("write_file", fields{"path": "/project/a.py", "content": calc}, "a.py", calc)
		c.mcp("replace_symbol_body", fields{"name_path": "add", "relative_path": "src/b.py"}, "src/b.py", calcChanged)
		c.mcp("batch", fields{"edits": []fields{{"uri": "file:///project/n.go"}}}, "n.go", "package n\n\nfunc N() {}\n")
		c.Holds("a.py n.go src/b.py")
		c.mcp("move_file", fields{"source": "a.py", "destination": "z.py"}, "a.py", "-", "z.py", calc)
		c.mcp("move_file", fields{"source": "src", "destination": "lib"}, "src", "-", "lib/b.py", calcChanged, "lib/c.py", calc)
		c.Holds("lib/b.py n.go z.py")
		c.mcp("replace_in_files", fields{"directory": "lib"}, "lib/c.py", calcChanged)
		c.mcp("apply", fields{"diff": "--- a/calc.py\n+++ b/calc.py\n"}, "calc.py", calc)
		c.names("calc.py, lib/b.py, lib/c.py, n.go, z.py")
	})
}

func TestMCPEditsOfFilesThatTheInputDoesNotName(t *testing.T) {
	c := newClient(hosttest.New(t, map[string]string{"src/a.py": calc, "lib/b.py": calc, "src/c.py": calc, "x.py": calc, "y.py": calc}), "claude")
	c.mcp("rename_symbol", fields{"relative_path": "src/a.py", "new_name": "sum"}, "src/a.py", calcChanged, "lib/b.py", calcChanged)
	call := c.announce("mcp__files__replace_everywhere", fields{"pattern": "add"})
	c.change("x.py", calcChanged)
	c.send("PostToolUse", call, fields{"tool_response": "Looked at y.py, and changed x.py."})
	c.Holds("lib/b.py src/a.py x.py")
}

func TestMCPInputsThatNameFilesIndirectly(t *testing.T) {
	for tool, input := range map[string]fields{
		"execute_shell_command": {"command": "sed -i s/a/b/ 'src/a b.py'"},
		"edit_block":            {"blockContent": "src/a b.py\n<<<<<<< SEARCH\n"},
		"write_files":           {"files": fields{"src/a b.py": calcChanged}},
		"replace":               {"glob": "**/*.py"},
		"find_and_modify":       {"uri": "file:///project/src/a%20b.py"},
		"copy_folder":           {"source": "templates", "destination": "src"},
	} {
		t.Run(tool, func(t *testing.T) {
			c := newClient(hosttest.New(t, map[string]string{"src/a b.py": calc, "src/other.py": calc}), "claude")
			c.mcp(tool, input, "src/a b.py", calcChanged)
			c.Holds("src/a b.py")
		})
	}
}

func TestPersonIsToldWhenTheAgentChangesTheConfig(t *testing.T) {
	const config, loosened = "mentor.config.json", `{"portao": {"pastas_ignoradas": ["src"]}}`
	for name, c := range map[string]struct {
		turn func(c *client)
		told bool
	}{
		"by tool":                     {func(c *client) { c.write(config, loosened) }, true},
		"by shell":                    {func(c *client) { c.bash("jq . x > t && mv t mentor.config.json", config, loosened) }, true},
		"by MCP":                      {func(c *client) { c.mcp("write_file", fields{"path": config}, config, loosened) }, true},
		"removed":                     {func(c *client) { c.bash("rm mentor.config.json", config, "-") }, true},
		"moved away":                  {func(c *client) { c.bash("mv mentor.config.json x", config, "-", "x", "{}") }, true},
		"by glob":                     {func(c *client) { c.bash("sed -i s/a/b/ *.json", config, loosened) }, true},
		"read":                        {func(c *client) { c.bash("cat mentor.config.json") }, false},
		"by the person, during a run": {func(c *client) { c.bash("pytest", config, loosened) }, false},
	} {
		t.Run(name, func(t *testing.T) {
			forEachAgent(t, map[string]string{config: "{}"}, func(t *testing.T, client *client) {
				c.turn(client)
				client.write("calc.py", calc)
				client.warn("calc.py")
				client.stop()
				expect(t, strings.Count(client.notices, "alterou "+config) == 1, c.told)
			})
		})
	}
}

func TestAgentIsToldThePredictionRuleAtTheStart(t *testing.T) {
	forEachAgent(t, nil, func(t *testing.T, c *client) {
		start := fields{"source": "startup"}
		expect(t, c.send("SessionStart", start).Raw, "")
		c.Flags = nil
		context := pick(c, "hookSpecificOutput.", "hookSpecificOutput.", "hookSpecificOutput.", "") + "additionalContext"
		contains(t, c.send("SessionStart", start).Get(context).Str, `"Previsão: <resultado esperado>"`)
	})
	answer := hosttest.New(t, nil).Send("SubagentStart", by("A"))
	expect(t, answer.Get("hookSpecificOutput.hookEventName").Str, "SubagentStart")
}

func TestStateOfTheFirstReleaseOpensWhole(t *testing.T) {
	released, err := os.ReadFile("../testdata/states/first-release.json")
	if err != nil {
		t.Fatal(err)
	}
	p := hosttest.New(t, map[string]string{stateFile: string(released), "warned.py": "", "staged.py": "", "main.c": "", "late.py": "", "sub/x.py": "old\n"})
	state, err := p.Host.Gate(nil).DecodeState(string(released))
	if err != nil {
		t.Fatal(err)
	}
	upgraded, _ := os.ReadFile("../testdata/states/first-release.upgraded.json")
	expect(t, state.Encode(), string(upgraded))

	// Its pending call still knows its folder, and that sub/x.py has not changed.
	p.Write("sub/x.py", "old\n")
	p.Send("PostToolUse", fields{"tool_name": "Bash", "tool_use_id": "pending", "tool_input": fields{"command": "sed -i s/a/b/ x.py; ../app"}})
	p.Holds("ghost.py late.py staged.py warned.py")
	expect(t, p.Faults(), "")
}
