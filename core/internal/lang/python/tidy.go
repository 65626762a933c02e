package python

import (
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/change"
	"github.com/portao-gate/portao/core/internal/scan"
)

// appendTidy adds the tokens that are code, in a form that formatters and import sorters leave alone.
func appendTidy(code, tokens scan.Tokens) scan.Tokens {
	var imported []string // by the import statements that came last
	for i := 0; i < len(tokens); {
		if tokens[i].Kind >= scan.Directive || tokens[i].Kind == scan.Layout {
			code, imported = append(change.AppendSorted(code, imported, tokens[i]), tokens[i]), nil
			i++
			continue
		}
		end := lineEnd(tokens, i)
		line := tokens[i:end]
		switch {
		case line.At(0).Is("import") || line.At(0).Is("from"):
			imported = append(imported, importedNames(line)...)
		case isDocstring(line), len(line) == 1 && line[0].Is("pass"):
		default:
			code, imported = appendLine(change.AppendSorted(code, imported, tokens[i]), line), nil
			code = append(code, scan.Invented(scan.Layout, ";", tokens[max(end-1, i)].Offset))
		}
		i = end
		if tokens.At(i).Is(";") {
			i++
		}
	}
	return change.AppendSorted(code, imported, tokens.At(len(tokens)-1))
}

// lineEnd returns the index of the ";" or the block that ends a logical line.
func lineEnd(tokens scan.Tokens, i int) int {
	for i < len(tokens) && tokens[i].Kind != scan.Layout && !tokens[i].Is(";") {
		i++
	}
	return i
}

// isDocstring reports whether a statement is only a string.
func isDocstring(line scan.Tokens) bool {
	if line.At(0).Is("r") || line.At(0).Is("u") {
		line = line[1:]
	}
	return len(line) > 0 && !slices.ContainsFunc(line, func(t scan.Token) bool { return t.Kind != scan.Literal })
}

// importedNames returns one text for each name that an import statement binds.
func importedNames(line scan.Tokens) (names []string) {
	for _, b := range readImport(line) {
		names = append(names, b.module+" "+b.member+" "+b.local)
	}
	if len(names) == 0 { // it is malformed
		for _, t := range line {
			names = append(names, t.Text)
		}
	}
	return names
}

// wrappingWords are the keywords after which a formatter may wrap the rest of a statement in brackets.
const wrappingWords argv.Words = "return yield if elif while assert in with del"

// appendLine adds a logical line without the brackets, commas and quotes that only lay it out.
func appendLine(code, line scan.Tokens) scan.Tokens {
	var needless []int // the closing brackets that are left out, innermost last
	for i, t := range line {
		previous := line.At(i - 1)
		switch {
		case len(needless) > 0 && i == needless[len(needless)-1]:
			needless = needless[:len(needless)-1]
			continue
		case t.Is("(") && len(needless) < maxWrapped && (wrapsTheRest(line, i) || wrapsItem(line, i) || wrapsStrings(line, i)):
			needless = append(needless, line.Closer(i))
			continue
		case t.Is(",") && line.At(i+1).Nesting() < 0 && !makesTuple(line, i):
			continue
		case t.IsString():
			prefixed := t.Glued && previous.Kind == scan.Word
			t = change.Requoted(t, prefixed && strings.ContainsAny(previous.Text, "rR"))
			last := len(code) - 1
			if t.Kind == scan.Literal && previous.Kind == scan.Literal && !line.At(i-1).Glued && len(code[last].Text) < 4096 {
				code[last].Text += t.Text // strings side by side are one
				continue
			}
		}
		code = append(code, t)
	}
	return code
}

// maxWrapped bounds the needless brackets within each other, since each is read to its end.
const maxWrapped = 8

// wrapsItem reports whether the bracket at i holds one whole named argument, or the whole value of a key.
func wrapsItem(line scan.Tokens, i int) bool {
	previous, end := line.At(i-1), line.Closer(i)
	isNamed := previous.Is("=") && line.At(i-2).Kind == scan.Word && line.At(i-3).IsMark("(,")
	isKeyed := previous.Is(":") && line.At(i-2).Kind == scan.Literal
	if !isNamed && !isKeyed || !line.At(end+1).IsMark(",)}") || end == i+1 {
		return false
	}
	for n := i + 1; n < end; n = line.Closer(n) + 1 {
		if line[n].IsMark(",:") || line[n].Is("for") || line[n].Is("yield") {
			return false
		}
	}
	return true
}

// wrapsStrings reports whether the bracket at i holds only strings side by side, and is no call's.
func wrapsStrings(line scan.Tokens, i int) bool {
	end := i + 1
	for line.At(end).Kind == scan.Literal {
		end++
	}
	return end > i+1 && line.At(end).Is(")") && !followsValue(line, i)
}

// followsValue reports whether the bracket at open calls or indexes what comes before it.
func followsValue(line scan.Tokens, open int) bool {
	before := line.At(open - 1)
	return before.Kind == scan.Word && !keywords.Has(before.Text) || before.Nesting() < 0
}

// wrapsTheRest reports whether the bracket at i holds one whole value, which ends the statement.
func wrapsTheRest(line scan.Tokens, i int) bool {
	previous, end := line.At(i-1), line.Closer(i)
	endsLine := end == len(line)-1 || end == len(line)-2 && line[end+1].Is(":")
	if !endsLine {
		return false
	}
	if end == i+1 {
		return i == 2 && line[0].Is("class") // class A():
	}
	compares := previous.Glued && line.At(i-2).IsMark("=!<>")
	assigns := previous.Is("=") && !compares
	followsKeyword := i == 1 && previous.Kind == scan.Word && wrappingWords.Has(previous.Text)
	if !assigns && !followsKeyword {
		return false
	}
	// A generator needs its brackets, and so does a tuple after most keywords.
	mayBeTuple := assigns || previous.Is("return") || previous.Is("yield")
	isGenerator := slices.ContainsFunc(line[i:end], func(t scan.Token) bool { return t.Is("for") && t.Line == line[i].Line })
	return !isGenerator && (mayBeTuple || line.Find(i+1, ",") == end)
}

// makesTuple reports whether a comma before a closing bracket is what makes a tuple, as in (a,) or x[a,].
func makesTuple(line scan.Tokens, comma int) bool {
	open := line.Opener(comma + 1)
	applied := followsValue(line, open)
	alone := line.Find(open+1, ",") == comma
	return alone && (line[open].Is("(") && !applied || line[open].Is("[") && applied)
}

const keywords argv.Words = "and as assert await del elif else except for from if import in is lambda not or raise return while with yield case"
