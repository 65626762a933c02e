package tasks

import (
	"strings"

	"github.com/portao-gate/portao/core/internal/shell"
)

// Task is a named list of commands in a task file, ready to follow.
type Task struct {
	Dir     string
	Env     map[string]string
	Options []string // the shell's "set" options
	Args    []string // $0 and the positional parameters of its scripts
	Steps   []Step
	// Doubtful is set if the runner may skip it.
	Doubtful bool
}

// Step is shell code, or a call of another task.
type Step struct {
	Script    string
	Call      []string // a task's name and arguments
	Unchecked bool     // its failure does not end the task
	Parallel  bool     // it starts together with the step before it
}

// Tasks is a task file.
type Tasks interface {
	// Task returns the named task, or the default one for "". It takes from args
	// what it can, and returns the rest. If there is no such task it returns nil.
	Task(name string, args []string) (task *Task, rest []string)
	// Open reports whether there may be tasks that are defined where they cannot be read.
	Open() bool
}

// lookup returns a variable's value, or shell.Unknown.
func lookup(vars map[string]string, name string) string {
	if value, ok := vars[name]; ok {
		return value
	}
	return shell.Unknown
}

func unquote(text string) (string, bool) {
	if n := len(text); n >= 2 && (text[0] == '"' || text[0] == '\'') && strings.IndexByte(text[1:], text[0]) == n-2 {
		return text[1 : n-1], true
	}
	return text, false
}
