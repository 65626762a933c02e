package symbols

import (
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/scan"
	"github.com/portao-gate/portao/core/internal/substr"
	"github.com/portao-gate/portao/core/internal/web"
)

// Requests is what a web application is asked: one request that was really made, or those that its tests spell.
type Requests struct {
	// Unseen is set for a server whose requests the gate does not follow, so that any may come.
	Unseen bool

	made         *web.Request
	words, verbs map[string]bool // of the paths and methods in tests, in lower case
	// after gives, for each segment of those paths, the fewest that follow it in any.
	after map[string]int
}

// changingVerbs are the methods other than GET.
const changingVerbs argv.Words = "post put patch delete options"

// Made takes a request that a server answered.
func (q *Requests) Made(request web.Request) {
	if !request.TurnedAway() {
		q.made = &request
	}
}

// Add takes an address such as "/api/orders/", or a route's name such as "orders.show".
func (q *Requests) Add(address string) {
	if q.words == nil {
		q.words, q.after = map[string]bool{}, map[string]int{}
	}
	address, _, _ = strings.Cut(address, "?")
	if address == "/" {
		q.words[address] = true
	}
	for _, word := range pieces(address) {
		q.words[word] = true
	}
	segments := web.Segments(strings.ToLower(address))
	for i, segment := range segments {
		if fewest, seen := q.after[segment]; !seen || len(segments)-1-i < fewest {
			q.after[segment] = len(segments) - 1 - i
		}
	}
}

// note reads a token of a test, which may be an address, or a method as in 'POST', postJson and PostAsync.
func (q *Requests) note(code scan.Tokens, i int) {
	t, address := code[i], ""
	// What is inserted or joined on stands for a segment.
	end := i
	if t.IsString() && strings.Contains(t.Text, "/") {
		end = code[:min(i+maxConditionTokens, len(code))].Find(i, ",;=")
	}
	for at := i; at < end; at = code.Closer(at) + 1 {
		if code[at].IsString() {
			address += code[at].Text
		} else if strings.HasSuffix(address, "/") && code[at].Kind != scan.Other {
			address += "0"
		}
	}
	if address != "" && !strings.Contains(address, "../") {
		q.Add(address)
	}
	for _, verb := range [...]string{"get", "follow", "post", "put", "patch", "delete", "options", "submit"} {
		if len(t.Text) >= len(verb) && strings.EqualFold(t.Text[:len(verb)], verb) {
			q.use(verb)
		}
	}
}

// use takes a method, in lower case.
func (q *Requests) use(verb string) {
	if q.verbs == nil {
		q.verbs = map[string]bool{}
	}
	q.verbs[verb] = true
}

// Any reports whether there is a request at all.
func (q *Requests) Any() bool { return q.made != nil || len(q.words) > 0 }

// MayUse reports whether a request may have had a method, which is in lower case. Any other word stands for all.
func (q *Requests) MayUse(verb string) bool {
	if q.made != nil && (verb == "get" || changingVerbs.Has(verb)) {
		return q.made.Asks(strings.ToUpper(verb))
	}
	if verb == "get" {
		return q.verbs[verb] || q.verbs["follow"] || q.verbs["submit"] || len(q.verbs) == 0
	}
	return q.verbs[verb] || verb == "post" && q.verbs["submit"] || !changingVerbs.Has(verb)
}

// Reach reports whether a route such as "orders/{id}/items" may have been asked for: all of its fixed words were.
func (q *Requests) Reach(route string) bool {
	if q.made != nil {
		return q.made.Route.Covers(route)
	}
	if web.Fixed(route) == 0 {
		return q.words["/"] || q.Any() && len(web.Segments(route)) > 0
	}
	return !slices.ContainsFunc(web.Segments(route), func(segment string) bool {
		return web.Fixed(segment) > 0 && slices.ContainsFunc(pieces(segment), func(word string) bool { return !q.words[word] })
	})
}

// ReachEnd is Reach for a route that nothing is added to, so that "/events" is not asked for by "/events/1/bookings".
func (q *Requests) ReachEnd(route string) bool {
	segments, parameters := web.Segments(strings.ToLower(route)), 0
	for len(segments) > 0 && web.Fixed(segments[len(segments)-1]) == 0 {
		segments, parameters = segments[:len(segments)-1], parameters+1
	}
	for i := 0; q.made != nil && len(segments) > 0 && i < len(q.made.Route); i++ {
		if last := segments[len(segments)-1]; q.made.Route[i:].StartsWith(last) {
			q.after = map[string]int{last: len(q.made.Route) - 1 - i}
		}
	}
	takesRest := substr.ContainsAny(route, "*", ".+", "...")
	return q.Reach(route) && (len(segments) == 0 || takesRest || q.after[segments[len(segments)-1]] <= parameters)
}

// noteTypedRequests takes the addresses and methods in the command, as in `REQUEST_URI=/orders php index.php`.
func (p *Process) noteTypedRequests() {
	for word := range strings.FieldsFuncSeq(p.command, func(r rune) bool { return strings.ContainsRune(" =\"'(),;\n", r) }) {
		if word[0] == '/' && !strings.Contains(word, ".") && !substr.HasAnyPrefix(word, "/tmp/", "/dev/", "/usr/", p.root+"/") {
			p.Requests.Add(word)
			p.hasTypedRequest = true
		} else if web.IsMethod(word) {
			p.Requests.use(strings.ToLower(word))
		}
	}
}

// noteOwnRequest reads a token of a program's first file, which may be an address that it asks of itself.
func (p *Process) noteOwnRequest(code scan.Tokens, i int) {
	isAddress := code[i].IsString() && strings.HasPrefix(code[i].Text, "/") && !code.At(i-1).Is(".")
	if isAddress && !p.hasTypedRequest {
		p.Requests.note(code, i)
	}
}
