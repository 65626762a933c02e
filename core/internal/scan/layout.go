package scan

import "strings"

// This file turns line ends and indentation into tokens, in the languages where they are code.

func (s *Scanner) layout(text string) {
	s.add(Layout, text, s.at)
	if s.depth == 0 {
		s.statement = len(s.Tokens)
	}
}

// endLine adds the ";" that a line end stands for.
func (s *Scanner) endLine() {
	if !s.dialect.Indented && s.dialect.EndsStatement == nil || len(s.Tokens) == 0 {
		return
	}
	last := s.Tokens[len(s.Tokens)-1]
	if last.Kind == Layout || last.Kind == Directive {
		return
	}
	ends := s.depth == 0 && !last.Is(":") && !last.Is(";")
	if !s.dialect.Indented {
		ends = s.dialect.EndsStatement(last)
	}
	if ends {
		s.layout(";")
	}
	s.tokenEnd = -1
}

// indentation opens or closes blocks before the first token of a line.
// It reports true if it moved on: past a backslash that joins two lines, or a body that it folded.
func (s *Scanner) indentation(c byte) (moved bool) {
	if c == '\\' && strings.HasPrefix(s.Rest(), "\\\n") {
		s.Skip(2)
		s.tokenEnd = s.lineStart
		return true
	}
	if s.tokenEnd >= s.lineStart && len(s.indents) > 0 {
		return false
	}
	column := s.at - s.lineStart
	if len(s.indents) > 0 && column > s.indents[len(s.indents)-1] && s.foldsHere() {
		s.foldIndented(column)
		return true
	}
	if len(s.indents) == 0 || column > s.indents[len(s.indents)-1] {
		if len(s.indents) > 0 || column > 0 {
			s.layout("{")
		}
		if len(s.indents) == 0 && column > 0 {
			s.indents = append(s.indents, 0)
		}
		s.indents = append(s.indents, column)
	}
	for column < s.indents[len(s.indents)-1] {
		s.indents = s.indents[:len(s.indents)-1]
		s.layout("}")
	}
	s.Unsure = s.Unsure || column != s.indents[len(s.indents)-1]
	return false
}
