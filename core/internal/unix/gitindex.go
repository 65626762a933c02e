package unix

import (
	"encoding/binary"
	"strings"

	"github.com/portao-gate/portao/core/disk"
)

// maxIndex is the largest index that is read: about 300,000 files.
const maxIndex = 32 << 20

// readIndex returns the paths in a working tree's index, or nil if they cannot be told.
func readIndex(view *disk.View, top string) map[string]bool {
	store := top + "/.git"
	if link, ok := view.Text(store); ok {
		store = view.Abs(top, strings.TrimSpace(strings.TrimPrefix(link, "gitdir:")))
	}
	index, _ := view.Head(store+"/index", maxIndex)
	const sha1, sha256 = 20, 32
	if paths := parseIndex(index, sha1); paths != nil {
		return paths
	}
	return parseIndex(index, sha256)
}

// The layout of an index, in versions 2 and 3. Version 4 compresses its paths, and is not read.
const (
	headerSize   = 12 // "DIRC", the version, and the number of entries
	statSize     = 40 // an entry's times, ids and size, which its hash and flags follow
	extendedFlag = 0x4000
	nameLength   = 0xfff
)

func parseIndex(index string, hashSize int) map[string]bool {
	if len(index) < headerSize || index[:7] != "DIRC\x00\x00\x00" || index[7] != 2 && index[7] != 3 {
		return nil
	}
	paths, rest := map[string]bool{}, index[headerSize:]
	for range binary.BigEndian.Uint32([]byte(index[8:headerSize])) {
		nameAt := statSize + hashSize + 2
		if len(rest) < nameAt+2 {
			return nil
		}
		flags := binary.BigEndian.Uint16([]byte(rest[nameAt-2 : nameAt]))
		if flags&extendedFlag != 0 {
			nameAt += 2
		}
		name, _, _ := strings.Cut(rest[nameAt:], "\x00")
		size := (nameAt + len(name) + 8) &^ 7 // zeros pad an entry to a multiple of eight
		if name == "" || min(len(name), nameLength) != int(flags&nameLength) || size > len(rest) {
			return nil
		}
		paths[name], rest = true, rest[size:]
	}
	return paths
}
