package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/substr"
)

// fromPowerShell rewrites PowerShell's everyday commands as bash: lists, pipes, calls,
// redirections and $env: assignments. From the first construct beyond those,
// the rest is put under a condition that nothing can prove.
func fromPowerShell(text string) string {
	p := psReader{text: strings.ReplaceAll(text, "\r\n", "\n")}
	for p.text != "" {
		p.token()
	}
	for len(p.outer) > 0 {
		p.closeGroup()
	}
	p.endCommand("\n")
	return strings.ReplaceAll(p.out.String(), listComma, ",")
}

// listComma stands in a word for a comma outside quotes, which joins the values of a list.
const listComma = "\x1f"

// psReader reads PowerShell, and writes bash.
type psReader struct {
	text string // what is left to read
	out  strings.Builder
	// inDoubt is set from the first construct that is not followed.
	inDoubt bool

	psCommand             // the one in hand
	outer     []psCommand // those that wait for the value of round brackets
}

// psCommand is a command, as far as it has been read.
type psCommand struct {
	words        []string
	redirections string // as bash
	isCalled     bool   // "&" makes a string the name of a program
	exported     string // the variable of the environment that it is assigned to
}

func (p *psReader) skip(prefix string) (ok bool) {
	p.text, ok = strings.CutPrefix(p.text, prefix)
	return ok
}

func (p *psReader) token() {
	for _, op := range []string{"&&", "||", "|", ";", "\n"} {
		if p.skip(op) {
			p.endCommand(op)
			return
		}
	}
	for _, op := range []string{"*>>", "2>>", ">>", "*>", "2>", ">"} {
		if p.skip(op) {
			p.redirect(strings.Replace(op, "*", "&", 1))
			return
		}
	}
	atStart := len(p.words) == 0
	switch {
	case p.skip(" "), p.skip("\t"), p.skip("`\n"), atStart && p.skipAssignment():
	case p.skip("&"):
		p.isCalled = true
	case p.skip("#"):
		comment, rest, _ := strings.Cut(p.text, "\n")
		p.endCommand("\n")
		p.out.WriteString("#" + comment + "\n")
		p.text = rest
	case p.skip("("), p.skip("@("), p.skip("$("):
		p.inDoubt, p.outer, p.psCommand = true, append(p.outer, p.psCommand), psCommand{}
	case len(p.outer) > 0 && p.skip(")"):
		p.closeGroup()
	case strings.ContainsAny(p.text[:1], "){}<"):
		p.inDoubt, p.text = true, p.text[1:]
		p.endCommand("\n")
	case atStart && !p.isCalled && strings.ContainsAny(p.text[:1], `'"@$`): // a value, which runs nothing
		p.words = []string{"echo", p.word()}
	default:
		p.words = append(p.words, p.word())
	}
}

// closeGroup ends the command in round brackets, whose value is a word of the command around them.
func (p *psReader) closeGroup() {
	around, value := p.outer[len(p.outer)-1], valueOf(p.words)
	if writesByMethod(around.words) {
		file, _, _ := strings.Cut(argv.At(p.words, 1), listComma)
		around.words, value = []string{"set-content"}, file
	} else if len(around.words) == 0 && !around.isCalled {
		around.words = []string{"echo"}
	}
	p.endCommand("\n")
	p.psCommand, p.outer = around, p.outer[:len(p.outer)-1]
	p.words = append(p.words, value)
}

func (p *psReader) redirect(op string) {
	if p.skip("&1") {
		p.redirections += " 2>&1"
		return
	}
	p.text = strings.TrimLeft(p.text, " \t")
	p.redirections += " " + op + " " + Quote(slashed(p.word()))
}

// skipAssignment reads "$name =" or "$env:NAME =". What follows it is a value or a command.
func (p *psReader) skipAssignment() bool {
	const longestName = 256
	target, _, found := strings.Cut(p.text[:min(len(p.text), longestName)], "=")
	name, isVariable := strings.CutPrefix(strings.TrimRight(target, " \t"), "$")
	scope, exported, _ := strings.Cut(name, ":")
	switch {
	case !found || !isVariable:
		return false
	case strings.EqualFold(scope, "env") && syntax.ValidName(exported):
		p.exported = exported
	case !syntax.ValidName(name):
		return false
	}
	return p.skip(target + "=")
}

// writesByMethod reports whether a command so far is a method such as [IO.File]::WriteAllText.
func writesByMethod(words []string) bool {
	return len(words) == 1 && substr.ContainsAny(strings.ToLower(words[0]), "io.file]::writeall", "io.file]::appendall")
}

// word reads a here-string, or a word with its quotes. A variable in it is not known.
func (p *psReader) word() string {
	if len(p.text) > 2 && p.text[0] == '@' && (p.text[1] == '\'' || p.text[1] == '"') {
		body, rest, _ := strings.Cut(p.text[2:], "\n"+p.text[1:2]+"@")
		p.text = rest
		return strings.TrimPrefix(body, "\n")
	}
	var word strings.Builder
	var quote byte
	i := 0
	for ; i < len(p.text) && (quote != 0 || !strings.Contains(" \t\n;|&(){}<>", p.text[i:i+1])); i++ {
		c := p.text[i]
		isDoubled := c == quote && strings.HasPrefix(p.text[i+1:], string(quote))
		isEscape := c == '`' && quote != '\'' && i+1 < len(p.text)
		switch {
		case isDoubled || isEscape:
			i++
			word.WriteByte(p.text[i])
		case c == quote:
			quote = 0
		case quote == 0 && (c == '\'' || c == '"'):
			quote = c
		case c == ',' && quote == 0:
			word.WriteString(listComma)
		case c == '$' && quote != '\'':
			word.WriteString(Unknown)
			i += variableLength(p.text[i+1:], quote != 0)
		default:
			word.WriteByte(c)
		}
	}
	written := p.text[:i]
	p.text = p.text[i:]
	if strings.EqualFold(written, "$null") {
		return "/dev/null"
	}
	return word.String()
}

// variableLength returns the length of what follows a "$": a name, with its members if it is not in quotes.
// In quotes it may also be an expression in round brackets.
func variableLength(text string, inQuotes bool) int {
	depth := 0
	for i, c := range []byte(text) {
		switch {
		case c == '(' && inQuotes && (i == 0 || depth > 0):
			depth++
		case c == ')' && depth == 1:
			return i + 1
		case c == ')' && depth > 1:
			depth--
		case depth == 0 && !syntax.ValidName("_"+text[i:i+1]) && (inQuotes || c != '.'):
			return i
		}
	}
	return len(text)
}

func (p *psReader) endCommand(op string) {
	command := ""
	switch {
	case len(p.words) == 0:
	case p.exported != "" && (len(p.words) == 1 || len(p.words) == 2 && p.words[0] == "echo"):
		command = "export " + p.exported + "=" + Quote(p.words[len(p.words)-1])
	default:
		command = asProgram(p.words) + p.redirections
	}
	p.psCommand = psCommand{}
	if command == "" {
		return
	}
	if p.inDoubt {
		command = `{ [ "$unknown" ] && ` + command + "; }"
	}
	p.out.WriteString(command + " " + op + " ")
}
