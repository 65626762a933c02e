package main

import (
	"bytes"
	"encoding/binary"
	"slices"
)

// snapshot initialises the module, and makes it begin in the resulting state.
func (m *module) snapshot() error {
	g, err := start(m, nil)
	if err != nil {
		return err
	}
	defer g.close()
	for i := range m.globals {
		m.globals[i].value = g.global(i)
	}
	m.exports = slices.DeleteFunc(m.exports, func(e export) bool { return e.name == initializer })
	memory, _ := g.Memory().Read(0, g.Memory().Size())
	m.memory = slices.Clone(memory)
	return nil
}

// region is a part of the memory.
type region struct {
	address int
	bytes   []byte
}

// compactSearchTable shrinks the runtime's findfunctab, which is two fifths of the data.
// It has a bucket for each 1<<12 addresses, though on WebAssembly each function takes 1<<16 and uses only its first.
// This keeps those, and makes findfunc count by them. If either is not as expected, both stay as they are.
func (m *module) compactSearchTable() (freed region) {
	const subbuckets, shiftRight = 16, "\x88"
	var compact, table []byte
	for index := range uint32(len(m.functions)) {
		bucket := append(binary.LittleEndian.AppendUint32(nil, index), make([]byte, subbuckets)...)
		compact, table = append(compact, bucket...), append(table, bytes.Repeat(bucket, 1<<16>>12)...)
	}
	table = table[:len(table)-len(table)/len(m.functions)] // the last function's part is cut short
	code := m.functions[m.find(findFuncName)].code
	at, shift := bytes.Index(m.memory, table), slices.Index(code, constant(opI64Const, 12))
	if at >= 0 && shift >= 0 && code[shift+1] == shiftRight {
		clear(m.memory[at:][:len(table)])
		copy(m.memory[at:], compact)
		code[shift] = constant(opI64Const, 16)
		freed = region{at + len(compact), m.memory[at+len(compact) : at+len(table)]}
	}
	return freed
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
