package rust

import (
	"path"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/scan"
)

// module is what one source file offers and uses.
type module struct {
	declares               []string // its items and the types that it implements; and "name::" for itself
	uses                   []string
	hasTests, hasFunctions bool
	programs               []string // that it starts, by name; "" for the crate's own
}

const itemKeywords argv.Words = "fn struct enum union trait type const static"

func readModule(file, source string) (m module) {
	name := disk.Stem(file)
	if name == "mod" {
		name = path.Base(path.Dir(file))
	}
	m.declares = []string{name + "::"}
	tokens := scan.Split(source, dialect)
	depth := 0
	for i := 0; i < len(tokens); i++ {
		t, next := tokens[i], tokens.At(i+1)
		depth += t.Nesting()
		m.hasFunctions = m.hasFunctions || t.Is("fn")
		switch {
		case t.Kind == scan.Literal && strings.HasPrefix(t.Text, "CARGO_BIN_EXE_"):
			m.programs = append(m.programs, strings.TrimPrefix(t.Text, "CARGO_BIN_EXE_"))
		case t.Kind != scan.Word:
		case strings.HasPrefix(t.Text, "cargo_bin"):
			m.programs = append(m.programs, firstLiteral(tokens[i:min(i+4, len(tokens))]))
		case t.Is("mod") && tokens.At(i+2).Is(";"), t.Is("use") && depth == 0 && isReexport(tokens, i):
			// Neither declaring a module nor passing on its names runs it.
			for i < len(tokens) && !tokens[i].Is(";") {
				i++
			}
		case depth == 0 && itemKeywords.Has(t.Text) && next.Kind == scan.Word:
			m.declares = append(m.declares, next.Text)
		case t.Is("macro_rules"):
			m.declares = append(m.declares, tokens.At(i+2).Text)
		case depth == 0 && t.Is("impl"):
			m.declares = append(m.declares, implemented(tokens[i+1:]))
		default:
			m.hasTests = m.hasTests || strings.Contains(t.Text, "test") && inAttribute(tokens, i)
			m.uses = append(m.uses, t.Text)
			if tokens.Spells(i+1, ":", ":") {
				m.uses = append(m.uses, t.Text+"::")
			}
		}
	}
	m.uses = slices.Compact(slices.Sorted(slices.Values(m.uses)))
	return m
}

func firstLiteral(tokens scan.Tokens) string {
	return tokens.At(slices.IndexFunc(tokens, func(t scan.Token) bool { return t.Kind == scan.Literal })).Text
}

// inAttribute reports whether a word is the name in #[name] or #[crate::name].
func inAttribute(tokens scan.Tokens, i int) bool {
	return tokens.Spells(i-2, "#", "[") || tokens.Spells(i-5, "#", "[") && tokens.Spells(i-2, ":", ":")
}

// isReexport reports whether a "use" is public, and gives nothing another name.
func isReexport(tokens scan.Tokens, i int) bool {
	end := i + slices.IndexFunc(tokens[i:], func(t scan.Token) bool { return t.Is(";") || t.Is("as") })
	return (tokens.At(i-1).Is("pub") || tokens.At(i-1).Is(")")) && tokens.At(end).Is(";")
}

// implemented returns the last name outside angle brackets in the header of an impl, which is the type's.
func implemented(header scan.Tokens) (name string) {
	angles := 0
	for _, t := range header {
		switch {
		case t.Is("{") || t.Is("where") || t.Is(";"):
			return name
		case t.Is("<"):
			angles++
		case t.Is(">"):
			angles--
		case t.Kind == scan.Word && angles <= 0:
			name = t.Text
		}
	}
	return name
}

// docExamples returns the code in a source's documentation that cargo runs as tests.
func docExamples(source string) string {
	if !strings.Contains(source, "```") {
		return ""
	}
	var code strings.Builder
	fenced, runs := false, false
	for line := range strings.Lines(source) {
		line = strings.TrimSpace(line)
		if !strings.HasPrefix(line, "///") && !strings.HasPrefix(line, "//!") {
			continue
		}
		if kind, isFence := strings.CutPrefix(strings.TrimSpace(line[3:]), "```"); isFence {
			fenced, runs = !fenced, kind == "" || kind == "rust" || kind == "should_panic"
		} else if fenced && runs {
			code.WriteString(line[3:] + "\n")
		}
	}
	return code.String()
}

// named returns the files that the seeds lead to, by naming something that each one declares.
// declaredIn gives the files that declare a name, in any target.
func named(modules map[string]module, declaredIn map[string][]string, seeds []string) map[string]bool {
	reached, used := map[string]bool{}, map[string]bool{"main": true} // nothing calls that
	for pending := slices.Clone(seeds); len(pending) > 0; pending = pending[1:] {
		m, isLinked := modules[pending[0]]
		if reached[pending[0]] || !isLinked {
			continue
		}
		reached[pending[0]] = true
		for _, name := range m.uses {
			if !used[name] {
				used[name], pending = true, append(pending, declaredIn[name]...)
			}
		}
	}
	return reached
}
