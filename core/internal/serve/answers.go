package serve

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/shell"
	"github.com/portao-gate/portao/core/internal/tool"
	"github.com/portao-gate/portao/core/internal/web"
)

// This file reads from a command's status and output what became of its requests.

// unreachable is what clients print when no answer came, and what a reader of JSON prints when given nothing.
var unreachable = []string{
	"Failed to connect", "Connection refused", "Couldn't connect", "Empty reply from server", "Connection reset",
	"Operation timed out", "Read error", "ECONNREFUSED", "fetch failed", "net::ERR_", "NS_ERROR_", "ConnectError", "ConnectionError",
	"Unable to connect", "Request timed out", "curl: option ", "curl: (", "Expecting value: line 1 column 1",
}

// noSuchRoute is in the frameworks' own answers to a path or method for which they have no handler, or to a missing login.
var noSuchRoute = []string{
	`{"detail":"Not Found"}`, `"detail": "Not Found"`, "Method Not Allowed", `"type":"missing","loc"`, `_parsing","loc"`,
	"<title>404 Not Found</title>", "<title>Page not found at ", "<title>Not Found</title>", "404 page not found",
	"Cannot GET /", "Cannot POST /", "Cannot PUT /", "Cannot PATCH /", "Cannot DELETE /", "No route matches [",
	`{"detail":"Not authenticated"}`, "Authentication credentials were not provided", "CSRF verification failed", "<title>401 Unauthorized</title>",
}

// client is what the arguments of one call say of its output.
type client struct {
	prints      bool       // it prints something of an answer, and nothing of its own without one
	piped       bool       // the next step reads what it prints
	saves       string     // the file that takes the answer
	showsStatus bool       // it prints the answer's status line
	codeOnly    bool       // a bare number in the output is a status
	follows     bool       // it follows redirects
	httpError   argv.Words // the statuses with which it exits after an answer of 400 or above
}

// Keys in the Tally of a command's requests so far: all, and those whose clients print a status.
const (
	allRequests        = "serve requests"
	requestsWithStatus = "serve statuses"
)

// send describes a call that makes requests. It needs no prediction, and costs nothing unless a file is dirty.
func send(c *tool.Call, cl client, requests []web.Request) {
	if len(requests) == 0 {
		return
	}
	c.Slow()
	if c.OutputFile() != "" {
		cl.prints, cl.saves = false, cmp.Or(cl.saves, c.OutputFile())
	}
	cl.piped = cl.prints && c.Captured()
	tallies := []string{allRequests}
	if cl.showsStatus || cl.codeOnly {
		tallies = append(tallies, requestsWithStatus)
	}
	places := map[string]int{} // of the call's first request, in each count
	for _, key := range tallies {
		places[key] = c.Tally[key]
		c.Tally[key] += len(requests)
	}
	c.In(nil).Then(func(r *tool.Run) {
		if r.Done() {
			return
		}
		statuses := statusesIn(r.Outcome.Output, cl.codeOnly)
		for i, request := range requests {
			for key, place := range places {
				if len(statuses) == r.Tally[key] {
					request.Status = statuses[place+i]
				}
			}
			if len(statuses) > 0 && r.Tally[allRequests] == 1 {
				request.Status = statuses[len(statuses)-1] // after redirects or retries
			}
			deliver(r, cl.exchange(r, request), 0)
		}
	})
}

// exchange adds to a request what the command's output shows of its answer.
func (cl client) exchange(r *tool.Run, request web.Request) exchange {
	e := exchange{Request: request, follows: cl.follows, unrouted: occurrences(r, noSuchRoute) >= r.Tally[allRequests]}
	switch {
	case e.Status == noStatus:
		e.Status = 0
	case e.Status != 0, cl.wasAnswered(r):
		e.answered = true
	case cl.endedOnHTTPError(r):
		e.answered, e.unrouted = true, true // which error it was is not known
	}
	return e
}

// failed reports whether the step is known to have failed.
func failed(r *tool.Run) bool { return r.Trace.Succeeded(r.Step) == shell.No }

