package javascript

import (
	"cmp"

	"github.com/portao-gate/portao/core/internal/calls"
	"github.com/portao-gate/portao/core/internal/change"
	"github.com/portao-gate/portao/core/internal/scan"
)

func outline(file, source string) change.Outline {
	return change.Read(source, dialectOf(file), spans, tidy)
}

func functions(tokens *scan.Cache, file, source string) []change.Function {
	return change.Locate(tokens.Split(source, dialectOf(file)), spans)
}

func spans(tokens scan.Tokens) []change.Span { return calls.Spans(symbolsOf(tokens)) }

// holdsOnlyTypes reports whether nothing is left of a file once its types, and the imports that only they use, are erased.
func holdsOnlyTypes(tokens scan.Tokens) bool {
	for i := 0; i < len(tokens); i++ {
		d, isImport := declarationAt(tokens, i)
		switch end := typeStatementEnd(tokens, i); {
		case end > i:
			i = end - 1
		case isImport && !d.bare && (!d.reexport || len(d.bindings) == 0):
			i = d.end
		case tokens.Spells(i, "export", "{", "}"):
			i += 2
		case !tokens[i].Is(";") && tokens[i].Kind != scan.Directive:
			return false
		}
	}
	return true
}

// symbolsOf returns a module's functions, classes and variables, in order.
// A variable that holds just a function is that function. What a module exports by default is called "default".
func symbolsOf(tokens scan.Tokens) []*calls.Symbol {
	d := declarer{tokens: tokens}
	d.read(0, len(tokens), "", false)
	return d.symbols
}

type declarer struct {
	tokens  scan.Tokens
	symbols []*calls.Symbol
}

// read finds the symbols from i up to end. The receiver is the class or variable that they are in.
func (d *declarer) read(i, end int, receiver string, inClass bool) {
	tokens := d.tokens
	field := "" // the latest name in a class
	for decorated := -1; i < end; {
		t, next := tokens[i], i+1
		if f, isFunction := functionAt(tokens, i); isFunction {
			if decorated >= 0 {
				f.First, decorated = decorated, -1
			}
			d.addFunction(f, receiver)
			i = f.Last + 1
			continue
		}
		switch {
		case t.Is("@") && inClass && decorated < 0:
			decorated = i
		case t.Is("(") && decorated >= 0: // a decorator's arguments
			next = tokens.Closer(i) + 1
		case t.Is(":") && inClass && decorated != i: // a field's type
			next, decorated = typeEnd(tokens, i+1), -1
		case t.Is("=") && inClass:
			next, decorated = min(valueEnd(tokens, i+1, ";"), end), -1
			if f, isFunction := functionAt(tokens, i+1); isFunction {
				f.Name = field
				d.symbols = append(d.symbols, &calls.Symbol{Kind: calls.Function, Span: f, Receiver: receiver})
			} else {
				d.read(i+1, next, receiver, false)
			}
		case t.Kind == scan.Word && inClass:
			field = t.Text
		case t.Kind != scan.Word || tokens.At(i-1).Is("."):
		case t.Is("as") || t.Is("satisfies"):
			next = typeEnd(tokens, i+1)
		case t.Is("class") && !tokens.At(i+1).Is(":"):
			next = d.class(i, receiver)
		case receiver == "":
			next = d.statement(i)
		}
		i = max(next, i+1)
	}
}

// statement reads a statement at i that declares types or gives something a name. It returns where to go on.
func (d *declarer) statement(i int) int {
	tokens := d.tokens
	if end := typeStatementEnd(tokens, i); end > i {
		return end
	}
	switch t, key := tokens[i], exportsEnd(tokens, i); {
	case tokens.Spells(i, "export", "default"), tokens.Spells(i, "export", "="):
		return d.value("default", i, i+2, ";")
	case tokens.Spells(i, "module", ".", "exports", "=") && !tokens.At(i+4).Is("="):
		return d.value("default", i, i+4, ";")
	case key > i && tokens.At(key).Is(".") && tokens.At(key+2).Is("="):
		return d.value(tokens[key+1].Text, i, key+3, ";")
	case key > i && tokens.At(key).Is("[") && tokens.At(key+1).Kind == scan.Literal && tokens.Spells(key+2, "]", "="):
		return d.value(tokens[key+1].Text, i, key+4, ";")
	case !t.Is("const") && !t.Is("let") && !t.Is("var"):
		return i + 1
	}
	if equals := tokens.Closer(i+1) + 1; tokens.At(i+1).Is("{") && tokens.At(equals).Is("=") { // each name of a pattern stands for the whole value
		last := valueEnd(tokens, equals+1, ",;") - 1
		for _, b := range destructured(tokens, i+1) {
			d.add(calls.Value, change.Span{Name: b.local, First: i + 1, Body: min(equals+1, last), Last: last})
		}
		return equals
	}
	for tokens.At(i+1).Kind == scan.Word { // each of "a = 1, b: T = 2"
		equals := i + 2
		if tokens.At(equals).Is(":") {
			equals = typeEnd(tokens, equals+1)
		}
		if !tokens.At(equals).Is("=") {
			d.add(calls.Value, change.Span{Name: tokens[i+1].Text, First: i + 1, Body: i + 1, Last: i + 1})
			return equals
		}
		i = d.value(tokens[i+1].Text, i+1, equals+1, ",;")
		if !tokens.At(i).Is(",") {
			return i
		}
	}
	return i + 1
}

