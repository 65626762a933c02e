package command

import (
	"encoding/binary"
	"slices"
	"strings"
)

// hollow returns a valid module with each function's body replaced by a trap.
func hollow(module []byte) []byte {
	const (
		headerSize  = 8
		codeSection = 10
		emptyBody   = "\x03\x00\x00\x0b" // its size, no locals, unreachable, end
	)
	for at := headerSize; at < len(module); {
		size, width := binary.Uvarint(module[at+1:])
		start := at + 1 + width
		if module[at] == codeSection {
			count, _ := binary.Uvarint(module[start:])
			bodies := append(binary.AppendUvarint(nil, count), strings.Repeat(emptyBody, int(count))...)
			return slices.Concat(module[:at+1], binary.AppendUvarint(nil, uint64(len(bodies))), bodies, module[start+int(size):])
		}
		at = start + int(size)
	}
	return module
}
