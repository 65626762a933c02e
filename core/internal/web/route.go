package web

import (
	"hash/fnv"
	"slices"
	"strconv"
	"strings"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/substr"
)

// Route is the segments of a request's path. Each is a hash, since a path is command text and may hold a secret.
type Route []string

// maxSegments bounds a route, and with it the work of matching one.
const maxSegments = 32

// NewRoute reads a path. A query or fragment is dropped.
func NewRoute(path string) Route {
	var route Route
	for _, segment := range Segments(path[:strings.IndexAny(path+"?", "?#")]) {
		route = append(route, hashSegment(disk.UnescapeURL(segment)))
	}
	return route
}

// Segments splits a path or a pattern at its slashes.
func Segments(path string) []string {
	segments := strings.FieldsFunc(path, func(r rune) bool { return r == '/' })
	return segments[:min(len(segments), maxSegments)]
}

func hashSegment(segment string) string {
	sum := fnv.New32a()
	sum.Write([]byte(segment))
	return strconv.FormatUint(uint64(sum.Sum32()), 36)
}

// StartsWith reports whether the route's first segments are exactly those of a path.
func (r Route) StartsWith(path string) bool {
	prefix := NewRoute(path)
	return len(prefix) <= len(r) && slices.Equal(r[:len(prefix)], prefix)
}

// Matches reports whether the whole route fits a pattern as routers write them:
// "/cart/:id", "/cart/{id}", "cart/<int:id>/", "/cart/[id]", "/files/*".
func (r Route) Matches(pattern string) bool {
	// ends[i] says that the pattern so far can take the first i segments.
	ends := make([]bool, len(r)+1)
	ends[0] = true
	for _, part := range Segments(pattern) {
		next := make([]bool, len(r)+1)
		for i := range next {
			takesOne := i > 0 && ends[i-1] && (isParameter(part) || r[i-1] == hashSegment(part))
			takesMore := i > 0 && next[i-1] && takesRest(part)
			next[i] = takesOne || takesMore || ends[i] && isOptional(part)
		}
		ends = next
	}
	return ends[len(r)]
}

// Covers is Matches for a pattern of which only some part is known: the route must hold each of its fixed segments.
func (r Route) Covers(pattern string) bool {
	if Fixed(pattern) == 0 {
		return r.Matches(pattern)
	}
	return !slices.ContainsFunc(Segments(pattern), func(part string) bool {
		return !isParameter(part) && !slices.Contains(r, hashSegment(part)) && !slices.Contains(r, hashSegment(strings.ToLower(part)))
	})
}

// isParameter reports whether a segment of a pattern stands for any text.
func isParameter(segment string) bool { return strings.ContainsAny(segment, `:{<[(*\`) }

// takesRest reports whether a segment of a pattern stands for any number of segments.
func takesRest(segment string) bool {
	return substr.ContainsAny(segment, "*", "...", ":path}", "<path:")
}

// isOptional reports whether a segment of a pattern may stand for nothing.
func isOptional(segment string) bool {
	return takesRest(segment) || strings.HasPrefix(segment, "[[") || strings.HasPrefix(segment, ":") && strings.HasSuffix(segment, "?")
}

// Fixed counts a pattern's segments that are no parameter. Of two patterns that match, routers prefer the one with more.
func Fixed(pattern string) int { return len(slices.DeleteFunc(Segments(pattern), isParameter)) }
