package command

import (
	"errors"
	"io"
	"time"
)

// patientReader waits for late input until a deadline. It reads ahead, while the module loads.
type patientReader struct {
	chunks   chan []byte
	rest     []byte
	deadline time.Time
}

func newPatientReader(r io.Reader, deadline time.Time) *patientReader {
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
	return &patientReader{chunks: chunks, deadline: deadline}
}

func (r *patientReader) Read(p []byte) (int, error) {
	if len(r.rest) == 0 {
		select {
		case r.rest = <-r.chunks:
		// Input that keeps coming is read even past the deadline: a slow compilation loses no event.
		case <-time.After(max(time.Until(r.deadline), 250*time.Millisecond)):
			return 0, errors.New("timed out")
		}
	}
	if r.rest == nil {
		return 0, io.EOF
	}
	n := copy(p, r.rest)
	r.rest = r.rest[n:]
	return n, nil
}
