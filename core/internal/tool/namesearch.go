package tool

import (
	"maps"
	"slices"

	"github.com/portao-gate/portao/core/internal/scan"
)

// nameIndex says where each name stands. A command's programs share one, since most of their sources are the same.
type nameIndex struct {
	places  map[string][]place
	outside map[string]scan.Tokens // by file, its tokens less its functions' bodies
}

// place is a function of a file, or with no function the rest of it.
type place struct{ file, function string }

// add reads a file into the index.
func (x *nameIndex) add(file, source string, n ByName) {
	tokens, from := scan.Split(source, n.Dialect), 0
	outside := scan.Tokens{}
	for _, f := range n.Functions(tokens) {
		x.note(place{file, f.Name}, tokens[f.First:f.Last+1])
		outside, from = append(outside, tokens[from:max(from, min(f.Body, f.Last))]...), f.Last
	}
	x.outside[file] = append(outside, tokens[from:]...)
	x.note(place{file: file}, x.outside[file])
}

func (x *nameIndex) note(at place, code scan.Tokens) {
	for _, t := range code {
		for _, name := range NamesIn(t) {
			if known := x.places[name]; len(known) == 0 || known[len(known)-1] != at {
				x.places[name] = append(known, at)
			}
		}
	}
}

// nameSearch goes back from a function, through those that name it, to something that one program starts.
type nameSearch struct {
	ByName
	index     *nameIndex
	inProgram map[string]bool
	starts    map[string][]string // by file, as far as they have been needed
	deadEnds  map[string]bool     // names from which an earlier search found no way
}

func (r *Run) newNameSearch(program []string, n ByName) *nameSearch {
	s := &nameSearch{n, Shared[nameIndex](r, "names"), map[string]bool{}, map[string][]string{}, map[string]bool{}}
	if s.index.places == nil {
		s.index.places, s.index.outside = map[string][]place{}, map[string]scan.Tokens{}
	}
	for _, file := range program {
		s.inProgram[file] = true
		if s.index.outside[file] == nil {
			source, _ := r.Disk.Text(file)
			s.index.add(file, source, n)
		}
	}
	s.Implicit = slices.Compact(slices.Sorted(slices.Values(n.Implicit)))
	return s
}

// leadsTo reports whether the program leads to a function with one of some names.
func (s *nameSearch) leadsTo(names []string) bool {
	seen := map[string]bool{}
	for ; len(names) > 0; names = names[1:] {
		name := names[0]
		if seen[name] || s.deadEnds[name] {
			continue
		}
		seen[name] = true
		if s.isImplicit(name) {
			return true
		}
		for _, spelling := range spellings(name) {
			for _, at := range s.index.places[spelling] {
				switch {
				case !s.inProgram[at.file]:
				case at.function != "":
					names = append(names, at.function)
				case s.isStarted(at.file, spelling):
					return true
				}
			}
		}
	}
	maps.Copy(s.deadEnds, seen)
	return false
}

// spellings returns the ways in which code may have a name: whole, or as a start that is completed after an underscore.
func spellings(name string) []string {
	all := []string{name}
	for i := range len(name) {
		if name[i] == '_' {
			all = append(all, name[:i+1]+"*")
		}
	}
	return all
}

// isImplicit reports whether a name is an operator's, or one of Implicit.
func (s *nameSearch) isImplicit(name string) bool {
	_, found := slices.BinarySearch(s.Implicit, name)
	for end := 1; end <= len(name) && !found; end++ {
		_, found = slices.BinarySearch(s.Implicit, name[:end]+"*")
	}
	return found || !scan.IsWordByte(name[0])
}

func (s *nameSearch) isStarted(file, name string) bool {
	if _, known := s.starts[file]; !known {
		s.starts[file] = slices.Sorted(slices.Values(s.Starts(file, s.index.outside[file])))
	}
	_, found := slices.BinarySearch(s.starts[file], name)
	return found
}
