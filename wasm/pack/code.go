package main

import (
	"encoding/binary"
	"slices"
)

// function is the body of a function.
type function struct {
	name   string
	locals []byte
	code   []instruction
}

// The functions of Go's runtime that pack must know.
const (
	deferReturnName = "runtime.deferreturn"
	findFuncName    = "runtime.findfunc"
	pollName        = "runtime.poll_oneoff"
)

// find returns a function's place in m.functions, or -1.
func (m *module) find(name string) int {
	return slices.IndexFunc(m.functions, func(f function) bool { return f.name == name })
}

// instruction is an opcode and its immediates, as they are encoded.
type instruction string

const (
	opBlock        = 0x02
	opIf           = 0x04
	opBr           = 0x0c
	opBrIf         = 0x0d
	opBrTable      = 0x0e
	opCall         = 0x10
	opCallIndirect = 0x11
	opLocalGet     = 0x20
	opFirstLoad    = 0x28
	opLoadByte     = 0x2d
	opFirstStore   = 0x36
	opLastStore    = 0x3e
	opI32Const     = 0x41
	opI64Const     = 0x42
	opF32Const     = 0x43
	opF64Const     = 0x44
	opLastNumeric  = 0xc4
	opPrefix       = 0xfc
)

func (i instruction) isLoad() bool  { return opFirstLoad <= i[0] && i[0] < opFirstStore }
func (i instruction) isStore() bool { return opFirstStore <= i[0] && i[0] <= opLastStore }

// isNegative is for a constant, whose sign is the top bit of its last seven.
func (i instruction) isNegative() bool { return i[len(i)-1]&0x40 != 0 }

// operands reads the immediates as unsigned numbers.
func (i instruction) operands() (numbers []uint64) {
	for r := (reader{rest: []byte(i[1:])}); len(r.rest) > 0; {
		numbers = append(numbers, r.number())
	}
	return numbers
}

func withOperands(opcode byte, numbers ...uint64) instruction {
	out := []byte{opcode}
	for _, n := range numbers {
		out = binary.AppendUvarint(out, n)
	}
	return instruction(out)
}

// constant writes its number in signed LEB128.
func constant(opcode byte, value int64) instruction {
	out := []byte{opcode}
	for ; value < -0x40 || value >= 0x40; value >>= 7 {
		out = append(out, byte(value)|0x80)
	}
	return instruction(append(out, byte(value)&0x7f))
}

func (r *reader) function() (f function) {
	body := reader{rest: r.sized()}
	f.locals = body.taken(func() { body.skipNumbers(2 * body.number()) }) // the count and type of each run
	for len(body.rest) > 0 {
		f.code = append(f.code, instruction(body.taken(body.skipInstruction)))
	}
	if body.fault != nil {
		r.fault = body.fault
	}
	return f
}

// taken returns the bytes that skip consumes.
func (r *reader) taken(skip func()) []byte {
	before := r.rest
	skip()
	return before[:len(before)-len(r.rest)]
}

func (r *reader) skipNumbers(n uint64) {
	for n > 0 && r.fault == nil {
		if r.byte() < 0x80 {
			n--
		}
	}
}

// skipInstruction knows the instructions that Go's compiler emits.
func (r *reader) skipInstruction() {
	switch op := r.byte(); {
	case op == opCallIndirect, opFirstLoad <= op && op <= opLastStore:
		r.skipNumbers(2)
	case opBlock <= op && op <= opIf, op == opBr, op == opBrIf, op == opCall, opLocalGet <= op && op <= opI64Const:
		r.skipNumbers(1)
	case op == opBrTable:
		r.skipNumbers(r.number() + 1)
	case op == opF32Const:
		r.bytes(4)
	case op == opF64Const:
		r.bytes(8)
	case op == opPrefix:
		const memoryCopy, memoryFill = 10, 11
		r.skipNumbers(map[uint64]uint64{memoryCopy: 2, memoryFill: 1}[r.number()])
	case op > opLastNumeric:
		r.rest, r.fault = nil, errFormat
	}
}

func (f function) append(out []byte) []byte {
	body := slices.Clone(f.locals)
	for _, i := range f.code {
		body = append(body, i...)
	}
	return appendSized(out, body)
}
