package symbols

import (
	"path"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/scan"
)

// This file is the texts that a run may handle. A branch for some text waits until that comes from somewhere:
// the command, a test, other running code, a file that one of those names, or the output.

// Past these bounds, any text may be among them.
const (
	maxValues    = 256 << 10
	maxSearches  = 2000
	maxDataFiles = 500
	maxDataSize  = 32 << 10
)

type values struct {
	known     strings.Builder // in lower case, one after another
	areAny    bool
	searches  int        // how many branches have looked among them
	dataFiles []dataFile // those that have not been named yet
	listed    bool       // dataFiles has been filled
	looked    int        // the length of known when they were last looked for in it
}

// noteValue takes a text that the run handles.
func (v *values) noteValue(text string) {
	v.areAny = v.areAny || v.known.Len()+len(text) > maxValues
	if !v.areAny {
		v.known.WriteString(strings.ToLower(text) + "\n")
	}
}

// Meets returns a test for whether the run has come to handle one of some texts. The name of an enum's constant may be made into one.
func (p *Process) Meets(texts ...string) func() bool {
	isHandled := p.handles(texts...)
	return func() bool {
		return isHandled() || slices.ContainsFunc(texts, func(text string) bool { return p.Named(strings.ToUpper(text)) })
	}
}

// handles is Meets for the values and the output alone. Its test searches each value once.
func (p *Process) handles(texts ...string) func() bool {
	p.searches++
	p.areAny = p.areAny || p.searches > maxSearches
	searched, isFound := 0, false
	return func() bool {
		p.readNamedData()
		fresh := p.known.String()[searched:]
		searched += len(fresh)
		isFound = isFound || p.areAny || slices.ContainsFunc(texts, func(text string) bool {
			return strings.Contains(fresh, strings.ToLower(text)) || isWord(text) && p.said(text)
		})
		return isFound
	}
}

func isWord(text string) bool { return len(text) > 1 && scan.IsWordByte(text[0]) }

// dataFile is one that running code may read, with its names in lower case.
type dataFile struct{ path, name, folder string }

// readNamedData adds the files of data whose name, or whose folder's, is among the values.
func (p *Process) readNamedData() {
	if !p.listed {
		p.listData()
	}
	for p.looked < p.known.Len() && !p.areAny {
		fresh := p.known.String()[p.looked:]
		p.looked = p.known.Len()
		p.dataFiles = slices.DeleteFunc(p.dataFiles, func(file dataFile) bool {
			isNamed := strings.Contains(fresh, file.name) || file.folder != "" && hasFolder(fresh, file.folder)
			if isNamed {
				text, _ := p.run.Disk.Head(file.path, maxDataSize)
				p.areAny = p.areAny || len(text) == maxDataSize
				p.noteValue(file.name + "\n" + text)
			}
			return isNamed
		})
	}
}

// listData finds the project's files that are not code. One with no extension is taken for a script.
func (p *Process) listData() {
	files, complete := p.run.Disk.Walk(p.root, maxDataFiles)
	p.listed, p.areAny = true, p.areAny || !complete
	for _, file := range files {
		if p.run.LanguageOf(file) == nil && path.Ext(file) != "" {
			dir, name := path.Split(strings.ToLower(strings.TrimPrefix(file, p.root)))
			p.dataFiles = append(p.dataFiles, dataFile{file, name, strings.Trim(path.Base(dir), "/.")})
		}
	}
}

// hasFolder reports whether a text has a folder's name, other than on the way to something in it.
func hasFolder(text, name string) bool {
	for _, rest, found := strings.Cut(text, name); found; _, rest, found = strings.Cut(rest, name) {
		if rest = strings.TrimPrefix(rest, "/"); rest == "" || !scan.IsWordByte(rest[0]) {
			return true
		}
	}
	return false
}

// isUnclear reports whether a text may be worked out, or is not written as it is meant.
func isUnclear(text string) bool {
	return strings.TrimSpace(text) == "" || strings.ContainsAny(text, `\$`) || text[0] >= '0' && text[0] <= '9'
}

// matchers hold only if a value has the text that they are given.
const matchers argv.Words = "startsWith endsWith contains containsKey equals equalsIgnoreCase has in StartsWith EndsWith Contains ContainsKey Equals " +
	"str_starts_with str_ends_with str_contains in_array array_key_exists"

// testOfText settles a condition such as `line.startsWith("#")` or `kind != "csv"`, for a run that handles none of its texts.
func testOfText(condition scan.Tokens) truth {
	texts := Literals(condition)
	hasMore := Has(condition, "? {") // a default value or a closure
	switch equals := condition.Find(0, "="); {
	case len(texts) == 0 || hasMore || slices.ContainsFunc(texts, isUnclear):
		return unknown
	case equals < len(condition):
		return testOfEquality(condition, equals)
	}
	return testOfMatch(condition)
}

// testOfEquality is testOfText for `x == "a"` and `"a" != x`, whose first "=" is at a token.
func testOfEquality(condition scan.Tokens, equals int) truth {
	last, differs := len(condition)-1, condition.At(equals-1).Is("!")
	isOperand := condition[last].Kind == scan.Literal && condition.At(last-1).Is("=") || condition[0].Kind == scan.Literal && condition.At(1).IsMark("=!")
	if !isOperand || len(Literals(condition)) > 1 || !differs && !condition.At(equals+1).Is("=") {
		return unknown
	}
	return truthOf(differs)
}

// testOfMatch is testOfText for `x.endsWith("a")`, `"a" in x` and `x !in setOf("a", "b")`.
func testOfMatch(condition scan.Tokens) truth {
	at := slices.IndexFunc(condition, func(t scan.Token) bool { return isOneOf(t, matchers) })
	if at < 0 {
		return unknown
	}
	// In `c in "+-"` and `"+-".contains(c)`, any part of the text will do.
	isSearched := condition.At(at + 1).IsString()
	if !condition[at].Is("in") {
		isSearched = len(Literals(condition[:at])) > 0 && !strings.HasPrefix(condition[at].Text, "equals")
	}
	if isSearched {
		return unknown
	}
	return truthOf(condition.At(at - 1).Is("!"))
}
