// Package calls works out which functions a run entered, by following names from its tests or its main.
//
// It has no type checker, and does not know which way a condition went. So each link from one [Symbol]
// to another adds some [Doubt], and a function counts as entered if a chain with little enough leads to it.
// A file is read only when a chain comes to it. One walk serves every language, through a [Grammar].
package calls

import (
	"path"
	"slices"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/change"
	"github.com/portao-gate/portao/core/internal/scan"
)

// Graph is the functions of one process, as far as they have been reached.
type Graph struct {
	Grammar
	Disk *disk.View
	// Arguments is the step's input, whose words the code may use. CommandLine is what its program was started with.
	// They differ where the step is a request, or where a tool such as "go run" takes some for itself.
	Arguments, CommandLine []string
	// Stopped, if set, says what a started program printed in place of doing its work, and what shows of its failure or nil.
	Stopped func() (Usage, *Failure)
	// Entered is called when a function is first reached.
	Entered func(*Symbol)
	// Names is called with a string in test code that may name a script in another language.
	Names func(script string)
	// Dispatches, if set, says whether a server could call what is registered at a line, by its name if it has one.
	// It takes the place of labels.
	Dispatches func(file string, line int, name string) bool
	// OnlyLooked is set if the code is a page's, and nobody clicked or typed in it.
	OnlyLooked bool
	// Done reports that nothing more is of interest.
	Done func() bool
	// AwaitsCall reports whether a function is of interest now. If none is, only the loading of files is.
	AwaitsCall func() bool
	// IsDirty says which files are likeliest to hold what is of interest, or to lead to it.
	IsDirty func(file string) bool
	// Awaiting returns the dirty files of a subject that have been loaded, and wait for a call.
	Awaiting func(subject string) []string
	// IsChanged reports whether a function of a dirty file is one that changed.
	IsChanged func(*Symbol) bool

	files     map[string]*File
	words     [roles]map[string]*Symbol
	queue     queue
	distant   []*Symbol         // reached and left unread: see settle
	current   *Symbol           // whose links are being followed
	loaded    []loading         // files whose top level has yet to be followed
	answering []chain           // handlers of a request, which have yet to be followed from their own start
	started   bool              // a person started the program, with any input
	menus     []*menu           // those that have yet to be settled
	menuOf    map[*Symbol]*menu // by their table; nil has the subcommands
	usage     Usage             // see Stopped
	failure   *Failure          // likewise
	parses    map[*Symbol]bool  // see callsParser
	endings   map[*Symbol]way   // see endingOfCall
	together
	mocks
	replaced map[*Symbol][]string // see Replace

	// Memory that is used again for each function's body, and for each symbol's links.
	bodyScanner scan.Scanner
	newLinks    []link
	noScope     scope // of a top level
}

type loading struct {
	file string
	by   *Symbol
}

// File returns a source file, which it reads once.
func (g *Graph) File(name string) *File {
	name = g.Disk.Real(name)
	if g.files[name] == nil {
		source, _ := g.Disk.Text(name)
		return g.Source(name, source)
	}
	return g.files[name]
}

// Source is File for a text that need not be on disk.
func (g *Graph) Source(name, source string) *File {
	if g.files == nil {
		g.files = map[string]*File{}
	}
	f := &File{Path: name, Source: source, isDirty: g.IsDirty(name), subject: SubjectOf(name)}
	g.files[name] = f
	g.Parse(f)
	f.Top = &Symbol{Kind: Module, File: f, AtLoad: !f.IsTest, Span: change.Span{Name: path.Base(name), Last: len(f.Tokens) - 1}}
	f.index()
	return f
}

// Loaded says that a file's top level ran. It is followed later, since most changes are nearer to a test.
func (g *Graph) Loaded(file string) {
	if f := g.files[file]; f == nil || !f.Top.reached {
		g.loaded = append(g.loaded, loading{file, g.current})
	}
}

// Run follows some symbols that ran, such as a test and its set-up, with the mocks that they put in place.
func (g *Graph) Run(roots ...*Symbol) { g.run(1, roots) }

// RunOverData is Run for code that runs once for each case in some files of data.
func (g *Graph) RunOverData(roots ...*Symbol) { g.run(casesInData, roots) }

func (g *Graph) run(times int32, roots []*Symbol) {
	g.noteTest(roots)
	for _, s := range roots {
		g.prepare(s, times, 0)
	}
	for _, s := range roots {
		doubt := Certain
		if s.isMain || s.Kind == Function && !s.isTestCode() {
			doubt = g.entry(nil)
		}
		g.reach(s, doubt, nil)
	}
	g.settle()
	for ; len(g.answering) > 0; g.answering = g.answering[1:] {
		g.reach(g.answering[0].to, g.answering[0].doubt, g.answering[0].from)
		g.settle()
	}
	g.relent()
	g.unmock()
}

// RunLoaded follows the top level of the files that have been loaded, the dirty ones first.
func (g *Graph) RunLoaded() {
	g.followLoaded()
	g.runUnnamed()
}

func (g *Graph) followLoaded() {
	g.runLoadedIf(g.IsDirty)
	g.runLoadedIf(func(string) bool { return true })
}

func (g *Graph) runLoadedIf(wanted func(file string) bool) {
	var later []loading
	for len(g.loaded) > 0 && !g.Done() {
		next := g.loaded[0]
		g.loaded = g.loaded[1:]
		if !wanted(next.file) {
			later = append(later, next)
			continue
		}
		g.reach(g.File(next.file).Top, Certain, next.by)
		g.settle()
	}
	g.loaded = append(later, g.loaded...)
}

// Start follows a program that a command started.
func (g *Graph) Start(roots ...*Symbol) {
	if !g.started {
		g.started, g.menuOf = true, map[*Symbol]*menu{}
		if g.Stopped != nil {
			usage, failure := g.Stopped()
			g.noteUsage(usage)
			g.failure, g.endings = failure, map[*Symbol]way{}
		}
	}
	for _, arg := range slices.Concat(g.Arguments, g.CommandLine) {
		for text := range wordsIn(arg) {
			roots = append(roots, g.word(plain, text), g.word(argument, text))
		}
	}
	g.Run(append(roots, g.dispatched())...)
	g.RunLoaded()
}

// Call follows a function that a framework calls, or the methods of such a class. It may be nil.
func (g *Graph) Call(s *Symbol) {
	s = s.whole()
	if s != nil {
		g.Run(append(g.MethodsOf(s), s, g.dispatched())...)
		g.RunLoaded()
	}
}

// Enter is Call for names in a file.
func (g *Graph) Enter(file string, names ...string) {
	for _, name := range names {
		g.Call(g.File(file).Find(name))
	}
}
