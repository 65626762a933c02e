package calls

import (
	"slices"

	"github.com/portao-gate/portao/core/internal/scan"
)

// This file finds what names mean.

// isCalledAt reports whether what ends before i is called, with or without type arguments.
func (r *Reader) isCalledAt(i int) bool {
	t := r.Tokens.At(i)
	isGenericOrTagged := t.Glued && (t.Is("<") || t.Quote == '`')
	return t.Is("(") || isGenericOrTagged || r.Tokens.Spells(i, "?", ".", "(")
}

// resolve follows the name at i through modules. It returns what that leads to, or nil, and the index that follows it.
func (r *Reader) resolve(i int) (*Symbol, int) {
	if _, isLocal := r.locals[r.Tokens[i].Text]; isLocal {
		return nil, i + 1
	}
	if find := r.imported[r.Tokens[i].Text]; find != nil {
		return r.Through(find(), i+1)
	}
	return r.Through(r.File.Find(r.Tokens[i].Text), i+1)
}

// Through follows the members at i, for as long as they are those of a module.
func (r *Reader) Through(s *Symbol, i int) (*Symbol, int) {
	for s != nil && s.Lookup != nil {
		next, end := r.nextMember(i), 0
		if key := r.Tokens.At(i + 1); r.Tokens.At(i).Is("[") && r.Tokens.At(i+2).Is("]") && (key.Kind == scan.Literal || isNumber(key)) {
			next, end = i+1, i+3
		}
		if next == 0 {
			if whole := s.Lookup(""); whole != nil {
				s = whole
			}
			break
		}
		member := s.Lookup(r.Tokens[next].Text)
		if member == nil {
			return s.Lookup(""), i
		}
		s, i = member, max(next+1, end)
	}
	return s, i
}

// name reads a name and its members, and returns where to go on.
func (r *Reader) name(i int) int {
	t, next := r.Tokens[i], r.Tokens.At(i+1)
	if slices.Contains(r.Self, t.Text) {
		if r.isCalledAt(i + 1) {
			r.Link(r.function.Owner, 0)
		}
		return r.members(r.function.Owner, i+1)
	}
	if r.isAssigned(i) {
		r.assigned(i)
		r.sets(i)
		return i + 1
	}
	if next.Is(":") && (r.Tokens.At(i-1).Is("{") || r.Tokens.At(i-1).Is(",")) && !r.Tokens.At(i+2).Is("=") { // a key
		r.sets(i)
		return i + 1
	}
	if kind, isLocal := r.locals[t.Text]; isLocal {
		if r.isCalledAt(i + 1) { // it may have been taken from an object
			r.member(i, 0)
		}
		r.handsOver(kind, i)
		return r.members(kind, i+1)
	}
	s, end := r.resolve(i)
	if s == nil && end == i+1 && next.Is("(") && !r.Exact {
		r.member(i, 0)
	}
	return r.Use(s, i, end)
}

// Use links to what the tokens from first up to end name, and reads its members. It returns where to go on.
func (r *Reader) Use(s *Symbol, first, end int) int {
	switch {
	case s == nil:
		return end
	case s == External:
		end = r.ChainEnd(end - 1)
		if r.File.IsTest && end > first+1 {
			r.memberInTest(end - 1)
		}
		if r.isCalledAt(end) {
			r.returns(External, end)
			if end > first+3 && !r.Exact { // a library's object may hold one of the project's
				r.member(end-1, onExternal)
			}
		} else {
			r.saysValue(constantName, r.Tokens[end-1].Text, first, end)
		}
		return end
	case s.Kind == Package && s.Name != "" && r.Tokens.At(end).Is("["):
		r.PicksMemberOf(s.Name, end+1)
		return end
	case s.Kind == Package && s.Name != "" && r.nextMember(end) == 0 && !r.Tokens.At(end).Is("("):
		r.UsesMembersOf(s.Name)
		return end
	case s.Kind == Function:
		r.use(s, first, end)
		r.returns(r.in(s.File).resultOf(s, 0), end)
		return r.members(s, end)
	case s.Kind == Value && ownMethod(s, r.Tokens.At(end+1).Text) != nil && r.nextMember(end) > 0:
		return r.members(s, end) // that uses one function of the object, and not all that it holds
	case s.Kind == Type && r.Tokens.At(end).Is("("):
		r.returns(s, end)
	case s.Kind == Value || r.nextMember(end) > 0:
		r.saysValue(constantName, r.Tokens[r.ChainEnd(end-1)-1].Text, first, r.ChainEnd(end-1))
	}
	r.use(s, first, end)
	if s.Kind == Value && len(s.Members) == 0 {
		return r.members(r.typeOfValue(s), end)
	}
	return r.members(s, end)
}

