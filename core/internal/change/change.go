// Package change says whether an edit changed a file's code, and in which functions.
//
// A language reduces a text to an [Outline]: hashes of its code, without comments and layout.
// Only a [Fingerprint] of the earlier outline is stored, so no source text is.
package change

import (
	"slices"
	"strconv"
	"strings"

	"github.com/portao-gate/portao/core/internal/scan"
)

// Outline is a text's code and its outermost functions, as hashes.
type Outline struct {
	Code      Hash
	Functions []Function
}

// Function is a function or method that is not inside another.
type Function struct {
	Name   string // as a message gives it: "add", "Cart.total", or "line 12" for one with no name
	Offset int    // of its first token, which identifies it within one text
	// Line is where it starts, decorators included; BodyLine has the first token of its body.
	Line, BodyLine, EndLine int
	Hash                    Hash
}

// Span is a function among a text's tokens.
type Span struct {
	Name              string
	First, Body, Last int // indexes
}

// Hash is a 64-bit FNV-1a hash, which every host computes alike.
type Hash uint64

const (
	emptyHash Hash = 14695981039346656037
	hashPrime Hash = 1099511628211
)

func (h Hash) with(text string, tag byte) Hash {
	for i := range len(text) {
		h = (h ^ Hash(text[i])) * hashPrime
	}
	return (h ^ Hash(tag) ^ 0x100) * hashPrime
}

// joinedOperators are the pairs of marks that mean something else with a space between them.
const joinedOperators = "++ -- && || == != <= >= << >> += -= *= /= %= &= |= ^= -> => :: := ** // ?? ?. .. <- &^ ## ?: !! =~ !~"

// HashOf returns the hash of some tokens. Their lines and columns do not count.
func HashOf(tokens scan.Tokens) Hash {
	h := emptyHash
	for i, t := range tokens {
		tag := t.Quote
		if t.Kind != scan.Layout {
			tag ^= byte(t.Kind) << 4
		}
		if t.Glued && i > 0 && joins(tokens[i-1], t) {
			tag++
		}
		h = h.with(t.Text, tag)
	}
	return h
}

// joins reports whether two tokens that touch would mean something else apart.
func joins(a, b scan.Token) bool {
	if a.Kind != scan.Mark || b.Kind != scan.Mark {
		return false
	}
	for i := 0; i < len(joinedOperators); i += 3 {
		if joinedOperators[i] == a.Mark() && joinedOperators[i+1] == b.Mark() {
			return true
		}
	}
	return false
}

// Of returns the outline of a text from its tokens and its functions.
// Tidy, if not nil, returns the tokens that count, in a form that no formatter changes. It leaves its argument as it is.
func Of(tokens scan.Tokens, functions []Span, tidy func(scan.Tokens) scan.Tokens) Outline {
	code := tokens
	if tidy != nil {
		code = tidy(tokens)
	}
	o := Outline{Code: HashOf(code), Functions: slices.Grow([]Function(nil), len(functions))}
	from := 0
	for _, f := range functions {
		written := trimLayout(tokens[f.First : f.Last+1])
		first, last := written.At(0), written.At(len(written)-1)
		for from < len(code) && code[from].Offset < first.Offset {
			from++
		}
		to := from
		for to < len(code) && code[to].Offset <= last.Offset {
			to++
		}
		function := f.in(tokens)
		function.Hash = HashOf(trimLayout(code[from:to])).with(f.Name, 0)
		o.Functions = append(o.Functions, function)
	}
	return o
}

// in returns where a span lies in its text.
func (f Span) in(tokens scan.Tokens) Function {
	written := trimLayout(tokens[f.First : f.Last+1])
	first, last := written.At(0), written.At(len(written)-1)
	if last.Kind == scan.Folded {
		last = tokens[f.Last]
	}
	name := f.Name
	if name == "" {
		name = "line " + strconv.Itoa(first.Line)
	}
	return Function{Name: name, Offset: int(first.Offset), Line: first.Line, BodyLine: tokens[min(f.Body, f.Last)].Line, EndLine: endLine(last)}
}

// Locate returns the functions that Read would, without their hashes, which are most of the work.
func Locate(tokens scan.Tokens, functions func(scan.Tokens) []Span) []Function {
	spans := functions(tokens)
	located := make([]Function, len(spans))
	for i, f := range spans {
		located[i] = f.in(tokens)
	}
	return located
}

// endLine returns the line on which a token ends. The text of a string with code in it is noted after that code, at its end.
func endLine(t scan.Token) int {
	if t.Kind == scan.Other {
		return t.Line
	}
	return t.Line + strings.Count(t.Text, "\n")
}

// trimLayout drops layout from both ends. It shares its offset with a neighbour, which may be outside the function.
func trimLayout(tokens scan.Tokens) scan.Tokens {
	for len(tokens) > 0 && tokens[0].Kind == scan.Layout {
		tokens = tokens[1:]
	}
	for len(tokens) > 0 && tokens[len(tokens)-1].Kind == scan.Layout {
		tokens = tokens[:len(tokens)-1]
	}
	return tokens
}

// Read returns the outline of a text in a dialect. Either function may be nil.
// If the text does not read as code, all of it counts.
func Read(source string, d *scan.Dialect, functions func(scan.Tokens) []Span, tidy func(scan.Tokens) scan.Tokens) Outline {
	s, bodies := scan.Borrow(), scan.Borrow()
	defer s.Release()
	defer bodies.Release()
	tokens := s.Scan(source, d)
	if s.Unsure {
		return Verbatim(source)
	}
	var spans []Span
	if functions != nil {
		spans = functions(tokens)
	}
	for i, t := range tokens {
		if t.Kind != scan.Folded {
			continue
		}
		body := bodies.Unfold(t, d)
		if bodies.Unsure {
			return Verbatim(source)
		}
		if tidy != nil {
			body = tidy(body)
		}
		tokens[i].Text = strconv.FormatUint(uint64(HashOf(trimLayout(body))), 32) // it stands for the body's code
	}
	return Of(tokens, spans, tidy)
}

// Verbatim returns the outline of a text in which every byte counts, unless all are blank.
func Verbatim(source string) Outline {
	if strings.TrimSpace(source) == "" {
		return Outline{Code: emptyHash}
	}
	return Outline{Code: emptyHash.with(source, 0)}
}
