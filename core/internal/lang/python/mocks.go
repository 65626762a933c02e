package python

import (
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/internal/calls"
	"github.com/portao-gate/portao/core/internal/scan"
)

// readMock notes what patch("a.b"), patch.object(a, "b") or monkeypatch.setattr(a, "b", c) replaces.
func (p *Python) readMock(r *calls.Reader, i int) int {
	open := r.Tokens.Find(i, "(;,")
	verb := r.Tokens.At(open - 1)
	if !r.Tokens.At(open).Is("(") || !verb.Is("patch") && !verb.Is("object") && !verb.Is("setattr") {
		return i
	}
	end := r.Tokens.Closer(open)
	target := open + 1
	if r.Tokens.At(target).Kind != scan.Literal {
		target = r.Tokens.Find(target, ",") + 1
	}
	if target >= end || r.Tokens[target].Kind != scan.Literal {
		return i
	}
	if target == open+1 { // patch imports the module that it names
		file, module := r.File.Path, r.Tokens[target].Text
		r.Loads(func() { p.load(p.importedFiles(file, binding{module: module})...) })
	}
	callsThrough := slices.ContainsFunc(r.Tokens[target:end], func(t scan.Token) bool { return t.Is("wraps") })
	parts := strings.Split(r.Tokens.At(target-2).Text+"."+r.Tokens[target].Text, ".")
	owner, name := parts[len(parts)-2], parts[len(parts)-1]
	if owner != strings.ToLower(owner) { // a class
		name = "." + name
	}
	if !callsThrough && name != "" {
		r.Mocks(name)
	}
	return target + 1
}
