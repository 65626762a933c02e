package tool

import (
	"iter"
	"slices"
	"strings"
)

// Marks is patterns for lines of output, any one of which may match part of a line.
// In a pattern, %d is a number above zero and %s is any text. A leading ^ is the start of
// the line, past its indentation and any task runner's label, and a final $ is its end.
//
// They are not regular expressions, which cost too much to compile and run on every event.
type Marks []string

// Shows reports whether a line of the output has one of the marks.
func (a *Analysis) Shows(marks Marks) bool {
	return slices.ContainsFunc(marks, func(mark string) bool { return a.count(mark) > 0 })
}

// Count returns how many lines have the commonest of the marks.
func (a *Analysis) Count(marks Marks) (most int) {
	for _, mark := range marks {
		most = max(most, a.count(mark))
	}
	return most
}

// count remembers its answers, since each package of a workspace asks the same questions.
func (a *Analysis) count(mark string) int {
	n, known := a.counts[mark]
	if !known {
		for range a.Lines(mark) {
			n++
		}
		a.counts[mark] = n
	}
	return n
}

// Lines yields the output's lines that have a mark, without their indentation.
func (a *Analysis) Lines(mark string) iter.Seq[string] {
	return func(yield func(string) bool) {
		clue := longestLiteral(mark)
		for rest := a.Outcome.Output; rest != ""; {
			at := strings.Index(rest, clue)
			if at < 0 {
				return
			}
			var line string
			line, rest, _ = strings.Cut(rest[strings.LastIndexByte(rest[:at], '\n')+1:], "\n")
			line = strings.TrimSpace(line)
			if lineHas(line, mark) && !yield(line) {
				return
			}
		}
	}
}

func longestLiteral(mark string) (longest string) {
	mark = strings.TrimSuffix(strings.TrimPrefix(mark, "^"), "$")
	for literal := range strings.SplitSeq(strings.ReplaceAll(mark, "%d", "%s"), "%s") {
		if len(literal) > len(longest) {
			longest = literal
		}
	}
	return longest
}

// Match reports whether one line has one of the marks.
func (m Marks) Match(line string) bool {
	return slices.ContainsFunc(m, func(mark string) bool { return lineHas(strings.TrimSpace(line), mark) })
}

func lineHas(line, mark string) bool {
	mark, atStart := strings.CutPrefix(mark, "^")
	mark, atEnd := strings.CutSuffix(mark, "$")
	parts := strings.Split(mark, "%s")
	return hasParts(line, parts, atStart, atEnd) || atStart && hasParts(Unlabelled(line), parts, true, atEnd)
}

// Unlabelled removes what a task runner puts before each line: "web:test: ", "apps/web test: ", "[test] " or "web-1  | ".
func Unlabelled(line string) string {
	for _, end := range []string{"] ", "  | ", ": "} {
		label, rest, found := strings.Cut(line, end)
		isLabel := strings.Count(label, " ") <= 1 && (end == "  | " || strings.HasPrefix(label, "[") || strings.Contains(label, "test"))
		if found && isLabel {
			return strings.TrimSpace(rest)
		}
	}
	return line
}

// hasParts finds each part in turn at its earliest place, which needs no backtracking.
func hasParts(line string, parts []string, atStart, atEnd bool) bool {
	at := 0
	for i, part := range parts {
		for {
			end, found := partAt(line, at, part)
			if found && (!atEnd || i < len(parts)-1 || end == len(line)) {
				at = end
				break
			}
			if at >= len(line) || atStart && i == 0 {
				return false
			}
			at++
		}
	}
	return true
}

// partAt matches text and numbers at one place, and returns where they end.
func partAt(line string, at int, part string) (end int, found bool) {
	for part != "" {
		if rest, isNumber := strings.CutPrefix(part, "%d"); isNumber {
			startsNumber := at < len(line) && isDigit(line[at]) && (at == 0 || !isDigit(line[at-1]))
			if !startsNumber || line[at] == '0' {
				return 0, false
			}
			for at < len(line) && isDigit(line[at]) {
				at++
			}
			part = rest
		} else if at < len(line) && line[at] == part[0] {
			at, part = at+1, part[1:]
		} else {
			return 0, false
		}
	}
	return at, true
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }
