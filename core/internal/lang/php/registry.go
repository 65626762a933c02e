package php

import (
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/scan"
)

// This file sets aside what code only registers under a key, until other code uses that key.
// Neither "Mailer::class" nor a closure loads anything where it is written.

const (
	// registrars are methods that take a key and what it stands for, or a closure whose parameter is the key.
	registrars argv.Words = "bind singleton scoped set policy listen addListener define composer directive macro command for " +
		"renderable reportable render report"
	// replacers are those by which a test puts something else in the container.
	replacers argv.Words = "bind singleton instance swap mock spy"
	quoted    string     = "'" // comes before a string, as a word of the process
)

// deferRegistered sets aside the registration at a token, if there is one, and reports whether it did.
func (p *process) deferRegistered(s *source, i int) bool {
	tokens := s.tokens
	isCall := tokens.At(i-1).IsMark(">:") && tokens.At(i+1).Is("(")
	if s.isTest {
		if class, _ := s.classConstant(i + 2); isCall && replacers.Has(tokens[i].Text) {
			p.countFake(s, class)
		} else if tokens.Spells(i+1, ":", ":", "fake") {
			p.countFake(s, tokens[i].Text)
		}
		p.noteExpectation(tokens, i)
		return false
	}
	var isUsed func() bool
	value := i + 1 // what comes before it is blanked
	switch class, next := s.classConstant(i); {
	case class != "" && tokens.At(i-1).Is("(") && tokens.Spells(next, ",", "new"): // the value is built at once
		clear(tokens[i:next])
	case isCall && registrars.Has(tokens[i].Text) && !tokens.At(tokens.Find(i+2, ",")+1).Is("new"):
		isUsed = p.registration(s, i)
	case class != "" && tokens.Spells(next, "=", ">"):
		value = next + 2
		isUsed = p.usesClass(s, class, value)
	case tokens[i].Kind == scan.Literal && tokens.Spells(i+1, "=", ">") && p.isEntryOfTable(s, i):
		isUsed = p.usesString(tokens[i].Text)
	case tokens.Spells(i+1, ":", ":", "observe", "("):
		observer, _ := s.classConstant(i + 5)
		p.waiting, p.registered = append(p.waiting, s.class(tokens[i].Text)), append(p.registered, p.autoloader.find(observer))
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

// registration returns when the arguments of the registrar at a token come to be used, or nil if that cannot be told.
func (p *process) registration(s *source, registrar int) func() bool {
	const closures argv.Words = "fn function static"
	key := s.tokens.At(registrar + 2)
	if class, next := s.classConstant(registrar + 2); class != "" {
		return p.usesClass(s, class, next+1)
	}
	if parameter, _ := s.name(registrar + 4); closures.Has(key.Text) {
		return p.usesClass(s, s.class(parameter), registrar)
	}
	class, _ := s.classConstant(registrar + 4)
	mayBeLaravels := p.isLaravel && replacers.Has(s.tokens[registrar].Text) // as its 'translator' is
	if key.Kind == scan.Literal && (class != "" || closures.Has(s.tokens.At(registrar+4).Text)) && !mayBeLaravels {
		return p.usesString(key.Text)
	}
	return nil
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
		return isAskedFor && !p.isFaked(key) && (!isPolicy || p.namesAny(authorizers)) && (!isListener || !p.isFaked("Event"))
	}
}

// usesString returns a test for the use of a key such as a command, an alias or an attribute.
func (p *process) usesString(text string) func() bool {
	key := argv.At(strings.Fields(text), 0)
	if p.isLaravel && (key == "web" || key == "api") { // a group of middleware
		key = routed + key
	}
	isMet := p.calls.Meets(key)
	words := argv.Words(quoted + key + " " + key + " " + string(observed(key)))
	return func() bool {
		return key == "providers" || strings.Contains(key, "*") || p.namesAny(words) || p.calls.Asked(key) || !p.isLaravel && isMet()
	}
}

// isEntryOfTable reports whether the key at a token gives classes or a closure that are looked up by it, rather than by Symfony or in a loop.
func (p *process) isEntryOfTable(s *source, key int) bool {
	class, _ := s.classConstant(key + 3 + max(s.tokens.At(key+3).Nesting(), 0))
	if isClosure := argv.Words("fn function static").Has(s.tokens.At(key + 3).Text); class == "" && (!isClosure || p.isLaravel) || p.isRoutes(s.file) || strings.Contains(s.tokens[key].Text, "/") {
		return false
	}
	return p.isLaravel || !s.hasLoop && !p.run.Disk.IsFile(p.project+"/config/bundles.php")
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
