package wazero_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/spf13/afero"

	"github.com/portao-gate/portao/hosts/wazero"
)

// The gate on a project that exists only in memory.
func Example() {
	module, err := os.ReadFile("../../bin/portao.wasm")
	if err != nil {
		log.Fatal(err)
	}
	files := afero.NewMemMapFs()
	afero.WriteFile(files, "/project/calc.py", []byte("print(2 + 3)\n"), 0o666)
	runner, err := wazero.New(context.Background(), module, wazero.Config{Fs: files, CacheDir: cacheDir})
	if err != nil {
		log.Fatal(err)
	}
	defer runner.Close()

	for _, event := range []string{
		`{"session_id": "s", "hook_event_name": "PostToolUse", "tool_name": "Write", "tool_input": {"file_path": "calc.py"}}`,
		`{"session_id": "s", "hook_event_name": "Stop"}`,
		`{"session_id": "s", "hook_event_name": "PostToolUse", "tool_name": "Bash", "tool_input": {"command": "python3 calc.py"}}`,
		`{"session_id": "s", "hook_event_name": "Stop"}`,
	} {
		response, err := runner.Handle(wazero.Request{Event: strings.NewReader(event), Dir: "/project", Flags: []string{"--lang", "en"}})
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("answer: %.65q\n", response.Answer)
	}
	// Output:
	// answer: ""
	// answer: "{\"decision\":\"block\",\"reason\":\"You wrote code and did not run it: "
	// answer: ""
	// answer: ""
}
