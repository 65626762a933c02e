package dart

import (
	"path"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/imports"
	"github.com/portao-gate/portao/core/internal/scan"
	"github.com/portao-gate/portao/core/internal/symbols"
)

// library is a source together with its parts.
type library struct {
	imports, exports, parts []string
	declares                []string        // at its top level, and in its extensions
	names                   map[string]bool // the words of its code
	isBarrel                bool            // it only exports
}

// linker follows the libraries of programs in one package.
type linker struct {
	disk      *disk.View
	packages  packages
	forWeb    bool
	libraries map[string]*library
	scanner   scan.Scanner
}

func newLinker(view *disk.View, dir string, forWeb bool) *linker {
	return &linker{disk: view, packages: readPackages(view, dir), forWeb: forWeb, libraries: map[string]*library{}}
}

// follow walks from entry points through what they import.
func (l *linker) follow(w *imports.Walk, entries ...string) {
	w.Follow(imports.Entries(entries...), func(file, _ string) imports.Module {
		lib := l.library(file)
		return imports.Entries(slices.Concat(lib.parts, lib.imports, l.exportedTo(lib))...)
	})
}

// exportedTo returns the libraries that reach one through exports, and of which it names something.
// A package exports all of its code from one file, and importing that runs none of it.
func (l *linker) exportedTo(user *library) (files []string) {
	seen := map[string]bool{}
	for queue := slices.Clone(user.imports); len(queue) > 0; queue = queue[1:] {
		for _, file := range l.library(queue[0]).exports {
			if seen[file] {
				continue
			}
			seen[file], queue = true, append(queue, file)
			lib := l.library(file)
			if lib.isBarrel || slices.ContainsFunc(lib.declares, func(name string) bool { return user.names[name] }) {
				files = append(files, file)
			}
		}
	}
	return files
}

func (l *linker) library(file string) *library {
	if l.libraries[file] != nil {
		return l.libraries[file]
	}
	lib := &library{names: map[string]bool{}}
	l.libraries[file] = lib
	l.read(lib, file)
	slices.Sort(lib.parts)
	lib.parts = slices.Compact(lib.parts)
	for _, part := range lib.parts {
		l.read(lib, part)
	}
	lib.isBarrel = len(lib.declares) == 0
	return lib
}

// read adds one file to a library.
func (l *linker) read(lib *library, file string) {
	text, _ := l.disk.Text(file)
	tokens := l.scanner.Scan(text, dialect)
	extension := "" // the latest type, if it is one
	for _, d := range syntax.Declarations(tokens) {
		keyword := d.First
		for keyword < d.Body && tokens[keyword].Is("@") {
			keyword = symbols.AnnotationEnd(tokens, keyword) + 1
		}
		switch {
		case d.Owner == "" && l.directive(lib, file, tokens[min(keyword, d.Last):d.Last+1]):
			clear(tokens[d.First : d.Last+1])
		case d.Owner == "", d.Owner == extension:
			lib.declares = append(lib.declares, d.Name)
		}
		if d.Kind == symbols.Type && tokens.At(keyword).Is("extension") {
			extension = d.Name
		}
	}
	for word := range symbols.Words(tokens) {
		lib.names[word] = true
	}
}

// directive applies a statement if it is an import, an export or a part, and reports whether it is one.
func (l *linker) directive(lib *library, file string, statement scan.Tokens) bool {
	keyword := statement.At(0)
	if statement.At(1).Kind != scan.Literal {
		return keyword.Is("library") || statement.Spells(0, "part", "of")
	}
	target := l.packages.resolve(l.disk, path.Dir(file), l.chosenURI(statement))
	switch {
	case target == "":
	case keyword.Is("import"):
		lib.imports = append(lib.imports, target)
	case keyword.Is("export"):
		lib.exports = append(lib.exports, target)
	case keyword.Is("part"):
		lib.parts = append(lib.parts, target)
	}
	return true
}

// chosenURI picks among those of `import 'stub.dart' if (dart.library.io) 'io.dart'`.
func (l *linker) chosenURI(statement scan.Tokens) string {
	for i := 2; statement.Spells(i, "if", "("); i = statement.Closer(i+1) + 2 {
		core, isCore := strings.CutPrefix(symbols.Dotted(statement, i+2), "dart.library.")
		isWeb := strings.HasPrefix(core, "js") || core == "html" || core == "ui_web"
		if isCore && isWeb == l.forWeb {
			return statement.At(statement.Closer(i+1) + 1).Text
		}
	}
	return statement[1].Text
}
