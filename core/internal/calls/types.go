package calls

import (
	"cmp"
	"slices"

	"github.com/portao-gate/portao/core/internal/scan"
)

// This file guesses types, where a declaration or a constructor makes them plain.

// maxTypeSteps bounds the declarations that are followed for one type.
const maxTypeSteps = 4

// declare notes a variable, with the type that follows its name at i: "x T", "x: T", "x = T()" or "x, err := f()".
func (r *Reader) declare(i int) {
	next := i + 1
	if r.Exact && r.Tokens.At(next).Is(",") {
		next += 2
	}
	r.locals[r.Tokens[i].Text] = r.typeAt(next, 0)
}

// precedesType recognises what may come between a name and its type or constructor.
func precedesType(t scan.Token) bool { return t.IsMark(":=?!*&->") || t.Is("new") || t.Is("await") }

// typeAt returns the type that is written at i, or that the value there has: a Type, External, or nil if unknown.
func (r *Reader) typeAt(i, steps int) *Symbol {
	for precedesType(r.Tokens.At(i)) {
		i++
	}
	if r.Tokens.At(i).Kind != scan.Word || steps > maxTypeSteps {
		return nil
	}
	s, end := r.resolve(i)
	if kind, isLocal := r.locals[r.Tokens[i].Text]; isLocal {
		s = kind
	} else if slices.Contains(r.Self, r.Tokens[i].Text) && r.function != nil {
		s = r.function.Owner
	}
	for s != nil && s != External {
		end = r.afterTypeArguments(s, end)
		switch {
		case s.Kind == Value:
			s = r.in(s.File).typeAt(s.Body, steps+1)
			continue
		case s.Kind == Function && r.Tokens.At(end).Is("("):
			s = r.in(s.File).resultOf(s, steps+1)
		case s.Kind != Type:
			return nil
		}
		if r.Tokens.At(end).Is("(") || r.Tokens.At(end).Is("{") && r.Tokens[end].Glued {
			end = r.Tokens.Closer(end) + 1
		}
		member := r.nextMember(end)
		if member == 0 {
			break
		}
		name := r.Tokens[member].Text
		s, end = cmp.Or(r.methodOf(s, name, 0), r.typeOfField(s, name, steps+1)), member+1
	}
	if r.Tokens.At(end).Is("[") && s != External {
		return nil
	}
	return s
}

// afterTypeArguments returns the index that follows any "[T]" at i, after the name of a generic function or type.
func (r *Reader) afterTypeArguments(s *Symbol, i int) int {
	if r.Exact && s.Kind <= Type && r.Tokens.At(i).Is("[") {
		return r.Tokens.Closer(i) + 1
	}
	return i
}

// in returns a reader that can resolve the names at the top level of a file.
func (r *Reader) in(f *File) *Reader {
	return &Reader{Graph: r.Graph, File: f, Tokens: f.Tokens, scope: &r.noScope}
}

// resultOf returns the type that a function declares that it returns, or nil.
func (r *Reader) resultOf(f *Symbol, steps int) *Symbol {
	for i := f.First; i < f.Body; i++ {
		open := r.afterTypeArguments(f, i+1)
		if r.Tokens[i].Is(f.Name) && r.Tokens.At(open).Is("(") {
			i = r.Tokens.Closer(open) + 1
			if r.Tokens.At(i).Is("(") {
				i++
			}
			if result := r.typeAt(i, steps); i+1 < f.Body && (result != External || r.Exact) {
				return result
			}
			break
		}
	}
	return nil
}

// typeOfValue returns the type of a top-level variable, or nil.
func (r *Reader) typeOfValue(v *Symbol) *Symbol {
	if kind := r.in(v.File).typeAt(v.Body, 0); kind != External || r.Exact {
		return kind
	}
	return nil // it may wrap anything that it was given
}

// methodOf returns a type's method, its own or inherited, or nil.
func (r *Reader) methodOf(kind *Symbol, name string, steps int) *Symbol {
	if kind == nil || kind == External || steps > maxTypeSteps {
		return nil
	}
	if m := ownMethod(kind, name); m != nil {
		return m
	}
	for _, base := range r.basesOf(kind) {
		if m := r.methodOf(base, name, steps+1); m != nil {
			return m
		}
	}
	return nil
}

// basesOf returns the classes that a class extends, with External for those outside the project.
func (r *Reader) basesOf(kind *Symbol) (bases []*Symbol) {
	if kind.Kind != Type || r.Exact {
		return nil
	}
	in := r.in(kind.File)
	for i := kind.First + 1; i < kind.Body; i++ {
		previous := in.Tokens[i-1]
		if in.Tokens[i].Kind == scan.Word && (previous.Is("(") || previous.Is(",") || previous.Is("extends")) {
			base, _ := in.resolve(i)
			isOfLibrary := base == External && !r.PlainBases.Has(in.Tokens[in.ChainEnd(i)-1].Text)
			if isOfLibrary || base != nil && base != kind && base.Kind == Type {
				bases = append(bases, base)
			}
		}
	}
	return bases
}

// ancestorsOf returns the classes that a class extends, nearest first.
func (r *Reader) ancestorsOf(kind *Symbol) []*Symbol {
	const most = 16
	ancestors := r.basesOf(kind)
	for i := 0; i < min(len(ancestors), most); i++ {
		ancestors = append(ancestors, r.basesOf(ancestors[i])...)
	}
	return ancestors
}

// MethodsOf returns the methods of a class, with those that it inherits from the project's own.
func (g *Graph) MethodsOf(kind *Symbol) []*Symbol {
	methods := slices.Clone(kind.Members)
	for _, base := range (&Reader{Graph: g}).ancestorsOf(kind) {
		methods = append(methods, base.Members...)
	}
	return methods
}

// returns notes the type of the call whose bracket opens at i, if a member of its result is used.
func (r *Reader) returns(kind *Symbol, i int) {
	if kind == nil || !r.Tokens.At(i).Is("(") {
		return
	}
	if end := r.Tokens.Closer(i); r.Tokens.At(end + 1).Is(".") {
		if r.results == nil {
			r.results = map[int]*Symbol{}
		}
		r.results[end] = kind
	}
}
