package symbols

import (
	"slices"
	"sort"
	"strings"

	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/scan"
)

// This file finds the type of a value from declarations alone. A type is all of its words, so List<Item> is both List and Item.
// No words mean that it is not known.

// types is what the loaded files declare.
type types struct {
	classes   map[string]*class
	declared  map[string][]place // the names of fields, and of functions with "(" added
	unindexed []*file            // those that are not yet in declared
}

// place is a token of a file.
type place struct {
	*file
	at int
}

// declaration returns the one that a place is in.
func (pl place) declaration() Declaration {
	after := sort.Search(len(pl.Declarations), func(i int) bool { return pl.Declarations[i].First > pl.at })
	return pl.Declarations[max(after-1, 0)]
}

// anyType stands for a type that says nothing, such as Object or a type parameter.
const anyType = "Object"

func orAny(names []string) []string {
	if len(names) == 0 {
		return []string{anyType}
	}
	return names
}

// maxSearched bounds the tokens that are searched for a variable's declaration.
const maxSearched = 600

// valueBefore returns the last token of the value in "value.name", "value?.name", "$value->name" or "Type::name", or -1.
func valueBefore(code scan.Tokens, name int) int {
	last := name - 2
	isArrow := code.Spells(last, "-", ">") && code[name].Glued
	if isArrow || code.Spells(last, ":", ":") {
		last--
	} else if !code.At(name - 1).Is(".") {
		return -1
	}
	for code.At(last).IsMark("?!") {
		last--
	}
	return last
}

func followsValue(code scan.Tokens, name int) bool { return valueBefore(code, name) >= 0 }

// receiverTypes returns the types of what the word at a place may be a method of.
func (p *Process) receiverTypes(pl place) []string {
	value := place{pl.file, valueBefore(pl.Code, pl.at)}
	switch word := pl.Code[pl.at]; {
	case value.at >= 0 && word.Is("toString"): // it is called on all sorts of values
		return p.guessTypes(value, "", 0)
	case value.at >= 0:
		return orAny(p.typesOf(value, false, 0))
	case pl.Syntax.ChangesThis && !word.Is("toString"), isCapitalised(word) && !pl.Code.At(pl.at+1).Is("("): // as in C#'s "new Cart { Total = 1 }"
		return orAny(nil)
	}
	return []string{pl.declaration().Owner}
}

// typesOf returns those of the expression that ends at a place. If loose, a member of an unknown value is any of that name.
func (p *Process) typesOf(pl place, loose bool, depth int) (names []string) {
	code, key := pl.Code, ""
	if code.At(pl.at).Is(")") {
		opener := code.Opener(pl.at)
		if code.At(opener+1).Is("new") && code.At(opener-1).Kind != scan.Word {
			return p.typesOf(place{pl.file, pl.at - 1}, loose, depth+1)
		}
		pl.at, key = opener-1, "("
	}
	t := code.At(pl.at)
	switch {
	case t.Kind == scan.Literal || t.Kind == scan.Template || t.Kind == scan.Word && t.Text[0] <= '9' && t.Text[0] >= '0':
		return []string{"(literal)"}
	case t.Kind != scan.Word || depth > maxDepth:
		return nil
	case isOneOf(t, "this $this self static") && !pl.Syntax.ChangesThis && pl.declaration().Owner != "":
		return []string{pl.declaration().Owner}
	}
	value := valueBefore(code, pl.at)
	c := p.classes[t.Text]
	if c != nil && c.code != nil || isCapitalised(t) && value < 0 && (key == "" || pl.Syntax.Function != "" || pl.Syntax.Lazy || code.At(pl.at-1).Is("new")) {
		names = []string{t.Text}
	}
	if value < 0 {
		return append(names, p.variableTypes(pl, t.Text+key, loose, names != nil, depth)...)
	}
	owners := p.typesOf(place{pl.file, value}, loose, depth+1)
	return append(names, p.memberTypes(t.Text+key, loose, depth, func(d place) bool {
		owner := p.class(d.owner())
		return loose && owners == nil || slices.ContainsFunc(owners, func(name string) bool { return p.classes[name] != nil && owner.lends(p.classes[name], 0) })
	})...)
}

