package php

import (
	"path"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/scan"
)

// This file sets aside what code only registers under a key, until other code uses that key.
// Neither "Mailer::class" nor a closure loads anything where it is written.

const (
	// registrars are methods that take a key and what it stands for, or a closure whose parameter is the key.
	registrars argv.Words = "bind bindIf singleton singletonIf scoped set when policy listen define composer directive macro command for " +
		"renderable reportable render report"
	// replacers are those by which a test puts something else in the container.
	replacers argv.Words = "bind singleton instance swap mock spy"
)

// quoted returns the word that the process names for a string.
func quoted(text string) string { return "'" + text }

// deferRegistered sets aside the registration at a token, if there is one, and reports whether it did.
func (p *process) deferRegistered(s *source, i int) bool {
	tokens := s.tokens
	isCall := tokens.At(i-1).IsMark(">:") && tokens.At(i+1).Is("(")
	if p.isTest(s.file) {
		if class, _ := s.classConstant(i + 2); isCall && replacers.Has(tokens[i].Text) {
			p.fakes[class] = append(p.fakes[class], s.file)
		}
		return false
	}
	var isUsed func() bool
	value := i + 1 // what comes before it is blanked
	switch class, next := s.classConstant(i); {
	case isCall && registrars.Has(tokens[i].Text):
		isUsed = p.registration(s, i+2)
	case class != "" && tokens.Spells(next, "=", ">"):
		value = next + 2
		isUsed = p.usesClass(s, class, value)
	case tokens[i].Kind == scan.Literal && tokens.Spells(i+1, "=", ">") && p.isEntryOfTable(s, i):
		isUsed = p.usesString(tokens[i].Text)
	case tokens.Spells(i+1, ":", ":", "observe", "("):
		observer, _ := s.classConstant(i + 5)
		p.registered = append(p.registered, p.autoloader.find(s.class(tokens[i].Text)), p.autoloader.find(observer))
		isUsed = p.usesClass(s, s.class(tokens[i].Text), i+5)
	}
	if isUsed != nil {
		p.calls.Defer(tokens[value:tokens.Find(value, ";,")], isUsed)
		clear(tokens[i:value])
	}
	return isUsed != nil
}

// classConstant returns the class in "Name::class" at a token, or "", and the index after that.
func (s *source) classConstant(i int) (class string, next int) {
	name, next := s.name(i)
	if name == "" || !s.tokens.Spells(next, ":", ":", "class") {
		return "", i
	}
	return s.class(name), next + 3
}

// registration returns when the arguments of a registrar, from a token on, come to be used. It returns nil if that cannot be told.
func (p *process) registration(s *source, i int) func() bool {
	tokens := s.tokens
	if class, next := s.classConstant(i); class != "" {
		return p.usesClass(s, class, next+1)
	}
	if isClosure(tokens, i) && !tokens.At(i-2).Is("when") {
		name, _ := s.name(i + 2)
		return p.usesClass(s, s.class(name), i)
	}
	class, _ := s.classConstant(i + 2)
	mayBeLaravels := p.isLaravel && argv.Words("bind singleton scoped when").Has(tokens[i-2].Text) // as its 'translator' is
	if tokens.At(i).Kind == scan.Literal && (class != "" || isClosure(tokens, i+2)) && !mayBeLaravels {
		return p.usesString(tokens[i].Text)
	}
	return nil
}

func isClosure(tokens scan.Tokens, i int) bool {
	if tokens.At(i).Is("static") {
		i++
	}
	return tokens.Spells(i, "fn", "(") || tokens.Spells(i, "function", "(")
}

// usesClass returns a test for the use of one of the project's classes as the key of the value at a token.
// A framework asks for its own classes unseen.
func (p *process) usesClass(s *source, key string, value int) func() bool {
	if p.autoloader.find(key) == "" {
		return nil
	}
	class, _ := s.classConstant(value)
	isPolicy, isListener := strings.HasSuffix(class, "Policy"), strings.HasPrefix(key, "App/Events/")
	return func() bool {
		isAskedFor := p.classes[key] || !p.isLaravel && slices.Contains(p.injectable, key)
		return isAskedFor && p.fakes[key] == nil && (!isPolicy || p.namesAny(authorizers)) && (!isListener || !p.isFaked("Event"))
	}
}

// usesString returns a test for the use of a key such as a command, an alias or an attribute.
func (p *process) usesString(text string) func() bool {
	key := argv.At(strings.Fields(text), 0)
	switch {
	case key == "providers" || key == "*":
		return nil
	case p.isLaravel && (key == "web" || key == "api"): // a group of middleware
		return func() bool { return p.calls.Named(routed + key) }
	}
	return func() bool { return p.calls.Named(quoted(key)) || p.calls.Named(key) || p.calls.Asked(key) }
}

// isEntryOfTable reports whether the key at a token gives classes that are looked up by it, rather than by a library or in a loop.
func (p *process) isEntryOfTable(s *source, key int) bool {
	value := key + 3
	if s.tokens.At(value).Is("[") {
		value++
	}
	if class, _ := s.classConstant(value); class == "" || p.isRoutes(s.file) || strings.Contains(s.tokens[key].Text, "/") {
		return false
	}
	return p.isLaravel || !s.hasLoop && !p.run.Disk.IsFile(path.Join(p.project, "config/bundles.php"))
}

// enclosingCall returns the index of the word before the "(" around a token, or -1.
func enclosingCall(tokens scan.Tokens, i int) int {
	for at := i - 1; at >= max(i-maxListTokens, 0) && !tokens[at].IsMark(";{"); at = tokens.Opener(at) - 1 {
		if tokens[at].Is("(") {
			return at - 1
		}
	}
	return -1
}
