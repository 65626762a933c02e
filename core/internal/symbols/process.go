package symbols

import (
	"cmp"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/internal/evidence"
	"github.com/portao-gate/portao/core/internal/imports"
	"github.com/portao-gate/portao/core/internal/scan"
	"github.com/portao-gate/portao/core/internal/shell"
	"github.com/portao-gate/portao/core/internal/tool"
)

// Process follows one program or one run of tests. The code outside a file's functions runs when the file
// is loaded, and a function runs once running code has its name. Types are not known, so most namesakes will do.
//
// Code that is known not to run is blanked, and code that waits for something, such as a request, is set aside until then.
type Process struct {
	// Requests is those that a web application gets.
	Requests Requests
	// Stack returns the lines of a file that an uncaught error passed through. By default it reads .NET, Dart and the JVM.
	Stack func(file string) []int
	// Thrown has the classes that the code of each file may throw, though nothing shows that it did.
	Thrown map[string][]string

	run           *tool.Run
	command, root string
	outcome       shell.Outcome
	isHeard       bool // all that it printed is in the output
	walk          *imports.Walk
	read          func(file, text string) Unit
	caller        func(Member) Caller
	input
	values
	conversions

	files   map[string]*file
	entries map[string]bool // the files that the run starts from, or that a framework finds
	first   *file           // that was loaded
	current *file           // whose code is being followed
	user    string          // the file whose function is loading others, or "" for the entries

	named      map[string]bool        // the words of the code that runs
	waiting    map[string][]func()    // what happens once a word is among them
	classes    map[string]scan.Tokens // the code of those that have been loaded
	steps      []func()               // what is still to be done, with the next last
	shields    int                    // how many of the running functions go on after an error
	hasRaised  bool                   // an error that the output shows has been reached
	pending    []pending              // what waits for anything but a word
	abstract   map[string]bool        // the project's own members that have no body
	ownLineage map[string]bool        // whether each class, with its file, derives only from the project's own
	methods    map[string]bool        // those with a body, each with its class
	exiting    map[string]bool        // the functions that end the program
	heard      map[string]bool        // whether the output has a text
}

// Unit is a file as a process sees it.
type Unit struct {
	Syntax *Syntax
	Code   scan.Tokens
	// Declarations are those of the code. With none, all of it runs when the file is loaded.
	Declarations []Declaration
	// Loads returns the files that some statements load, and may blank parts of them. It is called first with what lies outside the functions.
	Loads func(code scan.Tokens) []string
	// Needs, if set, returns a word that running code must have before anything can call a function, or "".
	Needs func(Member) string
}

// file is one that has been loaded.
type file struct {
	Unit
	path     string
	stack    []int             // its lines that an uncaught error passed through
	isTest   bool              // it is part of the tests that run
	entered  bool              // a changed function was
	private  map[string]bool   // the functions that only it can call
	types    map[string]string // of its variables, once they are asked for
	withheld func()            // reports it, if it was loaded before then
}

type pending struct {
	until func() bool
	then  func()
}

// NewProcess returns a process that reports to a walk. A file with changed functions counts only once one of them is entered.
func NewProcess(r *tool.Run, w *imports.Walk, read func(file, text string) Unit, caller func(Member) Caller) *Process {
	p := &Process{
		Stack: stackOfCrash(r), Thrown: map[string][]string{},
		run: r, command: r.CommandText(), root: r.Root, outcome: r.Outcome, isHeard: r.IsHeard, walk: w, read: read, caller: caller,
		input:       input{asked: map[string]bool{}, spelt: map[string]bool{}, optionsOf: map[string][]string{}},
		conversions: conversions{unread: map[string][]value{}, declared: map[string][]value{}},
		files:       map[string]*file{}, entries: map[string]bool{},
		named: map[string]bool{}, waiting: map[string][]func(){}, classes: map[string]scan.Tokens{},
		abstract: map[string]bool{}, ownLineage: map[string]bool{},
		methods: map[string]bool{}, exiting: map[string]bool{}, heard: map[string]bool{},
	}
	p.noteValue(p.command + "\n" + strings.Join(r.Step.Args, "\n"))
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
	p.follow("", imports.Entries(files...))
}

