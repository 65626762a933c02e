package symbols

import (
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/scan"
)

// Name is something that a file declares for others.
type Name struct {
	Scope, Name string
	// Extension is set if it is called as a member of some value, after a dot.
	Extension bool
	// Partial is set if other files may declare more of it.
	Partial bool
	// Class is set for one whose values are built by naming it, unlike those of an interface or an alias.
	Class bool
	// Function is set for one that is only used by a call.
	Function bool
}

// Source is what a file declares and names.
type Source struct {
	Declares []Name
	Sees     []string          // the scopes whose names it may use as they are
	Imports  map[string]string // short names, and the dotted names that they stand for
	Uses     []string          // dotted names that count as named, whatever the code
	Code     scan.Tokens       // without its imports, which run nothing
	// Declarations are those of the code.
	Declarations []Declaration
}

// Index leads from names to the files that declare them.
type Index struct {
	Disk *disk.View
	// Read describes a file.
	Read func(file, text string) Source
	// Prefer, if set, chooses among the files that declare a name, for the file that uses it.
	Prefer func(user string, files []string) []string

	declared map[string][]declared // by short name
	expected map[string][]string   // files that are read once this name is looked up
	kept     map[string]Source
	size     int // of all that has been read, in tokens
}

type declared struct {
	Name
	file string
}

// Add reads a file into the index.
func (x *Index) Add(file string) {
	text, _ := x.Disk.Text(file)
	const maxKept = 500_000
	source := x.Read(file, text)
	x.Declare(file, source.Declares)
	x.size += len(source.Code)
	if x.size <= maxKept {
		x.kept[file] = source
	}
}

// Take is Read for a file that may have been read for the index. The caller may change the result.
func (x *Index) Take(file, text string) Source {
	if source, isKept := x.kept[file]; isKept {
		delete(x.kept, file)
		return source
	}
	return x.Read(file, text)
}

// Declare is Add for a file whose names are known.
func (x *Index) Declare(file string, names []Name) {
	if x.declared == nil {
		x.declared, x.kept = map[string][]declared{}, map[string]Source{}
	}
	for _, name := range names {
		others := x.declared[name.Name]
		if d := (declared{name, file}); len(others) == 0 || others[len(others)-1] != d {
			x.declared[name.Name] = append(others, d)
		}
	}
}

// Has reports whether some file declares a name.
func (x *Index) Has(name string) bool { return len(x.lookUp(name)) > 0 }

// IsClass reports whether a name is declared, and always as a class.
func (x *Index) IsClass(name string) bool {
	return x.Has(name) && !slices.ContainsFunc(x.declared[name], func(d declared) bool { return !d.Class })
}

// IsFunction reports whether a name is declared, and always as a function.
func (x *Index) IsFunction(name string) bool {
	all := x.declared[name]
	return len(all) > 0 && !slices.ContainsFunc(all, func(d declared) bool { return !d.Function })
}

// Expect is Add for a file that is known to declare one name. It is read only if that name comes up.
func (x *Index) Expect(name, file string) {
	if x.expected == nil {
		x.expected = map[string][]string{}
	}
	x.expected[name] = append(x.expected[name], file)
}

func (x *Index) lookUp(name string) []declared {
	if files := x.expected[name]; files != nil {
		delete(x.expected, name)
		for _, file := range files {
			x.Add(file)
		}
	}
	return x.declared[name]
}

func splitLast(dotted string) (scope, name string) {
	dot := strings.LastIndexByte(dotted, '.')
	return dotted[:max(dot, 0)], dotted[dot+1:]
}

// mention is a name as code uses it.
type mention struct {
	qualifier, name string // in "a.b.C", "a.b" and "C"
	member          bool   // it follows a dot
}

// mentions returns each name in some code once, with those that are imported spelt in full. It leaves out those that no file declares.
func (x *Index) mentions(s *Source, code scan.Tokens, isUse func(i int) bool) (found []mention) {
	seen := map[mention]bool{}
	add := func(m mention) {
		if x.Has(m.name) && !seen[m] {
			seen[m], found = true, append(found, m)
		}
	}
	addInFull := func(dotted string) {
		// A nested type or a static member is found by the type around it.
		for scope, name := splitLast(dotted); name != ""; scope, name = splitLast(scope) {
			add(mention{qualifier: "." + scope, name: name})
		}
	}
	for _, dotted := range s.Uses {
		addInFull(dotted)
	}
	qualifier := ""
	for i, t := range code {
		if t.Kind != scan.Word {
			continue
		}
		member := code.At(i-1).Is(".") && !code.At(i-2).Is(".")
		if !member || code.At(i-2).Kind != scan.Word {
			qualifier = ""
		}
		dotted, imported := s.Imports[t.Text]
		isQualifier := code.At(i + 1).Is(".")
		if !imported && !isQualifier && !x.Has(t.Text) || !isUse(i) {
			continue
		}
		if imported && !seen[mention{name: dotted}] {
			seen[mention{name: dotted}] = true
			addInFull(dotted)
		}
		if !imported || member {
			add(mention{qualifier, t.Text, member})
			dotted = t.Text
		}
		if isQualifier {
			qualifier = strings.TrimPrefix(scan.Extend(qualifier, "."+dotted), ".")
		}
	}
	return found
}

// means reports whether a mention in a source may stand for a declared name.
func (s *Source) means(m mention, d Name) bool {
	if scope, inFull := strings.CutPrefix(m.qualifier, "."); inFull {
		return d.Scope == scope
	}
	if !m.member || d.Extension {
		return slices.Contains(s.Sees, d.Scope)
	}
	outer, qualified := strings.CutSuffix("."+d.Scope, "."+m.qualifier)
	return m.qualifier != "" && qualified && (outer == "" || slices.Contains(s.Sees, outer[1:]))
}

// Named returns the files that some of a source's code names. The first call also has those of its Uses.
// isUse tells whether the word at a token may stand for something that is declared elsewhere.
func (x *Index) Named(file string, source *Source, code scan.Tokens, isUse func(i int) bool) (named []string) {
	mentions := x.mentions(source, code, isUse)
	source.Uses = nil
	for _, mention := range mentions {
		var files []string
		isOwn := false
		for _, d := range x.lookUp(mention.name) {
			if source.means(mention, d.Name) {
				files = append(files, d.file)
				isOwn = isOwn || d.file == file && !d.Partial
			}
		}
		if isOwn {
			continue
		}
		if x.Prefer != nil && len(files) > 1 {
			files = x.Prefer(file, files)
		}
		named = append(named, files...)
	}
	return named
}
