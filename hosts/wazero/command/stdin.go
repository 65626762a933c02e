package command

import (
	"io"
	"time"

	"github.com/portao-gate/portao/hosts"
	"github.com/portao-gate/portao/hosts/internal/contract"
)

// patientReader reads ahead while the module loads, and then waits a while for late input.
// The wait starts at the first Read: a machine that is slow to load the module is slow to send the event too.
type patientReader struct {
	chunks   chan []byte
	rest     []byte
	deadline time.Time
	fault    error
}

func newPatientReader(r io.Reader) *patientReader {
	chunks := make(chan []byte, 16)
	go func() {
		defer close(chunks) // after any error, the gate reports an event that was cut short
		for {
			chunk := make([]byte, 64<<10)
			n, err := r.Read(chunk)
			if n > 0 {
				chunks <- chunk[:n]
			}
			if err != nil {
				return
			}
		}
	}()
	return &patientReader{chunks: chunks}
}

func (r *patientReader) Read(p []byte) (int, error) {
	if r.deadline.IsZero() {
		r.deadline = time.Now().Add(hosts.StdinTimeout)
	}
	if len(r.rest) == 0 {
		select {
		case r.rest = <-r.chunks:
		// Input that keeps coming is read even past the deadline: a slow machine loses no event.
		case <-time.After(max(time.Until(r.deadline), 250*time.Millisecond)):
			r.fault = contract.ErrSilent // WASI can tell the module only that reading failed
			return 0, r.fault
		}
	}
	if r.rest == nil {
		return 0, io.EOF
	}
	n := copy(p, r.rest)
	r.rest = r.rest[n:]
	return n, nil
}
