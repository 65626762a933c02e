package core_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/portao-gate/portao/hosts/hosttest"
)

const (
	outputFile  = "/tmp/tasks/job.output"
	syntaxError = "  File \"/project/calc.py\", line 1\n    print((\n          ^\nSyntaxError: '(' was never closed\n"
	traceback   = "Traceback (most recent call last):\n  File \"/project/calc.py\", line 1, in <module>\nZeroDivisionError: division by zero\n"
)

var testedProject = map[string]string{"calc.py": calc, "test_calc.py": "import calc\n"}

// launched returns a Claude Code session with calc.py edited and a command in the background.
func launched(t *testing.T, command, output string, inTranscript bool) *client {
	c := newClient(hosttest.New(t, testedProject), "claude")
	c.write("calc.py", calc+"print(1)\n")
	c.launch(command, output, inTranscript)
	return c
}

func (c *client) launch(command, output string, inTranscript bool) {
	call := c.start(command)
	c.send("PostToolUse", call, fields{"tool_response": fields{"backgroundTaskId": "job", "backgroundOutputPath": outputFile}})
	c.Write(outputFile, output)
	if inTranscript {
		c.Write("/t.jsonl", prompt+called(call["tool_use_id"].(string), fields{"command": command}))
	}
}

func notification(code int) string {
	status, summary := "completed", "completed (exit code 0)"
	if code != 0 {
		status, summary = "failed", fmt.Sprint("failed with exit code ", code)
	}
	return "<task-notification>\n<task-id>job</task-id>\n<status>" + status + "</status>\n<summary>Background command \"exit code 9\" " + summary + "</summary>\n</task-notification>"
}

func running(command string) fields {
	return fields{"background_tasks": []fields{{"id": "job", "type": "shell", "command": command}}}
}

func TestBackgroundCommandIsJudgedByItsEnd(t *testing.T) {
	for _, c := range []struct {
		command, output string
		code            int
		want            string
	}{
		{"python3 calc.py", "1\n", 0, ""},
		{"python3 calc.py", traceback, 1, ""},
		{"python3 calc.py", "giving up\n", 3, ""},
		{"python3 calc.py", syntaxError, 1, "calc.py"},
		{"python calc.py", "bash: python: command not found\n", 127, "calc.py"},
		{"python calc.py | tail", "bash: python: command not found\n", 0, "calc.py"},
		{"mytool && python3 calc.py", "", 0, ""},
		{"mytool && python3 calc.py", "", 1, "calc.py"},
		{"pytest", "1 failed in 0.01s\n", 1, ""},
		{"pytest", "no tests ran in 0.01s\n", 5, "calc.py"},
	} {
		for _, way := range []string{"notified", "notified, with no transcript", "found at the stop"} {
			t.Run(fmt.Sprint(c.command, " ", c.code, " ", way), func(t *testing.T) {
				client := launched(t, c.command, c.output, way != "notified, with no transcript")
				client.Holds("calc.py")
				expect(t, strings.Contains(client.Read(stateFile), c.command), false)
				if way == "found at the stop" {
					client.Write("/t.jsonl", client.Read("/t.jsonl")+line("user", "NOTE"))
					client.Write("/t.jsonl", strings.Replace(client.Read("/t.jsonl"), `"NOTE"`, fmt.Sprintf("%q", notification(c.code)), 1))
				} else {
					client.send("UserPromptSubmit", fields{"prompt": notification(c.code)})
					client.Holds(c.want)
				}
				client.names(c.want)
			})
		}
	}
}

func TestBackgroundCommandIsJudgedByItsOutputSoFarAtAStop(t *testing.T) {
	launched(t, "python3 calc.py", "listening\n", false).names("", running("python3 calc.py"))
	launched(t, "python3 calc.py; sleep 99", syntaxError, false).names("calc.py", running("python3 calc.py; sleep 99"))

	// It runs on through a turn's end, and clears what it then gets to, but no later edit.
	const slow = "sleep 99; python3 calc.py; python3 late.py"
	c := launched(t, slow, "", true)
	c.write("late.py", calc)
	c.names("calc.py, late.py", running(slow))
	c.names("", running(slow), continued)
	c.send("UserPromptSubmit", fields{"prompt": notification(0)})
	c.Holds("late.py")
}

