package symbols

import (
	"strings"
	"testing"

	"github.com/portao-gate/portao/core/internal/scan"
)

// branches are read with the command line "add 1 --all". The capitals stand for code, and kept is those that may run.
var branches = []struct{ code, kept string }{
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
	{`var f = args[0] switch { "add" => A, "list" => B, _ => C };`, "A"},
	{`when (name) { "add" -> AddCommand(A); "list" -> ListCommand(B); else -> C }`, "A"},
	{`when (words.first()) { "--all" -> A; "--version" -> B; else -> C }`, "A"},
	{`when (word) { "--all" -> A; "--version" -> B; else -> C }`, "ABC"},
	{`if (args.Contains("--json")) { A; } else if (x) B; else { C; } D`, "BCD"},
	{`if ("--all" in args) A else if (x) B else C; D`, "AD"},
	{`if (args.isEmpty || args[0] == "help") { A; return; } B`, "B"},
	{`if (args.Length != 2) { A; return 2; } B`, "A"},
	{`if (args.Length > 2) { if (x) return; A; } B`, "AB"},
	{`if ($argc < 3 && x) A; B`, "B"},
	{`if (args.Length - n < 1) A; B`, "AB"},
	{`if (!in_array("--json", $argv)) A; elseif (x) B; C`, "AC"},
	{`var json = args.Contains("--json"); f(json ? A : B, C)`, "BC"},
	{`var json = args.Contains("--json"); json = g(); f(json ? A : B)`, "AB"},
	{`var verb = args.first ?? "list"; if (verb == "list") A; B`, "AB"},
	{`if (results.flag("all")) A; else B; if (results["json"] as bool) C; D`, "AD"},
	{`var due = results.option("due"); f(due: due == null ? A : B); if (due != null) C;`, "A"},
	{`val rest = args.drop(1); if ("--night" in rest) A else B;`, "B"},
	{`parser.addOption("as", defaultsTo: "text"); f(results["as"] == "html" ? A : B);`, "B"},
	{`if (name == "json") A; else B;`, "AB"},
}

func keptOf(source string) (kept string) {
	code := scan.Split(source, &scan.CLike)
	p := &Process{current: &file{Unit: Unit{Code: code}}, entries: map[string]bool{"": true}, input: input{asked: map[string]bool{}}}
	p.heard = map[string]bool{}
	for _, t := range code { // nothing was printed
		p.heard[t.FixedText()] = false
	}
	for _, text := range refusals {
		p.heard[text] = false
	}
	p.Start([]string{"add", "1", "--all"})
	p.chooseBranches(code)
	p.chooseArms(code)
	for _, word := range Words(code) {
		if len(word) == 1 && strings.Contains("ABCD", word) {
			kept += word
		}
	}
	return kept
}

func TestBranchesOnTheCommandLine(t *testing.T) {
	for _, s := range branches {
		if got := keptOf(s.code); got != s.kept {
			t.Errorf("%s\nkeeps %q, want %q", s.code, got, s.kept)
		}
	}
}

// FuzzBranches checks that no code panics or hangs, and that what precedes a branch is kept.
func FuzzBranches(f *testing.F) {
	for _, s := range branches {
		f.Add(s.code)
	}
	f.Fuzz(func(t *testing.T, source string) {
		if kept := keptOf("A;" + source); !strings.HasPrefix(kept, "A") {
			t.Errorf("what precedes %q is lost", source)
		}
	})
}
