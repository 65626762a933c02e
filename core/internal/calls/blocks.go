package calls

import (
	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/scan"
)

// This file weighs the blocks that may not run: conditions, cases, loops and handlers of errors.

// keyword reads a keyword that governs a block. It returns where to go on, or i if there is none.
func (r *Reader) keyword(i int) int {
	block := region{conditional: true}
	switch r.Tokens[i].Text {
	case "if", "elif":
		block.doubt = inCondition
	case "else":
		if r.Tokens.At(i + 1).Is("if") {
			return i + 1
		}
		block.doubt = inOtherwise
	case "case", "default":
		block.doubt = inOtherwise
	case "for", "while":
		block.doubt, block.conditional, block.repeats = inLoop, false, true
	case "catch", "except":
		block.doubt = inFailure
	default:
		return i
	}
	block.first, block.last = r.Block(r.Tokens, i)
	if block.first <= i || block.last < block.first {
		return i + 1
	}
	if r.File.IsTest {
		block.doubt = Certain
	} else if r.choice(i, block) {
		return block.last + 1
	} else if block.conditional {
		exit := r.exit(block)
		block.exits = exit == "return" || exit == "continue"
		if failureWords.Has(exit) || r.testsForError(i, block.first) {
			block.doubt, block.exits = inFailure, false
		}
	}
	r.regions = append(r.regions, block)
	if r.Tokens[i].Is("except") { // naming the errors that it handles makes none
		return block.first
	}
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
		if t.Is("return") || t.Is("continue") || t.Kind == scan.Word && failureWords.Has(t.Text) {
			return t.Text
		}
	}
	return ""
}

// testsForError recognises a condition that ends in "err != nil".
func (r *Reader) testsForError(keyword, block int) bool {
	return block-4 > keyword && r.Tokens.Spells(block-4, "err", "!", "=", "nil")
}

// operands weighs what follows "&&" at i, or both sides of "a ? b : c".
func (r *Reader) operands(i int) {
	isAnd, isChoice := r.Tokens.Spells(i-1, "&", "&"), r.Tokens[i].Is("?") && !r.Tokens[i].Glued
	if r.File.IsTest || !isAnd && !isChoice {
		return
	}
	end := r.operandEnd(i + 1)
	if isChoice && r.Tokens.At(end).Is(":") {
		end = r.operandEnd(end + 1)
	}
	r.regions = append(r.regions, region{first: i + 1, last: end - 1, doubt: inOperand, conditional: true})
}

// operandEnd returns the index that follows the names, calls and markup at i.
func (r *Reader) operandEnd(i int) int {
	for start := i; i < len(r.Tokens); i = r.Tokens.Closer(i) + 1 {
		t := r.Tokens[i]
		startsLine := i > start && t.Line > r.Tokens[i-1].Line
		if startsLine || t.Mark() != 0 && !t.IsMark("(.!") {
			break
		}
	}
	return i
}
