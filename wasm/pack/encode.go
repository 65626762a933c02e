package main

import (
	"encoding/binary"
	"slices"
)

func (m *module) encode() []byte {
	out, data := []byte(header), segments(m.memory)
	for _, s := range m.sections {
		switch {
		case s.id == globalSection:
			s.content = vector(m.globals, global.append)
		case s.id == exportSection:
			s.content = vector(m.exports, export.append)
		case m.memory == nil:
			// The sections below stay as they were linked.
		case s.id == memorySection:
			s.content = binary.AppendUvarint([]byte{1, 0}, uint64(len(m.memory)/pageSize)) // one memory, with no maximum
		case s.id == dataCountSection:
			s.content = binary.AppendUvarint(nil, uint64(len(data)))
		case s.id == dataSection:
			s.content = vector(data, segment.append)
		}
		out = appendSized(append(out, s.id), s.content)
	}
	return out
}

func (g global) append(out []byte) []byte {
	return slices.Concat(out, g.kind, []byte{g.opcode}, g.operand, []byte{opEnd})
}

func (e export) append(out []byte) []byte {
	return binary.AppendUvarint(append(appendSized(out, []byte(e.name)), e.kind), e.index)
}

// segment is a part of the memory that a runtime fills in. The rest is zero.
type segment struct {
	offset int
	data   []byte
}

func (s segment) append(out []byte) []byte {
	const intoFirstMemory = 0
	out = appendSigned(append(out, intoFirstMemory, opI32Const), int64(s.offset))
	return appendSized(append(out, opEnd), s.data)
}

// maxGap is the longest run of zeros that is stored rather than skipped: a shorter one frees no page of memory.
const maxGap = 4 << 10

func segments(memory []byte) (found []segment) {
	end := 0 // of the last segment
	for at, b := range memory {
		if b == 0 {
			continue
		}
		if found == nil || at-end > maxGap {
			found = append(found, segment{offset: at})
		}
		last := &found[len(found)-1]
		end = at + 1
		last.data = memory[last.offset:end]
	}
	return found
}

func vector[T any](items []T, appendItem func(T, []byte) []byte) []byte {
	out := binary.AppendUvarint(nil, uint64(len(items)))
	for _, item := range items {
		out = appendItem(item, out)
	}
	return out
}

func appendSized(out, content []byte) []byte {
	return append(binary.AppendUvarint(out, uint64(len(content))), content...)
}

// appendSigned writes a signed LEB128 number, which encoding/binary does not.
func appendSigned(out []byte, value int64) []byte {
	for ; value < -64 || value > 63; value >>= 7 {
		out = append(out, byte(value)|0x80)
	}
	return append(out, byte(value)&0x7f)
}
