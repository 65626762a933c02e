package php

import (
	"path"
	"strconv"
	"strings"

	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/scan"
	"github.com/portao-gate/portao/core/internal/symbols"
)

// source is one file, as it is read from top to bottom.
type source struct {
	file      string
	tokens    scan.Tokens
	namespace string
	isTest    bool // it is part of the tests that run
	survey
	imports map[string]string // by short name in lower case
}

func readSource(file, text string) *source {
	return &source{file: file, tokens: scan.Split(closingTag+text, dialect), imports: map[string]string{}}
}

// name returns the name at a token with slashes for its backslashes, and the index after it.
func (s *source) name(i int) (name string, next int) {
	for start := i; ; i++ {
		t := s.tokens.At(i)
		switch {
		case i > start && !t.Glued:
			return name, i
		case t.Is(`\`):
			name = scan.Extend(name, "/")
		case t.Kind == scan.Word && t.Text[0] != '$':
			name = scan.Extend(name, t.Text)
		default:
			return name, i
		}
	}
}

// class returns the full name that a name in the code stands for.
func (s *source) class(name string) string {
	if full, ok := strings.CutPrefix(name, "/"); ok {
		return full
	}
	first, rest, _ := strings.Cut(name, "/")
	if imported, ok := s.imports[strings.ToLower(first)]; ok {
		return path.Join(imported, rest)
	}
	return path.Join(s.namespace, name)
}

// use reads the names after "use", as in `A\B as C, D\{E, F}`, and returns the index of the statement's end.
func (s *source) use(i int) int {
	end, group := s.tokens.Find(i, ";"), ""
	if s.tokens.At(i).Is("function") && !symbols.Has(s.tokens[i:end], "as") {
		clear(s.tokens[i:end]) // importing a function does not call it
		return end
	}
	for isClass := !s.tokens.At(i).Is("function") && !s.tokens.At(i).Is("const"); isClass && i < end; i++ {
		var name string
		name, i = s.name(i)
		short := path.Base(name)
		if s.tokens.At(i).Is("as") {
			short, i = s.tokens.At(i+1).Text, i+2
		}
		if s.tokens.At(i).Is("{") {
			group = name
		} else if name != "" {
			s.imports[strings.ToLower(short)] = strings.TrimPrefix(group+name, "/")
		}
	}
	return end
}

// Limits on the expression of a path.
const (
	maxCallDepth = 8
	maxParts     = 12
)

// pathHelpers are Laravel's, such as config_path(). Each names the folder that it starts with, unless it is base_path().
const pathHelpers argv.Words = "base_path app_path config_path database_path public_path"

// value returns the string that the expression at a token yields, such as `dirname(__DIR__) . '/a.php'`, or "" if it is not known.
func (p *process) value(s *source, i, depth int) (text string, next int) {
	for parts := 0; parts < maxParts && depth < maxCallDepth; parts++ {
		var part string
		part, i = p.operand(s, i, depth)
		if part == "" {
			break
		}
		text = scan.Extend(text, part)
		if !s.tokens.At(i).Is(".") {
			return text, i
		}
		i++
	}
	return "", i
}

func (p *process) operand(s *source, i, depth int) (text string, next int) {
	if s.tokens.At(i).Is(`\`) {
		i++
	}
	t := s.tokens.At(i)
	switch {
	case t.Kind == scan.Literal && strings.HasPrefix(t.Text, "$") && t.Quote == '"':
		variable, rest, _ := strings.Cut(t.Text, "/")
		if p.values[variable] == "" {
			return "", i
		}
		return p.values[variable] + "/" + rest, i + 1
	case t.Kind == scan.Literal && t.Quote == '"' && strings.Contains(t.Text, "$"):
		return "", i
	case t.Kind == scan.Literal:
		return t.Text, i + 1
	case t.Is("("):
		text, next = p.value(s, i+1, depth+1)
		return text, next + 1
	case t.Is("__DIR__"):
		return path.Dir(s.file), i + 1
	case t.Is("__FILE__"):
		return s.file, i + 1
	case t.Is("DIRECTORY_SEPARATOR"):
		return "/", i + 1
	case t.Kind == scan.Word && s.tokens.At(i+1).Is("("):
		return p.call(s, i, depth)
	}
	return p.values[t.Text], i + 1
}

// call evaluates the functions that paths are built with.
func (p *process) call(s *source, i, depth int) (text string, next int) {
	function := s.tokens[i].Text
	if !(pathHelpers + " dirname realpath getcwd").Has(function) {
		return "", i
	}
	if function == "getcwd" {
		return p.dir, i + 3
	}
	text, next = p.value(s, i+2, depth+1)
	switch {
	case text == "":
	case function == "dirname":
		levels := 1
		if s.tokens.At(next).Is(",") {
			levels, _ = strconv.Atoi(s.tokens.At(next + 1).Text)
			next += 2
		}
		text = path.Join(text, strings.Repeat("../", min(max(levels, 0), 64)))
	case pathHelpers.Has(function):
		text = path.Join(p.project, strings.TrimPrefix(strings.TrimSuffix(function, "_path"), "base"), text)
	}
	return text, next + 1
}
