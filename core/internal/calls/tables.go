package calls

import (
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/scan"
)

// This file reads the tables of functions that a started program writes out, and looks into.

// walkers take each entry of a collection, as its methods or as functions that are given it.
const walkers argv.Words = "items values entries forEach map find enumerate sorted reversed zip"

// isGoneThrough reports whether a program's top level takes entries from the variable that the tokens from first up to end name.
func (r *Reader) isGoneThrough(first, end int) bool {
	if !r.started {
		return false
	}
	previous, member := r.Tokens.At(first-1), r.nextMember(end)
	switch {
	case r.Tokens.At(end).Is("["), previous.Is("in"), previous.Is("of"):
		return true
	case member > 0: // get("/a", f) is a route
		return walkers.Has(r.Tokens[member].Text) || r.Tokens[member].Is("get") && !r.Tokens.At(member+2).IsString()
	}
	open, _ := r.enclosing(first)
	if !r.Tokens.At(open).Is("(") || r.Tokens.At(open-1).Kind != scan.Word {
		return false
	}
	callee, _ := r.resolve(r.chainStart(open - 1))
	return walkers.Has(r.Tokens[open-1].Text) || isFunction(callee) && !isRegistrar(callee.Name)
}

// isOtherEntry reports whether the token at i is in a table that is written out, of which the command line names another entry.
func (r *Reader) isOtherEntry(i int) bool {
	if r.otherEntries == nil {
		r.otherEntries = r.findOtherEntries(r.command())
	}
	return slices.ContainsFunc(r.otherEntries, func(other region) bool { return other.first <= i && i <= other.last })
}

// findOtherEntries returns what stands before and after the entry of a key, in each table that the symbol assigns. It is never nil.
func (r *Reader) findOtherEntries(key string) []region {
	others := []region{}
	first, last := 0, len(r.Tokens)-1
	if r.function.Kind != Function {
		first, last = r.Symbol.First, min(r.Symbol.Last, last)
	}
	for open := first; key != "" && open < last && len(others) < 2*maxTables; open++ {
		if !r.Tokens[open].Is("{") || !r.Exact && !r.Tokens.At(open-1).Is("=") {
			continue
		}
		end := r.Tokens.Closer(open)
		for entry := open + 1; entry < end; entry = r.Tokens.Find(entry, ",") + 1 {
			if r.hasKey(open, entry, key) {
				others = append(others, region{first: open, last: entry - 1}, region{first: r.Tokens.Find(entry, ","), last: end})
				break
			}
		}
	}
	return others
}

// maxTables bounds those that are found in one function.
const maxTables = 8

// hasKey reports whether an entry of the table at open has a key. A bare name is one only if the table is looked into, and is no plain object.
func (r *Reader) hasKey(open, entry int, key string) bool {
	if r.Tokens[entry].Is("async") {
		entry++
	}
	name, next := r.Tokens.At(entry), r.Tokens.At(entry+1)
	if name.Text != key || name.Kind == scan.Literal {
		return name.Text == key && next.Is(":")
	}
	_, start := r.enclosing(open)
	for r.Tokens.At(start+1).Kind == scan.Word { // past "const"
		start++
	}
	return !r.Exact && next.IsMark(":,(}") && strings.Contains(r.File.Source, r.Tokens.At(start).Text+"[")
}
