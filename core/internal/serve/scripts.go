package serve

import (
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/internal/shell"
	"github.com/portao-gate/portao/core/internal/substr"
	"github.com/portao-gate/portao/core/internal/tool"
	"github.com/portao-gate/portao/core/internal/web"
)

// What a script holds if it makes requests, and if it makes them through a browser.
var (
	requestCalls = []string{"fetch(", "requests.", "httpx.", "urlopen(", "axios", "http.get(", "http.request(", "Net::HTTP"}
	browserCalls = []string{".goto(", "driver.get(", "cy.visit("}
)

// What a script prints if it failed, and if it failed in a check of its own.
var (
	errorWords   = []string{"Error", "error", "Traceback"}
	failedChecks = []string{"AssertionError", "expect("}
)

// Script describes the requests of a script that has run to its end. Source gives its text, and is called if a file is dirty.
// Paths in it are taken to be below the base, or else below the first address that it holds.
func Script(c *tool.Call, source func() (text, base string)) {
	if c.IsServer() || c.Vetoed() {
		return
	}
	c.In(nil).AfterInner(func(r *tool.Run) {
		if r.Done() || r.Start == shell.No {
			return
		}
		text, base := source()
		browser := substr.ContainsAny(text, browserCalls...)
		if !browser && !substr.ContainsAny(text, requestCalls...) {
			return
		}
		// One that failed in a test of its own still made its requests.
		answered := client{prints: !r.Said(errorWords...)}.wasAnswered(r) || r.Said(failedChecks...) && !r.Said(unreachable...)
		screen := screenOf(text)
		for _, request := range requestsIn(text, base) {
			request.Browser, request.Screen = browser, screen
			deliver(r, exchange{Request: request, answered: answered, follows: true, unrouted: r.Said(noSuchRoute...)}, 0)
		}
		overhear(r, browser)
	})
}

// actsOnPage are in a script that does more than look, or that may leave that to another of the project's files.
var actsOnPage = []string{
	"click", "Click", ".tap(", ".press", ".fill(", ".type(", "check(", ".select", ".hover(", ".drag", ".focus(", "keyboard", "mouse", "dispatch",
	"valuate", "eval(", "InputFiles", "input_files", `"./`, `'./`, `"../`, `'../`,
}

// screenOf returns the routes that a script showed, if it only looks at pages whose addresses it spells out. Otherwise it returns nil.
func screenOf(script string) *web.Screen {
	visits := strings.Split(script, ".goto(")[1:]
	if len(visits) == 0 || substr.ContainsAny(script, actsOnPage...) {
		return nil
	}
	screen := &web.Screen{}
	for _, rest := range visits {
		argument := strings.TrimSpace(rest[:strings.IndexAny(rest+")", ",)")])
		address := strings.Trim(argument, `"'`)
		if len(address) != len(argument)-len(`""`) || strings.ContainsAny(address, `"'?`) {
			return nil
		}
		address = strings.Replace(address, "#", "/", 1) // a route may follow it
		if request, isWhole := web.Parse(address); isWhole {
			screen.Routes = append(screen.Routes, request.Route)
		} else {
			screen.Routes = append(screen.Routes, web.NewRoute(address))
		}
	}
	return screen
}

// requestsIn reads the local addresses among a script's strings.
func requestsIn(text, base string) []web.Request {
	var whole, paths []quoted
	for _, q := range quotedIn(text) {
		if _, local := web.Parse(q.text); local && strings.HasPrefix(q.text, "http") {
			whole = append(whole, q)
		} else if i := strings.Index(q.text, "}/"); i >= 0 && strings.ContainsAny(q.text[:1], "${") {
			paths = append(paths, quoted{q.text[i+1:], q.line, true})
		} else if strings.HasPrefix(q.text, "/") && q.requested {
			paths = append(paths, q)
		}
	}
	// An address that no call is given is the base of the paths.
	if i := slices.IndexFunc(whole, func(q quoted) bool { return !q.requested }); i >= 0 && len(paths) > 0 {
		base = whole[i].text
		whole = slices.Delete(whole, i, i+1)
	}
	for _, q := range paths {
		whole = append(whole, quoted{text: strings.TrimSuffix(base, "/") + q.text, line: q.line})
	}
	var requests []web.Request
	for _, q := range whole[:min(len(whole), maxRequests)] {
		requests = append(requests, localRequests([]string{q.text}, methodOf(q.line, text), false)...)
	}
	return requests
}

// quoted is a string in a script.
type quoted struct {
	text, line string
	requested  bool // its line makes a request
}

// quotedIn returns the strings that open and close on one line, outside comments.
func quotedIn(text string) (found []quoted) {
	for line := range strings.Lines(text) {
		if plain := strings.TrimSpace(line); strings.HasPrefix(plain, "#") || strings.HasPrefix(plain, "//") {
			continue
		}
		requested := substr.ContainsAny(line, slices.Concat(requestCalls, browserCalls, []string{".get(", ".post(", ".put(", ".patch(", ".delete("})...)
		requested = requested && !substr.ContainsAny(line, "base_url", "baseURL")
		for rest := line; strings.ContainsAny(rest, "\"'`"); {
			start := strings.IndexAny(rest, "\"'`")
			inside, after, closed := strings.Cut(rest[start+1:], rest[start:start+1])
			if closed && inside != "" {
				found = append(found, quoted{inside, line, requested})
			}
			rest = after
		}
	}
	return found
}

// methodOf returns the method that a request's line names. If it names none and others do, it may be any.
func methodOf(line, script string) string {
	named := func(text string) string {
		for _, method := range []string{"POST", "PUT", "PATCH", "DELETE"} {
			if substr.ContainsAny(text, "."+strings.ToLower(method)+"(", `"`+method+`"`, "'"+method+"'") {
				return method
			}
		}
		return ""
	}
	if named(line) == "" && (named(script) == "" || strings.Contains(line, ".get(") || substr.ContainsAny(line, browserCalls...)) {
		return "GET"
	}
	return named(line)
}
