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

// mapFile returns a file's content, for as long as the process lives, without copying it.
func mapFile(name string) ([]byte, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	return unix.Mmap(int(file.Fd()), 0, int(info.Size()), unix.PROT_READ, unix.MAP_PRIVATE)
}
