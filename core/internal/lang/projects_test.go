package lang_test

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/portao-gate/portao/hosts/hosttest"
)

// TestProjects runs the tables in testdata/projects, whose README gives the format.
func TestProjects(t *testing.T) {
	names, _ := filepath.Glob("../../../testdata/projects/*.txtar")
	if len(names) == 0 {
		t.Fatal("no projects")
	}
	for _, name := range names {
		archive, err := txtar.ParseFile(name)
		if err != nil {
			t.Fatal(err)
		}
		files := map[string]string{}
		for _, file := range archive.Files {
			files[file.Name] = string(file.Data)
		}
		for row := range strings.Lines(string(archive.Comment)) {
			if call, want, ok := strings.Cut(row, " =>"); ok && row[0] != '#' {
				t.Run(filepath.Base(name), func(t *testing.T) { check(t, files, call, strings.Fields(want)) })
			}
		}
	}
}

func check(t *testing.T, files map[string]string, call string, want []string) {
	p := hosttest.New(t, files)
	call, lesson := strings.CutPrefix(call, "lesson: ")
	if lesson {
		p.Write("mentor.config.json", `{"portao": {"rigoroso": false}}`)
	}
	for name := range files {
		p.Edited(name)
	}
	parts := append(strings.Split(strings.NewReplacer(`\n`, "\n", `\t`, "\t").Replace(call), " ## "), "", "")
	exit, _ := strconv.Atoi(parts[1])
	before := strings.Fields(p.Held())
	p.Run(hosttest.Run{Command: parts[0], Exit: exit, Output: parts[2]})
	after := strings.Fields(p.Held())
	cleared := slices.DeleteFunc(before, func(name string) bool { return slices.Contains(after, name) })
	if slices.Sort(want); !slices.Equal(cleared, want) {
		t.Errorf("%s\nclears %v\n  want %v", call, cleared, want)
	}
}

// A shell looks for "a.py\r", and then goes on to the next line.
func TestScriptSavedWithCRLF(t *testing.T) {
	p := hosttest.New(t, map[string]string{"run.sh": "python3 a.py\r\npython3 b.py --check\r\n", "a.py": "print(1)", "b.py": "print(1)"})
	p.Edited("a.py")
	p.Edited("b.py")
	p.Ran("sh run.sh")
	p.Holds("a.py")
}

func TestBlockSaysWhatClearsTypes(t *testing.T) {
	p := hosttest.New(t, map[string]string{"a.test.ts": "import type { Id } from './types'", "types.ts": "export type Id = string"})
	p.Flags = []string{"--lang", "en"}
	p.Env["AI_AGENT"], p.Common["transcript_path"] = "claude-code_2-1-200_harness", "/home/user/session.jsonl"
	p.Edited("types.ts")
	p.Ran("npx vitest run")
	if block := p.Stop(); !strings.Contains(block, "run the type checker") {
		t.Error(block)
	}
}
