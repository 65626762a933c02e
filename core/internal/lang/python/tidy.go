package python

import (
	"cmp"
	"slices"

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

// appendLine adds a logical line without the brackets, commas and quotes that only lay it out.
func appendLine(code, line scan.Tokens) scan.Tokens {
	var needless []int // the closing brackets that are left out, innermost last
	for i, t := range line {
		end := 0
		if t.Is("(") {
			end = cmp.Or(change.NeedlessGroup(line, i, gripAt), wrappedList(line, i))
		}
		switch {
		case len(needless) > 0 && i == needless[len(needless)-1]:
			needless = needless[:len(needless)-1]
		case end > 0:
			needless = append(needless, end)
		case t.Is(",") && line.At(i+1).Nesting() < 0 && !makesTuple(line, i):
		case t.IsString(), t.Kind == scan.Other, isStringPrefix(line, i):
			code = appendStringPart(code, line, i)
		default:
			code = append(code, t)
		}
	}
	return code
}

func gripAt(line scan.Tokens, i int) change.Grip {
	if line[i].Is("=") && line.At(i-1).Is(":") || line[i].Is("*") && line.At(i-1).Is("(") { // brackets around ":=" and "*a" count
		return change.Separates
	}
	if line[i].Kind != scan.Word {
		return change.GripOfMark(line, i)
	}
	switch word := line[i].Text; {
	case word == "lambda":
		return change.Assigns
	case word == "if" && i > 0, word == "else":
		return change.Chooses
	case word == "or":
		return change.Or
	case word == "and":
		return change.And
	case word == "in" && (line[0].Is("for") && line.At(i-2).Is("for")): // a loop's, which takes all to its right
		return change.Separates
	case word == "in", word == "is", word == "not" && (line.At(i-1).Is("is") || line.At(i+1).Is("in")):
		return change.Compares
	case word == "not":
		return change.Not
	case word == "await":
		return change.Computes
	case keywords.Has(word) && word != "case":
		return change.Separates
	}
	return change.Operand
}

// wrappedList returns the index that closes the bracket at i, or 0, if the two end a statement and hold a list that needs none:
// a tuple that is assigned or returned, the items of a "with", or no bases of a class.
func wrappedList(line scan.Tokens, i int) int {
	opener := line[0].Text
	isValue := i == 1 && (opener == "return" || opener == "yield") || line.At(i-1).Is("=") && gripAt(line, i-1) == change.Assigns
	isItems, isBases := i == 1 && opener == "with", i == 2 && opener == "class"
	if !isValue && !isItems && !isBases {
		return 0
	}
	end := line.Closer(i)
	endsLine := end == len(line)-1 || end == len(line)-2 && line[end+1].Is(":")
	for n := i + 1; n < end && endsLine; n = line.Closer(n) + 1 {
		if line[n].Is("for") || line[n].Is("yield") || line[n].Is(":") { // these may need the brackets
			return 0
		}
	}
	if endsLine && isBases == (end == i+1) {
		return end
	}
	return 0
}

// followsValue reports whether the bracket at open calls or indexes what comes before it.
func followsValue(line scan.Tokens, open int) bool {
	before := line.At(open - 1)
	return before.Kind == scan.Word && !keywords.Has(before.Text) || before.Nesting() < 0
}

// makesTuple reports whether a comma before a closing bracket is what makes a tuple, as in (a,) or x[a,].
func makesTuple(line scan.Tokens, comma int) bool {
	open := line.Opener(comma + 1)
	applied := followsValue(line, open)
	alone := line.Find(open+1, ",") == comma
	return alone && (line[open].Is("(") && !applied || line[open].Is("[") && applied)
}

const keywords argv.Words = "and as assert await del elif else except for from if import in is lambda not or raise return while with yield case"
