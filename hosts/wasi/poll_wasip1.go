package wasi

import (
	"io"
	"structs"
	"syscall"
	"time"

	"github.com/portao-gate/portao/hosts/internal/contract"
)

const (
	clockEvent     = 0
	readEvent      = 1
	monotonicClock = 1
)

// subscription and event have the layout that poll_oneoff gives them.
type subscription struct {
	_        structs.HostLayout
	userdata uint64
	kind     uint64
	id       uint64 // of the clock or the file
	timeout  uint64
	_        [2]uint64
}

type event struct {
	_        structs.HostLayout
	userdata uint64
	errno    uint16
	kind     uint8
	_        [2]uint64
}

//go:wasmimport wasi_snapshot_preview1 poll_oneoff
//go:noescape
func pollOneoff(in *subscription, out *event, subscriptions uint32, events *uint32) uint32

func timer(d time.Duration) subscription {
	return subscription{kind: clockEvent, id: monotonicClock, timeout: uint64(d)}
}

// sleep asks the host directly. time.Sleep would spin under a host whose clock is simulated.
func sleep(d time.Duration) {
	in := timer(d)
	pollOneoff(&in, new(event), 1, new(uint32))
}

// honoursZeroTimeout reports whether a timer of no length fires. Another before it makes sure that the call returns.
func honoursZeroTimeout() bool {
	const zeroTimer = 1
	in := [2]subscription{timer(time.Nanosecond), timer(0)}
	in[1].userdata = zeroTimer
	var out [2]event
	pollOneoff(&in[0], &out[0], 2, new(uint32))
	return out[0].userdata == zeroTimer || out[1].userdata == zeroTimer
}

// stdinSilent waits for standard input, and reports whether d passed without any.
// A runtime that cannot poll its input, as with a regular file, reports false at once.
func stdinSilent(d time.Duration) bool {
	in := [2]subscription{timer(d), {userdata: 1, kind: readEvent}}
	var out [2]event
	var events uint32
	return pollOneoff(&in[0], &out[0], 2, &events) == 0 && events == 1 && out[0].kind == clockEvent
}

// patientStdin waits for late input until a deadline.
// The module has one thread, so no timer could end a read that blocks.
type patientStdin struct{ deadline time.Time }

func (s patientStdin) Read(p []byte) (int, error) {
	for {
		// Input that is already there is read even past the deadline: a slow machine loses no event.
		if stdinSilent(max(time.Until(s.deadline), 100*time.Millisecond)) {
			return 0, contract.ErrSilent
		}
		switch n, err := syscall.Read(syscall.Stdin, p); {
		case err == nil && n == 0:
			return 0, io.EOF
		case err != syscall.EAGAIN && err != syscall.EINTR:
			return n, err
		case time.Now().After(s.deadline):
			return 0, contract.ErrSilent
		}
		sleep(time.Millisecond)
	}
}