// Evaluate is Load for code that is in no file.
func (p *Process) Evaluate(name, code string) { p.follow(imports.Inline, p.visit(name, code)) }

// Loaded reports whether a file has been.
func (p *Process) Loaded(file string) bool { return p.files[file] != nil }

// IsEntry reports whether the run starts from a file, or a framework finds it.
func (p *Process) IsEntry(file string) bool { return p.entries[file] }

// Count returns how many files have been loaded.
func (p *Process) Count() int { return len(p.files) }

func (p *Process) follow(user string, start imports.Module) {
	p.user = user
	p.walk.Follow(start, p.visit)
	for !p.walk.Done() && (len(p.steps) > 0 || p.release()) {
		next := p.steps[len(p.steps)-1]
		p.steps = p.steps[:len(p.steps)-1]
		next()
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
	p.when(until, func() { p.next(func() { p.runs(f, code) }) })
}

// Name says that running code has a word, so that the functions of that name are entered.
func (p *Process) Name(word string) {
	if f := p.current; f != nil && f.private[word] {
		p.Name(f.path + " " + word)
	}
	if word == "" || p.named[word] {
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

// Once does something now if running code has a word, or else when it does. The empty word is always there.
func (p *Process) Once(word string, then func()) {
	if word == "" || p.named[word] {
		then()
	} else {
		p.waiting[word] = append(p.waiting[word], then)
	}
}

// visit sets a file's functions aside, and returns what the rest of it loads.
func (p *Process) visit(name, text string) imports.Module {
	f := &file{Unit: p.read(name, text), path: name, stack: p.Stack(name), isTest: p.isTestCode(name), private: map[string]bool{}, withheld: func() {}}
	p.files[name], f.entered, p.unindexed = f, len(f.Declarations) == 0, append(p.unindexed, f)
	p.first = cmp.Or(p.first, f)
	functions := members(name, f.Unit)
	if p.isProgram {
		p.noteExits(f)
	}
	if f.isTest {
		functions = p.withoutIdleTests(f, functions)
	}
	outside := f.running(0, len(f.Code), p.awaitUses(f, functions))
	p.narrow(f, outside)
	if p.isProgram && f == p.first && !f.Syntax.Lazy { // a script
		p.inOrder(f, outside, 0)
		return imports.Module{}
	}
	return imports.Entries(p.statements(f, outside)...)
}

// narrow blanks or sets aside the parts of some code that this run does not come to.
func (p *Process) narrow(f *file, code scan.Tokens) {
	p.current = f
	stack := p.stackIn(f, code)
	if p.isProgram && firstAt(code, stack) >= 0 { // a trace shows where the calls from here failed, and may have lost those that led here
		p.next(p.raise)
		p.shield()
	}
	p.blankUnthrown(code, f.stack)
	p.noteSettings(code)
	p.chooseBranches(code)
	p.chooseArms(code)
	p.blankAfter(code, stack)
	p.deferHandlers(code)
	p.deferRoutes(code)
	p.deferKeyed(code)
}

// load follows some statements into the files that they load.
func (p *Process) load(f *file, code scan.Tokens) {
	if files := slices.DeleteFunc(p.statements(f, code), p.Loaded); len(files) > 0 {
		p.user = f.path
		p.walk.Follow(imports.Entries(files...), p.visit)
	}
}

// statements returns the files that some load. Their words are named next, when those files are known.
func (p *Process) statements(f *file, code scan.Tokens) []string {
	p.current = f
	files := f.Loads(code)
	p.noteInput(code)
	p.next(func() { p.nameWords(f, code) })
	return files
}
