package php

import (
	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/scan"
)

// guards are conditions that hold when a file is there to load, or has not been loaded yet.
const guards argv.Words = "file_exists is_file is_readable class_exists function_exists defined"

// conditionals marks the tokens that a condition may keep from running.
func conditionals(tokens scan.Tokens) []bool {
	marked := make([]bool, len(tokens))
	for i := 0; i < len(tokens); i++ {
		t := tokens[i]
		if t.Kind != scan.Word || !argv.Words("if elseif else switch match catch").Has(t.Text) || tokens.At(i-1).Is(">") {
			continue
		}
		body := i + 1
		if tokens.At(body).Is("(") {
			body = tokens.Closer(body) + 1
		}
		if isGuard(tokens, i+2) {
			i = body - 1
			continue
		}
		for end := bodyEnd(tokens, body); i < end; i++ {
			marked[i] = true
		}
	}
	return marked
}

// isGuard reports whether the condition at a token starts with one of the guards, as in `!\defined(…)`.
func isGuard(tokens scan.Tokens, i int) bool {
	for tokens.At(i).IsMark(`!@\(`) {
		i++
	}
	return guards.Has(tokens.At(i).Text)
}

// bodyEnd returns the index of the last token of a block, a statement, or what lies between ":" and "endif".
func bodyEnd(tokens scan.Tokens, i int) int {
	switch {
	case tokens.At(i).Is("{"):
		return tokens.Closer(i)
	case tokens.At(i).Is(":"):
		for i < len(tokens) && !tokens[i].Is("endif") && !tokens[i].Is("endswitch") {
			i++
		}
		return i
	case tokens.At(i).Text == "": // it is known not to run
		return 0
	case tokens.At(i).Is("if"):
		return 0 // "else if" is judged by its own condition
	}
	return tokens.Find(i, ";")
}
