package core_test

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/portao-gate/portao/hosts/hosttest"
)

// labelled is a line of testdata/cases; its README gives the format.
type labelled struct {
	ID, Command, Output string
	Exit                int
	Files, After        map[string]*string
	Edited, Ran, Unrun  []string
	// Inserted is the text that the edits added, so that the text before them is known. It goes with Edited.
	Inserted string
	// Lesson is set if the labels grant the lesson's rule for whole suites, not what really ran.
	Lesson bool
	wrong
	// Tail is set if the run is also judged with only the last lines of its output, and no status.
	Tail *wrong
	// Created is set if the run is also judged with every file new, so that one of its functions has to be entered.
	Created *struct {
		Idle []string // they ran, and none of their functions did
		wrong
	}

	areNew bool
}

// wrong is the files that the gate is known to misjudge.
type wrong struct {
	Doubt  []string // they ran, and it holds them because nothing proves that
	Unseen []string // they did not run, and it clears them
}

func TestLabelledCases(t *testing.T) {
	names, _ := filepath.Glob("../testdata/cases/*.jsonl")
	if len(names) == 0 {
		t.Fatal("no cases")
	}
	for _, name := range names {
		t.Run(filepath.Base(name), func(t *testing.T) {
			t.Parallel()
			replayAll(t, name)
		})
	}
}

func replayAll(t *testing.T, name string) {
	data, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	files := map[string]string{}
	var previous labelled
	for line := range strings.Lines(string(data)) {
		var c labelled
		if err := json.Unmarshal([]byte(line), &c); err != nil {
			t.Fatal(err)
		}
		files = maps.Clone(files)
		for name, text := range c.Files {
			delete(files, name)
			if text != nil {
				files[name] = *text
			}
		}
		if c.Edited == nil {
			c.Edited, c.Inserted = previous.Edited, previous.Inserted
		}
		previous = c
		t.Run(c.ID, func(t *testing.T) { c.replay(t, files) })
		if c.Tail != nil {
			t.Run(c.ID+"-tail", func(t *testing.T) { c.behindTail().replay(t, files) })
		}
		if c.Created != nil {
			t.Run(c.ID+"-created", func(t *testing.T) { c.withNewFiles().replay(t, files) })
		}
	}
}

// behindTail returns the same run, as it is reported if it is piped into "tail -5".
func (c labelled) behindTail() labelled {
	lines := slices.Collect(strings.Lines(c.Output))
	c.Command, c.Exit, c.wrong = "("+c.Command+") 2>&1 | tail -5", 0, *c.Tail
	c.Output = strings.Join(lines[max(len(lines)-5, 0):], "")
	return c
}

// withNewFiles returns the same run, after the agent has created the files that it edited.
func (c labelled) withNewFiles() labelled {
	c.Ran = slices.DeleteFunc(slices.Clone(c.Ran), func(name string) bool { return slices.Contains(c.Created.Idle, name) })
	c.wrong, c.areNew = c.Created.wrong, true
	return c
}

func (c labelled) replay(t *testing.T, files map[string]string) {
	p := hosttest.New(t, files)
	if c.Lesson {
		p.Write("mentor.config.json", `{"portao": {"rigoroso": false}}`)
	}
	c.edit(p, files)
	p.Run(hosttest.Run{Command: c.Command, Exit: c.Exit, Output: c.Output, During: func() {
		for name, text := range c.After {
			if text == nil {
				p.Remove(name)
			} else {
				p.Write(name, *text)
			}
		}
	}})
	if want := strings.Join(c.held(), " "); p.Held() != want {
		t.Errorf("%s\nholds %q, want %q", c.Command, p.Held(), want)
	}
}

// held returns the files that the gate should hold after the run, in order.
func (c labelled) held() []string {
	unrun := c.Unrun
	if unrun == nil {
		unrun = slices.DeleteFunc(slices.Clone(c.Edited), func(name string) bool { return slices.Contains(c.Ran, name) })
	}
	held := slices.DeleteFunc(slices.Concat(unrun, c.Doubt), func(name string) bool { return slices.Contains(c.Unseen, name) })
	slices.Sort(held)
	return held
}

// statesAfterEdits holds the state that some edits left, by all that they depend on. Many cases start from the same.
var statesAfterEdits sync.Map

// edit makes the case's edits. Each one rewrites the whole state, which takes longer than the command does.
func (c labelled) edit(p *hosttest.Project, files map[string]string) {
	key := fmt.Sprint(c.Inserted, c.areNew, c.Lesson)
	for _, name := range c.Edited {
		p.Write(name, files[name])
		key += fmt.Sprintf("\x00%s\x00%x", name, sha256.Sum256([]byte(files[name])))
	}
	if state, known := statesAfterEdits.Load(key); known {
		p.Write(stateFile, state.(string))
		return
	}
	for _, name := range c.Edited {
		edit := hosttest.Fields{}
		if c.Inserted != "" && strings.Contains(files[name], c.Inserted) {
			edit["tool_response"] = hosttest.Fields{"type": "update", "originalFile": strings.ReplaceAll(files[name], c.Inserted, "")}
		}
		if c.areNew {
			edit["tool_response"] = hosttest.Fields{"type": "create", "originalFile": nil}
		}
		p.Edited(name, edit)
	}
	if state := p.Read(stateFile); state != "" {
		statesAfterEdits.Store(key, state)
	}
}
