package symbols

import (
	"slices"

	"github.com/portao-gate/portao/core/internal/change"
	"github.com/portao-gate/portao/core/internal/evidence"
	"github.com/portao-gate/portao/core/internal/imports"
	"github.com/portao-gate/portao/core/internal/scan"
	"github.com/portao-gate/portao/core/internal/tool"
)

// Process follows one program or one run of tests. The code outside a file's functions runs when the file
// is loaded, and a function runs once running code has its name. Types are not known, so any namesake will do.
type Process struct {
	// Arguments is the command line of a program. It is nil for tests.
	Arguments []string
	// Filter selects tests by name, as for [Filtered].
	Filter string
	// Stack returns the lines of a file that an uncaught error passed through. By default it reads .NET, Dart and the JVM.
	Stack func(file string) []int

	run    *tool.Run
	walk   *imports.Walk
	read   func(file, text string) Unit
	caller func(Member) Caller

	named    map[string]bool     // the words of the code that runs
	waiting  map[string][]func() // what happens once a word is among them
	ready    []*function         // entered, and not yet followed
	optional []*function         // those that a base type may call
	abstract map[string]bool     // the project's own members that have no body
	thrown   map[string]bool     // whether the output names a type of error

	entered  map[string]bool   // dirty files, once a changed function is
	withheld map[string]func() // reports each that was loaded before then
}

// Unit is a file as a process sees it.
type Unit struct {
	Code scan.Tokens // the process may blank parts of it
	// Declarations are those of the code. With none, all of it runs when the file is loaded.
	Declarations []Declaration
	// Imported is set if the file is loaded whether or not its types are used. Only those that are named have any instance.
	Imported bool
	// Loads returns the files that some code loads. It is called first with what lies outside the functions.
	Loads func(code scan.Tokens) []string
}

type function struct {
	Member
	code    scan.Tokens
	loads   func(scan.Tokens) []string
	changed bool
	entered bool
}

// NewProcess returns a process that reports to a walk. A file with changed functions counts only once one of them is entered.
func NewProcess(r *tool.Run, w *imports.Walk, read func(file, text string) Unit, caller func(Member) Caller) *Process {
	p := &Process{
		Stack: stackOfCrash(r),
		run:   r, walk: w, read: read, caller: caller,
		named: map[string]bool{}, waiting: map[string][]func(){}, abstract: map[string]bool{}, thrown: map[string]bool{},
		entered: map[string]bool{}, withheld: map[string]func(){},
	}
	report := w.Loaded
	w.Loaded = func(file string, why evidence.Reason, via string) {
		if why == evidence.RunDirectly || p.entered[file] || len(p.changedIn(file)) == 0 {
			report(file, why, via)
			return
		}
		r.Loaded(file, why, via)
		p.withheld[file] = func() { report(file, why, via) }
	}
	return p
}

func (p *Process) changedIn(file string) []change.Function {
	if t := p.run.Tracked(file); t != nil {
		return p.run.ChangedIn(t)
	}
	return nil
}

// Load loads files, and follows all that they lead to.
func (p *Process) Load(files ...string) { p.follow(imports.Entries(files...)) }

// Evaluate is Load for code that is in no file.
func (p *Process) Evaluate(name, code string) { p.follow(p.visit(name, code)) }

func (p *Process) follow(start imports.Module) {
	p.walk.Follow(start, p.visit)
	why := p.walk.Why
	p.walk.Why = evidence.ByConvention
	// By now the project's base types have been read, so a method that none of them declares is one that a library calls.
	for len(p.optional)+len(p.ready) > 0 && !p.walk.Done() {
		for _, f := range p.optional {
			if !p.abstract[f.Name] {
				p.enter(f)
			}
		}
		p.optional = nil
		p.walk.Follow(imports.Entries(p.followReady()...), p.visit)
	}
	p.walk.Why = why
}

// Name says that running code has a word, so that the functions of that name are entered.
func (p *Process) Name(word string) {
	if p.named[word] {
		return
	}
	p.named[word] = true
	for _, then := range p.waiting[word] {
		then()
	}
	delete(p.waiting, word)
}

// once does something now if running code has a word, or else when it does.
func (p *Process) once(word string, then func()) {
	if p.named[word] {
		then()
	} else {
		p.waiting[word] = append(p.waiting[word], then)
	}
}

// Named reports whether running code has a word.
func (p *Process) Named(word string) bool { return p.named[word] }

// visit sets a file's functions aside, and returns what the rest of it leads to.
func (p *Process) visit(file, text string) imports.Module {
	unit := p.read(file, text)
	p.entered[file] = len(unit.Declarations) == 0
	stack := p.Stack(file)
	p.blankUnthrown(unit.Code, stack)
	p.blankUnchosen(unit.Code)
	outside := slices.Clone(unit.Code)
	changed := map[string]bool{}
	for _, f := range p.changedIn(file) {
		changed[f.Name] = true
	}
	for _, m := range selected(members(file, unit), p.Filter, outside) {
		f := &function{Member: m, code: beforeCrash(unit.Code[m.First:m.Last+1], stack), loads: unit.Loads, changed: changed[m.Name]}
		clear(outside[m.First : m.Last+1])
		p.abstract[m.Name] = p.abstract[m.Name] || m.Last <= m.Body
		p.await(f, unit.Imported)
	}
	for _, d := range unit.Declarations {
		if d.Kind == Type && unit.Imported {
			blankName(d.Header(outside), d.Name)
		}
	}
	files := p.runs(beforeCrash(outside, stack), unit.Loads)
	return imports.Entries(append(files, p.followReady()...)...)
}

// await has a function entered when its caller comes.
func (p *Process) await(f *function, needsOwner bool) {
	caller := p.caller(f.Member)
	p.once(f.Name, func() { p.enter(f) })
	unnamed := func() {
		switch caller {
		case Unasked:
			p.enter(f)
		case BaseType:
			p.optional = append(p.optional, f)
		}
	}
	// Code uses an extension without naming it.
	if needsOwner && f.Owner != "" && !Has(f.OwnerHeader, "extension") {
		p.once(f.Owner, unnamed)
	} else {
		unnamed()
	}
}

func (p *Process) enter(f *function) {
	if f.entered {
		return
	}
	f.entered, p.ready = true, append(p.ready, f)
	if !f.changed {
		return
	}
	p.entered[f.File] = true
	if report := p.withheld[f.File]; report != nil {
		delete(p.withheld, f.File)
		report()
	}
}

// followReady returns the files that the entered functions load, and those that they call in turn.
func (p *Process) followReady() (files []string) {
	for len(p.ready) > 0 {
		f := p.ready[0]
		p.ready = p.ready[1:]
		blankName(f.Header, f.Name)
		files = append(files, p.runs(f.code, f.loads)...)
	}
	return files
}

// runs notes the names in some code, and returns the files that it loads.
func (p *Process) runs(code scan.Tokens, loads func(scan.Tokens) []string) []string {
	for word := range Words(code) {
		p.Name(word)
	}
	return loads(code)
}
