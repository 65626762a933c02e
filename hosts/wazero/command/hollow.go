package command

import (
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"runtime/debug"
	"slices"
	"strings"
)

// hollow returns a module with each function's body replaced by a trap. It ends with a note of the bodies
// and of this program's libraries, so that another module or version of wazero gets another key in the cache.
// What is not a module comes back as it is, for wazero to refuse.
func hollow(module []byte) []byte {
	const (
		headerSize    = 8
		customSection = 0
		codeSection   = 10
		emptyBody     = "\x03\x00\x00\x0b" // its size, no locals, unreachable, end
	)
	for at := headerSize; at < len(module); {
		size, width := binary.Uvarint(module[at+1:])
		start := at + 1 + width
		if width <= 0 || size > uint64(len(module)-start) {
			break
		}
		end := start + int(size)
		if count, _ := binary.Uvarint(module[start:end]); module[at] == codeSection && count <= size {
			bodies := append(binary.AppendUvarint(nil, count), strings.Repeat(emptyBody, int(count))...)
			build, _ := debug.ReadBuildInfo()
			note := fmt.Appendln([]byte{0}, size, crc32.ChecksumIEEE(module[start:end]), build) // its name is empty
			return slices.Concat(module[:at], section(codeSection, bodies), module[end:], section(customSection, note))
		}
		at = end
	}
	return module
}

func section(id byte, content []byte) []byte {
	return append(binary.AppendUvarint([]byte{id}, uint64(len(content))), content...)
}
