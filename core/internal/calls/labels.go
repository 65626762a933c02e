package calls

import (
	"strings"

	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/scan"
	"github.com/portao-gate/portao/core/internal/substr"
)

// This file reads what a handler is registered under: the path of a route, the name of a command, or a key.

// routeVerbs name the method of a route.
const routeVerbs argv.Words = "get post put patch delete head options"

// registrars, and names that start with one of registrarPrefixes, keep a function for later.
const registrars = routeVerbs + " all any match method methodfunc route path re_path url on once command tool resource prompt subscribe action websocket"

var registrarPrefixes = []string{"register", "handle", "add", "set"}

func isRegistrar(callee string) bool {
	callee = strings.ToLower(callee)
	return registrars.Has(callee) || substr.HasAnyPrefix(callee, registrarPrefixes...)
}

// label is what a handler is registered under: all of some words, or else any one of some others.
type label struct {
	all          []*Symbol
	any          []string
	group        *Symbol // what a command is registered on, if that is known
	table        *Symbol // what keeps it under a key, if that is known
	isRoute      bool
	isCommand    bool
	isSubcommand bool // the command line chooses it, or one of the others
	isKey        bool // of a table, which the program itself looks up
}

// nameKeys give the name of a command that is described by an object.
const nameKeys argv.Words = "Use Name name command path"

// commandVerbs add a subcommand to a program, and actionKeys give the function of one that is described by an object.
const (
	commandVerbs argv.Words = "command add_parser"
	actionKeys   argv.Words = "Run RunE PreRun PreRunE PostRun PostRunE Action handler"
)

// labelOfCall reads the label from a call whose "(" is at open. It reports false if the first argument is no string.
func (r *Reader) labelOfCall(open int) (label, bool) {
	verb := strings.ToLower(r.Tokens.At(open - 1).Text)
	text, found := r.firstString(open)
	if !found && routeVerbs.Has(verb) { // route("/a").get(f)
		if route := r.earlierInChain(open, "route"); route > 0 {
			open = route
			text, found = r.firstString(open)
		}
	}
	// Handle("GET", "/a", f), or Match([]string{"GET"}, "/a", f)
	if second := r.Tokens.At(r.Tokens.Find(open+1, ",") + 1); second.Kind == scan.Literal && r.Exact && strings.HasPrefix(second.Text, "/") {
		return r.routeLabel(open, strings.ToLower(text), second.Text), true
	}
	if verb == "match" || verb == "method" {
		return label{}, false
	}
	if strings.Contains(text, "/") || routeVerbs.Has(verb) || verb == "path" || verb == "route" {
		return r.routeLabel(open, verb, text), found
	}
	isSubcommand := commandVerbs.Has(verb)
	return label{any: firstWord(text), group: r.groupAt(open), isSubcommand: isSubcommand, isCommand: isSubcommand || substr.ContainsAny(verb, "command", "tool")}, found
}

// firstString returns the fixed text of a call's first argument, and whether that is made of strings.
func (r *Reader) firstString(open int) (text string, found bool) {
	for i, end := open+1, r.Tokens.Find(open+1, ","); i < end; i++ {
		t := r.Tokens[i]
		switch {
		case t.IsString():
			text, found = scan.Extend(text, t.Text), true
		case found && t.Kind == scan.Word && r.isMember(i) && r.Tokens.At(i+1).Is(")"): // f"/{Endpoint.search}"
			text = scan.Extend(text, t.Text)
		case t.Nesting() > 0 && !found:
			return "", false
		}
	}
	return text, found
}

// earlierInChain returns the "(" of the nearest call of a method in "a.b(…).c(…)", before the one at open, or 0.
func (r *Reader) earlierInChain(open int, method string) int {
	for steps := 0; steps < maxLookBack && r.Tokens.Spells(open-3, ")", "."); steps++ {
		open = r.Tokens.Opener(open - 3)
		if r.Tokens.At(open - 1).Is(method) {
			return open
		}
	}
	return 0
}

