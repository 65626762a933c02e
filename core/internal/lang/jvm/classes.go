package jvm

import (
	"path"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/imports"
	"github.com/portao-gate/portao/core/internal/manifest"
	"github.com/portao-gate/portao/core/internal/scan"
	"github.com/portao-gate/portao/core/internal/substr"
	"github.com/portao-gate/portao/core/internal/symbols"
	"github.com/portao-gate/portao/core/internal/tool"
)

// newIndex returns the names of the sources, in Java or Kotlin, in any module of the working tree that has some files.
func newIndex(r *tool.Run, files []string) *symbols.Index {
	index := &symbols.Index{Disk: r.Disk, Read: readSource, Prefer: inOwnModule}
	if len(files) == 0 {
		return index
	}
	near := r.Step.Dir
	if !r.Disk.Within(near, files[0]) {
		near = path.Dir(files[0])
	}
	for _, file := range classSources(r, r.WorkTree(near), func(file string) bool { return isSource(file) || isGroovy(file) }) {
		// A Java file is named after its class. A Kotlin file may declare anything.
		if isJava(file) {
			index.Expect(disk.Stem(file), file)
		} else {
			index.Add(file)
		}
	}
	return index
}

// closure returns some sources and all that they name, and whether those compiled.
func closure(r *tool.Run, files []string) (sources []string, compiled bool) {
	index := newIndex(r, files)
	return r.Sources(func(w *imports.Walk) {
		w.Follow(imports.Entries(files...), func(file, text string) imports.Module {
			source := index.Take(file, text)
			return imports.Entries(named(index, file, &source, source.Code)...)
		})
	})
}

// named returns the files that some of a source's code names.
func named(index *symbols.Index, file string, source *symbols.Source, code scan.Tokens) []string {
	inJava := isJava(file)
	for i, t := range code {
		if t.Kind == scan.Literal && code.At(i-1).Is("(") && argv.Words("forName loadClass").Has(code.At(i-2).Text) {
			source.Uses = append(source.Uses, t.Text)
		}
	}
	// These cannot stand for one of Kotlin's top-level functions and properties: Java's methods, names being declared, and variables.
	files := index.Named(file, source, code, func(i int) bool {
		word, isQualifier := code[i].Text, code.At(i+1).Is(".")
		isMethod := inJava && word[0] >= 'a' && !isQualifier && source.Imports[word] == ""
		isDeclared := code.At(i-1).Kind == scan.Word && kotlinDeclarers.Has(code.At(i-1).Text) && !isQualifier
		isVariable := !inJava && !isCall(code, i) && index.IsFunction(word)
		return !isMethod && !isDeclared && !isVariable
	})
	// Only tests see the sources of tests.
	return slices.DeleteFunc(files, func(other string) bool { return isTestSet(sourceSetOf(other)) && sourceSetOf(file) == "main" })
}

// isCall reports whether the word at a token of Kotlin may be a function that is called or handed on.
func isCall(code scan.Tokens, i int) bool {
	next := code.At(i + 1)
	return code[i].Kind == scan.Word && (next.IsMark("({<!-") || next.Kind >= scan.Word || code.Spells(i-2, ":", ":"))
}

// moduleOf returns the folder above a source's "src", or else its own.
func moduleOf(file string) string {
	if at := strings.LastIndex(file, "/src/"); at >= 0 {
		return file[:at]
	}
	return path.Dir(file)
}

func modulesOf(files []string) (modules []string) {
	for _, file := range files {
		if !slices.Contains(modules, moduleOf(file)) {
			modules = append(modules, moduleOf(file))
		}
	}
	return modules
}

// inOwnModule prefers a module's own class to another's of the same name.
func inOwnModule(user string, files []string) []string {
	own := slices.DeleteFunc(slices.Clone(files), func(file string) bool { return moduleOf(file) != moduleOf(user) })
	if len(own) > 0 {
		return own
	}
	return files
}

