package calls_test

import (
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/portao-gate/portao/hosts/hosttest"
)

// Each file in testdata is a project, under comments, a command and its output.
// A string "entered" or "unentered" says whether that command runs the function, or the top level, that holds it.
// The labels are model-labelled.

var label = regexp.MustCompile(`"(un)?entered"`)

type example struct {
	name  string
	run   hosttest.Run
	files map[string]string
}

func examples(t testing.TB) (all []example) {
	names, _ := filepath.Glob("testdata/*.txtar")
	for _, name := range names {
		archive, err := txtar.ParseFile(name)
		if err != nil {
			t.Fatal(err)
		}
		x := example{name: filepath.Base(name), files: map[string]string{}}
		_, session, _ := strings.Cut("\n"+string(archive.Comment), "\n$ ")
		x.run.Command, x.run.Output, _ = strings.Cut(session, "\n")
		for _, f := range archive.Files {
			x.files[f.Name] = string(f.Data)
		}
		all = append(all, x)
	}
	return all
}

// edited returns the project just after an edit of a file that had some text before.
func (x example) edited(t testing.TB, file, before string) *hosttest.Project {
	p := hosttest.New(t, x.files)
	p.Write(file, x.files[file])
	p.Edited(file, hosttest.Fields{"tool_response": hosttest.Fields{"type": "update", "originalFile": before}})
	return p
}

// TestEntered changes one labelled function at a time.
func TestEntered(t *testing.T) {
	for _, x := range examples(t) {
		t.Run(x.name, func(t *testing.T) {
			for file, text := range x.files {
				for _, at := range label.FindAllStringIndex(text, -1) {
					p := x.edited(t, file, text[:at[0]]+`"before"`+text[at[1]:])
					p.Holds(file)
					p.Run(x.run)
					want := text[at[0]:at[1]]
					if (p.Held() == "") != (want == `"entered"`) {
						t.Errorf("%s:%d is %s, and the gate holds %q", file, strings.Count(text[:at[0]], "\n")+1, want, p.Held())
					}
				}
			}
		})
	}
}

// FuzzSource replaces one file of an example, while a function that never runs makes the walk read all that it can.
// The hook must not panic, which hosttest checks.
func FuzzSource(f *testing.F) {
	all := examples(f)
	for i, x := range all {
		for n, name := range slices.Sorted(maps.Keys(x.files)) {
			f.Add(uint8(i), uint8(n), x.files[name])
			if before, _, found := strings.Cut(x.files[name], "..."); found { // a file that is half written
				f.Add(uint8(i), uint8(n), before+"...")
			}
		}
	}
	f.Fuzz(func(t *testing.T, project, file uint8, source string) {
		x := all[int(project)%len(all)]
		names := slices.Sorted(maps.Keys(x.files))
		x.files = maps.Clone(x.files)
		x.files[names[int(file)%len(names)]] = source
		for _, name := range names {
			if strings.Contains(x.files[name], `"unentered"`) {
				x.edited(t, name, strings.Replace(x.files[name], `"unentered"`, `"before"`, 1)).Run(x.run)
				break
			}
		}
	})
}
