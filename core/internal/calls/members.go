package calls

import (
	"slices"
	"strings"
	"unicode"

	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/scan"
	"github.com/portao-gate/portao/core/internal/substr"
)

// This file finds the methods that "a.b()" may call: by the type of a if that is known, and otherwise by name.

// linkMembers lets the methods of a type or variable be called, now that it has values.
func (r *Reader) linkMembers(owner *Symbol) {
	bases := r.ancestorsOf(owner)
	isSuite := owner.isTestCode() && strings.Contains(owner.Name, "Test") // its runner calls only its tests
	inFramework := (r.extendsLibrary(owner) || slices.ContainsFunc(bases, r.extendsLibrary)) && !isSuite
	for _, m := range owner.Members {
		if owner.isTestCode() && strings.HasPrefix(m.Name, "test") { // only the runner calls it
			continue
		}
		r.linkMember(m)
		if len(bases) > 0 && bases[0] != External {
			r.linkByPrefix(m)
		}
		if r.keepsSubclasses(m) {
			r.usesSubclassesOf(owner.Name)
		}
		for _, base := range bases {
			if overridden := ownMethod(base, m.Name); overridden != nil {
				r.LinkIf(overridden.virtualCall(), m, byOverriding)
			}
		}
		switch {
		case r.isTagged(m):
			r.Link(m, byHookName)
		case !inFramework || strings.HasPrefix(m.Name, "_"):
		case isHook(m):
			r.Link(m, byHookName)
		default:
			r.Link(m, ByFramework)
		}
	}
}

// extendsLibrary reports whether a class itself extends one that it imports from outside the project.
func (r *Reader) extendsLibrary(class *Symbol) bool {
	return class.ExtendsImport && slices.Contains(r.basesOf(class), External)
}

// linkMember lets a member be called by its name.
func (r *Reader) linkMember(m *Symbol) {
	if m.IsStub {
		return
	}
	doubt := byName
	if commonNames.Has(m.Name) {
		doubt += byCommonName
	}
	r.Symbol.links = append(r.Symbol.links, link{to: m, needs: r.word(memberName, m.Name), doubt: doubt})
	if r.Exact {
		r.LinkIf(r.word(interfaceCall, m.Name), m, byInterface)
	}
	if m.Unasked != nil {
		r.Link(m, *m.Unasked)
	}
}

func (s *Symbol) virtualCall() *Symbol {
	if s.virtual == nil {
		s.virtual = &Symbol{Kind: word}
	}
	return s.virtual
}

// hookNames, alone or before a "_", are what frameworks usually call the methods that a subclass fills in.
const hookNames = routeVerbs + " do on handle clean validate perform form visit " +
	"process dispatch render compose run list create update retrieve destroy"

// isHook reports whether a method of a framework's subclass is named like one of its hooks, or passes the call on to it.
func isHook(m *Symbol) bool {
	verb, _, _ := strings.Cut(m.Name, "_")
	return hookNames.Has(verb) || strings.Contains(m.File.Tokens.At(m.Body).Text, "super()."+m.Name)
}

// members reads the members at i of a value whose type may be known, and returns where to go on.
func (r *Reader) members(kind *Symbol, i int) int {
	for next := r.nextMember(i); next > 0; next = r.nextMember(i) {
		i = next + 1
		name := r.Tokens[next].Text
		if r.Tokens.At(i).Is("=") && !r.Tokens.At(i+1).Is("=") {
			r.sets(next)
		} else if name == r.ListsSubclasses && kind != nil {
			r.usesSubclassesOf(kind.Name)
		}
		method := r.methodOf(kind, name, 0)
		switch {
		case kind == External:
			r.member(next, onExternal)
			r.returns(External, i)
		case method != nil:
			r.method(method, next)
			kind = nil
		case innerClass(kind, name) != nil:
			kind = innerClass(kind, name)
			r.use(kind, next, i)
			r.returns(kind, i)
		default:
			if r.isInterface(kind) && r.isCalledAt(i) {
				r.Link(r.word(interfaceCall, name), 0)
			}
			kind = r.typeOfField(kind, name, 0)
			if kind == nil || r.isCalledAt(i) {
				r.member(next, 0)
			}
		}
	}
	return i
}

// innerClass returns the class of a name that is written inside another, or nil.
func innerClass(outer *Symbol, name string) *Symbol {
	if outer == nil || outer.Kind != Type {
		return nil
	}
	if s := outer.File.names[name]; s != nil && s.Kind == Type && s.File == outer.File && outer.First < s.First && s.Last <= outer.Last {
		return s
	}
	return nil
}

