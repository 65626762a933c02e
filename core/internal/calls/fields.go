package calls

import (
	"strings"

	"github.com/portao-gate/portao/core/internal/scan"
)

// This file finds the members of a type by name.

// field is where a class first declares or assigns one, and its type once that has been worked out.
type field struct {
	tokens scan.Tokens
	at     int
	kind   *Symbol
	known  bool
}

// AddMember makes a function a method of a type or variable.
func (s *Symbol) AddMember(m *Symbol) {
	m.Owner, s.Members, s.methods = s, append(s.Members, m), nil
}

// ownMethod returns the method that a type or variable itself has by a name, or nil.
func ownMethod(owner *Symbol, name string) *Symbol {
	if owner.methods == nil && len(owner.Members) > 0 {
		owner.methods = make(map[string]*Symbol, len(owner.Members))
		for _, m := range owner.Members {
			if !isSetter(m) {
				owner.methods[m.Name] = m
			}
		}
	}
	return owner.methods[name]
}

// typeOfField returns the type of a field, or nil.
func (r *Reader) typeOfField(kind *Symbol, name string, steps int) *Symbol {
	if kind == nil || kind.Kind != Type {
		return nil
	}
	if kind.fields == nil {
		r.findFields(kind)
	}
	f, declared := kind.fields[name]
	if declared && !f.known {
		in := r.in(kind.File)
		in.Tokens = f.tokens
		f.kind, f.known = in.typeAt(f.at+1, steps), true
		kind.fields[name] = f
	}
	return f.kind
}

// findFields reads a type's own tokens, and then the folded methods that set its objects up.
func (r *Reader) findFields(kind *Symbol) {
	kind.fields = map[string]field{}
	read := func(tokens scan.Tokens, first, last int) {
		for i := first; i <= last; i++ {
			if tokens[i].Kind != scan.Word || !r.Exact && !tokens.At(i+1).IsMark(":=") {
				continue
			}
			if _, earlier := kind.fields[tokens[i].Text]; !earlier {
				kind.fields[tokens[i].Text] = field{tokens: tokens, at: i}
			}
		}
	}
	read(kind.File.Tokens, kind.Body, kind.Last)
	for _, m := range kind.Members {
		setsUp := strings.HasSuffix(m.Name, "init__") || strings.HasPrefix(strings.ToLower(m.Name), "setup")
		if setsUp && !r.Exact && m.File.Tokens.At(m.Body).Kind == scan.Folded {
			body := r.BodyOf(m)
			read(body, 0, len(body)-1)
		}
	}
}

func isSetter(m *Symbol) bool {
	return m.File.Tokens.Spells(m.First, "@", m.Name, ".") || m.File.Tokens.At(m.First-1).Is("set")
}
