// Command packages writes what `make packages` ships: npm packages, wheels and the Claude Code plugin.
// It runs at the repository's root. The same inputs give the same bytes.
//
//	packages -notices FILE
//	packages -notices FILE -version 1.2.3 -module portao.wasm -out DIR BINARY...
//
// The first form only writes the notices. Each binary is named after its platform, such as linux-amd64.
package main

import (
	"embed"
	"flag"
	"log"
	"os"
	"path/filepath"
	"strings"
)

// What every package says of itself.
const (
	name        = "portao"
	description = "A hook that keeps a coding agent from ending its turn on code that nobody ran"
	authors     = "The portao authors"
	license     = "MIT"
	homepage    = "https://github.com/portao-gate/portao"
)

// scripts is the few lines that packages put around the binary.
//
//go:embed files
var scripts embed.FS

// release is the parts from which packages are made.
type release struct {
	version  string
	module   []byte
	binaries []binary
	papers   tree // the licence and the notices
}

// binary is the native program for one platform.
type binary struct {
	platform
	data []byte
}

func main() {
	log.SetFlags(0)
	noticesFile := flag.String("notices", "", "where to write the dependencies' notices")
	version := flag.String("version", "", "the packages' version")
	module := flag.String("module", "", "the WebAssembly module")
	out := flag.String("out", "", "the folder for the packages")
	flag.Parse()

	write(*noticesFile, file{data: notices()})
	if *out == "" {
		return
	}
	r := release{version: strings.TrimPrefix(*version, "v"), module: read(*module)}
	if !releaseVersion.MatchString(r.version) {
		log.Fatalf("npm and pip would not both accept the version %q; use one such as 1.2.3 or 1.2.3-rc.1", r.version)
	}
	r.papers = tree{"LICENSE": {data: read("LICENSE")}, filepath.Base(*noticesFile): {data: read(*noticesFile)}}
	for _, path := range flag.Args() {
		r.binaries = append(r.binaries, binary{platformNamed(filepath.Base(path)), read(path)})
	}
	for path, f := range r.packages() {
		write(filepath.Join(*out, path), f)
	}
}

func (r release) packages() tree { return merge(r.npmPackages(), r.wheels(), r.pluginPackages()) }

func check(err error) {
	if err != nil {
		log.Fatal("packages: ", err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func read(path string) []byte { return must(os.ReadFile(path)) }

func script(path string) file {
	return file{data: must(scripts.ReadFile("files/" + path)), executable: true}
}

func write(path string, f file) {
	check(os.MkdirAll(filepath.Dir(path), 0o777))
	check(os.WriteFile(path, f.data, f.mode()))
}
