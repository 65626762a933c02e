package ruby

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/evidence"
	"github.com/portao-gate/portao/core/internal/imports"
	"github.com/portao-gate/portao/core/internal/scan"
	"github.com/portao-gate/portao/core/internal/substr"
)

// Ruby is one Ruby process.
type Ruby struct {
	*imports.Walk
	Dir  string
	Path []string // $LOAD_PATH

	environment string // Rails's

	mentioned map[string]bool     // the names that loaded code uses
	deferred  map[string][]string // files that load once a method is called or a constant is used
	due       []string            // those of them whose name has come up
	started   []string            // scripts that a test starts
	rails     string              // the root of the application, once it has booted
}

// Script runs a file.
func (r *Ruby) Script(file string) { r.run(imports.Entries(file)) }

// Code runs inline code.
func (r *Ruby) Code(source string) { r.run(r.scan(r.Dir+"/-e", source)) }

// Require loads a feature by name.
func (r *Ruby) Require(name string) { r.run(imports.Entries(r.find(name))) }

// run loads a module, and then whatever the loaded code makes Ruby load on demand.
func (r *Ruby) run(start imports.Module) {
	why := r.Why
	for loaded := r.Follow(start, r.scan); loaded && len(r.due) > 0 && !r.Done(); {
		due := r.due
		r.due, r.Why = nil, evidence.ByConvention
		for _, file := range due {
			r.Follow(imports.Entries(file), r.scan)
		}
	}
	r.Why = evidence.StartedByTest
	for ; len(r.started) > 0; r.started = r.started[1:] {
		r.Follow(imports.Entries(r.started[0]), r.scan)
	}
	r.Why = why
}

// mention notes that loaded code uses a name.
func (r *Ruby) mention(name string) {
	if r.mentioned == nil {
		r.mentioned = map[string]bool{}
	}
	r.mentioned[name] = true
	r.due = append(r.due, r.deferred[name]...)
	delete(r.deferred, name)
}

// loadOn says that a file loads once a name is used.
func (r *Ruby) loadOn(name, file string) {
	if r.deferred == nil {
		r.deferred = map[string][]string{}
	}
	if r.mentioned[name] {
		r.due = append(r.due, file)
	} else {
		r.deferred[name] = append(r.deferred[name], file)
	}
}

func (r *Ruby) find(name string) string {
	roots := r.Path
	if strings.HasPrefix(name, ".") || r.Disk.IsAbs(name) {
		roots = []string{r.Dir}
	}
	for _, root := range roots {
		if file := imports.WithSuffix(r.Disk, r.Disk.Abs(root, name), ".rb", ""); file != "" {
			return file
		}
	}
	return ""
}

// block is a statement that others are indented under.
type block struct {
	column int
	unsure bool   // it may not run
	method string // it runs when this is called
}

const (
	conditions argv.Words = "if unless elsif else case when while until rescue"
	openings   argv.Words = "module class begin ensure"
)

// scan takes the requires that must run. Those in a method wait for its name, and a test's blocks count as run.
func (r *Ruby) scan(file, source string) (m imports.Module) {
	tokens := scan.Split(source, dialect)
	inTests := isTest(file) || substr.ContainsAny(file, "/spec/", "/test/")
	open := []block{{column: -1}}
	for start, end := 0, 0; start < len(tokens); start = end + 1 {
		for end = start; end < len(tokens) && !tokens[end].Is(";") && tokens[end].Kind != scan.Directive; end++ {
		}
		st := tokens[start:end]
		if len(st) == 0 {
			continue
		}
		for open[len(open)-1].column >= int(st[0].Column) {
			open = open[:len(open)-1]
		}
		own := open[len(open)-1]
		own.column = int(st[0].Column)
		own.unsure = own.unsure || slices.ContainsFunc(st, func(t scan.Token) bool { return t.Kind == scan.Word && conditions.Has(t.Text) })
		if def := slices.IndexFunc(st, func(t scan.Token) bool { return t.Is("def") }); def >= 0 && !inTests {
			own.method = strings.Replace(methodName(st[def:]), "initialize", "new", 1)
		}
		if !own.unsure {
			r.statement(&m, file, tokens[start:], len(st), own.method)
		}
		r.mentionAll(file, st, inTests)
		if inTests && !own.unsure {
			r.startPrograms(file, st)
		}
		opensBlock := st.At(len(st)-1).Is("|") || st.At(len(st)-1).Is("do")
		isCallback := !inTests && own.method == "" && opensBlock && !openings.Has(st[0].Text)
		own.unsure = own.unsure || isCallback
		open = append(open, own)
	}
	if strings.HasSuffix(file, "/config/environment.rb") && r.rails == "" {
		r.bootRails(strings.TrimSuffix(file, "/config/environment.rb"))
	}
	return m
}