// wasAnswered needs a success, or else some output that can only be an answer.
func (cl client) wasAnswered(r *tool.Run) bool {
	switch {
	case r.Trace.ProvenSuccess(r.Step) == shell.Yes:
		return true
	case failed(r), r.Said(unreachable...):
		return false
	case cl.piped && matchedNext(r):
		return true
	}
	if cl.savedAnswer(r) {
		return true
	}
	return cl.prints && strings.TrimSpace(withoutEchoes(r)) != ""
}

// savedAnswer reports whether the command has put something into the file that takes the answer.
func (cl client) savedAnswer(r *tool.Run) bool {
	info, err := r.Disk.Stat(cl.saves)
	return cl.saves != "" && err == nil && info.Size() > 0 && info.ModTime().After(r.Outcome.Started)
}

// matchedNext reports whether the next step is a grep that found something in its input.
func matchedNext(r *tool.Run) bool {
	i := slices.Index(r.Trace.Steps, r.Step) + 1
	if i == len(r.Trace.Steps) {
		return false
	}
	next := r.Trace.Steps[i]
	o := argv.Grammar{Cluster: true}.Parse(argv.From(next.Args, 1))
	return argv.At(next.Args, 0) == "grep" && len(o.Operands) == 1 && r.Trace.ProvenSuccess(next) == shell.Yes
}

func (cl client) endedOnHTTPError(r *tool.Run) bool {
	return failed(r) && cl.httpError.Has(strconv.Itoa(r.Outcome.Code))
}

// withoutEchoes returns the output less what the command's own echoes account for.
func withoutEchoes(r *tool.Run) string {
	output := r.Outcome.Output
	for _, step := range r.Trace.Steps {
		if name := argv.At(step.Args, 0); name != "echo" && name != "printf" {
			continue
		}
		text := strings.ReplaceAll(strings.Join(step.Args[1:], " "), `\n`, " ")
		for word := range strings.FieldsSeq(strings.ReplaceAll(text, shell.Unknown, " ")) {
			output = strings.Replace(output, word, "", 1)
		}
		if !shell.Known(text) {
			output = strings.TrimRight(strings.TrimSpace(output), "0123456789") // as from "echo $?" or "echo $!"
		}
	}
	if strings.TrimSpace(output) == "0" {
		return "" // what "wc" or "grep -c" makes of nothing
	}
	return output
}

// noStatus stands for curl's "000".
const noStatus = -1

// statusLeads come before the status in curl's, wget's and HTTPie's output.
var statusLeads = []string{"HTTP/1.0 ", "HTTP/1.1 ", "HTTP/2 ", "awaiting response... ", "returned error: "}

// statusesIn returns the statuses that an output shows, in order. With bare set, a number that ends a line is one.
func statusesIn(output string, bare bool) (statuses []int) {
	for line := range strings.Lines(output) {
		line = strings.TrimSpace(line)
		word := ""
		for _, lead := range statusLeads {
			if before, rest, found := strings.Cut(line, lead); found && !strings.Contains(before, `"`) {
				word, _, _ = strings.Cut(rest, " ")
			}
		}
		if word == "" && bare {
			word = bareStatus(line)
		}
		if word == "000" {
			statuses = append(statuses, noStatus)
		} else if status := web.Status(word); status >= 200 {
			statuses = append(statuses, status)
		}
	}
	return statuses
}

// bareStatus finds what curl's --write-out put at the end of a line, or at its start.
func bareStatus(line string) string {
	line = strings.TrimRight(line, "])") // as in "[%{http_code}]"
	digits := line[len(strings.TrimRight(line, "0123456789")):]
	if len(digits) == 3 && !strings.HasSuffix(line, "."+digits) {
		return digits
	}
	words := strings.Fields(line)
	i := slices.IndexFunc(words[:min(len(words), 2)], func(word string) bool { return word == "000" || web.Status(word) != 0 })
	return argv.At(words, i)
}

// occurrences returns how often the output holds the commonest of some marks.
func occurrences(r *tool.Run, marks []string) (n int) {
	for _, mark := range marks {
		n = max(n, strings.Count(r.Outcome.Output, mark))
	}
	return n
}
