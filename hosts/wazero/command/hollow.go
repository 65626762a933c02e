package command

import (
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"runtime/debug"
	"strings"

	"github.com/portao-gate/portao/hosts/wazero/internal/preload"
)

// Parts of WebAssembly's binary format.
const (
	headerSize    = 8
	customSection = 0
	codeSection   = 10
	dataSection   = 11
)

// hollow returns a stand-in for a module, in which each function's body is a trap, and the data that it leaves out.
// What is not a module stays malformed, for wazero to refuse.
func hollow(module []byte) (standIn []byte, data []preload.Segment) {
	if len(module) < headerSize {
		return module, nil
	}
	standIn = append(standIn, module[:headerSize]...)
	for rest := module[headerSize:]; len(rest) > 0; {
		id := rest[0]
		content, after, ok := cutSized(rest[1:])
		if !ok {
			return module, nil
		}
		rest = after
		if id == dataSection {
			data = segments(content)
		}
		switch {
		case id == codeSection:
			standIn = appendHollowCode(standIn, content)
		case id != dataSection || data == nil:
			standIn = appendSection(standIn, id, content)
		}
	}
	return standIn, data
}

// appendHollowCode adds the empty bodies, and a note of the real ones and of this program's
// libraries, so that another module or version of wazero gets another key in the cache.
func appendHollowCode(standIn, code []byte) []byte {
	const emptyBody = "\x03\x00\x00\x0b" // its size, no locals, unreachable, end
	count, _ := binary.Uvarint(code)
	bodies := append(binary.AppendUvarint(nil, count), strings.Repeat(emptyBody, int(min(count, uint64(len(code)))))...)
	build, _ := debug.ReadBuildInfo()
	note := fmt.Appendln([]byte{0}, len(code), crc32.ChecksumIEEE(code), build) // its name is empty
	return appendSection(appendSection(standIn, codeSection, bodies), customSection, note)
}

// segments reads a data section. It returns nil unless each segment goes to a constant address.
func segments(section []byte) (found []preload.Segment) {
	const opening, closing = "\x00\x41", "\x0b" // the first memory, i32.const; end
	count, rest := cutNumber(section)
	for range count {
		var offset uint64
		var data []byte
		var ok bool
		offset, rest = cutNumber(cutText(rest, opening))
		data, rest, ok = cutSized(cutText(rest, closing))
		if !ok {
			return nil
		}
		found = append(found, preload.Segment{Offset: uint32(offset), Data: data})
	}
	return found
}

// The next three take something from the front of a section. Once one has failed, so do the others.

func cutText(from []byte, text string) (rest []byte) {
	if len(from) < len(text) || string(from[:len(text)]) != text {
		return nil
	}
	return from[len(text):]
}

func cutNumber(from []byte) (value uint64, rest []byte) {
	value, width := binary.Uvarint(from)
	if width <= 0 {
		return 0, nil
	}
	return value, from[width:]
}

func cutSized(from []byte) (content, rest []byte, ok bool) {
	size, rest := cutNumber(from)
	if rest == nil || size > uint64(len(rest)) {
		return nil, nil, false
	}
	return rest[:size], rest[size:], true
}

func appendSection(module []byte, id byte, content []byte) []byte {
	return append(binary.AppendUvarint(append(module, id), uint64(len(content))), content...)
}