// owner returns the type whose member is declared at a place.
func (pl place) owner() string {
	if d := pl.declaration(); d.Kind != Type {
		return d.Owner
	}
	return pl.declaration().Name
}

// variableTypes returns those of a name that follows no value: a local variable, or else a member that its file declares.
func (p *Process) variableTypes(pl place, key string, loose, inAnyFile bool, depth int) []string {
	first := max(pl.declaration().First, pl.at-maxSearched)
	if key[0] == '$' && pl.declaration().Kind != Function { // a script's variables outlast its statements
		first = max(0, pl.at-maxSearched)
	}
	for i := pl.at - 1; i >= first; i-- {
		if pl.Code[i].Text != key {
			continue
		}
		if names, declares := p.declaredTypes(place{pl.file, i}, depth); declares {
			return names
		}
	}
	return p.memberTypes(key, loose, depth, func(d place) bool {
		return inAnyFile || d.file == pl.file || d.owner() == "" && d.declaration().Kind == Function
	})
}

// memberTypes returns those of all the members of a name that pass a test. If loose, one with no type has all that its code has.
func (p *Process) memberTypes(key string, loose bool, depth int, test func(place) bool) (all []string) {
	const maxNamesakes = 32
	p.index()
	if len(p.declared[key]) > maxNamesakes {
		return nil
	}
	for _, d := range p.declared[key] {
		if !test(d) {
			continue
		}
		names, _ := p.declaredTypes(d, depth+2)
		if member := d.declaration(); names == nil && loose && depth <= 2 {
			names = p.typesIn(d.file, member.First, member.Last+1, depth+3)
		}
		if names == nil {
			return nil
		}
		all = append(all, names...)
	}
	return all
}

// index notes the members of the files that have been loaded, and the parameters of their constructors, which may be members too.
func (p *Process) index() {
	for _, f := range p.unindexed {
		for _, d := range f.Declarations {
			hasFields := d.Kind == Type || d.Name == "__construct"
			for i := d.First; i < d.Body && d.Name != d.Owner; i++ {
				t, next := f.Code[i], f.Code.At(i+1)
				key := strings.TrimPrefix(t.Text, "$")
				if d.Kind == Function && next.IsMark("(<") {
					key += "("
				}
				if t.Kind == scan.Word && (t.Text == d.Name && !hasFields || hasFields && !isCapitalised(t) && next.IsMark(":,)=")) {
					p.declared[key] = append(p.declared[key], place{f, i})
				}
			}
		}
	}
	p.unindexed = nil
}

// declaredTypes returns those of the name at a place, if that declares it: those that it is given, or else those of its value.
func (p *Process) declaredTypes(pl place, depth int) (names []string, declares bool) {
	code, before, after := pl.Code, pl.at-1, pl.at+1
	if code.At(after).Is("(") {
		after = code.Closer(after) + 1
	}
	if code.At(before).Is("get") || code.At(before-1).Is("catch") {
		before -= 1 + max(code.At(before).Nesting(), 0) // as in "on Failure catch (e)"
	}
	isVariable := isOneOf(code.At(before), "val var final const fun") || code[pl.at].Text[0] == '$'
	switch {
	case code.At(after).Is(":") && !code.At(after+1).Is(":") && (pl.Syntax.TypeFollows || after > pl.at+1):
		return typeAt(code, after+1, 1), true
	case !pl.Syntax.TypeFollows && typeAt(code, before, -1) != nil:
		return typeAt(code, before, -1), true
	case code.At(pl.at - 2).Is("catch"):
		return []string{"Exception", "Error"}, true
	case isVariable && code.At(after).Is("=") && !code.At(after+1).IsMark("=>"):
		if end := code.Find(after, ";,"); isChain(code[after+1 : max(end, after+1)]) {
			return p.typesOf(place{pl.file, end - 1}, false, depth+1), true
		}
		return nil, true
	}
	// A parameter of a lambda, or the variable of a loop.
	isParameter := code.Spells(after, "-", ">") && !code[after].Glued || code.Spells(after, "=", ">") || code.Spells(after, ")", "=", ">")
	return nil, isParameter || isOneOf(code.At(before), "val var final as") || code.At(after).Is("in") && code.At(before).Is("(")
}

