package change

import "github.com/portao-gate/portao/core/internal/scan"

// This file finds the round brackets that a formatter may add or remove.

// Grip is how tightly an operator holds its operands. The scale is coarse, so that it suits several languages.
type Grip uint8

// The grips, loosest first.
const (
	Separates Grip = iota // a comma, a bracket, or a keyword that opens a statement
	Assigns               // also an arrow or a lambda
	Chooses               // a conditional expression
	Or
	And
	Not // also JavaScript's operators on bits
	Compares
	Computes // any other operator
	Operand  // no operator at all
)

// maxDepth bounds the brackets within a pair that may be left out, and so how often each token is read.
const maxDepth = 12

// NeedlessGroup returns the index of the bracket that closes the one at open, if the two only repeat what their
// operators' grips say. Otherwise it returns 0. The function gives the grip of any token but a bracket.
func NeedlessGroup(tokens scan.Tokens, open int, gripAt func(scan.Tokens, int) Grip) int {
	before := tokens.At(open - 1)
	if before.Nesting() < 0 && before.Kind != scan.Layout {
		return 0 // it is a call
	}
	around := Separates
	if open > 0 && before.Nesting() == 0 {
		around = gripAt(tokens, open-1)
	}
	if around == Assigns { // that takes all to its right
		around = Separates
	}
	loosest, i := Operand, open+1
	for depth := 0; depth > 0 || tokens.At(i).Nesting() >= 0; i++ {
		if loosest <= around || i >= len(tokens) || depth > maxDepth {
			return 0
		}
		if depth == 0 && tokens[i].Nesting() == 0 && !tokens[i].Is(":") {
			loosest = min(loosest, gripAt(tokens, i))
		}
		depth += tokens[i].Nesting()
	}
	switch after := tokens.At(i + 1); {
	case after.IsMark("([.") || after.IsString(): // these hold tighter than any operator, and a dot would join a number
		if first := tokens[open+1]; first.Kind == scan.Word && first.Text[0] <= '9' {
			return 0
		}
		around = max(around, Computes)
	case i+1 < len(tokens) && after.Nesting() == 0 && gripAt(tokens, i+1) != Operand:
		around = max(around, gripAt(tokens, i+1))
	}
	if i == open+1 || loosest <= around {
		return 0
	}
	return i
}

// GripOfMark gives the grip of the operators that most languages spell alike, one character of which is at i.
func GripOfMark(tokens scan.Tokens, i int) Grip {
	t, next := tokens[i], tokens.At(i+1)
	joinsPrevious, joinsNext := t.Glued && tokens.At(i-1).Kind == scan.Mark, next.Glued && next.Kind == scan.Mark
	switch {
	case t.Kind > scan.Layout, t.Is("."):
		return Operand
	case t.IsMark(",;:"):
		return Separates
	case t.Is("=") && !(joinsPrevious && tokens[i-1].IsMark("=!<>")) && !(joinsNext && next.Is("=")):
		return Assigns
	case t.IsMark("<>") && (joinsPrevious && tokens[i-1].Is(t.Text) || joinsNext && next.Is(t.Text)): // a shift
		return Computes
	case t.IsMark("=<>"), t.Is("!") && joinsNext && next.Is("="):
		return Compares
	}
	return Computes
}
