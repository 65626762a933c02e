package main

import (
	"bytes"
	"encoding/binary"
	"slices"
)

// snapshot makes the module begin in a guest's state.
func (m *module) snapshot(g *guest) {
	for i := range m.globals {
		m.globals[i].value = g.global(i)
	}
	m.exports = slices.DeleteFunc(m.exports, func(e export) bool { return e.name == initializer })
	memory, _ := g.Memory().Read(0, g.Memory().Size())
	m.memory = slices.Clone(memory)
	m.dropSearchTable()
}

// dropSearchTable zeroes the runtime's findfunctab, which is two fifths of the data.
// It only tells findfunc where to start a linear search, and the first function is as right a start as any.
func (m *module) dropSearchTable() {
	const bucketsPerFunction, subbuckets = 16, 16
	var table []byte
	for index := range uint32(len(m.functions) - 1) { // the last function's part is shorter
		bucket := append(binary.LittleEndian.AppendUint32(nil, index), make([]byte, subbuckets)...)
		table = append(table, bytes.Repeat(bucket, bucketsPerFunction)...)
	}
	if at := bytes.Index(m.memory, table); at >= 0 {
		clear(m.memory[at:][:len(table)])
	}
}

type segment struct {
	offset int
	data   []byte
}

func (s segment) append(out []byte) []byte {
	return appendSized(appendConstant(append(out, 0), opI32Const, int64(s.offset)), s.data)
}

// maxGap is the longest run of zeros that is worth storing to save a segment: one that frees no page of memory.
const maxGap = 8 << 10

func segments(memory []byte) (found []segment) {
	for at, b := range memory {
		if b == 0 {
			continue
		}
		if last := len(found) - 1; last >= 0 && at-found[last].offset-len(found[last].data) <= maxGap {
			found[last].data = memory[found[last].offset : at+1]
		} else {
			found = append(found, segment{at, memory[at : at+1]})
		}
	}
	return found
}