// use links to a symbol that is named by the tokens from first up to end.
func (r *Reader) use(s *Symbol, first, end int) {
	previous := r.Tokens.At(first - 1)
	end = r.afterTypeArguments(s, end)
	called := r.isCalledAt(end) || previous.Is("@") || previous.Is("new")
	isLiteral := r.Exact && r.Tokens.At(end).Is("{")
	if r.File.IsTest && !called && s.File != r.File && previous.IsMark("(,=") {
		r.Link(r.word(passedName, s.Name), 0)
		r.givenToTester(s, first)
	}
	switch {
	case s == r.function, called && r.skipsDecorated(s):
	case s.Kind == Type && called && r.isInRoute(first): // an object that serves a route, as a function would
		r.registers(first, s.Name, func() *Symbol { return s })
	case s.Kind == Type && (called || isLiteral || r.isBase(first)):
		r.Link(s, 0)
		r.handsOver(s, first)
	case s.Kind == Function && called && r.Exact && !r.Tokens.At(first-1).Is("="):
		r.Link(s, r.callDoubt())
		r.handsOver(r.in(s.File).resultOf(s, 0), first)
	case called:
		r.Link(s, r.callDoubt())
	case s.Kind == Value:
		if r.Symbol.AtLoad && (previous.Is("(") || previous.Is(",")) && !r.isGoneThrough(first, end) {
			r.registers(first, s.Name, func() *Symbol { return s })
		} else if (!r.Symbol.AtLoad || r.isGoneThrough(first, end)) && !r.storesInto(first) {
			r.Link(s, 0)
		}
	case r.File.IsTest:
		r.Link(s, 0)
	case r.registers(first, s.Name, func() *Symbol { return s }):
	case s.Kind == Type && r.Symbol.Kind == Type && r.Exact:
		r.Link(s, asField)
	case s.Kind == Type:
		r.Link(s, asType)
	default:
		r.Link(s, asValue)
	}
}

// isInRoute reports whether the name at i is an argument of a route that a module registers as it loads.
func (r *Reader) isInRoute(i int) bool {
	if !r.Symbol.AtLoad {
		return false
	}
	l, labelled := r.labelAt(i)
	return labelled && l.isRoute
}

// isBase reports whether the name at i is in the header of the class being read.
func (r *Reader) isBase(i int) bool { return r.Symbol.Kind == Type && i < r.Symbol.Body }

// isAssigned reports whether the name at i is given a value, or is the name of an argument.
func (r *Reader) isAssigned(i int) bool {
	if previous := r.Tokens.At(i - 1); previous.Is("var") || previous.Is("const") || previous.Is("let") {
		return true
	}
	switch r.Tokens.At(i + 1).Mark() {
	case ':':
		return r.Tokens.At(i + 2).Is("=")
	case ',': // x, err := …
		return r.Exact && r.Tokens.Spells(i+3, ":", "=")
	case '=':
		return !r.Tokens.At(i+2).Is("=") && !r.Tokens.At(i+2).Is(">")
	}
	return false
}

// assigned notes the type of a local variable.
func (r *Reader) assigned(i int) {
	previous, name := r.Tokens.At(i-1), r.Tokens[i].Text
	isArgument := (previous.Is("(") || previous.Is(",")) && r.Tokens.At(i+1).Is("=")
	known := r.File.names[name]
	hidesOwn := known != nil && r.function.Kind == Function && known.Kind != Value && known.File == r.File
	if !isArgument && (known == nil || hidesOwn) && !r.imports(name) {
		r.declare(i)
	}
}

// imports reports whether a name stands for something in another file of the project.
func (r *Reader) imports(name string) bool {
	s := r.File.Find(name)
	isElsewhere := s != nil && s != External && s.File != r.File && !(s.Kind == Function && s.isTestCode()) // a variable hides a fixture
	return r.imported[name] != nil || isElsewhere && !r.Exact
}
