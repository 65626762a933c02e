package command

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/portao-gate/portao/hosts/internal/wasmtest"
	"github.com/portao-gate/portao/hosts/wazero"
)

// warnings loads a small module, which must succeed.
func warnings(t *testing.T, module string) (lines []string) {
	t.Helper()
	runner, err := load([]byte(module), func(err error) { lines = append(lines, err.Error()) })
	if err != nil {
		t.Fatal(err)
	}
	runner.Close()
	return lines
}

func TestDamagedCacheIsRebuilt(t *testing.T) {
	root := t.TempDir()
	t.Setenv("PORTAO_CACHE", root)
	if lines := warnings(t, wasmtest.Trapping); lines != nil {
		t.Fatalf("an empty cache: %q", lines)
	}
	files, _ := filepath.Glob(root + "/" + entryPrefix + "*")
	whole, _ := os.ReadFile(files[0])
	damages := [][]byte{nil, whole[:len(whole)/2]}
	for at := 0; at < len(whole); at += 3 {
		damaged := append([]byte{}, whole...)
		damaged[at] ^= 0x7f
		damages = append(damages, damaged)
	}
	for i, damaged := range damages {
		os.WriteFile(files[0], damaged, 0o600)
		if lines := warnings(t, wasmtest.Trapping); len(lines) != 1 || !strings.Contains(lines[0], root) {
			t.Errorf("damage %d: %q", i, lines)
		}
		if lines := warnings(t, wasmtest.Trapping); lines != nil {
			t.Errorf("after the repair of damage %d: %q", i, lines)
		}
	}
}

func TestUnusableCacheNamesTheFix(t *testing.T) {
	file := filepath.Join(t.TempDir(), "file")
	os.WriteFile(file, nil, 0o600)
	t.Setenv("PORTAO_CACHE", file)
	if lines := warnings(t, wasmtest.Trapping); len(lines) != 1 || !strings.Contains(lines[0], "PORTAO_CACHE") {
		t.Errorf("got %q", lines)
	}
}

func TestCacheKeepsFewEntriesAndOtherFiles(t *testing.T) {
	root := t.TempDir()
	t.Setenv("PORTAO_CACHE", root)
	os.WriteFile(root+"/module-notes", nil, 0o600)
	for _, name := range "abcde" {
		warnings(t, wasmtest.Trapping+"\x00\x03\x01"+string(name)+"x") // with a custom section
	}
	if left, _ := filepath.Glob(root + "/module-*"); len(left) != keptEntries+1 || filepath.Base(left[keptEntries]) != "module-notes" {
		t.Errorf("left %q", left)
	}
}

// The stand-in traps, so it must never run as itself, nor may one module get the code of another.
func TestEachModuleRunsItsOwnCode(t *testing.T) {
	t.Setenv("PORTAO_CACHE", t.TempDir())
	sound := strings.ReplaceAll(wasmtest.Trapping, "\x03\x00\x00\x0b", "\x03\x00\x01\x0b") // nop
	for i, module := range []string{sound, wasmtest.Trapping, sound, wasmtest.Trapping} {
		runner, err := load([]byte(module), func(err error) { t.Error(err) })
		if err != nil {
			t.Fatal(err)
		}
		if _, err = runner.Handle(wazero.Request{}); (err == nil) != (module == sound) {
			t.Errorf("start %d: %v", i, err)
		}
	}
}

func TestCutModuleIsRefused(t *testing.T) {
	t.Setenv("PORTAO_CACHE", t.TempDir())
	for size := range len(wasmtest.Trapping) {
		if _, err := load([]byte(wasmtest.Trapping[:size]), func(err error) { t.Error(err) }); err == nil {
			t.Errorf("loaded its first %d bytes", size)
		}
	}
}

// This fails if a new version of wazero no longer reads the code in one piece.
func TestCachedCodeIsMapped(t *testing.T) {
	root := t.TempDir()
	t.Setenv("PORTAO_CACHE", root)
	warnings(t, wasmtest.Trapping)
	runner, err := load([]byte(wasmtest.Trapping), func(err error) { t.Error(err) })
	if err != nil {
		t.Fatal(err)
	}
	defer runner.Close()
	if maps, err := os.ReadFile("/proc/self/maps"); err != nil {
		t.Skip(err)
	} else if !strings.Contains(string(maps), root) {
		t.Errorf("nothing in %s is mapped", root)
	}
}
