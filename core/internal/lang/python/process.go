package python

import (
	"path"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/internal/calls"
	"github.com/portao-gate/portao/core/internal/evidence"
	"github.com/portao-gate/portao/core/internal/imports"
	"github.com/portao-gate/portao/core/internal/tool"
)

// Python is one Python process.
type Python struct {
	*imports.Walk
	Dir  string   // its working directory
	Path []string // sys.path
	// Installed lists the source folders of projects that may be installed in editable mode.
	Installed  func() []string
	main       string
	modules    map[string]found
	loadsLater bool                // a module that was loaded may import another when one of its functions runs
	inFolders  map[[2]string]found // by folder and name

	run             *tool.Run
	graph           *calls.Graph
	tests           map[string]bool // files that a runner took for tests
	plugins         []string        // files of pytest's plugins
	keywords, marks string          // what -k and -m select
	last            lastTest
	skipped         *skipLog
	fixtureFiles    map[*calls.File][]*calls.File
}

// Script runs a file as __main__.
func (p *Python) Script(file string) {
	p.main = p.Disk.Real(file)
	p.Follow(imports.Entries(file), p.scan)
	p.start(file)
}

// Code runs inline code.
func (p *Python) Code(source string) {
	p.Follow(p.scan("", source), p.scan)
	p.run.Finally(func() { p.graph.Start(p.graph.Source(inlineFile, source).Top, p.graph.AsMain(inlineFile)) })
}

// Main runs a module as "python -m" does, and reports whether it is local.
func (p *Python) Main(name string) bool {
	files, whole := p.find(name)
	if whole && path.Base(files[len(files)-1]) == "__init__.py" {
		files, whole = p.find(name + ".__main__")
	}
	if whole {
		p.main = p.Disk.Real(files[len(files)-1])
		p.start(p.main)
	}
	p.Follow(imports.Entries(files...), p.scan)
	return whole
}

// Import imports a dotted name, as far as it names modules.
func (p *Python) Import(name string) {
	files, _ := p.find(name)
	p.Follow(imports.Entries(files...), p.scan)
	p.run.Finally(p.graph.RunLoaded)
}

// Find returns the file of the last module in a dotted name, and whether that is all of the name.
func (p *Python) Find(name string) (string, bool) {
	if files, whole := p.find(name); len(files) > 0 {
		return files[len(files)-1], whole
	}
	return "", false
}

// Test imports a file as a test runner does. Its tests then run, if p.Why says that it was selected for them.
func (p *Python) Test(file string) bool {
	loaded := p.Follow(imports.Entries(p.asEntry(file)...), p.scan)
	if loaded && p.Why != evidence.TestSetup {
		p.tested(file)
	} else {
		p.run.Finally(p.graph.RunLoaded)
	}
	return loaded
}

// Plugin imports a plugin of pytest's, whose fixtures and hooks then serve every test.
func (p *Python) Plugin(name string) {
	if file, whole := p.Find(name); whole && !slices.Contains(p.plugins, p.Disk.Real(file)) {
		p.plugins = append(p.plugins, p.Disk.Real(file))
	}
	p.Import(name)
}

// withPackages returns a file after the packages that hold it.
func (p *Python) withPackages(file string) []string {
	files := []string{file}
	for dir := path.Dir(file); dir != "/" && p.Disk.IsFile(dir+"/__init__.py"); dir = path.Dir(dir) {
		files = slices.Insert(files, 0, dir+"/__init__.py")
	}
	return files
}

// asEntry is withPackages for a file that a runner imports by its path. The folder above its packages joins sys.path.
func (p *Python) asEntry(file string) []string {
	files := p.withPackages(file)
	root := above(files[0], 1)
	if len(files) > 1 {
		root = above(root, 1)
	}
	if !slices.Contains(p.Path, root) {
		p.Path, p.modules = imports.Prepend(p.Path, root), nil
	}
	return files
}

// find returns the files that importing a dotted name runs, and whether the last is the named module.
func (p *Python) find(name string) (files []string, whole bool) {
	// As in sys.modules, a name keeps its meaning. One that was not found is tried again when the path grows.
	if known, ok := p.modules[name]; ok && (known.files != nil || known.pathSize == len(p.Path)) {
		return known.files, known.whole
	}
	if p.modules == nil {
		p.modules = map[string]found{}
	}
	files, whole = p.search(name)
	p.modules[name] = found{files, whole, len(p.Path)}
	return files, whole
}

type found struct {
	files    []string
	whole    bool
	pathSize int
}

func (p *Python) search(name string) (files []string, whole bool) {
	top, _, _ := strings.Cut(name, ".")
	if p.Failures.Missing(top) {
		return nil, false
	}
	for _, root := range p.Path {
		files, whole = p.findIn(root, name)
		if len(files) > 0 {
			return files, whole
		}
	}
	for _, root := range p.Installed() {
		if path.Base(root) == "src" || p.Disk.IsDir(root+"/"+top) {
			files, whole = p.findIn(root, name)
			if len(files) > 0 {
				break
			}
		}
	}
	return files, whole
}

// findIn is find for one folder.
func (p *Python) findIn(dir, name string) (files []string, whole bool) {
	known, ok := p.inFolders[[2]string{dir, name}]
	if !ok {
		known.files, known.whole = p.searchIn(dir, name)
		p.inFolders[[2]string{dir, name}] = known
	}
	return known.files, known.whole
}

func (p *Python) searchIn(dir, name string) (files []string, whole bool) {
	parts := strings.Split(name, ".")
	for i, part := range parts {
		dir += "/" + part
		file := imports.WithSuffix(p.Disk, dir, "/__init__.py", ".py")
		whole = file != "" && i == len(parts)-1
		if file != "" {
			files = append(files, file)
		}
		if !p.Disk.IsDir(dir) && path.Base(file) != "__init__.py" {
			break
		}
	}
	return files, whole
}