// spawners are the methods with which Ruby starts another program.
const spawners argv.Words = "system spawn popen popen2 popen3 capture2 capture2e capture3"

// startPrograms follows the project's Ruby scripts that a statement of a test names and starts.
func (r *Ruby) startPrograms(file string, st scan.Tokens) {
	if !slices.ContainsFunc(st, func(t scan.Token) bool { return t.Kind == scan.Word && spawners.Has(t.Text) || t.Quote == '`' }) {
		return
	}
	for _, t := range st {
		if t.Kind != scan.Literal && t.Kind != scan.Template {
			continue
		}
		// The script is the first word that names a file; the rest are its arguments.
		for word := range strings.FieldsSeq(t.Text) {
			if script := cmp.Or(r.Disk.First(r.Dir, word), r.Disk.First(path.Dir(file), word)); script != "" {
				if head, _ := r.Disk.Head(script, 64); isSource(script) || strings.Contains(head, "ruby") {
					r.started = append(r.started, script)
				}
				return
			}
		}
	}
}

// mentionAll notes the names that a statement uses, and not those that it declares.
func (r *Ruby) mentionAll(file string, st scan.Tokens, inTests bool) {
	for i, t := range st {
		declares := st.At(i-1).Is("def") || st.Spells(i-3, "def", "self", ".") || st.Spells(i-2, "autoload", ":")
		if t.Kind == scan.Word && !declares {
			r.mention(t.Text)
		}
	}
	if !strings.HasSuffix(file, "/config/routes.rb") {
		r.mentionForRails(st, inTests)
	}
}

// statement follows what the first tokens of some code load. Inside a method, that waits for the method's name.
func (r *Ruby) statement(m *imports.Module, file string, code scan.Tokens, length int, method string) {
	st := code[:length]
	verb := slices.IndexFunc(st, func(t scan.Token) bool {
		return t.Kind == scan.Word && argv.Words("require require_relative load autoload $LOAD_PATH $: Dir glob").Has(t.Text)
	})
	if verb < 0 || st.At(verb-1).Is(".") && !st[verb].Is("glob") {
		return
	}
	name, anchored := r.pathIn(file, st[verb:])
	beside := r.Disk.Abs(path.Dir(file), name)
	var edges []imports.Edge
	switch word := st[verb].Text; {
	case name == "":
	case word[0] == '$':
		r.Path = imports.Prepend(r.Path, beside, r.Disk.Abs(r.Dir, name))
	case word == "autoload":
		r.loadOn(st.At(verb+2).Text, r.find(name))
	case word == "Dir" || word == "glob":
		// As in Dir["…/*.rb"].each { |file| require file }, whose block may be on the next line.
		if slices.ContainsFunc(code[:min(length+3, len(code))], func(t scan.Token) bool { return t.Is("require") || t.Is("require_relative") }) {
			for _, found := range r.Disk.Glob(r.Disk.Abs(r.Dir, name)) {
				edges = append(edges, imports.Edge{File: found, Line: st[0].Line})
			}
		}
	case word == "require_relative" || anchored:
		edges = []imports.Edge{{File: r.find(beside), Name: beside, Line: st[0].Line}}
	default:
		edges = []imports.Edge{{File: r.find(name), Name: name, Line: st[0].Line}}
	}
	if method == "" {
		m.Edges = append(m.Edges, edges...)
		return
	}
	for _, e := range edges {
		r.loadOn(method, e.File)
	}
}

// pathIn joins the strings of an expression into a path. If the expression says where it starts, the path is anchored and absolute.
func (r *Ruby) pathIn(file string, tokens scan.Tokens) (name string, anchored bool) {
	base := ""
	for i, t := range tokens {
		switch {
		case t.Is("__dir__"), t.Is("__FILE__") && tokens.At(i-2).Is("dirname"):
			base = path.Dir(file)
		case t.Is("__FILE__"):
			base = file
		case t.Is("Rails"):
			base = r.Dir
		case t.Kind == scan.Literal || t.Kind == scan.Template && t.Text != "":
			if name != "" {
				name += "/"
			}
			name += t.Text
		case t.Is("each") || t.Is("}"):
			return joined(base, name)
		}
	}
	return joined(base, name)
}

func joined(base, name string) (string, bool) {
	if base == "" || name == "" {
		return name, false
	}
	return path.Join(base, name), true
}
