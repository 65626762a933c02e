package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"encoding/json"
	"io/fs"
	"maps"
	"slices"
	"time"
)

// tree is files by their slash-separated paths.
type tree map[string]file

type file struct {
	data       []byte
	executable bool
}

func (f file) mode() fs.FileMode {
	if f.executable {
		return 0o755
	}
	return 0o644
}

type object = map[string]any

func jsonFile(value any) file {
	return file{data: append(must(json.MarshalIndent(value, "", "  ")), '\n')}
}

func merge(trees ...tree) tree {
	all := tree{}
	for _, t := range trees {
		maps.Copy(all, t)
	}
	return all
}

// under returns the tree moved into a folder.
func (t tree) under(folder string) tree {
	moved := tree{}
	for path, f := range t {
		moved[folder+"/"+path] = f
	}
	return moved
}

func (t tree) paths() []string { return slices.Sorted(maps.Keys(t)) }

// packedAt is the date of every file in an archive, so that builds are reproducible.
var packedAt = time.Date(2000, time.January, 1, 0, 0, 0, 0, time.UTC)

func (t tree) tarball() file {
	var out bytes.Buffer
	compressed := gzip.NewWriter(&out)
	archive := tar.NewWriter(compressed)
	for _, path := range t.paths() {
		f := t[path]
		check(archive.WriteHeader(&tar.Header{Name: path, Mode: int64(f.mode()), Size: int64(len(f.data)), ModTime: packedAt}))
		must(archive.Write(f.data))
	}
	check(archive.Close())
	check(compressed.Close())
	return file{data: out.Bytes()}
}

func (t tree) zip() file {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for _, path := range t.paths() {
		header := &zip.FileHeader{Name: path, Method: zip.Deflate, Modified: packedAt}
		header.SetMode(t[path].mode())
		must(must(archive.CreateHeader(header)).Write(t[path].data))
	}
	check(archive.Close())
	return file{data: out.Bytes()}
}
