package main

import (
	"bytes"
	"encoding/binary"
	"errors"
	"slices"
)

var errFormat = errors.New("not a WebAssembly module whose globals are integers")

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
			continue
		case globalSection:
			m.globals = readVector(&items, (*reader).global)
		case exportSection:
			m.exports = readVector(&items, (*reader).export)
		}
		if items.fault != nil {
			return nil, items.fault
		}
		m.sections = append(m.sections, s)
	}
	return m, r.fault
}

// reader consumes bytes. After a fault, it yields zeros.
type reader struct {
	rest  []byte
	fault error
}

func (r *reader) fail() { r.rest, r.fault = nil, errFormat }

func (r *reader) bytes(n uint64) (taken []byte) {
	if n > uint64(len(r.rest)) {
		r.fail()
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

// digits takes the bytes of one LEB128 number: all but its last have the high bit set.
func (r *reader) digits() []byte {
	last := slices.IndexFunc(r.rest, func(b byte) bool { return b < 0x80 })
	if last < 0 {
		r.fail()
	}
	return r.bytes(uint64(last + 1))
}

func (r *reader) number() uint64 {
	value, _ := binary.Uvarint(r.digits())
	return value
}

func (r *reader) sized() []byte { return r.bytes(r.number()) }

func (r *reader) export() export { return export{string(r.sized()), r.byte(), r.number()} }

func (r *reader) global() global {
	g := global{r.bytes(2), r.byte(), r.digits()}
	isInteger := g.opcode == opI32Const || g.opcode == opI64Const
	if r.byte() != opEnd || !isInteger {
		r.fail()
	}
	return g
}

func readVector[T any](r *reader, readItem func(*reader) T) (items []T) {
	for n := r.number(); n > 0 && r.fault == nil; n-- {
		items = append(items, readItem(r))
	}
	return items
}
