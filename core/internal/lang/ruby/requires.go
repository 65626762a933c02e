package ruby

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/imports"
	"github.com/portao-gate/portao/core/internal/scan"
	"github.com/portao-gate/portao/core/internal/substr"
)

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
func (p *process) scan(file, source string) (m imports.Module) {
	tokens := scan.Split(source, dialect)
	inTests := isTest(file) || substr.ContainsAny(file, "/spec/", "/test/")
	open := []block{{column: -1}}
	for start, end := 0, 0; start < len(tokens); start = end + 1 {
		end = statementEnd(tokens, start)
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
			p.statement(&m, file, tokens[start:], len(st), own.method)
		}
		p.notePath(file, st)
		p.noteLoaders(file, st)
		p.mentionAll(file, st, inTests)
		if inTests && !own.unsure {
			p.startPrograms(file, st)
		}
		opensBlock := st.At(len(st)-1).Is("|") || st.At(len(st)-1).Is("do")
		isCallback := !inTests && own.method == "" && opensBlock && !openings.Has(st[0].Text)
		own.unsure = own.unsure || isCallback
		open = append(open, own)
	}
	if strings.HasSuffix(file, "/config/environment.rb") && p.rails == "" {
		p.bootRails(strings.TrimSuffix(file, "/config/environment.rb"))
	}
	return m
}

// statementEnd returns the index of the line end, ";" or heredoc's body that ends the statement at i.
func statementEnd(tokens scan.Tokens, i int) int {
	for i < len(tokens) && !tokens[i].Is(";") && tokens[i].Kind != scan.Directive {
		i++
	}
	return i
}

// spawners are the methods with which Ruby starts another program.
const spawners argv.Words = "system spawn popen popen2 popen3 capture2 capture2e capture3"

// startPrograms follows the project's Ruby scripts that a statement of a test names and starts.
func (p *process) startPrograms(file string, st scan.Tokens) {
	if !slices.ContainsFunc(st, func(t scan.Token) bool { return t.Kind == scan.Word && spawners.Has(t.Text) || t.Quote == '`' }) {
		return
	}
	for _, t := range st {
		if !t.IsString() {
			continue
		}
		// The script is the first word that names a file; the rest are its arguments.
		for word := range strings.FieldsSeq(t.Text) {
			if script := cmp.Or(p.Disk.First(p.dir, word), p.Disk.First(path.Dir(file), word)); script != "" {
				if head, _ := p.Disk.Head(script, 64); isSource(script) || strings.Contains(head, "ruby") {
					p.started = append(p.started, script)
				}
				return
			}
		}
	}
}

// mentionAll notes the names that a statement uses, and not those that it declares.
func (p *process) mentionAll(file string, st scan.Tokens, inTests bool) {
	for i, t := range st {
		declares := isDefined(st, i) || st.Spells(i-2, "autoload", ":") || i == 2 && isAutoload(st)
		if t.Kind == scan.Word && !declares {
			p.mention(t.Text)
		} else if inTests && t.Kind == scan.Literal && !strings.Contains(t.Text, " ") {
			p.mention(bySpelling + plain(strings.ReplaceAll(t.Text, "-", "")))
		}
	}
	if !strings.HasSuffix(file, "/config/routes.rb") {
		p.mentionForRails(st, inTests)
	}
}

// statement follows what the first tokens of some code load. Inside a method, that waits for the method's name.
func (p *process) statement(m *imports.Module, file string, code scan.Tokens, length int, method string) {
	st := code[:length]
	const verbs argv.Words = "require require_relative require_all require_rel load autoload $LOAD_PATH $: Dir glob"
	verb := slices.IndexFunc(st, func(t scan.Token) bool { return t.Kind == scan.Word && verbs.Has(t.Text) })
	switch {
	case isAutoload(st):
		verb = 0
	case st.Spells(0, "Bundler", ".", "require"):
		m.Edges = append(m.Edges, imports.Edge{File: p.ownGem(), Line: st[0].Line})
	case method == "" && st.At(1).Is(".") && argv.Words("eager_load eager_load_namespace").Has(st.At(2).Text):
		p.loadEagerly(st)
	}
	if verb < 0 || st.At(verb-1).Is(".") && !st[verb].Is("glob") {
		return
	}
	name, anchored := p.pathIn(file, st[verb:])
	beside := p.Disk.Abs(path.Dir(file), name)
	var edges []imports.Edge
	switch word := st[verb].Text; {
	case name == "" && word == "autoload":
		p.autoloadByName(file, st.At(verb+2).Text)
	case name == "":
	case word[0] == '$':
		p.loadPath = imports.Prepend(p.loadPath, beside, p.Disk.Abs(p.dir, name))
	case word == "autoload" || isAutoload(st):
		p.loadOn(st.At(verb+2).Text, p.find(name))
	case word == "Dir" || word == "glob":
		// As in Dir["…/*.rb"].each { |file| require file }, whose block may be on the next line.
		if slices.ContainsFunc(code[:min(length+3, len(code))], func(t scan.Token) bool { return t.Is("require") || t.Is("require_relative") }) {
			edges = edgesTo(p.Disk.Glob(p.Disk.Abs(p.dir, name)), st[0].Line)
		}
	case word == "require_all" || word == "require_rel": // a gem's helpers for a folder, which projects also write themselves
		for _, root := range append([]string{path.Dir(file), p.dir}, p.loadPath...) {
			edges = append(edges, edgesTo(p.sourcesIn(p.Disk.Abs(root, name)), st[0].Line)...)
		}
	case word == "require_relative" || anchored:
		edges = []imports.Edge{{File: p.find(beside), Name: beside, Line: st[0].Line}}
	case word == "load": // which also looks in the working folder
		edges = []imports.Edge{{File: cmp.Or(p.find(name), p.Disk.First(p.dir, name)), Name: name, Line: st[0].Line}}
	default:
		edges = []imports.Edge{{File: p.find(name), Name: name, Line: st[0].Line}}
	}
	if method == "" {
		m.Edges = append(m.Edges, edges...)
		return
	}
	for _, e := range edges {
		p.loadOn(method, e.File)
	}
}

func edgesTo(files []string, line int) (edges []imports.Edge) {
	for _, file := range files {
		edges = append(edges, imports.Edge{File: file, Line: line})
	}
	return edges
}
