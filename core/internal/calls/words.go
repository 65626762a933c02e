package calls

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/portao-gate/portao/core/internal/scan"
)

// Words join what no name in the code does: a method to its callers, a route to the tests that ask for it.
// A word is reached once running code uses it.

// role is the way in which code uses a word.
type role uint8

const (
	plain         role = iota // it is in a string
	argument                  // a test passes it as it would on a command line
	pathPart                  // a test asks a server for it; "" is the root
	memberName                // it follows a dot
	interfaceCall             // it is called on a value of one of the project's interfaces
	constantName              // it names a constant
	optionName                // a test sets it, as a field, a key, a named argument or a flag
	passedName                // a test passes the variable or function of this name to another
	mainFile                  // it is the path of a file that is run as a program
	occasion                  // it is something that happened
	roles
)

func (g *Graph) word(as role, text string) *Symbol {
	s := g.words[as][text]
	if s == nil {
		if g.words[as] == nil {
			g.words[as] = map[string]*Symbol{}
		}
		s = &Symbol{Kind: word}
		g.words[as][text] = s
	}
	return s
}

// dispatched is reached once a request or a command has gone through the program's framework.
func (g *Graph) dispatched() *Symbol { return g.word(occasion, "dispatched") }

// AsMain returns what is reached when a file is run as a program, and not imported.
func (g *Graph) AsMain(file string) *Symbol {
	s := g.word(mainFile, g.Disk.Real(file))
	s.isMain = true
	return s
}

// option returns the word for a setting, however it is spelt: dryRun, dry_run or --dry-run.
func (g *Graph) option(name string) *Symbol {
	return g.word(optionName, strings.Map(func(c rune) rune {
		if c == '_' || c == '-' {
			return -1
		}
		return unicode.ToLower(c)
	}, name))
}

// longestLabel bounds the strings that are split into words.
const longestLabel = 120

// wordsOf splits a path, a command line or a name into words in lower case. "list-all" and "list_all" are one word.
func wordsOf(text string) []string {
	if len(text) > longestLabel {
		return nil
	}
	return strings.FieldsFunc(strings.ToLower(strings.ReplaceAll(text, "_", "-")), func(c rune) bool {
		return c < utf8.RuneSelf && c != '-' && !scan.IsWordByte(byte(c))
	})
}

// firstWord returns a list of the first of a text's words, if it has any.
func firstWord(text string) []string {
	words := wordsOf(text)
	return words[:min(len(words), 1)]
}
