package calls

import (
	"math/bits"
	"strings"

	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/scan"
)

// This file weighs the blocks that may not run: conditions, cases, loops and handlers of errors.

// keyword reads a keyword that governs a block. It returns where to go on, or i if there is none.
func (r *Reader) keyword(i int) int {
	block := region{conditional: true}
	switch r.Tokens[i].Text {
	case "if", "elif":
		block.doubt = Doubts.Condition
	case "else":
		if r.Tokens.At(i + 1).Is("if") {
			return i + 1
		}
		block.doubt = Doubts.Otherwise
	case "default":
		block.doubt = Doubts.Otherwise
	case "case":
		block.doubt = Doubts.Unchosen
	case "for", "while":
		block.doubt, block.conditional, block.repeats = Doubts.Loop, false, true
	case "catch", "except":
		block.doubt = Doubts.Failure
	default:
		return i
	}
	block.first, block.last = r.Block(r.Tokens, i)
	if block.first <= i || block.last < block.first {
		return i + 1
	}
	if r.File.IsTest {
		block.doubt = Doubts.InTest
	} else if r.choice(i, block) {
		return block.last + 1
	} else if block.conditional {
		exit := r.exit(block)
		block.exits = exit == "return" || exit == "continue"
		if failureWords.Has(exit) || r.testsForError(i, block.first) {
			block.doubt, block.exits = Doubts.Failure, false
		}
	}
	r.regions = append(r.regions, block)
	return i + 1
}

// failureWords end a block that gives up.
const failureWords argv.Words = "raise throw panic exit Exit Fatal Fatalf"

// exit returns the word with which a block's own statements leave it, or "".
func (r *Reader) exit(block region) string {
	first := block.first
	if r.Tokens[first].Is("{") {
		first++
	}
	for i := first; i <= block.last; i = r.Tokens.Closer(i) + 1 {
		t := r.Tokens[i]
		if t.Kind == scan.Word && (t.Text == "return" || t.Text == "continue" || len(t.Text) <= len("Fatalf") && failureWords.Has(t.Text)) {
			return t.Text
		}
	}
	return ""
}

// testsForError recognises a condition that ends in "err != nil".
func (r *Reader) testsForError(keyword, block int) bool {
	return block-4 > keyword && r.Tokens.Spells(block-4, "err", "!", "=", "nil")
}

// choice reads a block that a value selects, as in `case "add":` or `if command == "add"`.
// Such a block is likely if running code uses that value, and otherwise not. It reports whether this is one.
func (r *Reader) choice(keyword int, block region) bool {
	var values []*Symbol
	isCase := r.Tokens[keyword].Is("case")
	for i := keyword + 1; i < block.first; i++ {
		previous := r.Tokens[i-1]
		compared := isCase && (previous.Is("case") || previous.Is(",") || previous.Is("|")) || previous.Is("=") && r.isEquality(i-1)
		if value := r.valueAt(i); compared && value != nil {
			values = append(values, value)
		}
	}
	if len(values) == 0 {
		return false
	}
	unchosen := Doubts.Unchosen
	if isCase {
		unchosen += Doubts.ManyCases * Doubt(bits.Len(uint(r.cases)))
		r.cases++
	} else {
		unchosen = Doubts.Compared
		r.read(keyword+1, block.first-1)
		if r.exit(block) == "return" {
			block.exits, block.doubt = true, 0
			r.regions = append(r.regions, block)
		}
	}
	body := r.Branch(block.first, block.last)
	body.chosenBy = values
	for _, value := range values {
		r.LinkIf(value, body, Doubts.Chosen)
	}
	r.Link(body, unchosen)
	return true
}

// isEquality reports whether the "=" at i ends "==" or "===".
func (r *Reader) isEquality(i int) bool {
	return r.Tokens.At(i-1).Is("=") && r.Tokens[i].Glued && !r.Tokens.At(i-2).Is("!")
}

// valueAt returns the string or named constant at i, as something that other code may use, or nil.
func (r *Reader) valueAt(i int) *Symbol {
	switch t := r.Tokens[i]; t.Kind {
	case scan.Literal:
		if words := wordsOf(t.Text); len(words) > 0 {
			return r.word(words[len(words)-1])
		}
	case scan.Word:
		end := r.chainEnd(i)
		if r.isCalledAt(end) {
			return nil
		}
		if s, _ := r.resolve(i); s != nil && (s.Kind == Value || end > i+1) {
			return r.word(constant + r.Tokens[end-1].Text)
		}
	}
	return nil
}

// CaseBlock returns the statements of the "case" or "default" at i, in a language where they run up to the next.
func CaseBlock(tokens scan.Tokens, keyword int) (first, last int) {
	first = tokens.Find(keyword, ":;") + 1
	if tokens.Spells(first-1, ":", "=") {
		first = tokens.Find(first, ":;") + 1
	}
	if !tokens.At(first - 1).Is(":") {
		return 0, 0
	}
	for tokens.At(first).Is("case") {
		first = tokens.Find(first, ":;") + 1
	}
	for last = first; last < len(tokens) && tokens[last].Nesting() >= 0; last = tokens.Closer(last) + 1 {
		if (tokens[last].Is("case") || tokens[last].Is("default")) && !tokens[last-1].Is(".") {
			break
		}
	}
	return first, last - 1
}

// constant comes before the name of one, as a word.
const constant = "="

// saysValue notes that the tokens from first up to end give a value that a block may be chosen by.
func (r *Reader) saysValue(text string, first, end int) {
	compared := r.Tokens.At(first-1).Is("=") && r.Tokens[first-1].Glued && strings.Contains("=!", r.Tokens.At(first-2).Text) || r.Tokens.Spells(end, "=", "=")
	switch {
	case r.File.IsTest:
		r.Link(r.word(text), 0)
	case r.function.Kind == Function && !r.Symbol.AtLoad && !compared:
		r.Link(r.word(text), Doubts.SaidInCode)
	}
}

// operands weighs what follows "&&" at i, or both sides of "a ? b : c".
func (r *Reader) operands(i int) {
	if r.File.IsTest || r.Tokens[i].Is("&") && !r.Tokens.At(i-1).Is("&") || r.Tokens[i].Is("?") && r.Tokens[i].Glued {
		return
	}
	end := r.operandEnd(i + 1)
	if r.Tokens[i].Is("?") && r.Tokens.At(end).Is(":") {
		end = r.operandEnd(end + 1)
	}
	r.regions = append(r.regions, region{first: i + 1, last: end - 1, doubt: Doubts.Operand, conditional: true})
}

// operandEnd returns the index that follows the names, calls and markup at i.
func (r *Reader) operandEnd(i int) int {
	for start := i; i < len(r.Tokens); i = r.Tokens.Closer(i) + 1 {
		t := r.Tokens[i]
		if t.Line > r.Tokens[i-1].Line && i > start || t.Kind <= scan.Layout && !t.Is("(") && !t.Is(".") && !t.Is("!") {
			break
		}
	}
	return i
}
