//go:build unix

package native

import (
	"os"
	"time"

	"golang.org/x/sys/unix"
)

// readBefore reads standard input, unless the deadline comes first. It asks the
// system to wait, since a timer would start the runtime's poller and wake a thread.
func readBefore(deadline time.Time, p []byte) (int, error) {
	for left := time.Until(deadline); left > 0; left = time.Until(deadline) {
		if n, err := unix.Poll([]unix.PollFd{{Fd: 0, Events: unix.POLLIN}}, int(left.Milliseconds())+1); n > 0 || err != nil && err != unix.EINTR {
			return os.Stdin.Read(p)
		}
	}
	return 0, os.ErrDeadlineExceeded
}
