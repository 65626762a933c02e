package dart

import (
	"path"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/imports"
	"github.com/portao-gate/portao/core/internal/scan"
	"github.com/portao-gate/portao/core/internal/symbols"
	"github.com/portao-gate/portao/core/internal/tool"
)

// library is a source together with its parts.
type library struct {
	imports, exports, parts []string
	declares                []string // at its top level, and in its extensions
	// offered gives the libraries that reach it through exports, by the names that they declare.
	// Those that only export are under "".
	offered map[string][]string
}

// linker follows the libraries of programs in one package.
type linker struct {
	*symbols.Process
	disk      *disk.View
	packages  packages
	forWeb    bool
	libraries map[string]*library // by their own files and their parts'
	units     map[string]symbols.Unit
}

func newLinker(r *tool.Run, w *imports.Walk, dir string, forWeb bool) *linker {
	l := &linker{disk: r.Disk, packages: readPackages(r.Disk, dir), forWeb: forWeb, libraries: map[string]*library{}, units: map[string]symbols.Unit{}}
	l.Process = symbols.NewProcess(r, w, l.unit, caller)
	return l
}

// unit describes a file, which loads its parts and imports. A package exports all of its code
// from one file, so of what comes through exports, it loads only what it names.
func (l *linker) unit(file, _ string) symbols.Unit {
	lib := l.library(file)
	offered := l.offeredTo(lib)
	always := slices.Concat(lib.parts, lib.imports, offered[""])
	unit := l.units[file]
	unit.Loads = func(code scan.Tokens) (files []string) {
		files, always = always, nil
		for word := range symbols.Words(code) {
			files = append(files, offered[word]...)
			delete(offered, word)
			if encoders.Has(word) {
				l.Name("toJson")
			}
		}
		return files
	}
	return unit
}

// encoders call the toJson of what they are given.
const encoders argv.Words = "jsonEncode encode JsonEncoder"

// unasked are the members that the language, its core libraries or a test runner call.
const unasked argv.Words = "main testExecutable operator call toString hashCode noSuchMethod"

// widgetMethods are overridden so often that code may not say so.
const widgetMethods argv.Words = "build createState initState dispose"

func caller(m symbols.Member) symbols.Caller {
	switch {
	case m.Name == m.Owner, unasked.Has(m.Name):
		return symbols.Unasked
	case symbols.Has(m.Header, "override"), widgetMethods.Has(m.Name):
		return symbols.BaseType
	case symbols.IsAnnotated(m.Header), symbols.Has(m.OwnerHeader, "enum"): // its values look like functions
		return symbols.Unasked
	}
	return symbols.ByName
}

func (l *linker) offeredTo(user *library) map[string][]string {
	if user.offered != nil {
		return user.offered
	}
	user.offered = map[string][]string{}
	seen := map[string]bool{}
	for queue := slices.Clone(user.imports); len(queue) > 0; queue = queue[1:] {
		for _, file := range l.library(queue[0]).exports {
			if seen[file] {
				continue
			}
			seen[file], queue = true, append(queue, file)
			names := l.library(file).declares
			if len(names) == 0 {
				names = []string{""}
			}
			for _, name := range names {
				user.offered[name] = append(user.offered[name], file)
			}
		}
	}
	return user.offered
}

func (l *linker) library(file string) *library {
	if l.libraries[file] != nil {
		return l.libraries[file]
	}
	lib := &library{}
	l.read(lib, file)
	slices.Sort(lib.parts)
	lib.parts = slices.Compact(lib.parts)
	for _, part := range lib.parts {
		l.read(lib, part)
	}
	return lib
}

// read adds one file to a library.
func (l *linker) read(lib *library, file string) {
	text, _ := l.disk.Text(file)
	tokens := scan.Split(text, dialect)
	declarations := syntax.Declarations(tokens)
	l.libraries[file], l.units[file] = lib, symbols.Unit{Code: tokens, Declarations: declarations, Imported: true}
	extension := "" // the latest type, if it is one
	for _, d := range declarations {
		keyword := d.First
		for keyword < d.Body && tokens[keyword].Is("@") {
			keyword = symbols.AnnotationEnd(tokens, keyword) + 1
		}
		switch {
		case d.Owner == "" && l.directive(lib, file, tokens[min(keyword, d.Last):d.Last+1]):
			clear(tokens[d.First : d.Last+1])
		case d.Name != "" && (d.Owner == "" || d.Owner == extension):
			lib.declares = append(lib.declares, d.Name)
		}
		if d.Kind == symbols.Type && tokens.At(keyword).Is("extension") {
			extension = d.Name
		}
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
