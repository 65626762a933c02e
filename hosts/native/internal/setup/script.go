package setup

import (
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/mattn/go-shellwords"

	"github.com/portao-gate/portao/core"
	"github.com/portao-gate/portao/core/agent"
)

// script is what a hook runs, as each shell needs it.
type script struct {
	// These end with status 0 whatever happens, since some agents deny every tool on any other.
	posix, powerShell string
	// portable, if set, does the same in both shells, but complains on standard error of a missing program.
	portable string
	// unguarded is for Windows, and may fail.
	unguarded string
}

// These let one line hold a script for each shell. PowerShell takes what stands between them for a comment.
// To sh, the first is an echo of nothing much, and the second ends in a comment that hides the rest.
const (
	posixOpening = `echo "\" <#" >/dev/null; `
	posixClosing = `; exit #> >$null; `
)

// line returns the script in the form that an agent's settings ask for.
func (s script) line(form agent.CommandForm) string {
	switch {
	case form == agent.ForPOSIX, form == agent.ForThisSystem && runtime.GOOS != "windows":
		return s.posix
	case form == agent.ForPowerShell:
		return s.powerShell
	case form == agent.Unguarded:
		return s.unguarded
	}
	return s.forBothShells()
}

func (s script) forBothShells() string {
	if s.portable != "" {
		return s.portable
	}
	return posixOpening + s.posix + posixClosing + s.powerShell
}

// word returns the program as one word for each shell.
func (c Command) word(root agent.Spelling) agent.Spelling {
	if c.OnPath() {
		return agent.Spelling{POSIX: c.Program, PowerShell: c.Program}
	}
	name := filepath.ToSlash(c.Program)
	if c.InProject() {
		name = strings.TrimPrefix(name, ".")
		return agent.Spelling{POSIX: `"` + root.POSIX + name + `"`, PowerShell: `"` + root.PowerShell + name + `"`}
	}
	// PowerShell also ends a string at a typographic quote.
	doubleQuotes := strings.NewReplacer("'", "''", "‘", "‘‘", "’", "’’", "‚", "‚‚", "‛", "‛‛")
	return agent.Spelling{
		POSIX:      "'" + strings.ReplaceAll(name, "'", `'\''`) + "'",
		PowerShell: "'" + doubleQuotes.Replace(name) + "'",
	}
}

// call returns the script that runs the hook if its program is there.
func (a *Agent) call(c Command) script {
	program, arguments := c.word(a.Root), " "+strings.Join(c.arguments(), " ")
	s := script{
		posix:      fmt.Sprintf("command -v %[1]s >/dev/null && %[1]s%[2]s || true", program.POSIX, arguments),
		powerShell: fmt.Sprintf("if (Get-Command %[1]s -ErrorAction SilentlyContinue) { & %[1]s%[2]s }; exit 0", program.PowerShell, arguments),
		unguarded:  "& " + program.PowerShell + arguments,
	}
	if c.OnPath() {
		s.unguarded = c.Program + arguments
		s.portable = s.unguarded + "; exit 0"
	}
	return s
}

// reminderMark is how a reminder's text starts, in its JSON.
const reminderMark = `:"portao: `

// reminder returns the script that tells the person if the hook's program is not there.
func (a *Agent) reminder(c Command) script {
	// No quotes, and only ASCII: Windows PowerShell prints in a legacy code page.
	text := "portao: this project uses portao, which is not installed here. Until it is, nothing checks that the agent runs the code that it writes."
	if c.Lang == "pt" {
		text = "portao: este projeto usa o portao, que falta instalar aqui. Sem ele, nada confere se o agente roda o que escreve."
	}
	program, answer := c.word(a.Root), fmt.Sprintf(a.Reminder.Answer, text)
	return script{
		posix:      fmt.Sprintf("command -v %s >/dev/null || echo '%s'", program.POSIX, answer),
		powerShell: fmt.Sprintf("if (-not (Get-Command %s -ErrorAction SilentlyContinue)) { '%s' }; exit 0", program.PowerShell, answer),
		unguarded:  "exit 0", // no test for a program suits every shell of Windows
	}
}

func isReminder(line string) bool {
	return strings.HasPrefix(posixPart(line), "command -v ") && strings.Contains(line, reminderMark)
}

// posixPart returns what sh runs of a line that may be for both shells.
func posixPart(line string) string {
	line, forBoth := strings.CutPrefix(strings.TrimSpace(line), posixOpening)
	if forBoth {
		line, _, _ = strings.Cut(line, posixClosing)
	}
	return line
}

// parseCommand recognises a command line that calls the hook and does nothing else.
func (a *Agent) parseCommand(line string) (c Command, ok bool) {
	line = posixPart(line)
	if guard, call, guarded := strings.Cut(line, " >/dev/null && "); guarded {
		if !strings.HasPrefix("command -v "+call, guard+" ") {
			return c, false
		}
		line = call
	}
	line = strings.TrimSuffix(strings.TrimSuffix(strings.TrimPrefix(line, "& "), "|| true"), "; exit 0")
	line = strings.Replace(line, `"`+a.Root.POSIX, `".`, 1)
	parser := &shellwords.Parser{}
	words, err := parser.Parse(line)
	if err != nil || parser.Position >= 0 || len(words) == 0 {
		return c, false
	}
	c.Program, words = words[0], words[1:]
	if len(words) > 0 && words[0] == "hook" {
		words = words[1:]
	}
	for i := 0; i < len(words); i++ {
		switch flag, value, joined := strings.Cut(words[i], "="); {
		case words[i] == "--no-prediction":
			c.NoPrediction = true
		case flag == "--lang" && joined:
			c.Lang = core.Language(value)
		case flag == "--lang" && i+1 < len(words):
			i++
			c.Lang = core.Language(words[i])
		default:
			return c, false
		}
	}
	return c, slices.ContainsFunc(Hosts(), func(h Host) bool { return h.Program == c.Name() })
}
