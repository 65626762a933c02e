package wasi

import (
	"encoding/binary"
	"strings"
	"syscall"
)

//go:wasmimport wasi_snapshot_preview1 args_sizes_get
func argsSizesGet(count, size *uint32) uint32

//go:wasmimport wasi_snapshot_preview1 args_get
func argsGet(pointers *uint32, text *byte) uint32

//go:wasmimport wasi_snapshot_preview1 environ_sizes_get
func environSizesGet(count, size *uint32) uint32

//go:wasmimport wasi_snapshot_preview1 environ_get
func environGet(pointers *uint32, text *byte) uint32

func arguments() []string   { return stringList(argsSizesGet, argsGet) }
func environment() []string { return stringList(environSizesGet, environGet) }

func stringList(sizes func(count, size *uint32) uint32, get func(*uint32, *byte) uint32) []string {
	var count, size uint32
	if sizes(&count, &size) != 0 || count == 0 {
		return nil
	}
	pointers, text := make([]uint32, count), make([]byte, size)
	if get(&pointers[0], &text[0]) != 0 {
		return nil
	}
	return strings.Split(string(text), "\x00")[:count]
}

func random() uint64 {
	var bits [8]byte
	if err := syscall.RandomGet(bits[:]); err != nil {
		panic("the runtime gives no random numbers: " + err.Error())
	}
	return binary.LittleEndian.Uint64(bits[:])
}