// primitives are the types that are written in lower case.
const primitives argv.Words = "int long double float decimal num bool string array void"

// typeAt returns the words of the type that starts or ends at a token, and goes on in a direction.
func typeAt(code scan.Tokens, i, direction int) (names []string) {
	if t := code.At(i); direction < 0 && t.Kind != scan.Word && !(t.IsMark(">?") && t.Glued && !code.At(i-1).IsMark("=-?")) {
		return nil
	}
	for count, depth := 0, 0; count < maxTypeParameters; count, i = count+1, i+direction {
		t := code.At(i)
		depth += angle(t) * direction
		isParameter := isCapitalised(t) && (len(t.Text) == 1 || t.Text[0] == 'T' && t.Text[1] <= 'Z')
		switch {
		case isParameter || t.Is("|") || depth == 0 && isOneOf(t, "Object Any object dynamic mixed"):
			return []string{anyType}
		case isCapitalised(t) || isOneOf(t, primitives):
			names = append(names, t.Text)
		case depth < 0, depth == 0 && !t.IsMark(`<>?.\`):
			return names
		}
	}
	return nil
}

// isChain reports whether an expression is only names and calls, such as "new Cart(a + b).total".
func isChain(code scan.Tokens) bool {
	for isOneOf(code.At(0), "new const await") {
		code = code[1:]
	}
	for i := code.Closer(0) + 1; i > 0 && i < len(code); i = code.Closer(i) + 1 {
		if !code[i].Glued && !code[i].Is(".") || code.Spells(i, ".", ".") {
			return false
		}
	}
	return len(code) > 0
}

// guessTypes is typesOf for an operand or a value that is turned into text, which are too common for an unknown one to be any.
// A variable that has no type is taken to come from the statement that first has it. One in a string is given by name.
func (p *Process) guessTypes(pl place, variable string, depth int) []string {
	var names []string
	if t := pl.Code.At(pl.at); variable != "" {
		names = p.variableTypes(pl, variable, true, false, depth)
	} else if opener := pl.Code.Opener(pl.at); t.Is(")") && !pl.Code[opener].Glued && depth == 0 {
		return p.typesIn(pl.file, opener+1, pl.at, depth+1)
	} else {
		names = p.typesOf(pl, true, depth)
		if t.Kind == scan.Word && !followsValue(pl.Code, pl.at) {
			variable = t.Text
		}
	}
	if names != nil || variable == "" || depth > 1 {
		return append(names, "")
	}
	first, binding := max(pl.declaration().Body, pl.at-maxSearched), pl.at
	for variable == "it" && binding > first && !pl.Code.At(binding).Is("{") { // Kotlin's lambda
		binding = pl.Code.Opener(binding-1) - max(-pl.Code[binding-1].Nesting(), 0)
	}
	for i := pl.at; i >= first && variable != "it"; i-- {
		if pl.Code.At(i).Is(variable) && !followsValue(pl.Code, i) {
			binding = i
		}
	}
	return p.typesIn(pl.file, place{pl.file, binding}.statementStart(), min(pl.Code.Find(binding, ";{"), pl.at), depth+1)
}

func (pl place) statementStart() int {
	start, first := pl.at, max(pl.declaration().Body, pl.at-maxConditionTokens)
	for start > first && !pl.Code[start-1].Is(";") {
		start = pl.Code.Opener(start - 1)
	}
	return start
}

// typesIn returns the types of all the values between two tokens.
func (p *Process) typesIn(f *file, from, to, depth int) []string {
	names := []string{""}
	for i := from; i < min(to, from+maxConditionTokens); i++ {
		if f.Code[i].Kind == scan.Word && !f.Code.At(i+1).IsMark("(") || f.Code[i].Is(")") {
			names = append(names, p.guessTypes(place{f, i}, "", depth)...)
		}
		if f.Code.At(i+1).Is(")") && f.Code[i].Kind == scan.Word { // a function that is handed on
			names = append(names, p.memberTypes(f.Code[i].Text+"(", true, depth, func(place) bool { return true })...)
		}
	}
	return names
}
