package tool

import (
	"path"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/change"
	"github.com/portao-gate/portao/core/internal/evidence"
	"github.com/portao-gate/portao/core/internal/imports"
	"github.com/portao-gate/portao/core/internal/scan"
)

// Language is all that the gate knows about one family of source files.
// Each folder under lang has one. Any of the functions may be nil.
type Language struct {
	Name       string
	Extensions argv.Words
	Manifests  argv.Words // files that mark the folder of a project
	Dialect    *scan.Dialect
	// Outline reduces a text to its code and its functions. Without it, every byte is code.
	Outline func(file, source string) change.Outline
	// Functions, if set, finds the same functions more quickly, without their hashes.
	Functions func(tokens *scan.Cache, file, source string) []change.Function
	// TypesOnly reports whether a text declares types and nothing that runs. A language with a type checker needs it.
	TypesOnly func(file, source string) bool

	// Failures reads the compile errors and stack traces of its tools.
	Failures imports.FailureReader

	// Coverage is how its tools write coverage reports.
	Coverage Coverage

	// Programs is its interpreters, compilers, test runners and checkers.
	Programs []Program
	// Interpreters is the programs that a #! line may name. The first runs a script that has no such line.
	Interpreters argv.Words
	// Versioned is the programs whose names may end in a version, as python3.12 does.
	Versioned argv.Words
	// ProjectCopies is the programs of which projects keep a launcher, such as ./gradlew.
	ProjectCopies argv.Words

	// Servers is the kinds of server that its programs start, and UsualStarts how a person starts one.
	Servers     []*Framework
	UsualStarts []UsualStart

	// AfterCall adds to the description of a call of any of its programs.
	AfterCall func(c *Call)
	// Tests runs named test files or folders, when nothing says with which runner.
	Tests func(r *Run, dir string, names []string)
	// Sources guesses the files of a built program from its place.
	Sources func(r *Run, program string) []string
	// Command describes a call of a program that is in no table, and reports whether it is one that the project installs.
	Command func(c *Call) bool
	// Make describes "make" in a folder whose makefile the language's tools generated, and reports whether it is one.
	Make func(c *Call, dir string, targets []string) bool
}

// Has reports whether a file has one of the language's extensions. The nil language has them all.
func (l *Language) Has(file string) bool { return l == nil || l.Extensions.Has(disk.Ext(file)) }

// Program is one row of a table: some names, and what a call of them does.
type Program struct {
	Names argv.Words
	Tool  Tool
}

// A Tool describes a call of a program.
type Tool interface{ Describe(*Call) }

// Does is a tool that needs code of its own.
type Does func(*Call)

// Describe implements Tool.
func (d Does) Describe(c *Call) { d(c) }

// Spares is a tool that runs none of the files that it is given, for this reason.
type Spares evidence.Reason

// Describe implements Tool.
func (s Spares) Describe(c *Call) { c.Spares(evidence.Reason(s)) }

// Catalog is every program that portao knows. Any other one runs nothing.
type Catalog struct {
	Languages []*Language
	General   [][]Program // those that belong to no language
}

// LanguageOf returns the language of a file's extension, or nil.
func (k *Catalog) LanguageOf(file string) *Language {
	return k.language(func(l *Language) bool { return l.Has(file) })
}

// ScriptLanguage returns the language whose interpreter the #! line at the start of a text names, or nil.
func (k *Catalog) ScriptLanguage(head string) *Language {
	name := k.ProgramName(argv.At(shebang(head), 0))
	return k.language(func(l *Language) bool { return l.Interpreters.Has(name) })
}

// shebang returns the command in a text's #! line, without any "env" in front.
func shebang(head string) []string {
	line, found := strings.CutPrefix(strings.TrimPrefix(head, "\ufeff"), "#!")
	if !found {
		return nil
	}
	line, _, _ = strings.Cut(line, "\n")
	words := argv.SplitWords(strings.TrimSpace(line))
	for len(words) > 0 && (path.Base(words[0]) == "env" || words[0] == "-S") {
		words = words[1:]
	}
	return words
}

// Extensions returns those of all the languages.
func (k *Catalog) Extensions() []string {
	extensions := make([]string, 0, 64) // in one piece, since every event asks
	for _, l := range k.Languages {
		extensions = slices.AppendSeq(extensions, strings.FieldsSeq(string(l.Extensions)))
	}
	return extensions
}

// language returns the first language that passes a test, or nil.
func (k *Catalog) language(test func(*Language) bool) *Language {
	if i := slices.IndexFunc(k.Languages, test); i >= 0 {
		return k.Languages[i]
	}
	return nil
}

// find returns a program's tool and its language. Either may be nil.
func (k *Catalog) find(name string) (Tool, *Language) {
	for _, table := range k.General {
		if tool := findIn(table, name); tool != nil {
			return tool, nil
		}
	}
	for _, l := range k.Languages {
		if tool := findIn(l.Programs, name); tool != nil {
			return tool, l
		}
	}
	return nil, nil
}

func findIn(table []Program, name string) Tool {
	for _, p := range table {
		if p.Names.Has(name) {
			return p.Tool
		}
	}
	return nil
}

// Knows reports whether a program has a row.
func (k *Catalog) Knows(name string) bool {
	tool, _ := k.find(name)
	return tool != nil
}

// Sparing returns why a program runs none of its files, if its row is a [Spares], or else "".
func (k *Catalog) Sparing(name string) evidence.Reason {
	tool, _ := k.find(name)
	why, _ := tool.(Spares)
	return evidence.Reason(why)
}

// ProgramName reduces "/usr/bin/python3.12", "NODE.EXE" or "vitest@3" to the name in its row.
func (k *Catalog) ProgramName(word string) string {
	name := path.Base(word)
	if argv.Words(".exe .cmd .bat").Has(disk.Ext(name)) {
		name = strings.ToLower(disk.Stem(name))
	}
	if i := strings.IndexByte(name, '@'); i > 0 {
		name = name[:i]
	}
	bare := strings.TrimRight(name, "0123456789.-")
	if bare != name && k.language(func(l *Language) bool { return l.Versioned.Has(bare) }) != nil {
		return bare
	}
	return name
}
