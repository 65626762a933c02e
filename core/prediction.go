package core

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/portao-gate/portao/core/agent"
	"github.com/portao-gate/portao/core/internal/shell"
)

// predictionWords has the accented words in both of Unicode's forms.
var predictionWords = []string{"previsão", "previsao", "previsa\u0303o", "prediction", "predicción", "prediccion", "prediccio\u0301n"}

// placeholders are what the gate's own messages put where a prediction goes.
var placeholders = []string{"<resultado esperado>", "<expected result>"}

// markup is what may follow the word without saying anything.
const markup = "*_`#>:：-.…?!\"'"

// callPredicts reports whether a shell call has a prediction in its description or its comments.
func callPredicts(call agent.Call, powerShell bool) bool {
	if hasPrediction(call.Description, true) {
		return true
	}
	// Looking in the whole text first spares most commands a parse.
	return hasPrediction(call.Command, false) && hasPrediction(strings.Join(shell.Comments(call.Command, powerShell), "\n"), false)
}

// hasPrediction reports whether text has the word as a label or, in Markdown, as a heading, and something after it.
func hasPrediction(text string, markdown bool) bool {
	fenced, announced := false, false
	for line := range strings.Lines(text) {
		line = strings.ToLower(strings.TrimSpace(line))
		fenced = fenced != strings.HasPrefix(line, "```")
		if !announced {
			line, announced = cutAnnouncement(line, markdown && !fenced)
		}
		if announced && saysSomething(line) {
			return true
		}
	}
	return false
}

// cutAnnouncement returns what follows the word, if a line has it as a label or a heading.
func cutAnnouncement(line string, headings bool) (after string, found bool) {
	for _, word := range predictionWords {
		for at := 0; ; {
			i := strings.Index(line[at:], word)
			if i < 0 {
				break
			}
			before, after := line[:at+i], line[at+i+len(word):]
			if isLabel(before, after) || headings && isHeading(before, after) {
				return after, true
			}
			at += i + len(word)
		}
	}
	return "", false
}

func saysSomething(text string) bool {
	for _, filler := range slices.Concat(placeholders, predictionWords) {
		text = strings.ReplaceAll(text, filler, "")
	}
	return strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsSpace(r) && !strings.ContainsRune(markup, r) })
}

func isWordRune(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

func isLabel(before, after string) bool {
	previous, _ := utf8.DecodeLastRuneInString(strings.TrimRight(before, "_"))
	after = strings.TrimLeft(after, "*_` \t\u00a0")
	return !isWordRune(previous) && (strings.HasPrefix(after, ":") || strings.HasPrefix(after, "："))
}

// isHeading accepts "## Previsão do teste", and "**Previsão**" on a line of its own.
func isHeading(before, after string) bool {
	next, _ := utf8.DecodeRuneInString(after)
	if len(before) > 32 || strings.ContainsFunc(before, unicode.IsLetter) || isWordRune(next) {
		return false
	}
	isEmphasised := strings.ContainsAny(before, "*_") && after != "" && strings.Trim(after, "*_") == ""
	return strings.HasPrefix(before, "#") || isEmphasised
}
