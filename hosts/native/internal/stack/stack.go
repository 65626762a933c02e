// Package stack gives the main goroutine, in one step, the stack that a usual event needs. Importing it is enough.
//
// Go starts a stack small and doubles it. At each doubling it reads the tables of every function in progress,
// from pages of the binary that nothing else would touch: about 30 page faults for an event.
// This package imports nothing, so it is initialised before the libraries whose set-up already needs the room.
package stack

// size is enough for a usual event. Only the pages that are used take memory.
const size = 48 << 10

func init() { reserve(false) }

// sink keeps the compiler from leaving out the frame.
var sink byte

// reserve has a large frame, for which Go makes room on entry even if it is not used.
//
//go:noinline
func reserve(use bool) {
	if use {
		var frame [size]byte
		sink = frame[sink]
	}
}
