package calls

import (
	"iter"
	"slices"
	"strings"
	"unicode"

	"github.com/portao-gate/portao/core/internal/scan"
)

// Words join what no name in the code does: a method to its callers, a route to the tests that ask for it.
// A word is reached once running code uses it.

// role is the way in which code uses a word.
type role uint8

const (
	plain          role = iota // it is in a string
	defaultValue               // it is a string that a variable in use, or a key of one, is set to
	argument                   // a test passes it as it would on a command line
	pathPart                   // a test asks a server for it; "" is the root
	memberName                 // it follows a dot
	interfaceCall              // it is called on a value of one of the project's interfaces
	constantName               // it names a constant
	optionName                 // a test sets it, as a field, a key, a named argument or a flag
	optionSpelling             // the same words, as they were written
	passedName                 // a test passes the variable or function of this name to another
	methodPrefix               // it starts the name of a method that is picked by a key
	baseName                   // it names a class whose subclasses are gone through
	mainFile                   // it is the path of a file that is run as a program
	occasion                   // it is something that happened
	roles
)

func (g *Graph) word(as role, text string) *Symbol {
	s := g.words[as][text]
	if s == nil {
		s = &Symbol{Kind: word}
		g.remember(as, text, s)
	}
	return s
}

func (g *Graph) remember(as role, text string, s *Symbol) {
	if g.words[as] == nil {
		g.words[as] = map[string]*Symbol{}
	}
	g.words[as][text] = s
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
	s := g.words[optionSpelling][name]
	if s != nil {
		return s
	}
	s = g.word(optionName, strings.Map(func(c rune) rune {
		if c == '_' || c == '-' {
			return -1
		}
		return unicode.ToLower(c)
	}, name))
	g.remember(optionSpelling, name, s)
	return s
}

// longestLabel bounds the strings that are split into words.
const longestLabel = 120

// wordsIn yields the words of a path, a command line or a name, in lower case. "list-all" and "list_all" are one word.
func wordsIn(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for i := 0; i < len(text) && len(text) <= longestLabel; i++ {
			start, isPlain := i, true
			for ; i < len(text) && (text[i] == '-' || scan.IsWordByte(text[i])); i++ {
				isPlain = isPlain && (text[i] <= '9' || 'a' <= text[i] && text[i] <= 'z')
			}
			word := text[start:i]
			if !isPlain {
				word = strings.ToLower(strings.ReplaceAll(word, "_", "-"))
			}
			if word != "" && !yield(word) {
				return
			}
		}
	}
}

func wordsOf(text string) []string { return slices.Collect(wordsIn(text)) }

// firstWord returns a list of the first of a text's words, if it has any.
func firstWord(text string) []string {
	for word := range wordsIn(text) {
		return []string{word}
	}
	return nil
}
