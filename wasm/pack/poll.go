package main

import "slices"

// neverPollForZero makes Go's runtime ask poll_oneoff for one nanosecond where it would ask for none.
// It polls so after each garbage collection, and wasmer takes a zero timeout to mean "for ever".
func (m *module) neverPollForZero() {
	const (
		subscription = getGlobalSP + "\x28\x02\x08" // the first argument: i32.load at Go's SP + 8
		setLowBit    = subscription + subscription +
			"\x29\x03\x18" + // i64.load of the timeout, at offset 24
			"\x42\x01\x84" + // i64.or with 1
			"\x37\x03\x18" // i64.store
	)
	poll := &m.functions[m.find(pollName)]
	poll.code = slices.Insert(poll.code, 0, setLowBit)
}
