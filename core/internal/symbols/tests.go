package symbols

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/scan"
	"github.com/portao-gate/portao/core/internal/substr"
)

// This file finds the tests in a file, and blanks those that do not run.

type test struct {
	name        string   // with those of the class or the groups around it
	tags        []string // the words of its groups, traits or categories, in lower case
	skipped     bool
	onRequest   bool // it runs only if a filter selects it
	first, last int
}

// Test says that the process runs tests, and returns those of some files that have one that a filter selects.
// If there is none, the filter was not understood, and all are returned.
func (p *Process) Test(files []string, filter Filter) []string {
	p.testing, p.filter = true, filter.known()
	p.testFiles = map[string]bool{}
	for _, file := range files {
		p.testFiles[p.run.Disk.Real(file)] = true
	}
	if len(p.filter) == 0 {
		return files
	}
	chosen, isUnderstood := p.Select(files, filter)
	if !isUnderstood {
		p.filter = nil
		return files
	}
	return chosen
}

// Select returns the files with a test that a filter selects and that is not skipped, and whether it selects any test at all.
func (p *Process) Select(files []string, filter Filter) (chosen []string, selectsAny bool) {
	filter = filter.known()
	for _, file := range files {
		selected := slices.DeleteFunc(p.testsOf(file), func(t test) bool { return !filter.selects(t) })
		selectsAny = selectsAny || len(selected) > 0
		if slices.ContainsFunc(selected, func(t test) bool { return !t.skipped }) {
			chosen = append(chosen, file)
		}
	}
	return chosen, selectsAny
}

// testsOf returns a file's own tests, and those of a base class or a trait whose file is beside it or above.
func (p *Process) testsOf(file string) []test {
	read := func(file string) (Unit, []test) {
		text, _ := p.run.Disk.Text(file)
		unit := p.read(file, text)
		return unit, testsIn(file, unit, members(file, unit))
	}
	unit, tests := read(file)
	for _, d := range unit.Declarations {
		header := d.Header(unit.Code)
		for i := 0; i < len(header) && (d.Kind == Type || d.Owner != "" && header[0].Is("use")); i++ {
			name := header[i].Text
			if header[i].Kind != scan.Word || !substr.IsCapitalised(name) || name == disk.Stem(file) {
				continue
			}
			if base := p.run.Disk.Nearest(path.Dir(file), name+disk.Ext(file)); base != "" {
				_, inherited := read(base)
				for _, t := range inherited {
					t.name = d.Scope + " " + cmp.Or(d.Owner, d.Name) + " " + t.name
					tests = append(tests, t)
				}
			}
		}
	}
	if len(tests) == 0 { // they may be inherited from elsewhere
		return []test{{name: file}}
	}
	return tests
}

func (p *Process) isTestCode(file string) bool {
	inside, _ := p.run.Disk.Rel(p.run.Root, file)
	return p.testing && (p.testFiles[file] || strings.Contains(inside, "Test") || strings.Contains(inside, "Spec.") || p.run.InTestFolder(file))
}

// withoutIdleTests blanks the tests that are skipped or not selected, and the rest of each after a failure. It returns the other functions.
func (p *Process) withoutIdleTests(f *file, functions []Member) []Member {
	tests := testsIn(f.path, f.Unit, functions)
	// A base class or a trait has its tests run under another's name.
	isFiltered := p.entries[f.path] || slices.ContainsFunc(tests, p.filter.selects)
	failures, idle := frameLines(p.run, f.path), map[int]bool{}
	inheritsTests := len(p.filter) > 0 && slices.ContainsFunc(functions, func(m Member) bool { return m.Owner != "" }) // or it would not have been chosen
	for _, t := range tests {
		code := f.Code[t.first : t.last+1]
		inheritsTests = inheritsTests || Has(code[:code.Find(0, "{")], "Override override")
		if t.skipped || t.onRequest && !p.filter.names() || isFiltered && !p.filter.selects(t) {
			idle[t.first] = true
			clear(code)
		} else if body := slices.IndexFunc(code, func(t scan.Token) bool { return t.Is("{") }); body >= 0 {
			// Runners also name the line that declares a test.
			p.blankAfter(code[body:], slices.DeleteFunc(slices.Clone(failures), func(line int) bool { return line <= code[body].Line }))
		}
	}
	if p.entries[f.path] && len(idle) > 0 && len(idle) == len(tests) && !inheritsTests {
		for _, m := range functions { // they only set the tests up
			clear(f.Code[min(m.Body+1, m.Last):m.Last])
		}
	}
	return slices.DeleteFunc(functions, func(m Member) bool { return idle[m.First] })
}

