package native

import (
	"os"
	"time"
)

// readBefore reads standard input, unless the deadline comes first. After that, p must not be used again.
func readBefore(deadline time.Time, p []byte) (int, error) {
	type result struct {
		n   int
		err error
	}
	read := make(chan result, 1)
	go func() {
		n, err := os.Stdin.Read(p)
		read <- result{n, err}
	}()
	select {
	case r := <-read:
		return r.n, r.err
	case <-time.After(time.Until(deadline)):
		return 0, os.ErrDeadlineExceeded
	}
}
