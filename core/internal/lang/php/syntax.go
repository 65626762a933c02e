package php

import (
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/internal/change"
	"github.com/portao-gate/portao/core/internal/scan"
	"github.com/portao-gate/portao/core/internal/substr"
	"github.com/portao-gate/portao/core/internal/symbols"
)

var (
	// Comments are read by special too, since "?>" ends those of one line.
	dialect = &scan.Dialect{LongStrings: true, Special: special, SpecialStarts: "?/#<\"`"}
	syntax  = symbols.Syntax{Types: "class interface trait enum", Function: "function", Tests: "test it describe"}
)

// closingTag goes before a file when it is scanned, since a file starts as text outside PHP's tags.
const closingTag = "?>"

func outline(_, source string) change.Outline {
	if strings.Contains(source, "__halt_compiler") {
		return change.Verbatim(source) // what follows it is data
	}
	return change.Read(closingTag+source, dialect, syntax.Functions, symbols.WithoutFinalCommas)
}

func special(s *scan.Scanner) bool {
	rest := s.Rest()
	switch {
	case strings.HasPrefix(rest, closingTag):
		inlineText(s)
	case strings.HasPrefix(rest, "//"), rest[0] == '#' && !strings.HasPrefix(rest, "#["):
		s.Skip(lineComment(rest))
	case strings.HasPrefix(rest, "/*"):
		blockComment(s)
	case strings.HasPrefix(rest, "<<<"):
		return heredoc(s)
	case rest[0] == '"' || rest[0] == '`':
		symbols.String{Opening: rest[:1], Closing: rest[:1], Hole: "{$", Kept: "$", Escapes: true}.Read(s)
	default:
		return false
	}
	return true
}

// lineComment returns the length of one, which a closing tag ends as the line's end does.
func lineComment(text string) int {
	for i := range len(text) {
		if text[i] == '\n' || text[i] == '?' && strings.HasPrefix(text[i:], closingTag) {
			return i
		}
	}
	return len(text)
}

// inlineText reads from a closing tag through the next opening one. All that lies between is printed, so all of it is code.
func inlineText(s *scan.Scanner) {
	if last := s.Last(); len(s.Tokens) > 0 && !last.Is(";") && !last.Is("{") && !last.Is("}") {
		s.Emit(scan.Mark, ";", 0)
	}
	isStart := len(s.Tokens) == 0
	s.Skip(len(closingTag))
	if !isStart && strings.HasPrefix(s.Rest(), "\n") {
		s.Skip(1) // part of the tag
	}
	text, tag := untilOpeningTag(s.Rest())
	if text != "" {
		s.Emit(scan.Other, text, len(text))
	}
	if tag == "<?=" {
		s.Emit(scan.Word, "echo", 0)
	}
	s.Skip(len(tag))
}

// untilOpeningTag returns the text before the first "<?php" or "<?=", and that tag.
func untilOpeningTag(rest string) (text, tag string) {
	for at := 0; ; at += 2 {
		i := strings.Index(rest[at:], "<?")
		if i < 0 {
			return rest, ""
		}
		at += i
		long := rest[at:min(at+len("<?php "), len(rest))]
		if strings.HasPrefix(long, "<?=") {
			return rest[:at], "<?="
		}
		if strings.EqualFold(strings.TrimSpace(long), "<?php") {
			return rest[:at], long[:len("<?php")]
		}
	}
}

// obeyedTags are those of PHPUnit's annotations that change what runs.
var obeyedTags = []string{"test", "dataProvider", "depends", "before", "after", "group", "requires", "runIn", "runTestsIn"}

// blockComment passes over one, unless it is a doc comment with an annotation, such as @dataProvider or @ORM\Column.
func blockComment(s *scan.Scanner) {
	comment := s.Rest()[:scan.Through(s.Rest(), 2, "*/", false)]
	s.Unsure = s.Unsure || !strings.HasSuffix(comment[2:], "*/")
	isObeyed := func(tag string) bool {
		isAnnotation := substr.IsCapitalised(tag)
		return isAnnotation || substr.HasAnyPrefix(tag, obeyedTags...)
	}
	if strings.HasPrefix(comment, "/**") && slices.ContainsFunc(strings.Split(comment, "@")[1:], isObeyed) {
		s.Emit(scan.Directive, strings.Join(strings.Fields(comment), " "), len(comment))
	} else {
		s.Skip(len(comment))
	}
}

// maxHeredocOpening bounds the line that opens one.
const maxHeredocOpening = 256

// heredoc reads <<<NAME, <<<"NAME" or <<<'NAME' as one string, up to the line that starts with that name.
func heredoc(s *scan.Scanner) bool {
	rest := s.Rest()
	opening, _, _ := strings.Cut(rest[:min(len(rest), maxHeredocOpening)], "\n")
	name := strings.Trim(opening, "< \t\r'\"")
	if name == "" || !scan.IsWordByte(name[0]) {
		return false
	}
	size := 0
	for line := range strings.Lines(rest) {
		after, closes := strings.CutPrefix(strings.TrimLeft(line, " \t"), name)
		if closes && (after == "" || !scan.IsWordByte(after[0])) {
			size += len(line) - len(after)
			s.Emit(scan.Literal, rest[:size], size)
			return true
		}
		size += len(line)
	}
	s.Unsure = true
	s.Skip(size)
	return true
}
