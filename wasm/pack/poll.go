package main

import (
	"errors"
	"slices"
)

// neverPollForZero makes Go's runtime ask poll_oneoff for one nanosecond where it would ask for none.
// It polls so after each garbage collection, and wasmer takes a zero timeout to mean "for ever".
func (m *module) neverPollForZero() error {
	const (
		subscription = "\x23\x00" + "\x28\x02\x08" // the first argument: i32.load at Go's SP + 8
		setLowBit    = subscription + subscription +
			"\x29\x03\x18" + // i64.load of the timeout, at offset 24
			"\x42\x01\x84" + // i64.or with 1
			"\x37\x03\x18" // i64.store
	)
	index := slices.IndexFunc(m.sections, func(s section) bool { return s.id == codeSection })
	if index < 0 {
		return errFormat
	}
	code := &m.sections[index]
	r := reader{rest: code.content}
	bodies := readVector(&r, (*reader).sized)
	at := slices.Index(m.functionNames, "runtime.poll_oneoff")
	if at < 0 || len(m.functionNames) != len(bodies) {
		return errors.New("runtime.poll_oneoff is not named in the module; link it without -s")
	}
	body := reader{rest: bodies[at]}
	for range 2 * body.number() { // the count and type of each run of locals
		body.number()
	}
	bodies[at] = slices.Insert(slices.Clone(bodies[at]), len(bodies[at])-len(body.rest), []byte(setLowBit)...)
	code.content = vector(bodies, func(body, out []byte) []byte { return appendSized(out, body) })
	return errors.Join(r.fault, body.fault)
}
