package symbols

import (
	"slices"

	"github.com/portao-gate/portao/core/internal/evidence"
	"github.com/portao-gate/portao/core/internal/imports"
	"github.com/portao-gate/portao/core/internal/scan"
	"github.com/portao-gate/portao/core/internal/tool"
)

// Process follows one program or one run of tests. The code outside a file's functions runs when the file
// is loaded, and a function runs once running code has its name. Types are not known, so any namesake will do.
//
// Code that is known not to run is blanked, and code that waits for something, such as a request, is set aside until then.
type Process struct {
	// Requests is those that a web application gets.
	Requests Requests
	// Stack returns the lines of a file that an uncaught error passed through. By default it reads .NET, Dart and the JVM.
	Stack func(file string) []int

	run    *tool.Run
	walk   *imports.Walk
	read   func(file, text string) Unit
	caller func(Member) Caller
	input

	files   map[string]*file
	entries map[string]bool // the files that the run starts from, or that a framework finds
	current *file           // whose code is being followed

	named    map[string]bool     // the words of the code that runs
	waiting  map[string][]func() // what happens once a word is among them
	pending  []pending           // what waits for anything else
	ready    []part              // has come to run, and has not been followed
	abstract map[string]bool     // the project's own members that have no body
	heard    map[string]bool     // whether the output has a text
}

// Unit is a file as a process sees it.
type Unit struct {
	Code scan.Tokens // the process may blank parts of it
	// Declarations are those of the code. With none, all of it runs when the file is loaded.
	Declarations []Declaration
	// Lazy is set if loading the file does not use its types and variables. Each runs once it is named.
	Lazy bool
	// Loads returns the files that some code loads. It is called first with what lies outside the functions.
	Loads func(code scan.Tokens) []string
}

// file is one that has been loaded.
type file struct {
	Unit
	path     string
	isTest   bool   // it is part of the tests that run
	entered  bool   // a changed function was
	withheld func() // reports it, if it was loaded before then
}

// part is some of a file's code.
type part struct {
	*file
	code scan.Tokens
}

type pending struct {
	until func() bool
	then  func()
}

// NewProcess returns a process that reports to a walk. A file with changed functions counts only once one of them is entered.
func NewProcess(r *tool.Run, w *imports.Walk, read func(file, text string) Unit, caller func(Member) Caller) *Process {
	p := &Process{
		Stack: stackOfCrash(r),
		run:   r, walk: w, read: read, caller: caller, input: input{asked: map[string]bool{}, spelt: map[string]bool{}},
		files: map[string]*file{}, entries: map[string]bool{},
		named: map[string]bool{}, waiting: map[string][]func(){}, abstract: map[string]bool{}, heard: map[string]bool{},
	}
	report := w.Loaded
	w.Loaded = func(name string, why evidence.Reason, via string) {
		f := p.files[name]
		if f == nil || f.entered || why == evidence.RunDirectly || len(p.changedIn(name)) == 0 {
			report(name, why, via)
			return
		}
		r.Loaded(name, why, via)
		f.withheld = func() { report(name, why, via) }
	}
	return p
}

// Load loads files, and follows all that they lead to.
func (p *Process) Load(files ...string) {
	for _, name := range files {
		p.entries[p.run.Disk.Real(name)] = true
	}
	p.follow(imports.Entries(files...))
}

// Evaluate is Load for code that is in no file.
func (p *Process) Evaluate(name, code string) { p.follow(p.visit(name, code)) }

// Loaded reports whether a file has been.
func (p *Process) Loaded(file string) bool { return p.files[file] != nil }

// Count returns how many files have been loaded.
func (p *Process) Count() int { return len(p.files) }

func (p *Process) follow(start imports.Module) {
	p.walk.Follow(start, p.visit)
	for p.release(); len(p.ready) > 0 && !p.walk.Done(); p.release() {
		p.walk.FollowFor(evidence.ByConvention, p.followReady(), p.visit)
	}
}

// release does what is pending and need wait no longer.
func (p *Process) release() {
	all := p.pending
	p.pending = nil
	for _, item := range all {
		if item.until() {
			item.then()
		} else {
			p.pending = append(p.pending, item)
		}
	}
}

// when does something if a condition holds, each time that all else has been followed.
func (p *Process) when(until func() bool, then func()) {
	p.pending = append(p.pending, pending{until, then})
}

// Defer takes a span out of the code that is being followed, and runs it only if a condition comes to hold.
func (p *Process) Defer(span scan.Tokens, until func() bool) {
	p.when(until, p.setAside(p.current, span))
}

// setAside blanks a span of a file, and returns a function that runs it.
func (p *Process) setAside(f *file, span scan.Tokens) func() {
	code := slices.Clone(span)
	clear(span)
	return func() { p.ready = append(p.ready, part{f, code}) }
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

// Named reports whether running code has a word.
func (p *Process) Named(word string) bool { return p.named[word] }

// once does something now if running code has a word, or else when it does. The empty word is always there.
func (p *Process) once(word string, then func()) {
	if word == "" || p.named[word] {
		then()
	} else {
		p.waiting[word] = append(p.waiting[word], then)
	}
}

// visit sets a file's functions aside, and returns what the rest of it leads to.
func (p *Process) visit(name, text string) imports.Module {
	f := &file{Unit: p.read(name, text), path: name, isTest: p.isTestCode(name)}
	p.files[name], f.entered = f, len(f.Declarations) == 0
	functions, stack := members(name, f.Unit), p.Stack(name)
	if f.isTest {
		functions = p.withoutIdleTests(f, functions)
	}
	p.blankUnthrown(f.Code, stack)
	outside := slices.Clone(f.Code)
	for _, m := range functions {
		clear(m.span(outside))
		p.blankAfter(m.span(f.Code), stack)
	}
	p.awaitCallers(f, functions)
	if f.Lazy {
		p.awaitUses(f, outside)
	}
	p.blankAfter(outside, stack)
	files := p.runs(part{f, outside})
	return imports.Entries(append(files, p.followReady()...)...)
}

// followReady returns the files that the entered functions load, and those that they call in turn.
func (p *Process) followReady() (files []string) {
	for len(p.ready) > 0 {
		next := p.ready[0]
		p.ready = p.ready[1:]
		files = append(files, p.runs(next)...)
	}
	return files
}

// runs notes what some code names and asks for, and returns the files that it loads.
func (p *Process) runs(running part) []string {
	code := running.code
	p.current = running.file
	p.blankHandlers(code)
	p.chooseBranches(code)
	p.chooseArms(code)
	p.deferRoutes(code)
	files := running.Loads(code)
	for word := range Words(code) {
		p.Name(word)
	}
	p.noteInput(code)
	return files
}
