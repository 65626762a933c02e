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
	maxDataFiles = 500
	maxDataSize  = 32 << 10
)

type values struct {
	known     strings.Builder // in lower case, one after another
	areAny    bool
	dataFiles []string // those that have not been named yet
	listed    bool     // dataFiles has been filled
	looked    int      // the length of known when they were last looked for in it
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

// readNamedData adds the files of data whose name, or whose folder's, is among the values.
func (p *Process) readNamedData() {
	if !p.listed {
		files, complete := p.run.Disk.Walk(p.run.Root, maxDataFiles)
		p.listed, p.areAny = true, p.areAny || !complete
		p.dataFiles = slices.DeleteFunc(files, func(file string) bool { return p.run.LanguageOf(file) != nil || path.Ext(file) == "" })
	}
	for p.looked < p.known.Len() && !p.areAny {
		fresh := p.known.String()[p.looked:]
		p.looked = p.known.Len()
		p.dataFiles = slices.DeleteFunc(p.dataFiles, func(file string) bool {
			name := strings.ToLower(file[len(p.run.Root):])
			isNamed := hasName(fresh, path.Base(name), "") || hasName(fresh, path.Base(path.Dir(name)), "/\n *")
			if isNamed {
				text, _ := p.run.Disk.Head(file, maxDataSize)
				p.areAny = p.areAny || len(text) == maxDataSize
				p.noteValue(name + "\n" + text)
			}
			return isNamed
		})
	}
}

// hasName reports whether a text has a file's or a folder's name. A folder that only leads to another name does not count.
func hasName(text, name, ends string) bool {
	if ends == "" {
		return strings.Contains(text, name)
	}
	for _, rest, found := strings.Cut(text, name); found && name != "/"; _, rest, found = strings.Cut(rest, name) {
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
	if len(texts) == 0 || slices.ContainsFunc(texts, isUnclear) || Has(condition, "? < { -") && !Has(condition, ">") || Has(condition, "? {") {
		return unknown
	}
	if at := condition.Find(0, "="); at < len(condition) {
		last := len(condition) - 1
		isCompared := condition[last].Kind == scan.Literal && condition.At(last-1).Is("=") || condition[0].Kind == scan.Literal && condition.At(1).IsMark("=!")
		if !isCompared || len(texts) > 1 || condition.At(at-1).IsMark("<>") || !condition.At(at+1).Is("=") && !condition.At(at-1).Is("!") {
			return unknown
		}
		return truthOf(condition.At(at - 1).Is("!"))
	}
	at := slices.IndexFunc(condition, func(t scan.Token) bool { return isOneOf(t, matchers) })
	if at < 0 || len(Literals(condition[:at])) > 0 && !condition[at].Is("in") && len(Literals(condition[at:])) > 0 {
		return unknown
	}
	// In `c in "+-"`, any part of the text will do.
	if condition[at].Is("in") && condition.At(at+1).IsString() || condition[0].IsString() && !condition[at].Is("in") && !strings.HasPrefix(condition[at].Text, "equals") {
		return unknown
	}
	return truthOf(condition.At(at - 1).Is("!"))
}
