package php

import (
	"path"
	"slices"

	"github.com/portao-gate/portao/core/internal/evidence"
	"github.com/portao-gate/portao/core/internal/imports"
	"github.com/portao-gate/portao/core/internal/symbols"
	"github.com/portao-gate/portao/core/internal/tool"
)

// process is one run of the interpreter. It follows includes, and the classes that an autoloader would be asked for.
type process struct {
	run          *tool.Run
	walk         *imports.Walk
	calls        *symbols.Process
	dir, project string
	failures     failures
	autoloader   autoloader

	sources map[string]*source // of the files that have been loaded
	values  map[string]string  // of constants and variables, where they are known strings
	classes map[string]bool    // that the loaded code names
	waiting []string           // those that no autoloader has found yet
	// hasEnded is set once a program comes to a file that does not compile.
	hasEnded bool
	// callsNothing is set if files are loaded only for what they declare.
	callsNothing bool
	// computesNames has the files that may call any of their methods.
	computesNames map[string]bool

	computedPaths
	computedNames
	framework
}

func newProcess(r *tool.Run, dir string, why evidence.Reason) *process {
	p := &process{
		run: r, walk: r.Walk(why), dir: dir, project: projectAt(r, dir), failures: readFailures(r),
		autoloader: autoloader{run: r, classes: map[string]string{}, projects: map[string]bool{}},
		sources:    map[string]*source{}, values: map[string]string{}, classes: map[string]bool{}, computesNames: map[string]bool{},
		computedPaths: computedPaths{templateNames: map[string]bool{}, folders: map[string]bool{}},
		framework:     framework{fakes: map[fake]int{}, testsIn: map[string]int{}},
	}
	p.isLaravel = r.Disk.IsFile(p.project + "/artisan")
	p.walk.Done = func() bool { return p.hasEnded || r.Done() }
	p.walk.Loaded = func(file string, why evidence.Reason, via string) {
		if !p.hasEnded {
			r.Ran(file, why, via)
		}
	}
	p.calls = symbols.NewProcess(r, p.walk, p.unit, p.caller)
	p.calls.Stack = func(file string) []int {
		return slices.Concat(p.failures.stack[file], p.failures.stack[path.Base(file)])
	}
	return p
}

// projectAt returns the folder of Composer's manifest, if there is one: PHPUnit's may lie in a folder of tests below it.
func projectAt(r *tool.Run, dir string) string {
	if manifest := r.Disk.Nearest(dir, "composer.json"); r.Disk.Within(r.Root, manifest) {
		return path.Dir(manifest)
	}
	return r.ProjectDir(dir)
}

// start gives a program its command line. If Symfony's console turned that down, no command was asked for.
func (p *process) start(args []string) {
	if p.run.Said(`" is not defined`, `" option does not exist`, "Not enough arguments (missing", "Too many arguments") {
		args = nil
	}
	p.calls.Start(args)
}

// load runs files, and all that they lead to.
func (p *process) load(files ...string) {
	p.calls.Load(p.compiled(files)...)
	p.settle()
}

// evaluate runs code that is in no file.
func (p *process) evaluate(code string) {
	p.calls.Evaluate(p.dir+"/"+imports.Inline, code)
	p.settle()
}

// settle loads what depends on more than one file: classes that were named before their autoloader
// was registered, and what a framework finds by convention.
func (p *process) settle() {
	why := p.walk.Why
	p.walk.Why = evidence.ByConvention
	for before := -1; p.calls.Count() > before && !p.walk.Done(); {
		before = p.calls.Count()
		p.calls.Load(p.compiled(slices.Concat(p.autoloaded(), p.computedIncludes(), p.computedClasses(), p.conventional(), p.expectedErrors()))...)
	}
	p.walk.Why = why
	for _, file := range p.registered {
		if !p.hasEnded && !p.failures.broken[p.run.Disk.Real(file)] {
			p.run.Loaded(file, evidence.ByConvention, "")
		}
	}
}

// findOrAwait returns the file of a class. If no autoloader knows it yet, the class joins those that are waiting.
func (p *process) findOrAwait(class string) []string {
	if file := p.autoloader.find(class); file != "" {
		return []string{file}
	}
	p.waiting = append(p.waiting, class)
	return nil
}

// autoloaded returns the files of the waiting classes that can now be found.
func (p *process) autoloaded() (files []string) {
	waiting := p.waiting
	p.waiting = nil
	for _, class := range waiting {
		files = append(files, p.findOrAwait(class)...)
	}
	return files
}

// compiled returns some files. Tests go on without those that failed to compile, while a program ends at the first.
func (p *process) compiled(files []string) (kept []string) {
	for _, file := range files {
		isBroken := p.failures.broken[p.run.Disk.Real(file)]
		if isBroken {
			p.run.Miss(file, evidence.FailedToLoad)
		}
		if file != "" && (!isBroken || p.tests == nil && !p.callsNothing) {
			kept = append(kept, file)
		}
	}
	return kept
}