// readSource describes a file in either language, which write packages and imports alike.
func readSource(file, text string) symbols.Source {
	var tokens scan.Tokens
	if isJava(file) {
		tokens = scan.Split(text, &scan.CLike)
	} else {
		tokens = joinLines(scan.Split(text, kotlinDialect))
	}
	// Sources with no package see only their own module's.
	scope := moduleOf(file)
	source := symbols.Source{Imports: map[string]string{}, Code: tokens}
	for i := 0; i < len(tokens) && !tokens[i].Is("{"); i++ { // they come before any body
		if tokens.At(i-1).Is(".") || tokens.At(i+1).Kind != scan.Word {
			continue
		}
		if tokens[i].Is("package") {
			scope = symbols.Dotted(tokens, i+1)
			clear(tokens[i:tokens.Find(i, ";")])
		} else if tokens[i].Is("import") {
			addImport(&source, tokens[i+1:tokens.Find(i, ";")])
			clear(tokens[i:tokens.Find(i, ";")])
		}
	}
	source.Sees = append(source.Sees, scope)
	source.Declarations = syntaxOf(file).Declarations(tokens)
	for i := range source.Declarations {
		source.Declarations[i].Scope = scope
	}
	if isJava(file) {
		source.Declares = []symbols.Name{{Scope: scope, Name: disk.Stem(file)}}
	} else {
		source.Declares = kotlinNames(file, scope, source)
	}
	return source
}

const kotlinDeclarers argv.Words = "fun val var"

// addImport reads what follows "import": a.B, static a.B.c, a.* or a.B as C.
func addImport(source *symbols.Source, rest scan.Tokens) {
	if rest.At(0).Is("static") {
		rest = rest[1:]
	}
	name, last := symbols.Dotted(rest, 0), rest.At(len(rest)-1)
	if last.Is("*") || kotlinOperators.Has(last.Text) {
		source.Sees, source.Uses = append(source.Sees, name), append(source.Uses, name)
	} else {
		source.Imports[last.Text] = name
	}
}

// javaClass returns the sources of a dotted class name below a folder.
func javaClass(r *tool.Run, dir, name string) []string {
	suffix, short := "/"+strings.ReplaceAll(name, ".", "/")+".java", name[strings.LastIndexByte(name, '.')+1:]
	return r.TestFiles(dir, func(file string) bool {
		if disk.Ext(file) != ".kt" {
			return strings.HasSuffix(file, suffix)
		}
		text, _ := r.Disk.Text(file)
		if fileClass(file) != short && !strings.Contains(text, short) {
			return false
		}
		return slices.ContainsFunc(readSource(file, text).Declares, func(d symbols.Name) bool {
			return d.Scope+"."+d.Name == name || d.Name == name && d.Scope == moduleOf(file)
		})
	})
}

// mainsNamed returns the source of a main class as a build script names it, which may leave out its package. With no name it is javaMains.
func mainsNamed(r *tool.Run, module, name string) []string {
	if name == "" {
		return javaMains(r, module)
	}
	if files := javaClass(r, module, name); len(files) > 0 {
		return files
	}
	return r.TestFiles(module, func(file string) bool {
		return disk.Stem(file) == strings.TrimSuffix(name, "Kt") && hasMain(r.Disk, file)
	})
}

// javaMains returns a module's sources that have a main method, or the one that its build names.
func javaMains(r *tool.Run, module string) []string {
	if main := readScript(r.Disk, module).mainClass("run", nil); main != "" {
		return mainsNamed(r, module, main)
	}
	for _, e := range manifest.XML(r.Disk, module+"/pom.xml") {
		if strings.HasSuffix(strings.ToLower(strings.ReplaceAll(e.Name, ".", "")), "mainclass") && !strings.Contains(e.Text, "$") {
			return javaClass(r, module, e.Text)
		}
	}
	return r.TestFiles(module, func(file string) bool { return !strings.Contains(file, "/src/test/") && hasMain(r.Disk, file) })
}

func hasMain(view *disk.View, file string) bool {
	text, _ := view.Text(file)
	return isSource(file) && substr.ContainsAny(text, "void main(", "fun main(")
}
