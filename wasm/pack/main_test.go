package main

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/imports/wasi_snapshot_preview1"
)

// The rewrites depend on how Go's compiler and runtime work, so this is the test to watch when Go is upgraded.
func TestPreparedProgramIsSmallerAndStillRight(t *testing.T) {
	file := filepath.Join(t.TempDir(), "exercise.wasm")
	if output, err := exec.Command("make", "-C", "../..", "link-wasm", "WASM_MAIN=./wasm/pack/testdata/exercise", "WASM_LINKED="+file).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	linked, _ := os.ReadFile(file)
	m, err := prepare(linked)
	if err != nil {
		t.Fatal(err)
	}
	packed := m.encodeWithPlan()
	original, _ := decode(linked)
	if before, after := len(vector(original.functions, function.append)), len(vector(m.functions, function.append)); after > before*4/5 {
		t.Errorf("%d bytes of code became %d: the patterns no longer match", before, after)
	}
	if slices.Contains(m.functions[m.find(findFuncName)].code, constant(opI64Const, 12)) {
		t.Error("the search table was not found")
	}
	var output strings.Builder
	ctx := context.Background()
	runtime := wazero.NewRuntime(ctx)
	defer runtime.Close(ctx)
	wasi_snapshot_preview1.MustInstantiate(ctx, runtime)
	_, err = runtime.InstantiateWithConfig(ctx, packed, wazero.NewModuleConfig().WithStdout(&output).WithStderr(&output))
	if err != nil || output.String() != "done" {
		t.Errorf("%.500v\n%.2000s", err, &output)
	}
}

func TestOtherFilesAreRefused(t *testing.T) {
	for _, data := range []string{"", "text", header, header + "\x06\x7f", header + "\x06\x01\xff", header + "\x0a\x04\x01\x02\x00\xfd"} {
		if _, err := pack([]byte(data)); err == nil {
			t.Errorf("packed %q", data)
		}
	}
}
