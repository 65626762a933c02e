package core

import (
	"hash/fnv"
	"io"
	"strconv"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/change"
)

// hash stands in the state for text that may not be stored.
func hash(parts ...string) string {
	sum := fnv.New64a()
	for _, part := range parts {
		io.WriteString(sum, part+"\x00")
	}
	return strconv.FormatUint(sum.Sum64(), 36)
}

// noFile is the hash of a file that is not there.
const noFile = "-"

// hashFile returns the hash of a file's whole text on disk, or "" if it cannot be read.
func (g *Gate) hashFile(file string) string {
	if g.Disk.Gone(file) {
		return noFile
	}
	sum := fnv.New64a()
	if g.Disk.Copy(sum, file) != nil {
		return ""
	}
	io.WriteString(sum, "\x00")
	return strconv.FormatUint(sum.Sum64(), 36)
}

// maxFingerprinted bounds the source that one event reads as code. Past it, a file's code is unknown.
const maxFingerprinted = 16 << 20

// codeOnDisk returns the fingerprint of a file's code, or "" if that is unknown.
func (g *Gate) codeOnDisk(file string) change.Fingerprint {
	if code, known := g.code[file]; known {
		return code
	}
	info, err := g.Disk.Stat(file)
	if err != nil || info.Size() > disk.MaxFileSize || g.codeRead > maxFingerprinted {
		return ""
	}
	// Unlike Text, Ends is blind to what an analysis imagined.
	text, _, err := g.Disk.Ends(file, disk.MaxFileSize)
	if err != nil {
		return ""
	}
	g.codeRead += len(text)
	g.code[file], g.checksums[file] = g.project().Fingerprint(file, text), change.Checksum(text)
	return g.code[file]
}

// codeBefore is codeOnDisk for a file about to be written: one that is not there yet has no code.
func (g *Gate) codeBefore(file string) change.Fingerprint {
	if g.Disk.Gone(file) {
		return g.project().Fingerprint(file, "")
	}
	return g.codeOnDisk(file)
}
