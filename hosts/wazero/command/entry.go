package command

import (
	"bytes"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"
	"slices"
)

// An entry is what wazero stores for a module, with the machine code moved to the front, where it can be mapped:
//
//	code, the tables that came before and after it, trailer
//
// wazero has a checksum for the code but trusts the tables, in which a wrong offset would crash the process.
type trailer struct {
	Code, Before uint32 // sizes
	TablesSum    uint32
}

var errDamaged = errors.New("a cache entry is damaged")

// split reads wazero's format: a mark, its version, the functions' offsets, then the code's size and the code.
func split(compiled []byte) (before, code, after []byte) {
	at := len("WAZEVO")
	at += 1 + int(compiled[at])
	at += 4 + 8*int(binary.LittleEndian.Uint32(compiled[at:]))
	start := at + 8
	end := start + int(binary.LittleEndian.Uint64(compiled[at:]))
	return compiled[:start], compiled[start:end], compiled[end:]
}

// writeEntry replaces a file whole, since other hooks may have it mapped. The caller holds the cache's lock.
func writeEntry(name string, compiled []byte) error {
	before, code, after := split(compiled)
	tables := slices.Concat(before, after)
	end, _ := binary.Append(nil, binary.LittleEndian, trailer{uint32(len(code)), uint32(len(before)), crc32.ChecksumIEEE(tables)})
	temporary := filepath.Join(filepath.Dir(name), "new")
	defer os.Remove(temporary)
	if err := os.WriteFile(temporary, slices.Concat(code, tables, end), 0o600); err != nil {
		return err
	}
	return os.Rename(temporary, name)
}

// readEntry gives back what writeEntry took, and sees to closing the file.
func readEntry(file *os.File, size int64) (io.ReadCloser, error) {
	var t trailer
	end := size - int64(binary.Size(t))
	err := binary.Read(io.NewSectionReader(file, end, size), binary.LittleEndian, &t)
	var tables []byte
	if err == nil && int64(t.Code) < end {
		tables, err = io.ReadAll(io.NewSectionReader(file, int64(t.Code), end-int64(t.Code)))
	}
	if err != nil || len(tables) <= int(t.Before) || crc32.ChecksumIEEE(tables) != t.TablesSum {
		return nil, errors.Join(errDamaged, file.Close())
	}
	code := &mapper{file, io.LimitedReader{R: file, N: int64(t.Code)}}
	return struct {
		io.Reader
		io.Closer
	}{io.MultiReader(bytes.NewReader(tables[:t.Before]), code, bytes.NewReader(tables[t.Before:])), file}, nil
}

// mapper reads the code. wazero asks for all of it at once, into pages of their own, so the file can take their place.
type mapper struct {
	file *os.File
	rest io.LimitedReader
}

func (m *mapper) Read(p []byte) (int, error) {
	if m.rest.N > 0 && m.rest.N == int64(len(p)) && mapOver(p, m.file) {
		m.rest.N = 0
		return len(p), nil
	}
	return m.rest.Read(p)
}
