package scan

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"sync"
)

// Dialect is how a language writes comments, strings and the ends of statements.
type Dialect struct {
	HashComments   bool // # to the end of the line
	SlashComments  bool // // to the end of the line, and /* */
	NestedComments bool // /* /* */ */ is one comment
	TripleQuotes   bool // """ and ''' open strings
	Characters     bool // ' opens only a character, and is otherwise a mark
	LongStrings    bool // a plain string may span lines
	// Indented is set if line ends and indentation outside brackets are code. They become Layout tokens.
	Indented bool
	// EndsStatement, if set, reports whether a line end after this token is a ";".
	EndsStatement func(Token) bool
	// Obeyed, if set, reports whether a comment is a Directive. A first line that starts with #! always is.
	Obeyed func(comment string) bool
	// Special is tried at each token that starts with one of the bytes in SpecialStarts.
	// It reads what the language writes in a way of its own, and reports false to leave the token to the scanner.
	Special       func(*Scanner) bool
	SpecialStarts string

	// See Folding.
	unfolded   *Dialect
	foldsAfter string
}

// Dialects that are near enough for finding names and strings in many languages.
// They are values, so that a language that points to one needs no set-up at start.
var (
	HashComments = Dialect{HashComments: true, TripleQuotes: true}
	CLike        = Dialect{SlashComments: true, TripleQuotes: true, Characters: true, LongStrings: true}
)

// Limits on one text. Past them, scanning is Unsure.
const (
	maxTokens = 400_000
	maxNested = 200 // brackets, blocks, strings and markup within each other
)

// Scanner reads one text at a time, and reuses its memory for the next.
type Scanner struct {
	Tokens Tokens
	// Unsure is set if the text did not read as code: a string or bracket is left open, or it is past a limit.
	Unsure bool

	cursor
	source     string
	dialect    *Dialect
	special    [256]bool
	indents    []int
	foldsAfter string // or "" if nothing is folded
	statement  int    // the index of the first token of the latest statement outside brackets
	nested     int
	waiting    []func() // to read what starts on the next line
	rewound    int      // bytes read again after a Try that failed
}

// cursor is a place in the text.
type cursor struct {
	at, line, lineStart int
	tokenEnd            int // of the last token
	depth               int // open brackets
}

// idle holds scanners between uses. Fresh memory costs more than filling it does.
var idle = sync.Pool{New: func() any { return new(Scanner) }}

// Borrow returns a scanner that may have memory already. Release it once its tokens are no longer used.
func Borrow() *Scanner { return idle.Get().(*Scanner) }

// Release gives back a borrowed scanner.
func (s *Scanner) Release() { idle.Put(s) }

// Split returns the tokens of a text.
func Split(source string, d *Dialect) Tokens {
	s := Borrow()
	defer s.Release()
	return slices.Clone(s.Scan(source, d))
}

// Scan returns the tokens of a text. They last until the scanner's next use.
func (s *Scanner) Scan(source string, d *Dialect) Tokens { return s.Head(source, d, len(source)) }

// Head is Scan, but stops at the first line end outside brackets that lies past an offset.
func (s *Scanner) Head(source string, d *Dialect, end int) Tokens {
	s.start(source, d)
	if strings.HasPrefix(source, "#!") && !strings.HasPrefix(source, "#![") {
		size := Through(source, 0, "\n", false)
		s.Emit(Directive, strings.TrimSpace(source[:size]), size)
	}
	return s.finish(end)
}

func (s *Scanner) start(source string, d *Dialect) {
	s.foldsAfter, d = d.foldsAfter, cmp.Or(d.unfolded, d)
	if s.dialect != d {
		s.special = [256]bool{}
		for _, c := range []byte(d.SpecialStarts) {
			s.special[c] = true
		}
	}
	s.source, s.dialect, s.Unsure, s.rewound, s.waiting = source, d, false, 0, nil
	s.cursor, s.indents = cursor{line: 1, tokenEnd: -1}, s.indents[:0]
	s.Tokens, s.statement = s.Tokens[:0], 0
}

// finish reads up to the first line end past an offset, and closes the blocks that are open there.
func (s *Scanner) finish(end int) Tokens {
	s.Tokens = slices.Grow(s.Tokens, expectedTokens(end, s.foldsAfter != ""))
	s.code(end, false)
	s.endLine()
	for range s.indents[min(1, len(s.indents)):] {
		s.layout("}")
	}
	s.Unsure = s.Unsure || s.depth != 0
	return s.Tokens
}

// expectedTokens returns how many a text of some size usually has.
func expectedTokens(size int, folded bool) int {
	bytesPerToken := 5
	if folded {
		bytesPerToken = 50
	}
	return min(size/bytesPerToken+16, maxTokens)
}

