package shell

import (
	"slices"
	"strings"
)

// refusals are how shells and wrappers end the line that says they could not start something.
var refusals = []string{
	": command not found", ": not found", ": No such file or directory", ": Permission denied",
	": Is a directory", ": Not a directory", ": cannot execute", ": Directory nonexistent", ": Read-only file system",
	": cannot overwrite existing file", ": bad interpreter", "' is not recognized as",
}

// refused reports whether the output says that the shell could not start or open name.
func (r *run) refused(name string) bool {
	output := r.cmd.Outcome.Output
	if name == "" || !strings.Contains(output, name) {
		return false
	}
	for line := range strings.Lines(output) {
		line = strings.TrimSpace(line)
		if !strings.Contains(line, name) {
			continue
		}
		if strings.HasPrefix(line, "(eval):") || strings.HasPrefix(line, "zsh:") {
			if strings.HasSuffix(line, ": "+name) {
				return true
			}
		}
		for _, refusal := range refusals {
			if before, _, ok := strings.Cut(line, refusal); ok && blames(before, name) {
				return true
			}
		}
	}
	return false
}

// blames reports whether text is a shell's or wrapper's name, and then name.
// "cat: x: No such file" blames cat's argument, and so does not count.
func blames(text, name string) bool {
	fields := strings.Split(text, ": ")
	last := strings.TrimRight(fields[len(fields)-1], "'’`\"")
	if len(fields) > 2 && strings.HasSuffix(fields[len(fields)-2], name) && strings.HasPrefix(last, "/") {
		last = name // "./x.py: /usr/bin/python: bad interpreter"
	}
	lead, ok := strings.CutSuffix(last, name)
	if !ok || lead != "" && lead == strings.TrimRight(lead, " '`\"‘") {
		return false
	}
	speaker := fields[0][strings.LastIndexAny(fields[0], "/ ")+1:]
	fromShell := strings.HasSuffix(speaker, "sh") || strings.Contains(text, ": line ") || strings.Contains(last, "The term")
	fromWrapper := strings.HasPrefix(speaker, "make") ||
		slices.Contains([]string{"env", "timeout", "nohup", "nice", "xargs", "sudo", "stdbuf", "time"}, speaker)
	return len(fields) == 1 || fromShell || fromWrapper
}
