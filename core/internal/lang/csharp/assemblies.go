package csharp

import (
	"slices"

	"github.com/portao-gate/portao/core/internal/scan"
	"github.com/portao-gate/portao/core/internal/symbols"
	"github.com/portao-gate/portao/core/internal/tool"
)

// assemblies is the sources of a project and its references, of which a run reaches those that it names.
type assemblies struct {
	run       *tool.Run
	main      *project
	index     symbols.Index
	files     []*sourceFile
	projectOf map[string]*project // by source
	byPath    sourceFiles
	derived   map[string]bool // types of which some part has a base type or an attribute
	scanners  map[string]bool // methods that pick types out of an assembly

	process *symbols.Process
	scanned map[string]bool // base types whose implementations running code looks for
}

// sourceFiles has those that have been read, by path. Projects of tests share most of theirs.
type sourceFiles map[string]*sourceFile

func (known sourceFiles) assemblies(r *tool.Run, main *project) *assemblies {
	a := &assemblies{
		run: r, main: main, projectOf: map[string]*project{}, byPath: known,
		derived: map[string]bool{}, scanners: map[string]bool{}, scanned: map[string]bool{},
	}
	a.index = symbols.Index{Prefer: a.ownProgram}
	var scanner scan.Scanner
	for _, p := range main.withReferences(r.Disk) {
		if p.files == nil {
			p.files = p.sources(r)
		}
		for _, file := range p.files {
			file = r.Disk.Real(file)
			if known[file] == nil {
				text, _ := r.Disk.Text(file)
				known[file], _ = readSource(file, scanner.Scan(text, dialect))
			}
			if a.projectOf[file] == nil {
				a.add(known[file], p)
			}
		}
	}
	return a
}

func readAssemblies(r *tool.Run, main *project) *assemblies { return sourceFiles{}.assemblies(r, main) }

func (a *assemblies) add(f *sourceFile, p *project) {
	a.files, a.projectOf[f.path] = append(a.files, f), p
	a.index.Declare(f.path, f.declares)
	for _, name := range f.derived {
		a.derived[name] = true
	}
	for _, name := range f.scanners {
		a.scanners[name] = true
	}
	for _, name := range f.globalUsings {
		if !slices.Contains(p.usings, name) {
			p.usings = append(p.usings, name)
		}
	}
}

// ownProgram keeps the class Program of one project apart from another's, since neither has a namespace.
func (a *assemblies) ownProgram(user string, files []string) []string {
	isOthers := func(file string) bool { return a.byPath[file].isEntry && a.projectOf[file] != a.projectOf[user] }
	if a.byPath[user].isEntry {
		return slices.DeleteFunc(files, isOthers)
	}
	return files
}

// paths returns a project's files that pass a test.
func (a *assemblies) paths(p *project, test func(*sourceFile) bool) (files []string) {
	for _, f := range a.files {
		if a.projectOf[f.path] == p && test(f) {
			files = append(files, f.path)
		}
	}
	return files
}
