package web

import (
	"slices"
	"strconv"
	"strings"
)

// Request is one request to a port of this machine.
type Request struct {
	Port   int
	Method string // "" if it may be any
	Route  Route
	// Browser is set if the client executes the page that it gets.
	Browser bool
	// Live is set if nothing was loaded: the browser used a page that it already had.
	Live   bool
	Status int // of the answer; zero if unknown
	// Screen is nil unless all that the browser did is known.
	Screen *Screen
}

// Screen is what a script, or one call of a browser's tool, did with a page.
type Screen struct {
	Routes []Route // that the page showed, each with the route in its fragment, as in /#/cart
	Used   bool    // it clicked or typed, and did not only look
}

// MayShow reports whether a route of the page's own router may have been on the screen. Its pattern may be relative to another's.
func (s *Screen) MayShow(pattern string) bool {
	if s == nil || Fixed(pattern) == 0 || strings.Contains(pattern, "?") {
		return true
	}
	return slices.ContainsFunc(s.Routes, func(r Route) bool { return r.Covers(pattern) })
}

// Parse reads an address such as "localhost:3000/cart?x=1". It reports false unless the host is this machine.
func Parse(address string) (Request, bool) {
	scheme, rest, found := strings.Cut(address, "://")
	if !found || strings.ContainsAny(scheme, "/?") {
		scheme, rest = "http", address
	}
	var r Request
	switch strings.ToLower(scheme) {
	case "http":
		r.Port = 80
	case "https":
		r.Port = 443
	default:
		return r, false
	}
	end := strings.IndexAny(rest+"/", "/?#")
	host := rest[strings.LastIndexByte(rest[:end], '@')+1 : end]
	if i := strings.LastIndexByte(host, ':'); i > strings.LastIndexByte(host, ']') {
		host, r.Port = host[:i], Port(host[i+1:])
	}
	r.Route = NewRoute(rest[end:])
	return r, r.Port != 0 && isLoopback(strings.ToLower(host))
}

func isLoopback(host string) bool {
	switch host {
	case "localhost", "0.0.0.0", "[::1]", "[::]":
		return true
	}
	return strings.HasSuffix(host, ".localhost") || strings.HasPrefix(host, "127.") && strings.Trim(host, "0123456789.") == ""
}

// Port reads "8000" or "0.0.0.0:8000". It returns zero for anything else.
func Port(text string) int {
	port, err := strconv.ParseUint(text[strings.LastIndexByte(text, ':')+1:], 10, 16)
	if err != nil {
		return 0
	}
	return int(port)
}

// IsMethod reports whether a word is one of HTTP's methods.
func IsMethod(word string) bool {
	switch word {
	case "GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS":
		return true
	}
	return false
}

// Asks reports whether a handler of a method may get the request. That of GET also gets HEAD.
func (r Request) Asks(method string) bool {
	return r.Method == "" || r.Method == method || r.Method == "HEAD" && method == "GET"
}

// IsLogin reports whether the request is for the page to which a visitor who has not logged in is sent.
func (r Request) IsLogin() bool {
	return slices.ContainsFunc([]string{"login", "signin", "sign_in", "sign-in"}, func(name string) bool {
		return slices.Contains(r.Route, hashSegment(name))
	})
}

// TurnedAway reports whether the status is one that frameworks give before they call a handler:
// a redirect to another spelling, a missing login, no such route or method, invalid arguments, or a dead backend.
func (r Request) TurnedAway() bool {
	switch r.Status {
	case 301, 307, 308, 401, 403, 404, 405, 415, 422, 502, 503, 504:
		return true
	}
	return false
}
