package web

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/portao-gate/portao/core/internal/substr"
)

// Log is what a server has printed.
type Log string

// Has reports whether the log holds any of the marks.
func (l Log) Has(marks ...string) bool {
	return substr.ContainsAny(string(l), marks...)
}

// After returns what follows the last of some marks, or the whole log if it has none.
func (l Log) After(marks ...string) Log {
	start := 0
	for _, mark := range marks {
		start = max(start, strings.LastIndex(string(l), mark))
	}
	return l[start:]
}

// PortTaken reports whether the server gave up because another had its port.
func (l Log) PortTaken() bool {
	return l.Has("ddress already in use", "EADDRINUSE", "is already in use", "was already in use", "Connection in use")
}

// bannerWords are in a line in which a server says where it listens.
var bannerWords = []string{"local", "listen", "running", "started", "starting", "serving", "server", "ready", "available on"}

// Ports returns the ports that the server says it listens on.
func (l Log) Ports() (ports []int) {
	for line := range strings.Lines(string(l)) {
		if !isBanner(line) {
			continue
		}
		// A structured log writes addr=:8080 or "port":8080.
		line = strings.ReplaceAll(strings.ToLower(line), `":`, " ")
		fields := strings.FieldsFunc(line, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(`=,"`, r) })
		for i, field := range fields {
			field = strings.Trim(field, `.;()'}`)
			afterListening := i > 1 && fields[i-2] == "listening" && !strings.Contains(field, ":")
			named := i > 0 && strings.HasPrefix(fields[i-1], "port") || afterListening
			if r, local := Parse(field); local && strings.Contains(field, ":") {
				ports = append(ports, r.Port)
			} else if port := Port(field); port != 0 && (named || strings.HasPrefix(field, ":")) {
				ports = append(ports, port)
			}
		}
	}
	return ports
}

// isBanner reports whether a line may say where the server listens, and not where it failed to, or what it connects to.
func isBanner(line string) bool {
	_, isAccess := access(line)
	line = strings.ToLower(line)
	namesOther := substr.ContainsAny(line, "connect", "proxy", "database") && !strings.Contains(line, "listen")
	return !isAccess && substr.ContainsAny(line, bannerWords...) && !namesOther && !substr.ContainsAny(line, "in use", "error")
}

// Requests returns the lines of the access log, oldest first. They have no port.
func (l Log) Requests() (requests []Request) {
	for line := range strings.Lines(string(l)) {
		if r, ok := access(line); ok {
			requests = append(requests, r)
		}
	}
	return requests
}

// SinceAnswered returns what follows the last request that went well.
func (l Log) SinceAnswered() Log {
	start, end := 0, 0
	for line := range strings.Lines(string(l)) {
		end += len(line)
		if r, ok := access(line); ok && r.Status/100 == 2 {
			start = end
		}
	}
	return l[start:]
}

// access reads a line such as `"GET /cart HTTP/1.1" 200 3`, `| 200 | GET "/cart"` or `method=GET path=/cart status=200`.
func access(line string) (Request, bool) {
	line = strings.ReplaceAll(line, `"`, " ")
	for _, key := range []string{" method=", " path=", " uri=", " status="} {
		line = strings.ReplaceAll(line, key, " ")
	}
	fields := strings.Fields(line)
	i := slices.IndexFunc(fields, IsMethod)
	if i < 0 || i+1 == len(fields) || fields[i+1][0] != '/' {
		return Request{}, false
	}
	for _, field := range slices.Concat(fields[i+2:], fields[:i]) {
		if status := Status(field); status != 0 {
			return Request{Method: fields[i], Route: NewRoute(fields[i+1]), Status: status}, true
		}
	}
	return Request{}, false
}

// Status reads a word that is an HTTP status. It returns zero for any other.
func Status(word string) int {
	status, _ := strconv.Atoi(word)
	if len(word) != 3 || status < 100 || status > 599 {
		return 0
	}
	return status
}
