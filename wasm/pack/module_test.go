package main

import (
	"bytes"
	"context"
	"math/rand/v2"
	"testing"

	"github.com/tetratelabs/wazero"
)

// A runtime must rebuild exactly the memory and globals that were encoded.
func TestEncodedStateComesBack(t *testing.T) {
	random, memory := rand.New(rand.NewPCG(1, 2)), make([]byte, 40*pageSize)
	for at := 0; at < len(memory); at += 1 + random.IntN(4*maxGap) {
		memory[at] = byte(random.Uint32())
	}
	memory[len(memory)-1] = 1
	m := module{
		sections: []section{{id: memorySection}, {id: globalSection}, {id: exportSection}, {id: dataSection}},
		globals:  []global{{i32, 0x40}, {i32, 0xfffffff0}, {0x7e, 1<<63 | 5}},
		exports:  []export{{"a", globalKind, 0}, {"b", globalKind, 1}, {"c", globalKind, 2}},
		memory:   memory,
	}
	guest, err := wazero.NewRuntime(context.Background()).Instantiate(context.Background(), m.encode())
	if err != nil {
		t.Fatal(err)
	}
	if got, _ := guest.Memory().Read(0, guest.Memory().Size()); !bytes.Equal(got, memory) {
		t.Error("the memory differs")
	}
	for i, e := range m.exports {
		if got := guest.ExportedGlobal(e.name).Get(); got != m.globals[i].value {
			t.Errorf("global %d is %#x, want %#x", i, got, m.globals[i].value)
		}
	}
}
