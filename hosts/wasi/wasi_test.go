package wasi

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/afero"

	"github.com/portao-gate/portao/hosts/aferofs"
)

func matches(t *testing.T, pattern, text string) (found []string) {
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		found = append(found, match[1])
	}
	if slices.Sort(found); len(found) == 0 {
		t.Fatalf("nothing matches %s", pattern)
	}
	return slices.Compact(found)
}

// A variable that a host does not pass on would change a verdict on that host alone.
func TestHostsPassWhatTheGateReads(t *testing.T) {
	read := func(patterns ...string) string {
		var text strings.Builder
		for _, pattern := range patterns {
			files, _ := filepath.Glob("../../" + pattern)
			for _, file := range files {
				if data, _ := os.ReadFile(file); !strings.HasSuffix(file, "_test.go") {
					text.Write(data)
				}
			}
		}
		return text.String()
	}
	lists := map[string][]string{"the gate": matches(t, `(?:[gG]etenv\(|RootVar: +)"(\w+)"`, read("core/*.go", "core/agent/*/*.go", "hosts/*.go"))}
	for _, wrapper := range []string{"wasm/node/portao.cjs", "wasm/python/portao.py"} {
		lists[wrapper] = matches(t, `"(\w+)"`, matches(t, `VARIABLES = [(\[]([^)\]]*)`, read(wrapper))[0])
	}
	for name, list := range lists {
		if !slices.Equal(list, Variables()) {
			t.Errorf("%s has %q, but Variables is %q", name, list, Variables())
		}
	}
}

func TestConfinedWritesOnlyState(t *testing.T) {
	const state = "/p/.mentor/estado"
	under := afero.NewMemMapFs()
	afero.WriteFile(under, "/p/calc.py", []byte("code"), 0o666)
	files := Confined{aferofs.Files{Fs: under}}
	write := func(name string) error {
		_, err := files.Create(name, os.O_TRUNC)
		return err
	}
	if err := errors.Join(files.Mkdir("/p/.mentor"), files.Mkdir(state), write(state+"/a"), write(state+"/c"),
		files.Rename(state+"/a", state+"/b"), files.Remove(state+"/b")); err != nil {
		t.Error(err)
	}
	for i, err := range []error{
		write("/p/calc.py"), write("/p/.mentor/notes"), write(state + "/../../calc.py"), write("/p/x.mentor/estado/a"),
		files.Remove("/p/calc.py"), files.Mkdir("/p/src"),
		files.Rename(state+"/c", "/p/calc.py"), files.Rename("/p/calc.py", state+"/c"),
	} {
		if !errors.Is(err, fs.ErrPermission) {
			t.Errorf("change %d: %v", i, err)
		}
	}
	if text, err := afero.ReadFile(under, "/p/calc.py"); string(text) != "code" {
		t.Errorf("read %q, %v", text, err)
	}
}