// routeLabel asks for the verb and every fixed part of a route's path, or else for the name that the call at open gives it.
func (r *Reader) routeLabel(open int, verb, route string) label {
	l := label{isRoute: true}
	if method, rest, both := strings.Cut(route, " "); both { // "GET /a"
		verb, route = strings.ToLower(method), rest
	}
	l.all = r.pathParts(routePrefix(r.groupAt(open)) + "/" + route)
	if len(l.all) == 0 {
		l.all = r.pathParts(r.groupPath(open))
	}
	if route == "/" && r.Tokens.At(open-3).Is("app") {
		l.all = append(l.all, r.word(pathPart, ""))
	}
	if routeVerbs.Has(verb) {
		l.all = append(l.all, r.word(plain, verb))
	}
	for i, end := open, r.Tokens.Closer(open); i < end; i = max(r.Tokens.Find(i+1, ","), i+1) {
		if r.Tokens.Spells(i+1, "name", "=") {
			l.any = append(l.any, wordsOf(r.Tokens.At(i+3).Text)...)
		}
	}
	return l
}

// pathParts returns the words in the fixed segments of a route's path.
func (r *Reader) pathParts(route string) (parts []*Symbol) {
	for segment := range strings.SplitSeq(route, "/") {
		if !strings.ContainsAny(segment, ":{<*(") {
			for each := range wordsIn(segment) {
				parts = append(parts, r.word(pathPart, each))
			}
		}
	}
	return parts
}

// labelAt returns the label under which the value that starts at i is kept.
func (r *Reader) labelAt(i int) (label, bool) {
	var key scan.Token
	if r.Tokens.Spells(i-2, "]", "=") {
		key = r.Tokens.At(i - 3)
	} else if r.Tokens.At(i - 1).Is(":") {
		key = r.Tokens.At(i - 2)
	}
	if key.Kind == scan.Literal {
		return label{any: wordsOf(key.Text), isKey: true}, true
	}
	open, _ := r.enclosing(i)
	bracket, callee, firstValue := r.Tokens.At(open), r.Tokens.At(open-1), r.Tokens.At(open+3)
	switch {
	case bracket.Is("{") && firstValue.Kind == scan.Literal && nameKeys.Has(r.Tokens[open+1].Text): // {Use: "add", Run: f}
		isSubcommand := actionKeys.Has(key.Text) && (r.Exact || r.Tokens[open+1].Is("command"))
		return label{isCommand: true, isSubcommand: isSubcommand, any: firstWord(firstValue.Text)}, true
	case !bracket.Is("("):
	case callee.Is("action"): // command("add").option(…).action(f)
		if command := r.earlierInChain(open, "command"); command > 0 {
			return r.labelOfCall(command)
		}
	case callee.Is("set_defaults") && r.started && r.parserOf(open) > 0:
		return r.labelOfCall(r.parserOf(open))
	case isRegistrar(callee.Text):
		return r.labelOfCall(open)
	case callee.Kind == scan.Word && r.Tokens.At(r.chainStart(open-1)-1).IsMark(",("): // get("/a", withLogin(f))
		if l, labelled := r.labelAt(r.chainStart(open - 1)); l.isRoute {
			return l, labelled
		}
	}
	return label{}, false
}

// gate returns a symbol that leads to another once a word is used too.
func gate(needs, to *Symbol) *Symbol {
	return &Symbol{Kind: branch, progress: progress{links: []link{{to: to, needs: needs}}}}
}

// linkLabelled links to a handler, for when its label is used.
func (r *Reader) linkLabelled(l label, handler *Symbol) {
	if l.isSubcommand && r.skipsCommand(l) {
		return
	}
	l.isCommand = l.isCommand || r.Symbol.AtLoad && !l.isKey
	as := plain
	if l.isRoute || l.isCommand {
		handler, as = gate(r.dispatched(), r.withinGroup(l.group, handler)), argument
	}
	for _, text := range l.any {
		r.LinkIf(r.word(as, text), handler, whenLabelled)
	}
	switch {
	case l.isRoute && r.Dispatches == nil:
		for _, needed := range l.all {
			handler = gate(needed, handler)
		}
		r.Link(handler, whenLabelled)
	case l.isRoute: // a request went to it, which leaves no doubt of the way to its registration
		r.Link(handler, whenLabelled)
		r.answering = append(r.answering, chain{handler, r.Symbol, fromCommand + whenLabelled})
	case r.started && (l.isSubcommand || l.table != nil):
		r.offer(l, handler)
	case l.isKey || r.started:
		r.Link(handler, whenKeyUnknown)
	case !l.isCommand:
		r.Link(handler, whenUnlabelled)
	}
}
