package main

// Parts of WebAssembly's binary format.
const (
	header   = "\x00asm\x01\x00\x00\x00"
	pageSize = 64 << 10

	customSection    = 0
	memorySection    = 5
	globalSection    = 6
	exportSection    = 7
	dataSection      = 11
	dataCountSection = 12

	globalKind = 3 // of an export

	opI32Const = 0x41
	opI64Const = 0x42
	opEnd      = 0x0b
)

// module is a WebAssembly module, with the parts that pack changes taken out of their sections.
type module struct {
	sections []section // without the custom ones, which only name things
	globals  []global
	exports  []export
	memory   []byte // if set, it replaces the memory's size and data
}

type section struct {
	id      byte
	content []byte
}

// global is an integer variable.
type global struct {
	kind    []byte // its type, and whether it may change
	opcode  byte   // of the constant that it starts at
	operand []byte
}

// start sets the value that a global starts at.
func (g *global) start(bits uint64) {
	value := int64(bits)
	if g.opcode == opI32Const {
		value = int64(int32(bits))
	}
	g.operand = appendSigned(nil, value)
}

type export struct {
	name  string
	kind  byte
	index uint64
}
