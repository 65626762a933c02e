package symbols

import (
	"slices"

	"github.com/portao-gate/portao/core/internal/evidence"
	"github.com/portao-gate/portao/core/internal/imports"
	"github.com/portao-gate/portao/core/internal/scan"
	"github.com/portao-gate/portao/core/internal/tool"
)

// Process follows one program or one run of tests. The code outside a file's functions runs when the file
// is loaded, and a function runs once running code has its name, unless that is plainly a namesake's.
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
	types

	files   map[string]*file
	entries map[string]bool // the files that the run starts from, or that a framework finds
	current *file           // whose code is being followed
	user    string          // the file whose function is loading others, if one is

	words     map[string]*word
	steps     []step          // what is still to be done, with the next last
	hasRaised bool            // an error that the output shows has been reached
	pending   []pending       // what waits for anything but a word
	abstract  map[string]bool // the project's own members that have no body
	heard     map[string]bool // whether the output has a text
}

// Unit is a file as a process sees it.
type Unit struct {
	Syntax *Syntax
	Code   scan.Tokens
	// Declarations are those of the code. With none, all of it runs when the file is loaded.
	Declarations []Declaration
	// Prepare, if set, may blank parts of a function or a type before it runs.
	Prepare func(code scan.Tokens)
	// Loads returns the files that some statements load, and may blank parts of them. It is called first with what lies outside the functions.
	Loads func(code scan.Tokens) []string
}

// file is one that has been loaded.
type file struct {
	Unit
	path     string
	stack    []int  // its lines that an uncaught error passed through
	isTest   bool   // it is part of the tests that run
	entered  bool   // a changed function was
	withheld func() // reports it, if it was loaded before then
}

// span is a run of tokens.
type span struct{ First, Last int }

// running returns a copy of a file's tokens from first up to end, without some spans, which are in order.
// The copy may be blanked. Each token's Offset is its index in the file's Code.
func (f *file) running(first, end int, without []span) scan.Tokens {
	size := end - first
	for _, d := range without {
		size -= d.Last + 1 - d.First
	}
	code := make(scan.Tokens, 0, max(size, 0))
	for i := first; i < end; i++ {
		if len(without) > 0 && i >= without[0].First {
			i, without = max(i-1, without[0].Last), without[1:]
			continue
		}
		code = append(code, f.Code[i])
		code[len(code)-1].Offset = int32(i)
	}
	return code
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
		types: types{classes: map[string]*class{}, declared: map[string][]place{}},
		files: map[string]*file{}, entries: map[string]bool{},
		words: map[string]*word{}, abstract: map[string]bool{}, heard: map[string]bool{},
	}
	report := w.Loaded
	w.Loaded = func(name string, why evidence.Reason, via string) {
		if via == "" && p.user != "" {
			why, via = evidence.ImportedBy, p.user
		}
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
	for !p.walk.Done() && (len(p.steps) > 0 || p.release()) {
		next := p.steps[len(p.steps)-1]
		p.steps = p.steps[:len(p.steps)-1]
		next.do()
	}
}

// release does what is pending and need wait no longer, and reports whether that has led to more steps.
func (p *Process) release() bool {
	all := p.pending
	p.pending = nil
	for _, item := range all {
		if item.until() {
			item.then()
		} else {
			p.pending = append(p.pending, item)
		}
	}
	return len(p.steps) > 0
}

// when does something if a condition holds, each time that all else has been followed.
func (p *Process) when(until func() bool, then func()) {
	p.pending = append(p.pending, pending{until, then})
}

// Defer takes a span out of the code that is being followed, and runs it only if a condition comes to hold.
func (p *Process) Defer(span scan.Tokens, until func() bool) {
	f, code := p.current, slices.Clone(span)
	clear(span)
	p.when(until, func() { p.next(func() { p.runs(f, code, "") }) })
}

// visit sets a file's functions aside, and returns what the rest of it loads.
func (p *Process) visit(name, text string) imports.Module {
	f := &file{Unit: p.read(name, text), path: name, stack: p.Stack(name), isTest: p.isTestCode(name)}
	p.files[name], f.entered = f, len(f.Declarations) == 0
	p.noteClasses(f)
	functions := members(name, f.Unit)
	if f.isTest {
		functions = p.withoutIdleTests(f, functions)
	}
	outside := f.running(0, len(f.Code), p.awaitUses(f, functions))
	if firstAt(outside, f.stack) >= 0 {
		p.steps = append(p.steps, shield())
	}
	p.narrow(f, outside, "")
	return imports.Entries(p.statements(f, outside)...)
}

// runs follows a function, a type or a span. Callee is the name by which code calls it, if it has parameters.
func (p *Process) runs(f *file, code scan.Tokens, callee string) {
	p.narrow(f, code, callee)
	p.inTurn(f, code, func(statements scan.Tokens) {
		files := slices.DeleteFunc(p.statements(f, statements), p.Loaded)
		if len(files) > 0 {
			p.user = f.path
			p.walk.Follow(imports.Entries(files...), p.visit)
			p.user = ""
		}
	})
}

// narrow blanks or sets aside the parts of some code that this run does not come to.
func (p *Process) narrow(f *file, code scan.Tokens, callee string) {
	p.current = f
	p.deferFallbacks(code, callee)
	p.blankUnthrown(code, f.stack)
	p.blankAfter(code, f.stack)
	p.blankHandlers(code)
	p.chooseBranches(code)
	p.chooseArms(code)
	p.deferRoutes(code)
	if f.Prepare != nil {
		f.Prepare(code)
	}
}

// statements returns the files that some load. Their words are read next, once the types in those files are known.
func (p *Process) statements(f *file, code scan.Tokens) []string {
	p.current = f
	files := f.Loads(code)
	p.noteInput(code)
	p.wordsInTurn(f, code)
	return files
}
