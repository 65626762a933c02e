package command

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/portao-gate/portao/hosts/conformance"
	"github.com/portao-gate/portao/hosts/wazero"
)

// warnings loads a small module, which must succeed.
func warnings(t *testing.T, module string) (lines []string) {
	t.Helper()
	runner, err := load(io.NewSectionReader(strings.NewReader(module), 0, int64(len(module))), func(err error) { lines = append(lines, err.Error()) })
	if err != nil {
		t.Fatal(err)
	}
	runner.Close()
	return lines
}

func TestDamagedCacheIsRebuilt(t *testing.T) {
	root := t.TempDir()
	t.Setenv("PORTAO_CACHE", root)
	if lines := warnings(t, conformance.Trapping); lines != nil {
		t.Fatalf("an empty cache: %q", lines)
	}
	files, _ := filepath.Glob(root + "/*/*/*")
	whole, _ := os.ReadFile(files[0])
	damages := [][]byte{nil, whole[:len(whole)/2]}
	for at := 0; at < len(whole); at += 7 {
		damaged := append([]byte{}, whole...)
		damaged[at] ^= 0x7f
		damages = append(damages, damaged)
	}
	for i, damaged := range damages {
		os.WriteFile(files[0], damaged, 0o600)
		if lines := warnings(t, conformance.Trapping); len(lines) != 1 || !strings.Contains(lines[0], root) {
			t.Errorf("damage %d: %q", i, lines)
		}
		if lines := warnings(t, conformance.Trapping); lines != nil {
			t.Errorf("after the repair of damage %d: %q", i, lines)
		}
	}
}

func TestUnusableCacheNamesTheFix(t *testing.T) {
	file := filepath.Join(t.TempDir(), "file")
	os.WriteFile(file, nil, 0o600)
	t.Setenv("PORTAO_CACHE", file)
	if lines := warnings(t, conformance.Trapping); len(lines) != 1 || !strings.Contains(lines[0], "PORTAO_CACHE") {
		t.Errorf("got %q", lines)
	}
}

func TestCacheKeepsFewEntriesAndOtherFiles(t *testing.T) {
	root := t.TempDir()
	t.Setenv("PORTAO_CACHE", root)
	os.WriteFile(root+"/module-notes", nil, 0o600)
	for _, name := range "abcde" {
		warnings(t, conformance.Trapping+"\x00\x03\x01"+string(name)+"x") // with a custom section
	}
	if left, _ := filepath.Glob(root + "/module-*"); len(left) != keptEntries+1 || filepath.Base(left[keptEntries]) != "module-notes" {
		t.Errorf("left %q", left)
	}
}

// The stand-in traps, so it must never run as itself.
func TestStandInNeverReplacesTheModule(t *testing.T) {
	root := t.TempDir()
	t.Setenv("PORTAO_CACHE", root)
	sound := strings.ReplaceAll(conformance.Trapping, "\x03\x00\x00\x0b", "\x03\x00\x01\x0b") // nop
	for _, step := range []string{"cold", "warm", "changed", "repaired"} {
		if files, _ := filepath.Glob(root + "/*/" + standInName); step == "changed" {
			os.WriteFile(files[0], []byte(conformance.Trapping+"\x00\x03\x01ax"), 0o600)
		}
		runner, err := load(io.NewSectionReader(strings.NewReader(sound), 0, int64(len(sound))), func(error) {})
		if err == nil {
			_, err = runner.Handle(wazero.Request{})
		}
		if err != nil {
			t.Fatalf("%s: %v", step, err)
		}
	}
}
