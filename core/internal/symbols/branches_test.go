package symbols

import (
	"strings"
	"testing"

	"github.com/portao-gate/portao/core/internal/scan"
)

// switches are read with the command line "tool add 1". The capitals stand for code, and kept is those that may run.
var switches = []struct{ code, kept string }{
	{`switch (args[0]) { case "add": A; break; case "list": B; break; default: C; } D`, "AD"},
	{`switch (args[0]) { case "new": case "add": { A; } case "list": B; }`, "A"},
	{`switch (args[0]) { case "list": A; default: B; }`, "B"},
	{`switch (args.Length) { case 0: A; default: B; }`, "AB"},
	{`switch (args) { case ["add", x]: A; case ["list"]: B; }`, "A"},
	{`when (args.first()) { "new", "ADD" -> A; "list" -> { B; }; else -> C }`, "A"},
	{`match ($command) { "add" => A, "list" => B, default => C }`, "A"},
	{`switch (command) { case "quit": A; case "help": B; }`, "AB"},
	{`var verb = args[0]; switch (verb) { case "list": A; default: B; }`, "B"},
	{`switch (state) { case "add": A; case "list": B; }`, "AB"},
}

func keptOf(source string) (kept string) {
	code := scan.Split(source, &scan.CLike)
	(&Process{Arguments: []string{"tool", "add", "1"}}).blankUnchosen(code)
	for word := range Words(code) {
		if len(word) == 1 && strings.Contains("ABCD", word) {
			kept += word
		}
	}
	return kept
}

func TestSwitchOnTheCommandLine(t *testing.T) {
	for _, s := range switches {
		if got := keptOf(s.code); got != s.kept {
			t.Errorf("%s\nkeeps %q, want %q", s.code, got, s.kept)
		}
	}
}

// FuzzSwitch checks that no code panics or hangs, and that what precedes a switch is kept.
func FuzzSwitch(f *testing.F) {
	for _, s := range switches {
		f.Add(s.code)
	}
	f.Fuzz(func(t *testing.T, source string) {
		if kept := keptOf("A;" + source); !strings.HasPrefix(kept, "A") {
			t.Errorf("what precedes %q is lost", source)
		}
	})
}
