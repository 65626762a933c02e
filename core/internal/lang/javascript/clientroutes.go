package javascript

import (
	"strings"

	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/calls"
	"github.com/portao-gate/portao/core/internal/scan"
)

// A page's own router renders only the routes that fit its address, though it loads them all.

// skipHiddenRoute returns the end of the route at i, if the browser is known to have been elsewhere, or else i.
// A route is written <Route path="cart" …> or {path: "cart", element: …}.
func (j *JavaScript) skipHiddenRoute(r *calls.Reader, i int) int {
	if j.run.Screen == nil || strings.Contains(r.File.Source, "MemoryRouter") { // that one leaves the address alone
		return i
	}
	read := routeObject
	if r.Tokens[i].Is("Route") {
		read = routeElement
	}
	if pattern, end := read(r.Tokens, i); !j.run.Screen.MayShow(pattern) {
		return end
	}
	return i
}

// routeElement reads the element whose name is at i. The scanner puts its attributes and children in brackets.
func routeElement(tokens scan.Tokens, i int) (pattern string, end int) {
	end = tokens.Closer(i + 1)
	for at := i + 2; at < end; at = tokens.Closer(at) + 1 {
		if tokens.At(at).Kind == scan.Other && tokens[at].Text == "path" && tokens.At(at+2).Kind == scan.Literal {
			pattern = tokens[at+2].Text
		}
	}
	return pattern, end
}

// routeKeys tell a route from any other object with a path.
const routeKeys argv.Words = "element Component component lazy loadComponent loadChildren children"

// routeObject reads the rest of the object whose key "path" is at i.
func routeObject(tokens scan.Tokens, i int) (pattern string, end int) {
	if !tokens.At(i+1).Is(":") || tokens.At(i+2).Kind != scan.Literal || !tokens.At(i+3).Is(",") {
		return "", i
	}
	for end = i; end < len(tokens) && tokens[end].Nesting() >= 0; end = tokens.Closer(end) + 1 {
		if routeKeys.Has(tokens[end].Text) && tokens[end-1].Is(",") {
			pattern = tokens[i+2].Text
		}
	}
	return pattern, end
}
