package calls

import (
	"strings"
	"unicode"

	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/scan"
	"github.com/portao-gate/portao/core/internal/substr"
)

// This file reads strings and keys. In a test they are its input, and elsewhere they may select a branch.

// literal says that running code uses the string at i.
func (r *Reader) literal(i int) {
	text := r.Tokens[i].Text
	switch {
	case r.File.IsTest:
		r.startedBy(i)
		if r.isInput(i) {
			r.requested(text)
			r.givenByTest(i)
		}
		return
	case strings.ContainsAny(text, " /") || r.isLabel(i):
		return
	case r.Tokens.At(i-4).Is("getattr") || r.Tokens.At(i-1).Is("[") && r.Tokens.Spells(i+1, "]", "("):
		r.Link(r.word(memberName, text), 0)
	}
	if r.Spells != nil && (r.function.Kind == Value || !r.Symbol.AtLoad) {
		r.Spells(r, text)
	}
	for each := range wordsIn(text) {
		r.saysValue(plain, each, i, i+1)
	}
}

// describers take a string that is a test's title or its expected result, and so no input.
const describers argv.Words = "it test describe Run Errorf Fatalf Fatal Error Logf"

// isInput reports whether the string at i in a test may be given to the code that it tests.
func (r *Reader) isInput(i int) bool {
	previous, next, callee := r.Tokens.At(i-1), r.Tokens.At(i+1), r.Tokens.At(i-2)
	isSubscript := previous.Is("[") && previous.Glued && (callee.Kind == scan.Word || callee.Nesting() < 0)
	isMatcher := strings.HasPrefix(callee.Text, "to") && r.Tokens.At(i-3).Is(".") // toEqual("x")
	describes := previous.Is("(") && callee.Kind == scan.Word && (isMatcher || describers.Has(callee.Text))
	compared := next.Is("in") || next.Is("not") || previous.Is("=") && r.Tokens.At(i-2).Is("=")
	return !isSubscript && !describes && !compared && previous.Kind != scan.Layout
}

// givenByTest notes the words of a test's input.
func (r *Reader) givenByTest(i int) {
	text := r.Tokens[i].Text
	isKey, isName := r.Tokens.At(i+1).Is(":"), r.Tokens.At(i-2).Is("name") || r.Tokens.At(i-2).Is("Name")
	for each := range wordsIn(text) {
		r.Link(r.word(plain, each), 0)
		if strings.HasPrefix(each, "--") || isKey {
			r.Link(r.option(each), 0)
		}
	}
	isArgument := isName || !isKey && r.Tokens.At(i-1).IsMark("([,{")
	if isArgument && len(text) <= longestLabel && !isProse(text) {
		r.givenAsCommand(text)
	}
}

// givenAsCommand notes the first few words of what may be a command line, since one of them names the command.
func (r *Reader) givenAsCommand(line string) {
	const wordsOfCommand = 3
	for range wordsOfCommand {
		var field string
		field, line, _ = strings.Cut(line, " ")
		for first := range wordsIn(field) {
			r.Link(r.word(argument, first), 0)
			break
		}
	}
}

// isProse tells a title, a message or a file's content from a command line.
func isProse(text string) bool {
	const wordsOfSentence = 6
	spaces := strings.Count(text, " ")
	if spaces == 0 {
		return false
	}
	hasOptions := strings.Contains(text, " -")
	return unicode.IsUpper(rune(text[0])) || substr.ContainsAny(text, "\n", `\n`, "# ") || spaces >= wordsOfSentence && !hasOptions
}

// requested notes the parts of a path that a test may ask a server for.
func (r *Reader) requested(text string) {
	route, _, _ := strings.Cut(text, "?")
	if !strings.Contains(route, "/") || strings.Contains(route, " ") {
		return
	}
	if route == "/" {
		r.Link(r.word(pathPart, ""), 0)
	}
	for each := range wordsIn(route) {
		r.Link(r.word(pathPart, each), 0)
	}
}

// memberInTest notes a member that may give a request's method or part of its path, as in client.post or f"/{Page.home}".
func (r *Reader) memberInTest(i int) {
	name := r.Tokens[i].Text
	if verb := strings.TrimPrefix(name, "Method"); len(verb) <= len("options") && routeVerbs.Has(strings.ToLower(verb)) {
		r.Link(r.word(plain, strings.ToLower(verb)), 0)
	}
	r.mayDispatch(name)
	before := r.Tokens.At(r.chainStart(i) - 2)
	if before.Kind == scan.Template && strings.HasSuffix(before.Text, "/") {
		r.requested("/" + name)
	}
}

// isLabel reports whether the string at i is a key, or what a call registers something under.
func (r *Reader) isLabel(i int) bool {
	isKey := r.Tokens.At(i+1).Is(":") || r.Tokens.Spells(i+1, "]", "=")
	return isKey || r.Tokens.At(i-1).Is("(") && isRegistrar(r.Tokens.At(i-2).Text)
}

// isDispatcher recognises the names by which a test sends a request or a command through a framework,
// and those of what builds such a framework's object, as newApp or create_app. It is asked of every word of a test.
func isDispatcher(name string) bool {
	switch name {
	case "client", "Client", "test_client", "TestClient", "AsyncClient", "APIClient", "supertest", "request", "requests", "inject",
		"fetch", "axios", "httpx", "httptest", "ServeHTTP", "app", "dispatch", "emit", "callTool", "call_tool", "CallTool",
		"CliRunner", "runner", "invoke", "call_command", "Execute", "ExecuteC", "ExecuteContext", "parseAsync", "main", "stdin",
		"fireEvent", "userEvent", "click", "trigger", "simulate":
		return true
	}
	return strings.HasSuffix(name, "App") || strings.HasSuffix(name, "_app") || strings.HasSuffix(name, "Router") ||
		strings.HasSuffix(name, "RootCmd") || strings.HasSuffix(name, "RootCommand") || strings.HasSuffix(name, "Program")
}

// mayDispatch notes a name that a test uses.
func (r *Reader) mayDispatch(name string) {
	if !r.hasDispatched && isDispatcher(name) {
		r.Link(r.dispatched(), 0)
		r.hasDispatched = true
	}
}

// sets notes that the name at i is given a value.
func (r *Reader) sets(i int) {
	if r.File.IsTest {
		r.Link(r.option(r.Tokens[i].Text), 0)
	} else if r.function.Kind == Function && r.isMember(i) {
		r.Link(r.option(r.Tokens[i].Text), setInCode)
	}
}