func (r *Reader) isInterface(kind *Symbol) bool {
	return r.Exact && kind != nil && kind.Kind == Type && kind.File.Tokens.At(kind.Body).Is("interface")
}

// method reads the use at i of a known type's method.
func (r *Reader) method(m *Symbol, i int) {
	r.returns(r.in(m.File).resultOf(m, 0), i+1)
	if m.IsStub {
		r.member(i, 0)
		r.Link(m.virtualCall(), 0)
		return
	}
	isProperty := m.File.Tokens.At(m.First).Is("@") || m.File.Tokens.At(m.First-1).Is("get")
	if r.isCalledAt(i+1) || isProperty {
		r.Link(m, r.callDoubt())
	} else {
		r.use(m, i, i+1)
	}
	if !r.Exact { // the value may be of a subclass, or of another class that only looks like it
		r.Link(m.virtualCall(), 0)
		r.member(i, byLookingAlike)
	}
}

// commonNames are methods of the languages' own types, so that a call of one says little.
const commonNames argv.Words = "get set add append extend update pop push remove clear copy items keys values join split map filter find " +
	"format read write close open start stop run log info debug error warn warning " +
	"String Error Close Read Write Len Get Set Add Run Reset Start Stop"

func (r *Reader) callDoubt() Doubt {
	if r.File.IsTest {
		return 0
	}
	return perCall
}

// member says that a member of some object is used, by the name at i.
func (r *Reader) member(i int, doubt Doubt) {
	name := r.Tokens[i].Text
	if r.File.IsTest {
		r.memberInTest(i)
	}
	if r.Tokens.At(i-2).Kind == scan.Literal {
		return
	}
	if !r.isCalledAt(i+1) && !r.File.IsTest {
		if r.registers(r.chainStart(i), name, func() *Symbol { return r.word(memberName, name) }) {
			return
		}
		doubt += asValue
	}
	r.Link(r.word(memberName, name), doubt)
}

// isMember reports whether the word at i follows a dot.
func (r *Reader) isMember(i int) bool {
	switch r.Tokens.At(i - 1).Mark() {
	case '.':
		return !r.Tokens.At(i - 2).Is(".")
	case '#':
		return r.Tokens.At(i - 2).Is(".")
	}
	return false
}

// nextMember returns the index of the member that follows the name before i, as in ".b" or "?.b", or 0.
func (r *Reader) nextMember(i int) int {
	if mark := r.Tokens.At(i).Mark(); mark == '?' || mark == '!' {
		i++
	}
	if !r.Tokens.At(i).Is(".") {
		return 0
	}
	if r.Tokens.At(i + 1).Is("#") {
		i++
	}
	if r.Tokens.At(i+1).Kind != scan.Word {
		return 0
	}
	return i + 1
}

// ChainEnd returns the index that follows "a.b.c" at i.
func (r *Reader) ChainEnd(i int) int {
	for next := r.nextMember(i + 1); next > 0; next = r.nextMember(i + 1) {
		i = next
	}
	return i + 1
}

// chainStart returns the index of the first name in "a.b.c", whose last is at i.
func (r *Reader) chainStart(i int) int {
	for r.Tokens.At(i-1).Is(".") && r.Tokens.At(i-2).Kind == scan.Word {
		i -= 2
	}
	return i
}

// takers start the names of a library's functions that keep an object, and call its methods later.
var takers = []string{"New", "Register", "Add", "Use", "With", "Serve", "ListenAndServe", "Walk"}

// handsOver notes that the value at i, of a type that may be unknown, is given to such a function.
// In a language with no base classes, that is how a type comes to serve a framework.
func (r *Reader) handsOver(kind *Symbol, i int) {
	if !r.Exact || kind == nil || kind.Kind != Type {
		return
	}
	if r.Tokens.At(i - 1).Is("&") {
		i--
	}
	isOnlyAField := r.nextMember(i+1) > 0 && !r.isCalledAt(r.ChainEnd(i))
	if isOnlyAField || !r.Tokens.At(i-1).IsMark("(,") {
		return
	}
	open, _ := r.enclosing(i)
	callee := r.Tokens.At(open - 1).Text
	if !substr.HasAnyPrefix(callee, takers...) || !r.isCallOfLibrary(open) {
		return
	}
	for _, m := range kind.Members {
		if frameworkMethods.Has(m.Name) {
			r.Link(m, perCall)
		} else if unicode.IsUpper(rune(m.Name[0])) {
			r.Link(m, ByFramework)
		}
	}
}

// frameworkMethods make up the interfaces that such functions most often take.
const frameworkMethods argv.Words = "Init Update View Render ServeHTTP Handle Read Write Close Run Start Visit"
