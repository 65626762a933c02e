package main

import (
	"bytes"
	"encoding/binary"
	"errors"
)

// Parts of WebAssembly's binary format.
const (
	header   = "\x00asm\x01\x00\x00\x00"
	pageSize = 64 << 10

	customSection = 0
	importSection = 2
	memorySection = 5
	globalSection = 6
	exportSection = 7
	codeSection   = 10
	dataSection   = 11

	globalKind = 3
	i32        = 0x7f
)

// module is a module as Go's linker writes it, with the parts that pack changes.
type module struct {
	sections  []section // without the linker's custom ones
	imports   int       // all are functions, and take the first indexes
	functions []function
	globals   []global
	exports   []export
	memory    []byte // if set, it replaces the memory's size and data
}

type section struct {
	id      byte
	content []byte
}

type global struct {
	kind  byte
	value uint64
}

type export struct {
	name  string
	kind  byte
	index uint64
}

var errFormat = errors.New("not a module as Go's linker writes it")

// reader consumes bytes. After a fault, it yields zeros.
type reader struct {
	rest  []byte
	fault error
}

func (r *reader) bytes(n uint64) (taken []byte) {
	if n > uint64(len(r.rest)) {
		r.rest, r.fault = nil, errFormat
		return nil
	}
	taken, r.rest = r.rest[:n], r.rest[n:]
	return taken
}

func (r *reader) byte() byte {
	if taken := r.bytes(1); len(taken) == 1 {
		return taken[0]
	}
	return 0
}

func (r *reader) number() uint64 {
	value, size := binary.Uvarint(r.rest)
	if size <= 0 {
		r.rest, r.fault = nil, errFormat
	}
	r.bytes(uint64(max(size, 0)))
	return value
}

func decode(data []byte) (*module, error) {
	data, ok := bytes.CutPrefix(data, []byte(header))
	if !ok {
		return nil, errFormat
	}
	m, r := &module{}, reader{rest: data}
	for len(r.rest) > 0 {
		s := section{r.byte(), r.sized()}
		items := reader{rest: s.content}
		switch s.id {
		case customSection:
			if string(items.sized()) == "name" {
				items.number() // the only subsection, and its size
				items.number()
				for i := range min(int(items.number()), len(m.functions)) {
					items.number() // its index
					m.functions[i].name = string(items.sized())
				}
			}
		case importSection:
			m.imports = int(items.number())
		case codeSection:
			m.functions = readVector(&items, (*reader).function)
		case globalSection:
			m.globals = readVector(&items, (*reader).global)
		case exportSection:
			m.exports = readVector(&items, (*reader).export)
		}
		if r.fault = errors.Join(r.fault, items.fault); s.id != customSection {
			m.sections = append(m.sections, s)
		}
	}
	return m, r.fault
}

func readVector[T any](r *reader, readItem func(*reader) T) (items []T) {
	for n := r.number(); n > 0 && r.fault == nil; n-- {
		items = append(items, readItem(r))
	}
	return items
}

func (r *reader) sized() []byte { return r.bytes(r.number()) }

func (r *reader) export() export { return export{string(r.sized()), r.byte(), r.number()} }

// global reads a variable that starts at zero.
func (r *reader) global() global {
	g := global{kind: r.byte()}
	if !bytes.Equal(r.bytes(4), g.append(nil)[1:]) {
		r.fault = errFormat
	}
	return g
}

func (m *module) encode() []byte { return append([]byte(header), join(m.encodeSections())...) }

func (m *module) encodeSections() (out []section) {
	for _, s := range m.sections {
		switch {
		case s.id == globalSection:
			s.content = vector(m.globals, global.append)
		case s.id == codeSection:
			s.content = vector(m.functions, function.append)
		case s.id == exportSection:
			s.content = vector(m.exports, export.append)
		case s.id == memorySection && m.memory != nil:
			s.content = binary.AppendUvarint([]byte{1, 0}, uint64(len(m.memory)/pageSize)) // one memory, with no maximum
		case s.id == dataSection && m.memory != nil:
			s.content = vector(segments(m.memory), segment.append)
		}
		out = append(out, s)
	}
	return out
}

func (s section) append(out []byte) []byte { return appendSized(append(out, s.id), s.content) }

func join(sections []section) (out []byte) {
	for _, s := range sections {
		out = s.append(out)
	}
	return out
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

// appendConstant writes an initial value.
func appendConstant(out []byte, opcode byte, value int64) []byte {
	return append(out, constant(opcode, value)+end...)
}

func (g global) append(out []byte) []byte {
	if out = append(out, g.kind, 1); g.kind == i32 {
		return appendConstant(out, opI32Const, int64(int32(g.value)))
	}
	return appendConstant(out, opI64Const, int64(g.value))
}

func (e export) append(out []byte) []byte {
	return binary.AppendUvarint(append(appendSized(out, []byte(e.name)), e.kind), e.index)
}
