package main

import (
	"bytes"
	"context"
	"math/rand/v2"
	"testing"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
)

// library is a module that no Go compiler wrote. Its initialiser sets a global to -70 and
// the byte at 1000 to 7, and its command returns their sum.
const library = header +
	"\x01\x08\x02\x60\x00\x00\x60\x00\x01\x7f" + // types: (), and () i32
	"\x03\x03\x02\x00\x01" + // a function of each
	"\x05\x03\x01\x00\x01" + // one page of memory
	"\x06\x06\x01\x7f\x01\x41\x05\x0b" + // a variable that starts at 5
	"\x07\x1e\x02\x0b_initialize\x00\x00\x0cportao_start\x00\x01" +
	"\x0c\x01\x00" + // no data segments
	"\x0a\x1d\x02" +
	"\x0f\x00\x41\xba\x7f\x24\x00\x41\xe8\x07\x41\x07\x3a\x00\x00\x0b" +
	"\x0b\x00\x23\x00\x41\xe8\x07\x2d\x00\x00\x6a\x0b" +
	"\x0b\x01\x00"

func instantiate(t *testing.T, module []byte) api.Module {
	guest, err := wazero.NewRuntime(t.Context()).InstantiateWithConfig(t.Context(), module, wazero.NewModuleConfig().WithStartFunctions())
	if err != nil {
		t.Fatal(err)
	}
	return guest
}

func TestPackedModuleBeginsInitialised(t *testing.T) {
	packed, err := pack([]byte(library))
	if err != nil {
		t.Fatal(err)
	}
	guest := instantiate(t, packed)
	sum, err := guest.ExportedFunction(wasiStart).Call(context.Background())
	if err != nil || api.DecodeI32(sum[0]) != -63 {
		t.Errorf("got %v, %v; want -63", sum, err)
	}
	if guest.ExportedFunction(initializer) != nil {
		t.Error("a runtime could initialise it again")
	}
}

func TestEncodedStateComesBack(t *testing.T) {
	random, memory := rand.New(rand.NewPCG(1, 2)), make([]byte, 40*pageSize)
	for at := 0; at < len(memory); at += 1 + random.IntN(4*maxGap) {
		memory[at] = byte(random.Uint32())
	}
	memory[len(memory)-1] = 1
	m := module{sections: []section{{id: memorySection}, {id: globalSection}, {id: exportSection}, {id: dataSection}}, memory: memory}
	values := []uint64{0, 0x40, 1<<63 | 5, 1<<64 - 1}
	for _, value := range values {
		g := global{kind: []byte{api.ValueTypeI64, 1}, opcode: opI64Const}
		g.start(value)
		m.globals = append(m.globals, g)
	}
	guest := instantiate(t, m.showingGlobals().encode())
	if got, _ := guest.Memory().Read(0, guest.Memory().Size()); !bytes.Equal(got, memory) {
		t.Error("the memory differs")
	}
	for i, e := range m.showingGlobals().exports {
		if got := guest.ExportedGlobal(e.name).Get(); got != values[i] {
			t.Errorf("global %d is %#x, want %#x", i, got, values[i])
		}
	}
}

func TestOtherFilesAreRefused(t *testing.T) {
	for _, data := range []string{"", "text", header, header + "\x06\x7f", header + "\x06\x01\xff", library[:len(library)-5]} {
		if _, err := pack([]byte(data)); err == nil {
			t.Errorf("packed %q", data)
		}
	}
}
