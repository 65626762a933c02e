package main

import (
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"strings"
)

// wheels returns a wheel for each binary, and one with the library alone for any other machine.
// An installer copies a wheel's scripts as they are, so no Python starts before the binary.
func (r release) wheels() tree {
	wheels := r.wheel([]string{"any"}, nil)
	for _, b := range r.binaries {
		wheels = merge(wheels, r.wheel(b.wheelTags, tree{b.program(): {data: b.data, executable: true}}))
	}
	return wheels
}

func (r release) wheel(platformTags []string, programs tree) tree {
	version := strings.Replace(r.version, "-rc.", "rc", 1)
	stem := name + "-" + version

	metadata := []string{
		"Metadata-Version: 2.4", "Name: " + name, "Version: " + version, "Summary: " + description,
		"Project-URL: Homepage, " + homepage, "Requires-Python: >=3.9", "License-Expression: " + license,
	}
	for _, paper := range r.papers.paths() {
		metadata = append(metadata, "License-File: "+paper)
	}
	format := []string{"Wheel-Version: 1.0", "Generator: " + name, fmt.Sprint("Root-Is-Purelib: ", programs == nil)}
	for _, tag := range platformTags {
		format = append(format, "Tag: py3-none-"+tag)
	}
	info := merge(r.papers.under("licenses"), tree{
		"METADATA":         lines(metadata...),
		"WHEEL":            lines(format...),
		"entry_points.txt": lines("[console_scripts]", "portao-py = portao:main"),
	})
	library := tree{"__init__.py": {data: read("wasm/python/portao.py")}, "portao.wasm": {data: r.module}, "py.typed": {}}

	files := merge(library.under(name), programs.under(stem+".data/scripts"), info.under(stem+".dist-info"))
	addRecord(files, stem+".dist-info/RECORD")
	return tree{stem + "-py3-none-" + strings.Join(platformTags, ".") + ".whl": files.zip()}
}

// addRecord adds the list of a wheel's files, with their hashes and sizes.
func addRecord(files tree, record string) {
	var rows []string
	for _, path := range files.paths() {
		sum := sha256.Sum256(files[path].data)
		rows = append(rows, fmt.Sprintf("%s,sha256=%s,%d", path, base64.RawURLEncoding.EncodeToString(sum[:]), len(files[path].data)))
	}
	files[record] = lines(append(rows, record+",,")...)
}

func lines(text ...string) file { return file{data: []byte(strings.Join(text, "\n") + "\n")} }
