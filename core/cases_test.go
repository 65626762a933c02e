package core_test

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/portao-gate/portao/hosts/hosttest"
)

// labelled is a line of testdata/cases; its README gives the format.
type labelled struct {
	ID, Command, Output string
	Exit                int
	Files, After        map[string]*string
	Edited, Ran, Unrun  []string
	// Doubt lists files that ran, and that the gate holds because nothing proves it.
	Doubt []string
	// Lesson is set if the labels grant the lesson's rule for whole suites, not what really ran.
	Lesson bool
}

func TestLabelledCases(t *testing.T) {
	names, _ := filepath.Glob("../testdata/cases/*.jsonl")
	if len(names) == 0 {
		t.Fatal("no cases")
	}
	for _, name := range names {
		data, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		files := map[string]string{}
		for line := range strings.Lines(string(data)) {
			var c labelled
			if err := json.Unmarshal([]byte(line), &c); err != nil {
				t.Fatal(err)
			}
			files = maps.Clone(files)
			for name, text := range c.Files {
				if delete(files, name); text != nil {
					files[name] = *text
				}
			}
			t.Run(c.ID, func(t *testing.T) { c.replay(t, files) })
		}
	}
}

func (c labelled) replay(t *testing.T, files map[string]string) {
	p := hosttest.New(t, files)
	if c.Lesson {
		p.Write("mentor.config.json", `{"portao": {"rigoroso": false}}`)
	}
	for _, name := range c.Edited {
		p.Write(name, files[name])
		p.Edited(name)
	}
	p.Run(hosttest.Run{Command: c.Command, Exit: c.Exit, Output: c.Output, During: func() {
		for name, text := range c.After {
			if text == nil {
				p.Remove(name)
			} else {
				p.Write(name, *text)
			}
		}
	}})
	if want := strings.Join(slices.Sorted(slices.Values(append(c.Unrun, c.Doubt...))), " "); p.Held() != want {
		t.Errorf("%s\nholds %q, want %q", c.Command, p.Held(), want)
	}
}
