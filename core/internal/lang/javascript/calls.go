package javascript

import (
	"cmp"
	"path"
	"regexp"
	"strings"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/calls"
	"github.com/portao-gate/portao/core/internal/evidence"
	"github.com/portao-gate/portao/core/internal/imports"
	"github.com/portao-gate/portao/core/internal/scan"
	"github.com/portao-gate/portao/core/internal/shell"
)

// This file tells package calls how JavaScript writes blocks and tests.

func (j *JavaScript) grammar() calls.Grammar {
	return calls.Grammar{Parse: j.parse, Self: "this", Block: block, Closure: functionAt, Special: j.special, Program: j.program}
}

func block(tokens scan.Tokens, keyword int) (first, last int) {
	first = keyword + 1
	switch t, next := tokens[keyword], tokens.At(first); {
	case t.Is("case") || t.Is("default"):
		if previous := tokens.At(keyword - 1); previous.Is("export") || previous.Is(",") {
			return 0, 0
		}
		return calls.CaseBlock(tokens, keyword)
	case next.Is("await"):
		first = tokens.Closer(first+1) + 1
	case next.Is("(") && !t.Is("else"):
		first = tokens.Closer(first) + 1
	}
	if tokens.At(first).Is("{") {
		return first, tokens.Closer(first)
	}
	return first, valueEnd(tokens, first, ";") - 1
}

func (j *JavaScript) special(r *calls.Reader, i int) int {
	tokens := r.Tokens
	if l, ok := loadAt(tokens, i); ok {
		return j.readLoad(r, l)
	}
	switch tokens[i].Text {
	case "import", "export":
		if d, ok := declarationAt(tokens, i); ok {
			return d.end + 1
		} else if tokens.Spells(i, "export", "{") {
			return tokens.Closer(i+1) + 1
		}
		return typeStatementEnd(tokens, i)
	case "interface", "type", "declare":
		return typeStatementEnd(tokens, i)
	case "const", "let", "var":
		if tokens.At(i + 1).Is("{") { // the names in a pattern are not used here
			return tokens.Closer(i+1) + 1
		}
	case "as", "satisfies", "instanceof", "typeof":
		return typeEnd(tokens, i+1)
	case "super":
		if tokens.At(i + 1).Is("(") {
			return i + 1
		}
	case "if":
		if tokens.Spells(i+2, "require", ".", "main") || tokens.Spells(i+2, "import", ".", "meta") && !tokens.At(i+6).Is("env") {
			first, last := block(tokens, i)
			main := r.Branch(first, last)
			main.AtLoad = false
			r.LinkIf(r.AsMain(r.File.Path), main, 0)
			return last + 1
		}
	}
	if r.File.IsTest {
		return j.readTestCall(r, i)
	}
	return i
}

// readLoad reads require(…) or import(…).
func (j *JavaScript) readLoad(r *calls.Reader, l load) int {
	if l.name == "" {
		j.readComputedLoad(r, l)
		return l.open
	}
	file := j.Resolve(r.File.Path, l.name)
	if file == "" {
		return l.end
	}
	r.Loads(func() { j.load(evidence.ImportedInFunction, file) })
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
		if t.Kind != scan.Literal && t.Kind != scan.Template || t.Text == "" {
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
	for _, file := range j.Disk.Files(dir) {
		if (named || suffix != "") && isSource(file) && strings.HasSuffix(file, suffix) && !isJSTest(file) && file != r.File.Path {
			r.LoadsIfNamed(disk.Stem(file), file, func() { j.load(evidence.ImportedInFunction, file) })
		}
	}
}

// load imports a file from inside a function, or starts it.
func (j *JavaScript) load(why evidence.Reason, file string) {
	if j.isMocked(file) {
		return
	}
	outer := j.Why
	j.Why = why
	j.Follow(imports.Entries(file), j.scan)
	j.Why = outer
}

// readTestCall passes over tests that do not run, and over what only sets up or checks a mock.
func (j *JavaScript) readTestCall(r *calls.Reader, i int) int {
	tokens := r.Tokens
	switch t, member := tokens[i].Text, tokens.At(i+2).Text; t {
	case "xit", "xtest", "xdescribe":
		return tokens.Closer(i+1) + 1
	case "it", "test", "describe":
		if tokens.At(i+1).Is(".") && (member == "skip" || member == "todo") {
			return tokens.Closer(i+3) + 1
		}
		if t != "describe" && tokens.At(i+1).Is("(") && !j.selects(r, i) {
			return tokens.Closer(i+1) + 1
		}
	case "vi", "jest":
		if member == "mocked" || member == "spyOn" || member == "mock" && !keepsOriginal(tokens, i) {
			return tokens.Closer(i+3) + 1
		}
	case "expect":
		if end := tokens.Closer(i + 1); tokens.At(i+1).Is("(") && tokens.Find(i+2, "(") == end && !strings.HasPrefix(tokens.At(end+2).Text, "toThrow") {
			return max(end-1, i+3)
		}
	}
	return i
}

// selects reports whether the command's filter by name lets the test at i run.
func (j *JavaScript) selects(r *calls.Reader, i int) bool {
	filter := j.nameFilter()
	if filter == nil || r.Tokens.At(i+2).Kind != scan.Literal {
		return true
	}
	title := r.Tokens[i+2].Text
	if filter.MatchString(title) {
		return true
	}
	for n := i - 1; n >= 0; n-- { // the titles of the suites around it come first
		if r.Tokens.Spells(n, "describe", "(") && r.Tokens.Closer(n+1) > i {
			title = r.Tokens[n+2].Text + " " + title
		}
	}
	return filter.MatchString(title)
}

// readNameFilter returns the pattern of a runner's option for names of tests, or nil.
func readNameFilter(args []string) *regexp.Regexp {
	const options = "-t --testNamePattern --test-name-pattern -g --grep"
	o := argv.Grammar{Valued: options}.Parse(args)
	pattern := strings.Join(o.Values(options), "|")
	if pattern == "" || !shell.Known(pattern) || o.Has("--invert") {
		return nil
	}
	filter, _ := regexp.Compile("(?i)" + pattern) // one that Go cannot read selects all
	return filter
}

// program finds the script that a string in a test names.
func (j *JavaScript) program(r *calls.Reader, i int) (load func(), main []*calls.Symbol) {
	if r.Tokens.At(i - 1).Is("from") {
		return nil, nil
	}
	file := r.NamedFile(i, path.Dir(r.File.Path), isSource)
	if file == "" || isJSTest(file) {
		return nil, nil
	}
	file = cmp.Or(j.Resolver.File(file), file)
	return func() { j.load(evidence.StartedByTest, file) }, []*calls.Symbol{r.AsMain(file)}
}
