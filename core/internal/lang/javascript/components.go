package javascript

import (
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/scan"
	"github.com/portao-gate/portao/core/internal/substr"
)

// This file reads the components of Vue, Svelte and Astro as scripts. A template becomes its own text,
// which is code, and a call of each name that it uses. Styles and comments are left out.

const printable = "!\"#$%&'()*+,-./0123456789:;<=>?@ABCDEFGHIJKLMNOPQRSTUVWXYZ[\\]^_`abcdefghijklmnopqrstuvwxyz{|}~"

// A component starts outside its script, so its dialect is asked about every token.
var (
	componentDialect = &scan.Dialect{SlashComments: true, Special: readComponent, SpecialStarts: printable}
	astroDialect     = &scan.Dialect{SlashComments: true, Special: readAstro, SpecialStarts: printable}
)

// readComponent reads what lies before, between and after the <script> elements of Vue and Svelte.
func readComponent(s *scan.Scanner) bool {
	rest := s.Rest()
	if len(s.Tokens) > 0 && !strings.HasPrefix(rest, "</script") {
		return readInScript(s)
	}
	markup, tag := untilScript(rest)
	emitTemplate(s, strings.TrimPrefix(markup, "</script>")+tag)
	if _, source, ok := strings.Cut(strings.ReplaceAll(tag, "'", `"`), ` src="`); ok {
		source, _, _ = strings.Cut(source, `"`)
		s.Emit(scan.Word, "import", 0)
		s.Emit(scan.Literal, source, 0)
	}
	s.Skip(len(markup) + len(tag))
	return true
}

// frontMatter is the fence around an Astro component's script.
const frontMatter = "---"

// readAstro reads the fences, and all that follows the second. A <script> there is for the browser, and stays markup.
func readAstro(s *scan.Scanner) bool {
	rest := s.Rest()
	markup, isFence := strings.CutPrefix(rest, frontMatter)
	switch {
	case len(s.Tokens) == 0 && isFence:
		s.Emit(scan.Mark, ";", len(frontMatter))
	case len(s.Tokens) == 0 || isFence:
		emitTemplate(s, markup)
		s.Skip(len(rest))
	default:
		return readInScript(s)
	}
	return true
}

func readInScript(s *scan.Scanner) bool {
	first := s.Rest()[0]
	return (first == '`' || first == '/') && readSpecial(s)
}

// untilScript returns the text before the next <script>, and that opening tag.
func untilScript(text string) (markup, tag string) {
	for at := 0; at < len(text); at++ {
		switch rest := text[at:]; {
		case rest[0] != '<':
		case strings.HasPrefix(rest, "<!--"):
			at += scan.Through(rest, 0, "-->", false) - 1
		case strings.HasPrefix(rest, "<svelte:head"): // its scripts are the page's
			at += scan.Through(rest, 0, "</svelte:head", false) - 1
		case strings.HasPrefix(rest, "<script>") || strings.HasPrefix(rest, "<script ") || strings.HasPrefix(rest, "<script\n"):
			return text[:at], rest[:tagEnd(rest)]
		}
	}
	return text, ""
}

// tagEnd returns the length of an opening tag, whose values may hold ">", as generic="T extends A<B>" does.
func tagEnd(text string) int {
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '"', '\'':
			i = scan.Through(text, i+1, text[i:i+1], false) - 1
		case '>':
			return i + 1
		}
	}
	return len(text)
}

// maxTemplateNames bounds the names that one template is taken to call.
const maxTemplateNames = 2000

