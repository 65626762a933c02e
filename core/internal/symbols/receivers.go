package symbols

import (
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/internal/scan"
	"github.com/portao-gate/portao/core/internal/substr"
)

// This file tells a method from its namesakes, where the file shows the class of the object that it is called on.

// method is the word for a call of one class's method.
func method(class, name string) string { return class + "::" + name }

// callee returns the word that the call at a token of a file names: that of a method if its class is known to have it, and else the name alone.
func (p *Process) callee(f *file, i int) string {
	name := f.Code[i].Text
	if !f.Code.At(i + 1).Is("(") {
		return name
	}
	if class := f.receiver(i); class != "" && p.methods[method(class, name)] {
		return method(class, name)
	}
	return name
}

// receiver returns the class of what comes before the member at a token, or "".
func (f *file) receiver(i int) string {
	code, at := f.Code, i-2
	switch {
	case code.Spells(i-2, "-", ">"), code.Spells(i-2, ":", ":"), code.Spells(i-2, "?", "."):
		at = i - 3
	case !code.At(i - 1).Is("."):
		return ""
	}
	object := code.At(at)
	if object.Is(")") { // as in Cart().total()
		at = code.Opener(at) - 1
		if object = code.At(at); !substr.IsCapitalised(object.Text) || code.At(at-1).IsMark(".:>") {
			return ""
		}
	}
	isOwn := !object.Glued || !code.At(at-1).IsMark(".>") || isOneOf(code.At(at-2), "this") || code.At(at-3).Is("$this")
	switch {
	case object.Kind != scan.Word || !isOwn:
		return ""
	case isOneOf(object, "this $this self"):
		return f.ownerAt(i)
	case substr.IsCapitalised(object.Text):
		return object.Text
	}
	if f.types == nil {
		f.types = typesIn(code)
	}
	return f.types[strings.TrimPrefix(object.Text, "$")]
}

// ownerAt returns the type around the function that has a token.
func (f *file) ownerAt(i int) string {
	at, _ := slices.BinarySearchFunc(f.Declarations, i, func(d Declaration, i int) int { return d.Last - i })
	if at == len(f.Declarations) {
		return ""
	}
	return f.Declarations[at].Owner
}

// typesIn returns the class of each variable for which some code gives just one: `Cart cart`, `cart: Cart` or `cart = new Cart()`.
func typesIn(code scan.Tokens) map[string]string {
	types := map[string]string{}
	for i, t := range code {
		if t.Kind != scan.Word || substr.IsCapitalised(t.Text) {
			continue
		}
		class, value := "", i+2
		if isOneOf(code.At(value), "new const") {
			value++
		}
		switch before := code.At(i - 1); {
		case before.Kind == scan.Word && substr.IsCapitalised(before.Text) && !code.At(i+1).Is("("):
			class = before.Text
		case code.At(i+1).Is(":") && substr.IsCapitalised(code.At(i+2).Text) && !code.At(i+3).IsMark("(.<"):
			class = code[i+2].Text
		case !code.At(i+1).Is("=") || code.At(i+2).IsMark("=>") || strings.TrimPrefix(code.At(i+2).Text, "$") == t.Text:
			continue
		case code.At(value+1).Is("(") && substr.IsCapitalised(code[value].Text) && code.At(code.Closer(value+1)+1).IsMark(";,)"):
			class = code[value].Text
		}
		name := strings.TrimPrefix(t.Text, "$")
		if other, isKnown := types[name]; isKnown && other != class {
			class = ""
		}
		types[name] = class
	}
	return types
}
