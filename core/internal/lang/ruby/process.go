package ruby

import (
	"strings"

	"github.com/portao-gate/portao/core/internal/evidence"
	"github.com/portao-gate/portao/core/internal/imports"
	"github.com/portao-gate/portao/core/internal/tool"
)

// process is one Ruby process.
type process struct {
	*imports.Walk
	run      *tool.Run
	dir      string
	loadPath []string
	paths    map[variable]string

	environment string // Rails's
	rails       string // the root of the application, once it has booted

	mentioned map[string]bool     // the names that loaded code uses
	deferred  map[string][]func() // what happens once a method is called or a constant is used
	due       []string            // the files whose name has come up
	started   []string            // scripts that a test starts

	managed map[string][]string            // the sources in each of Zeitwerk's folders
	byStem  map[string]map[string][]string // those in each of ActiveSupport's, by their plain names

	inline string            // the code on its command line
	loaded []string          // in order
	awaits map[string]func() // for each file with changed methods, what says that it ran
}

// newProcess returns a process whose first files run for the given reason. The caller must end it.
func newProcess(r *tool.Run, why evidence.Reason, dir string, loadPath ...string) *process {
	p := &process{
		Walk: r.Walk(why), run: r, dir: dir, loadPath: loadPath, paths: map[variable]string{},
		mentioned: map[string]bool{}, deferred: map[string][]func(){}, awaits: map[string]func(){},
		managed: map[string][]string{}, byStem: map[string]map[string][]string{},
	}
	p.Loaded = func(file string, why evidence.Reason, via string) {
		p.loaded = append(p.loaded, file)
		t := r.Tracked(file)
		if t == nil || len(r.ChangedIn(t)) == 0 || why == evidence.RunDirectly || why == evidence.NamedTest {
			r.Ran(file, why, via)
		} else {
			p.awaits[file] = func() { r.Ran(file, why, via) }
		}
	}
	return p
}

// end clears the files whose changed methods the loaded code leads to.
func (p *process) end() {
	if len(p.awaits) == 0 {
		return
	}
	for _, file := range p.run.Called(p.loaded, p.byName()) {
		if ran := p.awaits[file]; ran != nil {
			ran()
		}
	}
}

func (p *process) runFile(file string) { p.load(imports.Entries(file)) }

func (p *process) runCode(source string) {
	p.inline = source
	p.load(p.scan(p.dir+"/-e", source))
}

func (p *process) require(name string) { p.load(imports.Entries(p.find(name))) }

// load loads a module, and then whatever the loaded code makes Ruby load on demand.
func (p *process) load(start imports.Module) {
	why := p.Why
	for loaded := p.Follow(start, p.scan); loaded && len(p.due) > 0 && !p.Done(); {
		due := p.due
		p.due, p.Why = nil, evidence.ByConvention
		for _, file := range due {
			p.Follow(imports.Entries(file), p.scan)
		}
	}
	p.Why = evidence.StartedByTest
	for ; len(p.started) > 0; p.started = p.started[1:] {
		p.Follow(imports.Entries(p.started[0]), p.scan)
	}
	p.Why = why
}

// mention notes that loaded code uses a name.
func (p *process) mention(name string) {
	p.mentioned[name] = true
	for _, then := range p.deferred[name] {
		then()
	}
	delete(p.deferred, name)
}

// once does something when a name has been used. The empty name always has.
func (p *process) once(name string, then func()) {
	if name == "" || p.mentioned[name] {
		then()
	} else {
		p.deferred[name] = append(p.deferred[name], then)
	}
}

// loadOn says that a file loads once a name is used.
func (p *process) loadOn(name, file string) {
	p.once(name, func() { p.due = append(p.due, file) })
}

// find returns the file that a require of a name loads, or "".
func (p *process) find(name string) string {
	if p.Failures.Missing(name) {
		return ""
	}
	roots := p.loadPath
	if strings.HasPrefix(name, ".") || p.Disk.IsAbs(name) {
		roots = []string{p.dir}
	}
	for _, root := range roots {
		if file := imports.WithSuffix(p.Disk, p.Disk.Abs(root, name), ".rb", ""); file != "" {
			return file
		}
	}
	return ""
}
