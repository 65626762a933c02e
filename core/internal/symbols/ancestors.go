package symbols

import (
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/scan"
	"github.com/portao-gate/portao/core/internal/substr"
)

// This file tells the methods that a library may call through a base type from those that only the project's own code can.

// plainBases are the standard libraries' types through which only plainMethods are called. So it is with their exceptions.
const plainBases argv.Words = "Countable IteratorAggregate Iterator ArrayAccess JsonSerializable Stringable Traversable Throwable Error " +
	"IDisposable IAsyncDisposable IEquatable IComparable IEnumerable ICloneable EventArgs Comparable Serializable Cloneable"

// loopMethods are called by PHP's foreach, even where the project declares them again.
const loopMethods argv.Words = "getIterator current rewind"

// plainMethods also has those that every class inherits.
const plainMethods argv.Words = "count key next valid offsetGet offsetSet offsetExists offsetUnset jsonSerialize serialize unserialize " +
	"render report context Equals GetHashCode ToString CompareTo Clone Message GetObjectData " +
	"equals hashCode toString compareTo clone hasNext moveNext noSuchMethod message cause getMessage getCause fillInStackTrace"

// Dispatch is named by code that calls a method whose name it works out. The project then does as a library does.
const Dispatch = "(dispatch)"

// maxAncestors bounds those that are looked at for one class.
const maxAncestors = 32

// libraryMayCall reports whether a method may be one that a library's base type declares. It needs the project's own to have been loaded.
func (p *Process) libraryMayCall(m *Member) bool {
	switch {
	case loopMethods.Has(m.Name):
		return true
	case p.abstract[m.Name]:
		return false
	case m.InTests, p.Named(Dispatch), plainMethods.Has(m.Name):
		return true
	}
	isOwn, isKnown := p.ownLineage[m.File+" "+m.Owner]
	if !isKnown {
		isOwn = p.hasOwnLineage(m.Owner, m.OwnerHeader)
		p.ownLineage[m.File+" "+m.Owner] = isOwn
	}
	return !isOwn
}

// hasOwnLineage reports whether a class has base types, and all of them and theirs are the project's own or plain.
func (p *Process) hasOwnLineage(class string, header scan.Tokens) bool {
	lineage := []string{class}
	for i := 0; i < len(lineage); i++ {
		if i > 0 {
			code, isOwn := p.classes[lineage[i]]
			if !isOwn && (plainBases.Has(lineage[i]) || isPlainException(lineage[i])) {
				continue
			}
			header = code[:code.Find(0, "{;")]
		}
		bases := basesIn(header)
		// Another part may have more, and a base type of the same name is another's.
		if len(header) == 0 || i > maxAncestors || Has(header, "partial trait") || IsForFramework(header) || slices.Contains(bases, lineage[i]) {
			return false
		}
		lineage = append(lineage, slices.DeleteFunc(bases, func(base string) bool { return slices.Contains(lineage, base) })...)
	}
	return len(lineage) > 1
}

func isPlainException(name string) bool {
	const kinds argv.Words = "Runtime Logic InvalidArgument Domain OutOfBounds OutOfRange UnexpectedValue BadMethodCall " +
		"InvalidOperation Argument IllegalArgument IllegalState IO"
	kind, isException := strings.CutSuffix(name, "Exception")
	return isException && (kind == "" || kinds.Has(kind))
}

// basesIn returns the base types in a type's header, without their namespaces and arguments.
func basesIn(header scan.Tokens) (bases []string) {
	inList, angles := false, 0
	for i := 0; i < len(header) && !header[i].Is("where"); i = header.Closer(i) + 1 {
		switch t := header[i]; {
		case t.Is("<"):
			angles++
		case t.Is(">"):
			angles--
		case angles > 0:
		case isOneOf(t, ": extends implements with"):
			inList = true
		case inList && t.Kind == scan.Word && substr.IsCapitalised(t.Text) && !header.At(i+1).IsMark(`.\`):
			bases = append(bases, t.Text)
		}
	}
	return bases
}
