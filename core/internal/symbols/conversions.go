package symbols

import (
	"slices"
	"strconv"
	"strings"

	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/scan"
	"github.com/portao-gate/portao/core/internal/substr"
)

// This file finds the classes whose operators, toString and toJson run. Nearly all code has "+" or "$x",
// so their names say nothing, and the type of the value is guessed from the declarations of the names in it.

// value is an expression or a type: some tokens of a file.
type value struct {
	*file
	code scan.Tokens
}

// conversions is what a process knows of those calls.
type conversions struct {
	unread    map[string][]value // by the function that is called on them
	declared  map[string][]value // the type or the value of each name, wherever it is declared
	unindexed []*file            // those that are not yet in declared
}

// operatorName returns the name of the function that a mark calls, or "".
func operatorName(mark scan.Token) string {
	if at := strings.IndexByte("+-*/%", mark.Mark()); at >= 0 {
		return [...]string{"plus", "minus", "times", "div", "rem"}[at]
	}
	return ""
}

// noteConversion reads a token of running code, and reports whether it is the name of such a function.
func (p *Process) noteConversion(f *file, i int) bool {
	const converters argv.Words = "print println debugPrint write writeln writeAll append appendLine"
	code, t := f.Code, f.Code[i]
	isCall := code.At(i + 1).Is("(")
	note := func(function string, end int, last ...scan.Token) {
		start := end
		for start > max(end-maxConditionTokens, 0) && !code[start-1].Is(";") {
			start = code.Opener(start - 1)
		}
		p.unread[function] = append(p.unread[function], value{f, append(slices.Clip(code[start:end]), last...)})
	}
	for _, variable := range inserted(t) {
		p.Name(variable)
		note("toString", i, scan.Invented(scan.Word, variable, 0))
	}
	switch {
	case isCall && (t.Kind == scan.Template || isOneOf(t, converters)):
		note("toString", code.Closer(i+1))
	case isOneOf(t, converters): // it is handed on, as in forEach(print)
		note("toString", i)
	case isCall && isOneOf(t, "join joinToString") && !code.At(code.Closer(i+1)+1).Is("{"):
		note("toString", max(i-1, 0))
	case isCall && isOneOf(t, "jsonEncode encode convert"):
		p.unread["toJson"] = append(p.unread["toJson"], value{f, code[i+1 : code.Closer(i+1)+1]})
	case operatorName(t) != "" && !t.Glued && !code.At(i+1).Is(">"):
		note(operatorName(t), i)
	case t.Is("toString") && i > 1:
		note(t.Text, i-1)
		return true
	}
	return false
}

// isConverted reports whether a function is called on a value that may be of its type.
func (p *Process) isConverted(function string, m *Member) bool {
	p.index()
	for _, v := range p.unread[function] {
		p.nameTypes(function, v, 0)
	}
	delete(p.unread, function)
	for i, header := 0, m.OwnerHeader; i < len(header); i = header.Closer(i) + 1 {
		if p.Named(function + " " + header[i].Text) {
			return true
		}
	}
	return slices.ContainsFunc([]string{" Object", " Any", " T"}, func(name string) bool { return p.Named(function + name) })
}

// nameTypes names, after a function, the types of the last declared name in a chain such as a.b.c().
// If there is none, as with a lambda's parameter, it names those of all.
func (p *Process) nameTypes(function string, v value, depth int) {
	const maxDepth, maxNamesakes = 3, 8
	names := v.code
	for end := len(names) - 1; end >= 0 && (end == len(v.code)-1 || names.At(end+1).Is(".")); end -= 2 {
		if names[end].Is(")") && !Has(names[names.Opener(end):end], "{ >") {
			end = names.Opener(end) - 1
		}
		switch last := names.At(end); {
		case last.Kind > scan.Word || isOneOf(last, "size length count name message path"):
			return
		case len(p.declared[last.Text]) > 0:
			names = scan.Tokens{last}
		}
	}
	for _, t := range names {
		asked := function + strconv.Itoa(depth) + v.path + " " + t.Text
		if t.Kind == scan.Word && substr.IsCapitalised(t.Text) {
			p.Name(function + " " + t.Text)
		} else if t.Kind == scan.Word && depth < maxDepth && !p.Named(asked) {
			p.Name(asked)
			all := slices.DeleteFunc(slices.Clone(p.declared[t.Text]), func(d value) bool { return d.file != v.file })
			if len(all) == 0 {
				all = p.declared[t.Text]
			}
			for _, d := range all[:min(len(all), maxNamesakes)] {
				p.nameTypes(function, d, depth+min(len(names), 2))
			}
		}
	}
}

// index notes the names that the loaded files declare: "cart: Cart", "Cart cart", "val cart = …" and "for (cart in …)".
func (p *Process) index() {
	for _, f := range p.unindexed {
		for i, code, typeFollows := 0, f.Code, f.Syntax.Function != ""; i < len(code); i++ {
			if code[i].Kind != scan.Word || substr.IsCapitalised(code[i].Text) {
				continue
			}
			before, after := i-1, i+1
			if code.At(before).Is("get") || code.At(before-1).Is("catch") { // as in "on Failure catch (e)"
				before -= 1 + max(code[before].Nesting(), 0)
			}
			if code.At(after).Is("(") && typeFollows {
				after = code.Closer(after) + 1
			}
			var found scan.Tokens
			endsType := substr.IsCapitalised(code.At(before).Text) || code.At(before).IsMark(">?)") && code[before].Glued && !code.At(before-1).IsMark("=(")
			switch t := code.At(before); {
			case typeFollows && code.At(after).Is(":") && !code.At(after+1).Is(":"):
				found = code[after:code.Find(after, "=,;{")]
			case !typeFollows && endsType && t.Kind <= scan.Word:
				found = code[expressionStart(code, before) : before+1]
			case isOneOf(t, "val var final fun (") && isOneOf(code.At(after), "= in"):
				found = code[after:code.Find(after, ";")]
			}
			if found != nil {
				p.declared[code[i].Text] = append(p.declared[code[i].Text], value{f, found[:min(len(found), maxConditionTokens)]})
			}
		}
	}
	p.unindexed = nil
}
