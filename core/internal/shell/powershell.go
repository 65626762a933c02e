package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// fromPowerShell rewrites PowerShell's everyday commands as bash: lists, pipes, calls,
// redirections and $env: assignments. From the first construct beyond those,
// the rest is put under a condition that nothing can prove.
func fromPowerShell(text string) string {
	p := psReader{text: strings.ReplaceAll(text, "\r\n", "\n")}
	for p.text != "" {
		p.token()
	}
	p.endCommand("\n")
	return p.out.String()
}

type psReader struct {
	text    string
	words   []string // of the current command
	targets string   // its redirections, as bash
	doubt   bool
	out     strings.Builder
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
			op = strings.Replace(op, "*", "&", 1)
			if p.skip("&1") {
				p.targets += " 2>&1"
				return
			}
			p.text = strings.TrimLeft(p.text, " \t")
			p.targets += " " + op + " " + Quote(p.word())
			return
		}
	}
	switch {
	case p.skip(" "), p.skip("\t"), p.skip("`\n"), p.skip("&"):
	case p.skip("#"):
		comment, rest, _ := strings.Cut(p.text, "\n")
		p.endCommand("\n")
		p.out.WriteString("#" + comment + "\n")
		p.text = rest
	case strings.ContainsAny(p.text[:1], "(){}<"):
		p.doubt, p.text = true, p.text[1:]
		p.endCommand("\n")
	default:
		p.words = append(p.words, p.word())
	}
}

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
		switch c := p.text[i]; {
		case c == quote && strings.HasPrefix(p.text[i+1:], string(quote)), c == '`' && quote != '\'' && i+1 < len(p.text):
			i++
			word.WriteByte(p.text[i])
		case c == quote:
			quote = 0
		case quote == 0 && (c == '\'' || c == '"'):
			quote = c
		case c == '$' && quote != '\'':
			word.WriteString(Unknown)
		default:
			word.WriteByte(c)
		}
	}
	p.text = p.text[i:]
	if strings.EqualFold(word.String(), Unknown+"null") {
		return "/dev/null"
	}
	return word.String()
}

// cmdlets maps PowerShell's names to the programs that do the same.
var cmdlets = [][2]string{
	{"set-location sl chdir cd", "cd"}, {"push-location", "pushd"}, {"pop-location", "popd"},
	{"write-output write-host echo", "echo"}, {"set-content sc out-file tee-object", "tee"}, {"add-content ac", "tee -a"},
	{"move-item move mi rename-item ren", "mv"}, {"copy-item copy cpi", "cp"}, {"remove-item del ri", "rm"},
	{"select-object select", "tail"}, {"get-content gc type", "cat"}, {"exit return throw break", "exit"},
}

func (p *psReader) endCommand(op string) {
	words, targets := p.words, p.targets
	p.words, p.targets = nil, ""
	if len(words) == 0 {
		return
	}
	if p.doubt {
		p.out.WriteString(`{ [ "$unknown" ] && `)
	}
	p.out.WriteString(psCommand(words) + targets)
	if p.doubt {
		p.out.WriteString("; }")
	}
	p.out.WriteString(" " + op + " ")
}

func psCommand(words []string) string {
	if variable, ok := strings.CutPrefix(words[0], Unknown); ok {
		name, value, _ := strings.Cut(strings.Join(append([]string{variable}, words[1:]...), "\x00"), "=")
		values := strings.Split(strings.Trim(value, "\x00"), "\x00")
		if name, ok := strings.CutPrefix(strings.Trim(name, "\x00"), "env:"); ok && len(values) == 1 && syntax.ValidName(name) {
			return "export " + name + "=" + Quote(values[0])
		}
		return Join(values) // "$result = python x.py" runs the command
	}
	for _, row := range cmdlets {
		if strings.Contains(" "+row[0]+" ", " "+strings.ToLower(words[0])+" ") {
			return row[1] + " " + Join(psOperands(row[1], words[1:]))
		}
	}
	return Join(words)
}

// psOperands keeps a cmdlet's paths, and drops its named parameters.
func psOperands(program string, args []string) []string {
	var operands []string
	for i := 0; i < len(args); i++ {
		switch strings.ToLower(args[i]) {
		case "-value", "-encoding", "-erroraction", "-last", "-first":
			i++
		case "-recurse":
			operands = append(operands, "-r")
		default:
			if !strings.HasPrefix(args[i], "-") {
				operands = append(operands, args[i])
			}
		}
	}
	if strings.HasPrefix(program, "tee") {
		return operands[:min(len(operands), 1)]
	}
	return operands
}
