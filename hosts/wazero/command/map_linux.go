package command

import (
	"os"
	"unsafe"

	"golang.org/x/sys/unix"
)

// mapOver puts the start of a file in place of some pages. It fails, and leaves them, on a noexec filesystem.
func mapOver(pages []byte, file *os.File) bool {
	_, err := unix.MmapPtr(int(file.Fd()), 0, unsafe.Pointer(&pages[0]), uintptr(len(pages)),
		unix.PROT_READ|unix.PROT_EXEC, unix.MAP_PRIVATE|unix.MAP_FIXED)
	return err == nil
}