func TestBackgroundCommandsOwnEdit(t *testing.T) {
	const command = "sleep 1; sed -i s/a/b/ calc.py && python3 calc.py"
	for editedAgain, want := range map[bool]string{false: "", true: "calc.py"} {
		c := newClient(hosttest.New(t, testedProject), "claude")
		c.launch(command, "", true)
		c.change("calc.py", calcChanged)
		if editedAgain {
			c.write("calc.py", calc+"print(2)\n")
		}
		c.send("UserPromptSubmit", fields{"prompt": notification(0)})
		c.Holds(want)
	}
}

func TestQuotedNotificationIsNoReport(t *testing.T) {
	c := launched(t, "mytool && python3 calc.py", "", true)
	c.send("UserPromptSubmit", fields{"prompt": "What does this mean? " + notification(0)})
	c.Holds("calc.py")
}

func TestCopilotsAsyncCommandWaitsToBeRead(t *testing.T) {
	for result, want := range map[string]string{
		"": "calc.py",
		"1\n<shellId: 7 completed with exit code 0>":                                  "",
		"bash: python3: command not found\n<shellId: 7 completed with exit code 127>": "calc.py",
		"listening\n<command with shellId: 7 is still running>":                       "",
	} {
		c := newClient(hosttest.New(t, nil), "copilot")
		c.write("calc.py", calc)
		c.send("PostToolUse", c.start("python3 calc.py"), fields{"tool_response": copilotResult("<command started in background with shellId: 7>")})
		if result != "" {
			c.send("PostToolUse", fields{"tool_name": "read_bash", "tool_input": fields{"shellId": "7"}, "tool_response": copilotResult(result)})
		}
		if block := c.names(want); result == "" {
			contains(t, block, "a saída não foi lida")
		}
	}
}

func TestOutputThatAClientSavedIsRead(t *testing.T) {
	noise := strings.Repeat("noise\n", 100_000)
	for agent, response := range map[string]fields{
		"claude":  {"stdout": "noise", "persistedOutputPath": outputFile},
		"copilot": copilotResult("Output too large to read at once (1 MB). Saved to: " + outputFile + "\nnoise\n<shellId: 0 completed with exit code 0>"),
	} {
		for saved, want := range map[string]string{noise: "", noise + syntaxError + noise: "calc.py", "-": "calc.py"} {
			c := newClient(hosttest.New(t, nil), agent)
			c.write("calc.py", calc)
			call := c.start("seq 99999; python3 calc.py; seq 99999")
			c.change(outputFile, saved)
			c.send("PostToolUse", call, fields{"tool_response": response})
			c.Holds(want)
		}
	}
}

func TestGeminisResultsWithNoStatus(t *testing.T) {
	for result, want := range map[string]string{
		"Command injection detected: command substitution syntax found in command arguments.": "calc.py",
		"Command was cancelled by user before it could start.":                                "calc.py",
		"Command was cancelled by user before it could complete. There was no output.":        "",
	} {
		c := newClient(hosttest.New(t, nil), "gemini")
		c.write("calc.py", calc)
		c.send("PostToolUse", c.start("python3 calc.py"), fields{"tool_response": fields{"llmContent": result}})
		c.Holds(want)
	}
}

func TestGeminisBackgroundCommandIsJudgedByItsLog(t *testing.T) {
	const log = "/home/user/.gemini/tmp/background-processes/background-41.log"
	for _, c := range []struct {
		log    string
		waited time.Duration
		want   string
	}{
		{"1\n", time.Minute, ""}, {"", time.Second, "calc.py"}, {"-", time.Minute, "calc.py"},
		{"bash: python3: command not found\n", time.Minute, "calc.py"},
	} {
		const command = "sleep 2; python3 calc.py"
		client := newClient(hosttest.New(t, nil), "gemini")
		client.write("calc.py", calc)
		client.send("PostToolUse", client.start(command), fields{"tool_response": fields{"llmContent": "Command moved to background (PID: 41). Output hidden."}})
		client.change(log, c.log, "/t.jsonl", `{"type": "gemini", "toolCalls": [{"id": "x", "name": "run_shell_command", "args": {"command": "`+command+`"}}]}`)
		client.Wait(c.waited)
		client.names(c.want)

		// It may run on through turns, and never clears a later edit.
		client.stop()
		client.write("calc.py", calcChanged)
		client.names("calc.py")
	}
}
