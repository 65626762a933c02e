package main

import (
	"slices"
	"strings"
)

// Go's compiler keeps its stack in memory, so that a goroutine can leave a function and resume it later.
// A function takes the address to resume at as local 0, and keeps the stack pointer in both global 0 and local 1.
const (
	getAddress  instruction = "\x20\x00"
	setAddress  instruction = "\x21\x00"
	getSP       instruction = "\x20\x01"
	teeSP       instruction = "\x22\x01"
	getGlobalSP instruction = "\x23\x00"
	setGlobalSP instruction = "\x24\x00"

	unreachable instruction = "\x00"
	block       instruction = "\x02\x40"
	nop         instruction = "\x01"
	ifTrue      instruction = "\x04\x40"
	end         instruction = "\x0b"
	store64     instruction = "\x37\x03\x00"
	zero        instruction = "\x41\x00"
	eight       instruction = "\x41\x08"
	sixteen     instruction = "\x41\x10"
	sub32       instruction = "\x6b"
	shift32     instruction = "\x76" // right, unsigned
	add64       instruction = "\x7c"
	wrap        instruction = "\xa7"
	extend      instruction = "\xad"

	// In a pattern, these take any immediate.
	anyBr       = instruction(rune(opBr))
	anyBrIf     = instruction(rune(opBrIf))
	anyCall     = instruction(rune(opCall))
	anyI32Const = instruction(rune(opI32Const))
	anyI64Const = instruction(rune(opI64Const))
)

// shrink shortens the sequences that Go's compiler emits most, which takes over a quarter off the code.
func (m *module) shrink(spare region) {
	callees := map[int]bool{}
	deferReturn := withOperands(opCall, uint64(m.imports+m.find(deferReturnName)))
	for i, f := range m.functions {
		m.functions[i].code = passReturnAddresses(foldAddresses(redispatch(f.code, deferReturn, &spare)), callees)
	}
	for index := range callees {
		f := &m.functions[index-m.imports]
		f.code = slices.Concat(pushReturnAddress, f.code)
	}
}

func startsWith(code []instruction, pattern ...instruction) bool {
	return len(code) >= len(pattern) && slices.EqualFunc(code[:len(pattern)], pattern, func(i, prefix instruction) bool {
		return strings.HasPrefix(string(i), string(prefix))
	})
}

// foldAddresses moves a constant that is added to the stack pointer into the load or store at that address.
func foldAddresses(code []instruction) (out []instruction) {
	for at := 0; at < len(code); at++ {
		if code[at] != nop {
			out = append(out, code[at])
		}
		if startsWith(code[at:], getSP, extend, anyI64Const, add64, wrap) && !code[at+2].isNegative() {
			if access := accessOf(code[at+5:]); access != nil {
				alignment, offset := access.operands()[0], access.operands()[1]
				*access = withOperands((*access)[0], alignment, offset+code[at+2].operands()[0])
				at += 4
			}
		}
	}
	return out
}

// accessOf finds the load or store whose address is on top of the operand stack, if only simple code comes first.
func accessOf(code []instruction) *instruction {
	above := 0 // operands on top of the address
	for at, i := range code {
		switch {
		case i.isLoad() && above == 0, i.isStore() && above == 1:
			return &code[at]
		case i[0] == opLocalGet, i[0] == opI64Const:
			above++
		case i == add64 && above >= 2:
			above--
		case (i.isLoad() || i == wrap || i == extend) && above >= 1:
		default:
			return nil
		}
	}
	return nil
}

// passReturnAddresses makes each direct call pass its return address in place of address 0, and notes who must push it.
func passReturnAddresses(code []instruction, callees map[int]bool) (out []instruction) {
	for at := 0; at < len(code); at++ {
		if startsWith(code[at:], getSP, eight, sub32, teeSP, setGlobalSP, getSP, anyI64Const, store64, zero, anyCall) {
			// Addresses in a function are below 1<<16. A return address has its function's number above that.
			if address := code[at+6].operands()[0]; 1<<16 <= address && address < 1<<31 {
				out = append(out, anyI32Const+code[at+6][1:])
				at += 9
				callees[int(code[at].operands()[0])] = true
			}
		}
		out = append(out, code[at])
	}
	return out
}

var pushReturnAddress = []instruction{
	getAddress, sixteen, shift32, ifTrue,
	getGlobalSP, eight, sub32, setGlobalSP,
	getGlobalSP, getAddress, extend, store64,
	zero, setAddress,
	end,
}
