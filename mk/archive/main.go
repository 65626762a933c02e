// Command archive packs release binaries, each named OS-ARCH, with the docs, and writes their checksums.
// An archive's bytes depend only on the names and contents of its files.
package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"io"
	"io/fs"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

type file struct {
	name string
	mode fs.FileMode
	data []byte
}

// epoch is every file's time.
var epoch = time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)

func main() {
	version := flag.String("version", "dev", "the version in each archive's name")
	out := flag.String("out", "dist", "the folder to write in")
	docs := flag.String("docs", "", "files to include, with spaces between")
	flag.Parse()
	if err := release(*out, *version, flag.Args(), strings.Fields(*docs)); err != nil {
		log.Fatal(err)
	}
}

func release(out, version string, binaries, docs []string) error {
	if err := os.MkdirAll(out, 0o777); err != nil {
		return err
	}
	var sums strings.Builder
	for _, binary := range binaries {
		platform := filepath.Base(binary)
		folder, program, extension, pack := "portao-"+version+"-"+platform, "portao", ".tar.gz", packTar
		if strings.HasPrefix(platform, "windows") {
			program, extension, pack = "portao.exe", ".zip", packZip
		}
		data, err := os.ReadFile(binary)
		files := []file{{folder + "/" + program, 0o755, data}}
		for _, doc := range slices.Sorted(slices.Values(docs)) {
			data, readErr := os.ReadFile(doc)
			files, err = append(files, file{folder + "/" + doc, 0o644, data}), errors.Join(err, readErr)
		}
		var archive bytes.Buffer
		if err := errors.Join(err, pack(&archive, files)); err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(out, folder+extension), archive.Bytes(), 0o666); err != nil {
			return err
		}
		fmt.Fprintf(&sums, "%x  %s\n", sha256.Sum256(archive.Bytes()), folder+extension)
	}
	return os.WriteFile(filepath.Join(out, "SHA256SUMS"), []byte(sums.String()), 0o666)
}

func packTar(w io.Writer, files []file) error {
	compressed := gzip.NewWriter(w)
	archive := tar.NewWriter(compressed)
	for _, f := range files {
		if err := archive.WriteHeader(&tar.Header{Name: f.name, Mode: int64(f.mode), Size: int64(len(f.data)), ModTime: epoch}); err != nil {
			return err
		}
		if _, err := archive.Write(f.data); err != nil {
			return err
		}
	}
	return errors.Join(archive.Close(), compressed.Close())
}

func packZip(w io.Writer, files []file) error {
	archive := zip.NewWriter(w)
	for _, f := range files {
		header := &zip.FileHeader{Name: f.name, Method: zip.Deflate, Modified: epoch}
		header.SetMode(f.mode)
		entry, err := archive.CreateHeader(header)
		if err == nil {
			_, err = entry.Write(f.data)
		}
		if err != nil {
			return err
		}
	}
	return archive.Close()
}
