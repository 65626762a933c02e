//go:build unix

package setup

import (
	"os"
	"syscall"
)

// copyOwner gives a new file another's owner, so that `sudo portao init` does not take a person's settings from them.
// Only root may do that; for anybody else the file stays theirs.
func copyOwner(from, to string) {
	info, err := os.Stat(from)
	if err != nil {
		return
	}
	if stat, ok := info.Sys().(*syscall.Stat_t); ok {
		_ = os.Lchown(to, int(stat.Uid), int(stat.Gid))
	}
}
