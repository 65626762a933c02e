package scan

import "strings"

// Most of a file is the bodies of its functions, and few of those are ever needed.
// So a scanner can fold each into one token, which is several times quicker than splitting it.

// Folding returns the dialect with the body of each statement that starts with a keyword folded.
// The body is one Folded token, between "{" and "}". Only the outermost are folded.
func (d *Dialect) Folding(keyword string) *Dialect {
	return &Dialect{unfolded: d, foldsAfter: keyword} // in this form, a variable that holds it needs no set-up at start
}

// Unfold returns the tokens of a Folded token. Their offsets count from its start.
func (s *Scanner) Unfold(body Token, d *Dialect) Tokens {
	s.start(body.Text, d)
	s.line, s.foldsAfter = body.Line, ""
	return s.finish(len(body.Text))
}

// foldsHere reports whether the block that opens now is a function's body.
func (s *Scanner) foldsHere() bool {
	if s.foldsAfter == "" {
		return false
	}
	first := s.statement
	for s.Tokens.At(first).Kind == Directive || s.Tokens.At(first).Is("async") {
		first++
	}
	return s.Tokens.At(first).Is(s.foldsAfter)
}

// foldBraces folds what lies between the brace here and the one that closes it.
func (s *Scanner) foldBraces() {
	s.add(Mark, "{", s.at+1)
	s.Skip(len(s.Rest()) - len(strings.TrimLeft(s.Rest(), " \t\r\n")))
	s.fold(0)
}

// foldIndented folds the block that starts here, in some column.
func (s *Scanner) foldIndented(column int) {
	s.at = s.lineStart
	s.layout("{")
	s.fold(column)
	s.layout("}")
}

// fold adds the text from here to the end of the block as one token.
func (s *Scanner) fold(column int) {
	start, at := s.at, len(s.Tokens)
	s.add(Folded, "", start)
	s.passBlock(column)
	s.Tokens = s.Tokens[:at+1]
	s.Tokens[at].Text = s.source[start:s.at]
}

// passBlock moves to a bracket that closes an earlier one, or to the end of the last line that is indented to a column.
// It only has to tell brackets from strings and comments, so it passes over everything else.
func (s *Scanner) passBlock(column int) {
	source, kept := s.source, len(s.Tokens)
	for depth := 0; ; {
		at := s.at
		for at < len(source) && classes[source[at]] <= space {
			at++
		}
		s.at, s.Tokens = at, s.Tokens[:kept]
		if at == len(source) {
			s.Unsure = s.Unsure || depth > 0
			return
		}
		passed := false
		switch classes[source[at]] {
		case newline:
			if column == 0 || depth > 0 || source[at-1] == '\\' {
				s.line, s.lineStart = s.line+1, s.at+1
			} else if s.blockGoesOn(column) {
				continue
			} else {
				return
			}
		case opening:
			depth++
		case closing:
			if depth == 0 {
				return
			}
			depth--
		case quote:
			passed = s.quoted()
		case mayComment:
			passed = s.comment()
		case backtick:
			passed = s.special['`'] && s.dialect.Special(s)
		}
		if !passed {
			s.at++
		}
	}
}

// blockGoesOn reports whether the next line of code after the line end here is indented to a column.
// If so, it moves to that code.
func (s *Scanner) blockGoesOn(column int) bool {
	source := s.source
	for lineEnd, skipped := s.at, 0; ; skipped++ {
		at := pastClass(source, lineEnd+1, space)
		if at < len(source) && source[at] != '\n' && source[at] != '#' {
			goesOn := at-lineEnd-1 >= column
			if goesOn {
				s.at, s.line, s.lineStart = at, s.line+skipped+1, lineEnd+1
			}
			return goesOn
		}
		size := strings.IndexByte(source[at:], '\n')
		if size < 0 {
			return false
		}
		lineEnd = at + size
	}
}
