package symbols

import (
	"strings"
	"testing"

	"github.com/portao-gate/portao/core/internal/scan"
	"github.com/portao-gate/portao/core/internal/shell"
)

// branches are read with the command line "add 1 --all". Its code has the text "# notes.csv", and it prints "added one item".
// The capitals stand for code, and kept is those that may run.
var branches = []struct{ code, kept string }{
	{`switch (args[0]) { case "add": A; break; case "list": B; break; default: C; } D`, "AD"},
	{`switch (args[0]) { case "new": case "add": { A; } case "list": B; }`, "A"},
	{`switch (args[0]) { case "list": A; default: B; }`, "B"},
	{`switch (args.Length) { case 0: A; default: B; }`, "AB"},
	{`switch (args) { case ["add", x]: A; case ["list"]: B; }`, "A"},
	{`when (args.first()) { "new", "ADD" -> A; "list" -> { B; }; else -> C }`, "A"},
	{`match ($command) { "add" => A, "list" => B, default => C }`, "A"},
	{`switch (command) { case "quit": A; case "notes": B; }`, "B"},
	{`var verb = args[0]; switch (verb) { case "list": A; default: B; }`, "B"},
	{`switch (state) { case "add": A; case "list": B; default: C; }`, "AC"},
	{`var f = args[0] switch { "add" => A, "list" => B, _ => C };`, "A"},
	{`when (name) { "add" -> AddCommand(A); "list" -> ListCommand(B); else -> C }`, "A"},
	{`when (words.first()) { "--all" -> A; "--version" -> B; else -> C }`, "A"},
	{`when (word) { "--all" -> A; "--version" -> B; else -> C }`, "AC"},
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
	{`var verb = args.first ?? "csv"; if (verb == "csv") A; B`, "AB"},
	{`if (results.flag("all")) A; else B; if (results["json"] as bool) C; D`, "AD"},
	{`var due = results.option("due"); f(due: due == null ? A : B); if (due != null) C;`, "A"},
	{`val rest = args.drop(1); if ("--night" in rest) A else B;`, "B"},
	{`parser.addOption("as", defaultsTo: "text"); f(results["as"] == "html" ? A : B);`, "B"},
	{`var db = option("--all"); f(db == null ? A : B)`, "B"},
	{`if (name == "json") A; else B;`, "B"},
	{`if (name == "csv") A; else B;`, "AB"},
	{`if (name != "json") { A; return; } B`, "A"},
	{`if (line.startsWith("#")) A; if (line.startsWith("@") && x) B; if (line.endsWith("@") || x) C;`, "AC"},
	{`if (c in "+*") A; if (kind in setOf("json", "xml")) B; if (f("json") == x) C; if (n == "7") D;`, "ACD"},
	{`when { x.endsWith(".xml") -> A; x.endsWith(".csv") -> B; else -> C }`, "BC"},
	{`if (x) { println("removed one item"); A; } if (y) { println("added one item"); B; } C`, "BC"},
	{`if (x) { if (y) println("removed one item"); A; }`, "A"},
	{`switch (x) { case Gone: print("removed one item"); A; case Here: B; }`, "B"},
}

func keptOf(source string) (kept string) {
	code := scan.Split(source, &scan.CLike)
	p := &Process{
		current: &file{Unit: Unit{Code: code}}, entries: map[string]bool{"": true}, heard: map[string]bool{},
		input: input{asked: map[string]bool{}}, values: values{listed: true},
		outcome: shell.Outcome{Output: "added one item"}, isHeard: true,
	}
	p.noteValue("add 1 --all\n# notes.csv")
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
