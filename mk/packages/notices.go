package main

import (
	"bytes"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// shipped is each program that a package may hold, with the systems that change what it links.
var shipped = []struct{ main, os, arch string }{
	{"./cmd/portao", "linux", "amd64"}, {"./cmd/portao", "darwin", "arm64"}, {"./cmd/portao", "windows", "amd64"},
	{"./wasm", "wasip1", "wasm"},
}

var noticeName = regexp.MustCompile(`(?i)^(licen[cs]e|copying|notice|patents)(\.txt|\.md)?$`)

// notices returns the licences of Go and of every module that is linked.
func notices() []byte {
	out := bytes.NewBufferString("portao includes the following software.\n")
	writeNotice(out, "The Go standard library", goRoot())
	for _, module := range linkedModules() {
		title, folder, _ := strings.Cut(module, "\t")
		writeNotice(out, title, folder)
	}
	return out.Bytes()
}

// goRoot returns the folder of Go's own licence, which Homebrew keeps above GOROOT.
func goRoot() string {
	root := strings.TrimSpace(string(must(exec.Command("go", "env", "GOROOT").Output())))
	if _, err := os.Stat(filepath.Join(root, "LICENSE")); err != nil {
		return filepath.Dir(root)
	}
	return root
}

// linkedModules returns each module's path and version, a tab, and its folder.
func linkedModules() (modules []string) {
	const format = "{{with .Module}}{{if not .Main}}{{.Path}} {{.Version}}\t{{.Dir}}{{end}}{{end}}"
	for _, program := range shipped {
		list := exec.Command("go", "list", "-deps", "-f", format, program.main)
		list.Env, list.Stderr = append(os.Environ(), "GOOS="+program.os, "GOARCH="+program.arch), os.Stderr
		for line := range strings.Lines(string(must(list.Output()))) {
			modules = append(modules, strings.TrimSpace(line))
		}
	}
	slices.Sort(modules)
	return slices.Compact(modules)
}

func writeNotice(out *bytes.Buffer, title, folder string) {
	found := false
	for _, entry := range must(os.ReadDir(folder)) {
		if noticeName.MatchString(entry.Name()) {
			found = true
			fmt.Fprintf(out, "\n==== %s: %s ====\n\n%s", title, entry.Name(), read(filepath.Join(folder, entry.Name())))
		}
	}
	if !found {
		log.Fatalf("%s has no licence file in %s", title, folder)
	}
}
