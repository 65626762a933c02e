package contract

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

// A variable that the Go runner did not pass on would change a verdict on that host alone.
func TestVariablesHasWhatTheGateReads(t *testing.T) {
	reading := regexp.MustCompile(`[gG]etenv\("(\w+)"`)
	found := 0
	for _, pattern := range []string{"core/*.go", "core/agent/*.go", "core/agent/*/*.go", "hosts/*.go"} {
		files, _ := filepath.Glob("../../../" + pattern)
		for _, file := range files {
			source, _ := os.ReadFile(file)
			for _, match := range reading.FindAllStringSubmatch(string(source), -1) {
				found++
				if !strings.HasSuffix(file, "_test.go") && !slices.Contains(Variables(), match[1]) {
					t.Errorf("%s reads %s, which Variables lacks", file, match[1])
				}
			}
		}
	}
	if found == 0 {
		t.Error("found no source that reads a variable")
	}
}

func TestConfinedWritesOnlyState(t *testing.T) {
	const state = "/p/.mentor/estado"
	under := afero.NewMemMapFs()
	afero.WriteFile(under, "/p/calc.py", []byte("code"), 0o666)
	files := aferofs.Files{Fs: Confine(under)}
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
