package main

import (
	"context"
	"errors"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing/fstest"

	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"

	"github.com/portao-gate/portao/core"
)

// The rehearsal is the costliest of the everyday events: a command that clears an edited file.
const rehearsal = `{"hook_event_name": "PostToolUse", "session_id": "s", "tool_name": "Bash",
	"tool_input": {"command": "python3 main.py 2>&1 | head"}, "tool_response": {"stdout": "done\n"}}`

// calls notes the functions that are called, by index.
type calls map[int]bool

func (c calls) NewFunctionListener(f api.FunctionDefinition) experimental.FunctionListener {
	return experimental.FunctionListenerFunc(func(context.Context, api.Module, api.FunctionDefinition, []uint64, experimental.StackIterator) {
		c[int(f.Index())] = true
	})
}

// rehearse returns the functions that the command calls on a usual event.
func (m *module) rehearse() (calls, error) {
	called := calls{}
	g, err := start(m, called)
	if err != nil {
		return nil, err
	}
	defer g.close()
	state := path.Join(core.StateDir, "s.json")
	if err := os.CopyFS(g.dir, fstest.MapFS{
		"main.py":                              {Data: []byte("print('done')\n")},
		state:                                  {Data: []byte(`{"sujos": ["main.py", "other.py"]}`)},
		path.Join(core.StateDir, ".gitignore"): {Data: []byte("*\n")},
	}); err != nil {
		return nil, err
	}
	g.stdin.WriteString(rehearsal)
	_, err = g.ExportedFunction("_start").Call(context.Background())
	if after, _ := os.ReadFile(filepath.Join(g.dir, state)); strings.Contains(string(after), "main.py") {
		err = errors.Join(err, errors.New("the module failed its rehearsal: a file that ran is still dirty"))
	}
	return called, err
}

// hint adds the custom section by which V8 compiles some functions at once, on all cores, and the rest when they are called.
// Other runtimes skip it.
func (m *module) hint(called calls) {
	const (
		lazy  = 1
		eager = 2 | 1<<2 | 1<<4 // with the baseline compiler as both the first tier and the last
	)
	hints := slices.Repeat([]byte{lazy}, len(m.functions))
	for i := range hints {
		if called[m.imports+i] {
			hints[i] = eager
		}
	}
	content := appendSized(appendSized(nil, []byte("compilationHints")), hints)
	code := slices.IndexFunc(m.sections, func(s section) bool { return s.id == codeSection })
	m.sections = slices.Insert(m.sections, code, section{customSection, content})
}