// emitTemplate adds the tokens of some markup, without moving on.
func emitTemplate(s *scan.Scanner, markup string) {
	code := templateCode(markup)
	if code == "" {
		return
	}
	s.Emit(scan.Mark, ";", 0)
	s.Emit(scan.Other, code, 0)
	seen := map[string]bool{}
	for _, name := range templateNames(code) {
		if seen[name] || notCallable.Has(name) || len(seen) >= maxTemplateNames {
			continue
		}
		seen[name] = true
		// The name may be the script's own, or a member of the component or of some value.
		for _, text := range []string{";", name, "(", ")", ";", "this", ".", name, "(", ")"} {
			kind := scan.Mark
			if scan.IsWordByte(text[0]) {
				kind = scan.Word
			}
			s.Emit(kind, text, 0)
		}
	}
	s.Emit(scan.Mark, ";", 0)
}

// templateCode returns markup without its indentation and blank lines, and without the comments and styles that start a line.
// Where spaces may show, as in <pre>, they are kept.
func templateCode(markup string) string {
	keepsSpaces := substr.ContainsAny(markup, "<pre", "<textarea", "`")
	var code strings.Builder
	for markup != "" {
		start := strings.TrimLeft(markup, " \t")
		switch {
		case strings.HasPrefix(start, "<!--"):
			markup = start[scan.Through(start, 0, "-->", false):]
		case strings.HasPrefix(start, "<style>") || strings.HasPrefix(start, "<style "):
			markup = start[scan.Through(start, 0, "</style>", false):]
		default:
			var line string
			line, markup, _ = strings.Cut(markup, "\n")
			if !keepsSpaces {
				line = strings.TrimSpace(line)
			}
			if line != "" || keepsSpaces {
				code.WriteString(line + "\n")
			}
		}
	}
	return strings.TrimSpace(code.String())
}

// notCallable are the keywords that a template's expressions and blocks may hold.
const notCallable = operatorWords + " " + headerWords + " import export from require class function const let var type interface enum " +
	"async as satisfies switch catch this module exports"

// expressionAttributes start the names of those whose value is an expression in Vue; namingAttributes name a function in Svelte.
const (
	expressionAttributes            = ":@#"
	namingAttributes     argv.Words = "use transition in out animate"
)

// templateNames returns the names in a template's braces and directives, and those of its elements.
func templateNames(markup string) (names []string) {
	depth, valueEnd, attribute := 0, 0, 0 // open braces; where a directive's value ends; where the latest attribute starts
	for i := 0; i < len(markup); i++ {
		switch c := markup[i]; {
		case c == '{':
			depth++
		case c == '}':
			depth = max(depth-1, 0)
		case c == ' ' || c == '\n':
			attribute = i + 1
		case c == '=' && i >= valueEnd && isDirective(markup[attribute:i]) && i+2 < len(markup):
			valueEnd = scan.Through(markup, i+2, markup[i+1:i+2], false)
		case c == '<' && depth == 0 && i >= valueEnd:
			names = append(names, componentName(markupName(markup[i+1:])))
		case scan.IsWordByte(c):
			start := i
			for i+1 < len(markup) && scan.IsWordByte(markup[i+1]) {
				i++
			}
			isNamed := start > attribute && markup[start-1] == ':' && namingAttributes.Has(markup[attribute:start-1])
			isCode := depth > 0 || i < valueEnd || isNamed
			if isNumber := '0' <= c && c <= '9'; isCode && !isNumber {
				names = append(names, markup[start:i+1], strings.TrimPrefix(markup[start:i+1], "$"))
			}
		}
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == "" })
}

func isDirective(attribute string) bool {
	return attribute != "" && strings.IndexByte(expressionAttributes, attribute[0]) >= 0 || strings.HasPrefix(attribute, "v-")
}

// componentName turns an element such as "price-tag" or "Form.Field" into the name that is imported for it. One of HTML gives "".
func componentName(element string) (name string) {
	element, _, _ = strings.Cut(element, ".")
	if element == strings.ToLower(element) && !strings.Contains(element, "-") {
		return ""
	}
	for part := range strings.SplitSeq(element, "-") {
		if part != "" {
			name = scan.Extend(name, strings.ToUpper(part[:1])+part[1:])
		}
	}
	return name
}