// value reads what is given a name, which is at start. It returns where to go on.
func (d *declarer) value(name string, first, start int, ends string) int {
	start = exportingEnd(d.tokens, start)
	if f, isFunction := functionAt(d.tokens, start); isFunction && !d.tokens.At(f.Last+1).Is("(") {
		if name != "default" || f.Name == "" || f.Name == "exports" {
			f.Name = name
		}
		f.First = first
		d.add(calls.Function, f)
		return f.Last + 1
	}
	if d.tokens.Spells(start, "abstract", "class") {
		start++
	}
	if d.tokens.At(start).Is("class") {
		return d.class(start, name)
	}
	end := valueEnd(d.tokens, start, ends)
	exportsNamesake := end == start+1 && d.tokens[start].Is(name) // exports.a = a
	if end > start && !exportsNamesake {
		d.add(calls.Value, change.Span{Name: name, First: first, Body: start, Last: end - 1})
		d.read(start, end, name, false)
	}
	return end
}

// exportsEnd returns the index that follows "exports" or "module.exports" at i, or else i.
func exportsEnd(tokens scan.Tokens, i int) int {
	if tokens.Spells(i, "module", ".", "exports") {
		return i + 3
	} else if tokens.At(i).Is("exports") {
		return i + 1
	}
	return i
}

// exportingEnd skips what exports a value as it is given a name, as in "const app = exports = module.exports = {}".
func exportingEnd(tokens scan.Tokens, i int) int {
	for end := exportsEnd(tokens, i); end > i && tokens.At(end).Is("=") && !tokens.At(end+1).IsMark("=>"); end = exportsEnd(tokens, i) {
		i = end + 1
	}
	return i
}

// class reads the class at i, which takes a variable's name if it has none. It returns where to go on.
func (d *declarer) class(i int, name string) int {
	if own := d.tokens.At(i + 1); own.Kind == scan.Word && !own.Is("extends") {
		name = own.Text
	}
	body := i
	for body < len(d.tokens) && !d.tokens[body].Is("{") {
		if d.tokens[body].Is("<") {
			body = typeArgumentsEnd(d.tokens, body) - 1
		}
		body = d.tokens.Closer(body) + 1
	}
	last := d.tokens.Closer(body)
	d.add(calls.Type, change.Span{Name: name, First: i, Body: min(body+1, last), Last: last})
	d.read(body+1, last, cmp.Or(name, "class"), true)
	return last + 1
}

func (d *declarer) add(kind calls.Kind, span change.Span) {
	d.symbols = append(d.symbols, &calls.Symbol{Kind: kind, Span: span})
}

// addFunction adds a function that is not a variable's whole value. It takes the name of a key or field that holds it.
func (d *declarer) addFunction(f change.Span, receiver string) {
	tokens := d.tokens
	if tokens.At(f.First-1).Is(":") || tokens.At(f.First-1).Is("=") {
		f.Name = ""
		if key := tokens.At(f.First - 2); key.Kind == scan.Word || key.Kind == scan.Literal {
			f.Name = key.Text
		}
		switch { // A.prototype.b = …, or a.b = …
		case receiver != "":
		case tokens.Spells(f.First-5, ".", "prototype", "."):
			receiver = tokens.At(f.First - 6).Text
		case tokens.At(f.First - 3).Is("."):
			receiver = tokens.At(f.First - 4).Text
		}
	}
	d.symbols = append(d.symbols, &calls.Symbol{Kind: calls.Function, Span: f, Receiver: receiver})
}

// notMethods are the words before a "(…) {" that opens no function.
const notMethods = headerWords + " switch catch await function"

// functionAt reads the function, arrow function or method that starts at i.
func functionAt(tokens scan.Tokens, first int) (f change.Span, ok bool) {
	i := first
	if tokens.At(i).Is("async") && !tokens.At(i+1).Is(":") {
		i++
	}
	keyword, method := tokens.At(i).Is("function"), false
	if keyword {
		i++
		if tokens.At(i).Is("*") {
			i++
		}
	}
	if name := tokens.At(i); name.Kind == scan.Word {
		if isArrow(tokens, i+1) {
			return arrowBody(tokens, first, i+3), true
		}
		f.Name, method = name.Text, !keyword
		i++
	} else if name.Is("[") && tokens.At(tokens.Closer(i)+1).Is("(") { // [Symbol.iterator]() {
		i, method = tokens.Closer(i)+1, true
		f.Name = tokens[i-2].Text
	}
	if tokens.At(i).Is("<") {
		i = typeArgumentsEnd(tokens, i)
	}
	if !tokens.At(i).Is("(") {
		return f, false
	}
	if previous := tokens.At(first - 1); method && (previous.Is(".") || previous.Is("extends") || notMethods.Has(f.Name)) {
		return f, false
	}
	i = tokens.Closer(i) + 1
	if tokens.At(i).Is(":") {
		i = typeEnd(tokens, i+1)
	}
	switch {
	case !keyword && !method && isArrow(tokens, i):
		return arrowBody(tokens, first, i+2), true
	case (keyword || method) && tokens.At(i).Is("{"):
		f.First, f.Last = first, tokens.Closer(i)
		f.Body = min(i+1, f.Last)
		return f, true
	}
	return f, false
}

func arrowBody(tokens scan.Tokens, first, body int) change.Span {
	if tokens.At(body).Is("{") {
		last := tokens.Closer(body)
		return change.Span{First: first, Body: min(body+1, last), Last: last}
	}
	last := max(valueEnd(tokens, body, ",;")-1, body-1)
	return change.Span{First: first, Body: min(body, last), Last: last}
}
