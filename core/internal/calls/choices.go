package calls

import (
	"math/bits"
	"slices"

	"github.com/portao-gate/portao/core/internal/scan"
)

// This file reads blocks that a value selects. Such a block is likely if running code uses that value, and otherwise not.

// choice reads a block that a value selects, as in `case "add":` or `if command == "add"`.
// It reports whether this is one.
func (r *Reader) choice(keyword int, block region) bool {
	var values []*Symbol
	isCase := r.Tokens[keyword].Is("case")
	for i := keyword + 1; i < block.first; i++ {
		previous := r.Tokens[i-1]
		listed := isCase && (previous.Is("case") || previous.IsMark(",|(*"))
		if !listed && !r.isEquality(i-1) {
			continue
		}
		if value := r.valueAt(i); value != nil {
			values = append(values, value)
		}
	}
	chosen, unchosen := whenChosen, whenUnequal
	if isCase {
		unchosen = whenUnchosen
	} else if setting := r.setting(keyword, block.first); setting != nil && len(values) == 0 {
		values, chosen, unchosen = []*Symbol{setting}, whenSet, whenUnset
	}
	if len(values) == 0 {
		return false
	}
	if r.isOtherCommand(keyword, block.first) {
		unchosen = whenOtherCommand
	}
	unchosen += afterMoreCases * Doubt(bits.Len(uint(r.cases)))
	r.cases++
	if !isCase {
		r.read(keyword+1, block.first-1)
		if r.exit(block) == "return" {
			block.exits, block.doubt = true, 0
			r.regions = append(r.regions, block)
		}
	}
	body := r.Branch(block.first, block.last)
	body.block.chosenBy = values
	for _, value := range values {
		r.LinkIf(value, body, chosen)
	}
	if r.started && slices.ContainsFunc(r.Tokens[keyword:block.first], r.isOnCommandLine) {
		unchosen = -min(r.exits, r.doubt) // the earlier ways out were for other words
	}
	r.Link(body, unchosen)
	return true
}

// isOtherCommand reports whether a block is chosen by a string, where another block of the same choice
// is chosen by the word that follows the program on the command line.
func (r *Reader) isOtherCommand(keyword, block int) bool {
	if !r.started {
		return false
	}
	command := r.command()
	own := slices.IndexFunc(r.Tokens[keyword:block], func(t scan.Token) bool { return t.Kind == scan.Literal })
	if command == "" || own < 0 || !r.isChoiceOf(keyword+own) {
		return false
	}
	if r.commandSubjects == nil {
		r.commandSubjects = []string{}
		for i, t := range r.Tokens {
			if t.Kind == scan.Literal && t.Text == command && r.isChoiceOf(i) {
				r.commandSubjects = append(r.commandSubjects, r.subjectOf(i))
			}
		}
	}
	return slices.Contains(r.commandSubjects, r.subjectOf(keyword+own))
}

// isChoiceOf reports whether the value at i follows "case" or "==".
func (r *Reader) isChoiceOf(i int) bool { return r.Tokens.At(i-1).Is("case") || r.isEquality(i-1) }

// subjectOf returns the last token of what the value at i is compared with, or "case".
func (r *Reader) subjectOf(i int) string {
	for i--; r.Tokens.At(i).Is("="); i-- {
	}
	return r.Tokens.At(i).Text
}

// setting returns the option that is the whole of a condition, as in "if options.verbose", or nil.
func (r *Reader) setting(keyword, block int) *Symbol {
	first, last := keyword+1, block-1
	if r.Tokens[last].Is(":") {
		last--
	} else if r.Tokens[first].Is("(") {
		first, last = first+1, last-1
	}
	if first >= last || r.Tokens[first].Kind != scan.Word || r.ChainEnd(first) != last+1 || r.Tokens[last].Is("length") {
		return nil
	}
	return r.option(r.Tokens[last].Text)
}

// isEquality reports whether the token at i ends "==" or "===".
func (r *Reader) isEquality(i int) bool {
	return r.Tokens.Spells(i-1, "=", "=") && r.Tokens[i].Glued && !r.Tokens.At(i-2).Is("!")
}

// valueAt returns the string or named constant at i, as something that other code may use, or nil.
func (r *Reader) valueAt(i int) *Symbol {
	switch t := r.Tokens[i]; t.Kind {
	case scan.Literal:
		if words := wordsOf(t.Text); len(words) > 0 {
			return r.word(plain, words[len(words)-1])
		}
	case scan.Word:
		end := r.ChainEnd(i)
		if r.isCalledAt(end) {
			return nil
		}
		s, _ := r.resolve(i)
		if s != nil && s.Kind == Type && r.Exact { // in a switch on types
			return s
		}
		if s != nil && (s.Kind == Value || end > i+1) {
			return r.word(constantName, r.Tokens[end-1].Text)
		}
	}
	return nil
}

// saysValue notes that the tokens from first up to end give a value that a block may be chosen by.
func (r *Reader) saysValue(as role, text string, first, end int) {
	compared := r.Tokens.Spells(first-2, "=", "=") || r.Tokens.Spells(first-2, "!", "=") || r.Tokens.Spells(end, "=", "=")
	switch {
	case r.File.IsTest:
		r.Link(r.word(as, text), 0)
	case r.function.Kind == Function && !r.Symbol.AtLoad && !compared:
		r.Link(r.word(as, text), saidInCode)
	case r.function.Kind == Value && as == plain && r.Load != nil && r.Tokens.At(first-1).IsMark(":="):
		r.Link(r.word(defaultValue, text), 0)
	}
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