// Annotations and calls of JUnit, Kotest, xUnit, NUnit, MSTest, PHPUnit, Pest, package:test and Flutter.
const (
	testMarks  argv.Words = "Test ParameterizedTest Fact Theory TestCase TestCaseSource TestMethod DataTestMethod"
	skipMarks  argv.Words = "Skip Ignore Disabled markTestSkipped markTestIncomplete"
	testCalls  argv.Words = "test testWidgets blocTest it should xtest xit"
	groupCalls argv.Words = "group describe context"
)

func testsIn(file string, unit Unit, functions []Member) (tests []test) {
	class := disk.Stem(file)
	for _, m := range functions {
		isMarked := IsAnnotated(m.Header) && Has(m.Header, testMarks) || strings.Contains(m.Comment, "@test ")
		if m.Owner == "" || !isMarked && !strings.HasPrefix(m.Name, "test") {
			continue
		}
		labels := append(Literals(m.Header), Literals(m.OwnerHeader)...)
		labels = append(labels, m.Comment, obeyedBefore(unit.Code, m.outermost.First))
		const opening = 6 // enough tokens for "{ $this->markTestSkipped"
		start := unit.Code[m.First:min(m.Body+opening, m.Last)]
		tests = append(tests, test{
			name: m.Scope + " " + class + " " + m.Owner + " " + m.Name + " " + displayName(m.Header), tags: pieces(strings.Join(labels, " ")),
			skipped: Has(start, skipMarks) && !Has(start, "if") || Has(m.OwnerHeader, skipMarks), first: m.First, last: m.Last,
			onRequest: Has(m.Header, "Explicit") || Has(m.OwnerHeader, "Explicit"),
		})
	}
	if len(tests) > 0 {
		return tests
	}
	// A file that is named like a class becomes one, as in Pest.
	if class == strings.ToLower(class) {
		class = ""
	}
	all := test{name: class}
	if unit.Code.Spells(0, "@", "Tags", "(") {
		all.tags = pieces(strings.Join(Literals(unit.Code[:unit.Code.Closer(2)]), " "))
	}
	return testsByCall(unit.Code, 0, len(unit.Code), all, 0)
}

// displayName returns the one in `[Fact(DisplayName = "…")]`, by which a filter may choose, or "".
func displayName(header scan.Tokens) string {
	if at := slices.IndexFunc(header, func(t scan.Token) bool { return t.Is("DisplayName") }); at >= 0 {
		return header.At(at + 2).Text
	}
	return ""
}

// maxGroups bounds groups of tests within each other.
const maxGroups = 8

// testsByCall returns those such as `test('adds', …)` between two tokens, which lie in some group.
func testsByCall(code scan.Tokens, from, to int, group test, depth int) (tests []test) {
	for i := from; i < to && depth < maxGroups; i++ {
		isGroup := isOneOf(code[i], groupCalls)
		if !isGroup && !isOneOf(code[i], testCalls) || code.At(i-1).IsMark(".>") {
			continue
		}
		const maxTypeArguments = 16
		open := i + 1
		if code.At(open).Is("<") {
			open = code[:min(open+maxTypeArguments, to)].Find(open, "(")
		}
		// A name with a part that is worked out may be any.
		if !code.At(open).Is("(") || code.At(open+1).Kind != scan.Literal || strings.Contains(code[open+1].Text, "$") {
			continue
		}
		t := test{name: group.name + " " + code[open+1].Text, tags: slices.Clip(group.tags), first: i, last: max(min(code.Find(open, ";"), to)-1, open+1)}
		t.skipped = group.skipped || isOneOf(code[i], "xtest xit")
		t.readOptions(code[open+1 : t.last+1])
		code[i], code[open+1] = scan.Token{}, scan.Token{} // these name nothing, and ask for nothing
		if isGroup {
			tests = append(tests, testsByCall(code, open+1, t.last, t, depth+1)...)
		} else {
			tests = append(tests, t)
		}
		i = t.last
	}
	return tests
}

// readOptions reads `skip: true` and `tags: 'slow'` among a call's arguments, and `->skip()` and `->group('slow')` after them.
func (t *test) readOptions(call scan.Tokens) {
	for i := 0; i < len(call); i = call.Closer(i) + 1 {
		switch value := call.At(i + 2); {
		case isOneOf(call[i], "skip todo"):
			t.skipped = t.skipped || value.Kind == scan.Literal || isOneOf(value, "true )")
		case isOneOf(call[i], "tags group"):
			t.tags = append(t.tags, pieces(strings.Join(Literals(call[i:call.Find(i+1, ",-")]), " "))...)
			call[i] = scan.Token{}
		}
	}
}
