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

// TestAnyArguments gives each program random arguments, drawn from the words in its tool's source.
// None may panic, and none may clear a file that nothing names or imports, in a language with no suites.
func TestAnyArguments(t *testing.T) {
	sources, _ := filepath.Glob("*/*.go")
	for _, folder := range []string{"tasks", "unix", "containers", "serve"} {
		general, _ := filepath.Glob("../" + folder + "/*.go")
		sources = append(sources, general...)
	}
	word, random := regexp.MustCompile(`[" ](-{0,2}[A-Za-z:.+;][\w:.-]*)`), rand.New(rand.NewPCG(1, 2))
	var vocabularies [][]string
	for _, name := range slices.DeleteFunc(sources, func(name string) bool { return strings.HasSuffix(name, "_test.go") }) {
		source, _ := os.ReadFile(name)
		words := []string{"", "-", "--", ".", "/", "a.py", "a.ts", "./...", "{}", "x=y", "@", "a:b", shell.Unknown}
		for _, literal := range regexp.MustCompile(`"[^"\n]*"`).FindAllString(string(source), -1) {
			for _, match := range word.FindAllStringSubmatch(literal, -1) {
				words = append(words, match[1])
			}
		}
		vocabularies = append(vocabularies, words)
	}
	p := hosttest.New(t, map[string]string{"a.py": "", "a.ts": "", "go.mod": "module m", "package.json": "{}", "Cargo.toml": "", "/elsewhere/x.sh": ""})
	for _, name := range programNames() {
		for _, words := range vocabularies {
			for range 2 {
				args := []string{name}
				for range random.IntN(5) {
					args = append(args, words[random.IntN([]int{13, len(words), len(words)}[random.IntN(3)])])
				}
				explain(t, p, shell.Join(args)+" | cat")
			}
		}
	}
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
