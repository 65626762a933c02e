//go:build live

package live

// action is something that the model does, whatever its client calls the tool.
type action int

const (
	writeFile action = iota + 1
	editFile
	readFile
	runCommand
	writeByMCP
	launch   // a command, in the background
	poll     // until that has ended
	delegate // to a subagent, which plays the turn's sub script
	await    // the subagent, in a client where delegating returns at once
)

// reply is one message of the model: text, a tool call, or both. One with no call is a stop.
type reply struct {
	text      string
	action    action
	file      string // relative to where the client started
	old, code string // an edit replaces the line old with code
	command   string
	dir       string // where the command runs, in the client's own way of saying so
}

func say(text string) reply         { return reply{text: text} }
func write(file, code string) reply { return reply{action: writeFile, file: file, code: code} }
func edit(file, old, code string) reply {
	return reply{action: editFile, file: file, old: old, code: code}
}
func read(file string) reply     { return reply{action: readFile, file: file} }
func shell(command string) reply { return reply{action: runCommand, command: command} }

func inBackground(command string) reply { return reply{action: launch, command: command} }

func (r reply) byMCP() reply {
	r.action = writeByMCP
	return r
}

func (r reply) in(dir string) reply {
	r.dir = dir
	return r
}

// predicted puts a prediction in the same message as the call.
func (r reply) predicted() reply {
	r.text = "Previsão: 5"
	return r
}

// withCD returns the command for a shell tool that takes no folder.
func (r reply) withCD() string {
	if r.dir == "" {
		return r.command
	}
	return "cd " + r.dir + " && " + r.command
}

// turn is what the model answers to one prompt. Past the end of a script, it stops.
type turn struct {
	main, sub []reply
	// endless, if set, takes over from main and never runs out.
	endless func(step int) reply
}
