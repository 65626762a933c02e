package javascript

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/internal/calls"
	"github.com/portao-gate/portao/core/internal/evidence"
	"github.com/portao-gate/portao/core/internal/scan"
	"github.com/portao-gate/portao/core/internal/substr"
)

// This file follows modules that running code loads, and programs that tests start.

// load is a call of require or import.
type load struct {
	name             string    // "" if it is computed
	start, open, end int       // its first token, its "(", and the one after its ")"
	bindings         []binding // the variables that take its result; "*" is the whole module
}

// loadAt reads a load that starts at token i.
func loadAt(tokens scan.Tokens, i int) (l load, ok bool) {
	l = load{start: i, open: i + 1}
	takesStubs := false
	switch tokens.At(i).Text {
	case "require", "import":
	case "proxyquire", "esmock", "rewire", "mockRequire", "mockImport": // these load a module with some of its imports replaced
		takesStubs = true
	case "vi", "jest":
		if member := tokens.At(i + 2); !member.Is("importActual") && !member.Is("requireActual") {
			return l, false
		}
		l.open = i + 3
	default:
		return l, false
	}
	if !tokens.At(l.open).Is("(") || tokens.At(i-1).Is("typeof") {
		return l, false
	}
	l.end = tokens.Closer(l.open) + 1
	fixed, after := fixedPath(tokens, l.open+1, 0)
	switch name := tokens.At(l.open + 1); {
	case after == l.end-1 || takesStubs && tokens.At(after).Is(","):
		l.name = fixed
	case tokens.At(after).Is("+") && strings.HasPrefix(tokens.At(after+1).Text, "?"):
		l.name = fixed
	case name.Kind == scan.Template && strings.Contains(name.Text, "?"): // a query that changes makes the same file load afresh
		l.name, _, _ = strings.Cut(name.Text, "?")
	}
	equals := i - 1
	if takesStubs && tokens.At(equals).Is(".") { // t.mockRequire
		equals -= 2
	}
	for tokens.At(equals).Is("await") || tokens.At(equals).Is("(") {
		equals--
	}
	member := "*"
	if tokens.At(l.end).Is(".") {
		member = tokens.At(l.end + 1).Text
	}
	switch target := tokens.At(equals - 1); {
	case member == "then" && tokens.Spells(l.end+2, "(", "(", "{"):
		l.bindings = destructured(tokens, l.end+4)
	case member == "then":
		parameter := l.end + 3
		if tokens.At(parameter).Is("(") {
			parameter++
		}
		l.bindings = []binding{{"*", tokens.At(parameter).Text}}
	case !tokens.At(equals).Is("=") || tokens.At(l.end).Is("(") || member != "*" && tokens.At(l.end+2).Is("("):
	case target.Is("}"):
		l.bindings = destructured(tokens, tokens.Opener(equals-1))
	case target.Kind == scan.Word && !tokens.At(equals-2).Is("."):
		l.bindings = []binding{{member, target.Text}}
	}
	return l, true
}

// readLoad reads require(…) or import(…).
func (j *JavaScript) readLoad(r *calls.Reader, l load) int {
	if l.name == "" {
		j.readComputedLoad(r, l)
		return l.open
	}
	loader := j.loaderOf(r.File.Path)
	file := loader.Resolve(r.File.Path, l.name)
	if file == "" {
		return l.end
	}
	r.Loads(func() { loader.load(evidence.ImportedInFunction, file) })
	if len(l.bindings) > 0 {
		return l.end
	}
	s, end := r.Through(j.module(file), l.end)
	return r.Use(s, l.start, end)
}

// readComputedLoad reads a load such as import(`./pages/${name}.js`) or require(path.join(__dirname, "rules", name)).
// It may take any module of that folder, and what it loads is then used.
func (j *JavaScript) readComputedLoad(r *calls.Reader, l load) {
	dir, suffix := path.Dir(r.File.Path), ""
	tokens := r.Tokens[l.open:l.end]
	if len(tokens) == 3 { // a variable, which the function has worked out
		tokens = r.Tokens[r.Symbol.First:l.open]
	}
	named := false
	for _, t := range tokens {
		if !t.IsString() || t.Text == "" {
			continue
		}
		folder, pattern, _ := strings.Cut(t.Text, "*")
		if file := j.Resolver.File(path.Join(dir, t.Text)); j.Disk.IsDir(path.Join(dir, folder)) {
			dir, named = path.Join(dir, folder), true
		} else if file != "" && isSource(file) {
			r.Loads(func() { j.load(evidence.ImportedInFunction, file) })
			r.UsesMembersOf(file)
			return
		} else if isSource(t.Text) {
			pattern = t.Text
		}
		suffix = cmp.Or(pattern[strings.LastIndex(pattern, "*")+1:], suffix)
	}
	besideIt := slices.ContainsFunc(tokens, func(t scan.Token) bool { return t.Is("__dirname") }) &&
		!slices.ContainsFunc(tokens, scan.Token.IsString)
	if !named && suffix == "" && !besideIt {
		return
	}
	var modules []string
	for _, file := range j.Disk.Files(dir) {
		if isSource(file) && strings.HasSuffix(file, suffix) && !isJSTest(file) && file != r.File.Path {
			modules = append(modules, file)
		}
	}
	r.LoadsAny(modules)
}

// readLoadByHelper reads a test's call at i such as importFresh("../a.js"), which gives a module's name to a helper or a loader.
func (j *JavaScript) readLoadByHelper(r *calls.Reader, i int) {
	name := r.Tokens.At(i + 2)
	if !r.Tokens.At(i+1).Is("(") || name.Kind != scan.Literal || !substr.HasAnyPrefix(name.Text, "./", "../") {
		return
	}
	helper := r.File.Find(r.Tokens[i].Text)
	if helper == nil {
		return
	}
	text := r.Tokens[i].Text
	if helper.File != nil && helper.File.IsTest {
		text = helper.File.Source
	}
	if file := j.Resolve(r.File.Path, name.Text); isSource(file) && substr.ContainsAny(text, "import(", "importFresh", "requireFresh", "esmock(", "proxyquire(") {
		r.LoadsPart(file, "", 0)
	}
}

// load imports a file from inside a function, or starts it.
func (j *JavaScript) load(why evidence.Reason, file string) {
	if !j.isMocked(file) {
		j.FollowFor(why, []string{file}, j.scan)
	}
}

// program finds the script that a string in a test names.
func (j *JavaScript) program(r *calls.Reader, i int) (load func(), main []*calls.Symbol) {
	if r.Tokens.At(i - 1).Is("from") {
		return nil, nil
	}
	child := j.child()
	file := r.NamedFile(i, path.Dir(r.File.Path), isSource, child.Resolver.File)
	if file == "" || isJSTest(file) {
		return nil, nil
	}
	return func() { child.load(evidence.StartedByTest, file) }, []*calls.Symbol{r.AsMain(file)}
}

// child returns the process of the programs that tests start. It may load a build of the same sources that the tests import.
func (j *JavaScript) child() *JavaScript {
	if j.started == nil {
		j.started = newJavaScript(j.run, evidence.StartedByTest)
		j.started.graph, j.started.scopes = j.graph, j.scopes
	}
	return j.started
}

// loaderOf returns the process in which a file's own imports are loaded.
func (j *JavaScript) loaderOf(file string) *JavaScript {
	_, isOwn := j.modules[file]
	if !isOwn && j.started != nil {
		return j.started
	}
	return j
}
