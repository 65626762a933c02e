package symbols

import (
	"slices"

	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/scan"
)

// This file leads from the words of running code to the functions that they call.

// word is what a process knows of a name.
type word struct {
	named     bool
	byAnyone  bool // it stands for every function of that name
	uses      []*use
	waiting   []func()    // what happens once it is named
	functions []*function // those of that name that may be called, and have not been entered
}

// use is a word in running code, or a call that the language makes there.
type use struct {
	place
	// findTypes returns those of the value that it is called on. Without it, that value comes before the word.
	findTypes func() []string
	types     []string // nil until they are needed
}

// maxUses bounds those of one word that are told apart.
const maxUses = 1000

func (p *Process) word(name string) *word {
	w := p.words[name]
	if w == nil {
		w = &word{}
		p.words[name] = w
	}
	return w
}

// Name says that running code has a word, so that all functions of that name are entered.
func (p *Process) Name(name string) { p.note(name, nil) }

// Call says that running code calls a method on a value of some type.
func (p *Process) Call(class, method string) {
	p.note(method, &use{place: place{file: p.current, at: -2}, types: []string{class}})
}

// Named reports whether running code has a word.
func (p *Process) Named(name string) bool { return p.words[name] != nil && p.words[name].named }

// once does something now if running code has a word, or else when it does. The empty word is always there.
func (p *Process) once(name string, then func()) {
	if name == "" || p.Named(name) {
		then()
	} else {
		w := p.word(name)
		w.waiting = append(w.waiting, then)
	}
}

// note takes a use of a name, which is nil if it has no place.
func (p *Process) note(name string, u *use) {
	w := p.word(name)
	w.byAnyone = w.byAnyone || u == nil || len(w.uses) >= maxUses
	if !w.byAnyone {
		w.uses = append(w.uses, u)
	}
	w.functions = slices.DeleteFunc(w.functions, func(f *function) bool {
		if !f.entered && (w.byAnyone || p.calls(u, f)) {
			p.enter(f)
		}
		return f.entered
	})
	waiting := w.waiting
	w.named, w.waiting = true, nil
	for _, then := range waiting {
		then()
	}
}

// awaitCall enters a function once a use of a name calls it.
func (p *Process) awaitCall(name string, f *function) {
	if p.isCalled(name, f) {
		p.enter(f)
	} else {
		w := p.word(name)
		w.functions = append(w.functions, f)
	}
}

func (p *Process) isCalled(name string, f *function) bool {
	w := p.word(name)
	for i := len(w.uses) - 1; i >= 0 && !w.byAnyone; i-- { // the latest is the likeliest, since it loaded the function's file
		if p.calls(w.uses[i], f) {
			return true
		}
	}
	return w.byAnyone
}

// calls reports whether a use of its name may be a call of a function.
func (p *Process) calls(u *use, f *function) bool {
	if f.isOverloaded && !takes(f.Header, u.Code, u.at) {
		return false
	}
	if f.class == nil || f.class.isVague || f.isStatic && !followsValue(u.Code, u.at) {
		return true
	}
	if u.types == nil && u.findTypes != nil {
		u.types = u.findTypes()
	} else if u.types == nil {
		u.types = p.receiverTypes(u.place)
	}
	return slices.ContainsFunc(u.types, func(name string) bool { return p.mayHaveMethod(name, f) })
}

// readWords notes those of some running code, between two of its tokens.
func (p *Process) readWords(f *file, code scan.Tokens, from, to int) {
	for i := from; i < to; i++ {
		switch t := code[i]; {
		case t.Kind == scan.Word && len(f.Declarations) == 0:
			p.Name(t.Text)
		case t.Kind == scan.Word:
			p.note(t.Text, &use{place: place{f, int(t.Offset)}})
		}
		if f.Syntax.CallsImplicitly && code[i].Line > 0 {
			p.noteImplicitCall(f, code, i)
		}
	}
}

// operatorName returns the function that a mark calls, or "".
func operatorName(mark scan.Token) string {
	switch mark.Mark() {
	case '+':
		return "plus"
	case '-':
		return "minus"
	case '*':
		return "times"
	case '/':
		return "div"
	case '%':
		return "rem"
	case '<', '>':
		return "compareTo"
	}
	return ""
}

// noteImplicitCall notes the operator at a token, or the conversion of a value to text or to JSON.
func (p *Process) noteImplicitCall(f *file, code scan.Tokens, i int) {
	const (
		printers argv.Words = "print println debugPrint write writeln writeAll append appendLine"
		encoders argv.Words = "jsonEncode encode convert"
	)
	t, at := code[i], int(code[i].Offset)
	calls := func(function string, last int, variable string) {
		p.note(function, &use{place: place{f, at}, findTypes: func() []string { return p.guessTypes(place{f, last}, variable, 0) }})
	}
	isCall := f.Code.At(at + 1).Is("(")
	switch {
	case t.Kind == scan.Literal || t.Kind == scan.Template:
		for variable := range Words(code[i : i+1]) {
			p.Name(variable)
			calls("toString", at, variable)
		}
		if t.Kind == scan.Template && isCall {
			calls("toString", f.Code.Closer(at+1)-1, "")
		}
	case t.Kind != scan.Word:
		if name := operatorName(t); name != "" && !t.Glued && !f.Code.At(at+1).Is(">") {
			calls(name, at-1, "")
		}
	case printers.Has(t.Text) && isCall:
		calls("toString", f.Code.Closer(at+1)-1, "")
	case printers.Has(t.Text): // it is handed on, as in forEach(print)
		p.note("toString", &use{place: place{f, at}, findTypes: func() []string { return p.typesIn(f, place{f, at}.statementStart(), at, 0) }})
	case t.Is("join") || t.Is("joinToString") && !f.Code.At(f.Code.Closer(at+1)+1).Is("{") && isCall:
		calls("toString", at-2, "")
	case encoders.Has(t.Text) && isCall:
		p.note("toJson", &use{place: place{f, at}, findTypes: func() []string { return p.typesIn(f, at+2, f.Code.Closer(at+1), 0) }})
	}
}
