package symbols

import (
	"slices"

	"github.com/portao-gate/portao/core/internal/scan"
)

// This file keeps the types that have been loaded, and which derives from which.

// class is a type, with any namesakes.
type class struct {
	code           scan.Tokens // from its header on; nil if it is a library's, or has not been loaded
	bases, derived []*class
	// isVague is set if it does not say which methods a value has: a trait, an extension, an alias or a facade.
	isVague bool
	methods []*function // those that await a call
}

func (p *Process) class(name string) *class {
	if p.classes[name] == nil {
		p.classes[name] = &class{}
	}
	return p.classes[name]
}

// Alias says that some file has another name for a type.
func (p *Process) Alias(alias, name string) {
	if alias != name {
		p.class(alias).isVague = true
	}
}

// noteClasses reads the types of a file that has been loaded.
func (p *Process) noteClasses(f *file) {
	p.unindexed = append(p.unindexed, f)
	for _, d := range f.Declarations {
		header := d.Header(f.Code)
		switch {
		case d.Kind == Type:
			c := p.class(d.Name)
			c.code = f.Code[d.First:]
			c.isVague = c.isVague || Has(header, "trait mixin extension Facade")
			for _, name := range baseNames(header, d.Name) {
				if name == d.Name { // a library's namesake
					name = ""
				}
				base := p.class(name)
				c.bases, base.derived = append(c.bases, base), append(base.derived, c)
			}
			if len(c.bases) > 0 {
				p.next(func() { p.reconsider(c) })
			}
		case d.Name == "__call" || d.Name == "__callStatic":
			p.class(d.Owner).isVague = true
		case d.Owner == "" && isOneOf(header.At(0), "typealias typedef"):
			p.class(header.At(1).Text).isVague = true
		}
	}
}

// baseNames returns the types that the header of one derives from.
func baseNames(header scan.Tokens, name string) (names []string) {
	start := slices.IndexFunc(header, func(t scan.Token) bool { return t.Is(name) })
	for i, depth := start+1, 0; start >= 0 && i < len(header) && !header[i].Is("where"); i = header.Closer(i) + 1 {
		depth += angle(header[i])
		if depth == 0 && isCapitalised(header[i]) && !header.At(i+1).IsMark(`.\`) && !header[i-1].Is("@") {
			names = append(names, header[i].Text)
		}
	}
	return names
}

// maxDepth bounds a chain of base types, or of values that are given by others.
const maxDepth = 8

// anyAbove reports whether a class or one of its base types passes a test.
func (c *class) anyAbove(depth int, test func(*class) bool) bool {
	return test(c) || depth < maxDepth && slices.ContainsFunc(c.bases, func(base *class) bool { return base.anyAbove(depth+1, test) })
}

// lends reports whether a value of another type may have a class's methods: some type is, or derives from, both.
func (c *class) lends(other *class, depth int) bool {
	return c.anyAbove(0, func(above *class) bool { return above == other }) ||
		depth < maxDepth && slices.ContainsFunc(c.derived, func(below *class) bool { return below.lends(other, depth+1) })
}

// mayHaveMethod reports whether a function may be called on a value of a type.
func (p *Process) mayHaveMethod(name string, f *function) bool {
	c := p.classes[name]
	return name == anyType || c != nil && (c.isVague || f.class.lends(c, 0))
}

// place finds the class that a function is called on, if any.
func (p *Process) place(f *function) {
	owner := f.Owner
	if owner == "" {
		return
	}
	if Has(f.OwnerHeader, "companion") {
		owner = f.outermost.Name
	}
	c := p.class(owner)
	f.Foreign = c.isVague || c.anyAbove(0, func(above *class) bool { return above.code == nil })
	at := slices.IndexFunc(f.Header, func(t scan.Token) bool { return t.Is(f.Name) })
	isExtension := f.file.Syntax.TypeFollows && f.Header.At(at-1).Is(".") || f.Header.Spells(f.Header.Find(max(at, 0), "(")+1, "this") && f.Name != owner
	if !isExtension {
		f.class, f.isStatic = c, Has(f.Header[:max(at, 0)], "static")
		c.methods = append(c.methods, f)
	}
}

// reconsider looks again at the calls of the methods that a class inherits, which may have come before it was loaded.
func (p *Process) reconsider(c *class) {
	c.anyAbove(0, func(above *class) bool {
		for _, f := range above.methods {
			if above != c && !f.entered && p.isCalled(f.Name, f) {
				p.enter(f)
			}
		}
		return false
	})
}

func isCapitalised(t scan.Token) bool {
	name := t.Text
	if len(name) > 1 && name[0] == '_' {
		name = name[1:]
	}
	return t.Kind == scan.Word && 'A' <= name[0] && name[0] <= 'Z'
}
