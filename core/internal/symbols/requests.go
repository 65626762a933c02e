package symbols

import (
	"slices"
	"strings"
)

// Requests is the addresses that tests ask of a web application, as the words of their paths.
type Requests struct {
	words map[string]bool
	// Made, if set, reports whether a request that was really made may be for a route.
	Made func(route string) bool
}

// Add takes an address such as "/api/orders/", or a route's name such as "orders.show".
func (q *Requests) Add(address string) {
	if q.words == nil {
		q.words = map[string]bool{}
	}
	address, _, _ = strings.Cut(address, "?")
	if address == "/" {
		q.words[address] = true
	}
	for _, word := range pieces(address) {
		q.words[word] = true
	}
}

// Any reports whether there is a request at all.
func (q *Requests) Any() bool { return q.Made != nil || len(q.words) > 0 }

// Reach reports whether a route such as "orders/{id}/items" may have been asked for: all of its fixed words were.
func (q *Requests) Reach(route string) bool {
	if q.Made != nil {
		return q.Made(route)
	}
	var fixed []string
	for segment := range strings.SplitSeq(route, "/") {
		if !strings.Contains(segment, "{") {
			fixed = append(fixed, pieces(segment)...)
		}
	}
	if len(fixed) == 0 {
		return q.words["/"] || len(q.words) > 0 && strings.Contains(route, "{")
	}
	return !slices.ContainsFunc(fixed, func(word string) bool { return !q.words[word] })
}
