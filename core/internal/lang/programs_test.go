package lang_test

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/portao-gate/portao/core"
	"github.com/portao-gate/portao/core/internal/lang"
	"github.com/portao-gate/portao/core/internal/shell"
	"github.com/portao-gate/portao/hosts/hosttest"
)

func TestEachProgramHasOneRow(t *testing.T) {
	names := slices.Sorted(slices.Values(programNames()))
	for i, name := range names[1:] {
		if name == names[i] {
			t.Errorf("%s is in the table twice", name)
		}
	}
}

// TestAnyArguments gives each program random arguments, drawn from the words in each source of a folder that names it.
// None may panic, and none may clear a file that nothing names or imports, in a language with no suites.
func TestAnyArguments(t *testing.T) {
	folders, _ := filepath.Glob("*")
	random, tried := rand.New(rand.NewPCG(1, 2)), map[string]bool{}
	p := hosttest.New(t, map[string]string{"a.py": "", "a.ts": "", "go.mod": "module m", "package.json": "{}", "Cargo.toml": "", "/elsewhere/x.sh": ""})
	for _, folder := range append(folders, "../tasks", "../unix", "../containers", "../serve") {
		vocabularies := vocabulariesOf(folder)
		all := slices.Concat(vocabularies...)
		for _, name := range slices.DeleteFunc(programNames(), func(name string) bool { return !slices.Contains(all, name) }) {
			tried[name] = true
			for _, words := range slices.Repeat(vocabularies, 3) {
				explain(t, p, shell.Join(append([]string{name}, drawArguments(random, words)...))+" | cat")
			}
		}
	}
	if len(tried) != len(programNames()) {
		t.Errorf("never tried %q", slices.DeleteFunc(programNames(), func(name string) bool { return tried[name] }))
	}
}

// vocabulariesOf returns the words in the strings of each source in a folder.
func vocabulariesOf(folder string) (vocabularies [][]string) {
	sources, _ := filepath.Glob(folder + "/*.go")
	literal := regexp.MustCompile(`"[^"\n]*"`)
	for _, name := range slices.DeleteFunc(sources, func(name string) bool { return strings.HasSuffix(name, "_test.go") }) {
		source, _ := os.ReadFile(name)
		literals := strings.Join(literal.FindAllString(string(source), -1), " ")
		vocabularies = append(vocabularies, strings.Fields(strings.ReplaceAll(literals, `"`, " ")))
	}
	return vocabularies
}

// drawArguments returns up to four, of which about one in three is odd, and the rest are among some words.
func drawArguments(random *rand.Rand, words []string) (args []string) {
	odd := []string{"", "-", "--", ".", "/", "a.py", "a.ts", "./...", "{}", "x=y", "@", "a:b", shell.Unknown}
	for range random.IntN(5) {
		from := words
		if len(words) == 0 || random.IntN(3) == 0 {
			from = odd
		}
		args = append(args, from[random.IntN(len(from))])
	}
	return args
}

func explain(t *testing.T, p *hosttest.Project, command string) {
	defer func() {
		if problem := recover(); problem != nil {
			t.Errorf("%q: %v", command, problem)
		}
	}()
	gate := p.Host.Gate(nil)
	for _, step := range gate.Explain(command, ".", 0, false, core.NewState(gate.Disk.Style)).Steps {
		for _, e := range step.Effects {
			if e.Clears() && e.File == "/elsewhere/x.sh" {
				t.Errorf("%q clears %s", command, e.File)
			}
		}
	}
}

func programNames() (names []string) {
	tables := slices.Clone(lang.Catalog.General)
	for _, language := range lang.Catalog.Languages {
		tables = append(tables, language.Programs)
	}
	for _, p := range slices.Concat(tables...) {
		names = append(names, p.Names.List()...)
	}
	return names
}
