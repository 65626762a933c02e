//go:build unix

package wazero

import (
	"context"
	"syscall"

	"github.com/tetratelabs/wazero/experimental"
)

// withMemory gives an instance mapped memory. A Go slice would be copied whole whenever it grew.
func withMemory(ctx context.Context) context.Context {
	return experimental.WithMemoryAllocator(ctx, experimental.MemoryAllocatorFunc(func(_, _ uint64) experimental.LinearMemory {
		reserved, _ := syscall.Mmap(-1, 0, maxMemory, syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_ANON|syscall.MAP_PRIVATE)
		return &mapping{reserved}
	}))
}

// maxMemory is address space: only pages that the guest touches take memory.
const maxMemory = 1 << 30

type mapping struct{ reserved []byte }

func (m *mapping) Reallocate(size uint64) []byte {
	if size > uint64(len(m.reserved)) {
		return nil
	}
	return m.reserved[:size:size]
}

func (m *mapping) Free() {
	_ = syscall.Munmap(m.reserved) // fails only if nothing was mapped
	m.reserved = nil
}