// The classes of bytes.
const (
	punctuation = iota
	letter
	space
	newline
	quote
	opening
	closing
	mayComment
	backtick
)

// classes has a byte's class at its index.
const classes = "" +
	"\x00\x00\x00\x00\x00\x00\x00\x00\x00\x02\x03\x00\x02\x02\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00" + // controls
	"\x02\x00\x04\x07\x01\x00\x00\x04\x05\x06\x00\x00\x00\x00\x00\x07\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x00\x00\x00\x00\x00\x00" + // space to ?
	"\x00" + alphabet + "\x05\x00\x06\x00\x01" + // @ to _
	"\x08" + alphabet + "\x05\x00\x06\x00\x00" + // ` to DEL
	alphabet + alphabet + alphabet + alphabet + alphabet // beyond ASCII

const alphabet = "\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01"

// code reads tokens. If it is nested in a string, it stops before the bracket that closes that.
func (s *Scanner) code(end int, nested bool) {
	source, floor := s.source, s.depth
	for {
		s.at = pastClass(source, s.at, space)
		if s.at >= len(source) {
			return
		}
		c := source[s.at]
		class := classes[c]
		switch {
		case class == newline:
			if s.at > end && s.depth <= 0 && source[s.at-1] != '\\' {
				return
			}
			s.endLine()
			s.at++
			s.line, s.lineStart = s.line+1, s.at
			for _, read := range s.waiting {
				read()
			}
			s.waiting = nil
			continue
		case len(s.Tokens) >= maxTokens || s.depth+len(s.indents) > maxNested:
			s.Unsure, s.at = true, len(source)
			return
		case class == mayComment && !(s.special[c] && c == '#') && s.comment():
			continue
		case s.dialect.Indented && s.depth == 0 && (s.tokenEnd < s.lineStart || c == '\\') && s.indentation(c):
			continue
		case s.special[c] && s.dialect.Special(s):
			continue
		}
		switch class {
		case letter:
			next := pastClass(source, s.at, letter)
			s.add(Word, source[s.at:next], next)
			continue
		case quote:
			if s.quoted() {
				continue
			}
		case opening:
			s.depth++
			if c == '{' && s.depth == 1 && !s.dialect.Indented && s.foldsHere() {
				s.foldBraces()
				continue
			}
		case closing:
			if nested && s.depth == floor {
				return
			}
			s.depth--
		case mayComment:
			if c == '#' && s.comment() {
				continue
			}
		}
		s.add(Mark, source[s.at:s.at+1], s.at+1)
	}
}

// pastClass returns the index of the first byte from one on that is of another class.
func pastClass(source string, at int, class byte) int {
	for at < len(source) && classes[source[at]] == class {
		at++
	}
	return at
}

// AfterLine calls read at the start of the next line, where the body of a heredoc is.
func (s *Scanner) AfterLine(read func()) { s.waiting = append(s.waiting, read) }

// AtLineStart reports whether the rest starts in the first column.
func (s *Scanner) AtLineStart() bool { return s.at == s.lineStart }

// add appends a token that holds no line end, and moves to its end.
func (s *Scanner) add(kind Kind, text string, end int) {
	form := Form{Kind: kind, Glued: s.tokenEnd == s.at, Column: uint8(min(s.at-s.lineStart, math.MaxUint8))}
	s.Tokens = append(s.Tokens, Token{Text: text, Line: s.line, Offset: int32(s.at), Form: form})
	s.at, s.tokenEnd = end, end
}

// comment passes over a comment, if one starts here.
func (s *Scanner) comment() bool {
	rest, d, size := s.Rest(), s.dialect, 0
	switch {
	case d.HashComments && rest[0] == '#', d.SlashComments && strings.HasPrefix(rest, "//"):
		size = len(strings.TrimSuffix(rest[:Through(rest, 0, "\n", false)], "\n"))
	case d.SlashComments && strings.HasPrefix(rest, "/*"):
		size = Through(rest, 2, "*/", false)
		for from, open := 2, 0; d.NestedComments; open-- {
			open += strings.Count(rest[from:max(size-2, from)], "/*")
			if open == 0 || size == len(rest) {
				break
			}
			from, size = size, Through(rest, size, "*/", false)
		}
		s.Unsure = s.Unsure || !strings.HasSuffix(rest[2:size], "*/")
	default:
		return false
	}
	if d.Obeyed != nil && d.Obeyed(rest[:size]) {
		s.endLine()
		s.Emit(Directive, strings.TrimSpace(rest[:size]), size)
		return true
	}
	if rest[0] == '/' && strings.Contains(rest[:size], "\n") {
		s.endLine()
	}
	s.Skip(size)
	return true
}
