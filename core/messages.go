package core

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"github.com/portao-gate/portao/core/agent"
)

// Limits on what a message lists.
const (
	maxNamed   = 20
	maxReasons = 5
)

func (g *Gate) say(pt, en string) string {
	if g.Config().Lang == "en" {
		return en
	}
	return pt
}

func (g *Gate) names(marks []*Mark) string {
	var names []string
	for _, m := range marks[:min(len(marks), maxNamed)] {
		names = append(names, g.Name(m.File))
	}
	text := strings.Join(names, ", ")
	if rest := len(marks) - len(names); rest > 0 {
		text += fmt.Sprintf(g.say(" e mais %d", " and %d more"), rest)
	}
	return text
}

// blockMessage is the kit's sentence. A real client is also told what would help it most.
func (g *Gate) blockMessage(marks []*Mark, real bool) string {
	text := g.say(agent.BlockOpeningPT, agent.BlockOpeningEN) + g.names(marks) + g.say(
		". Rode cada um (ou os testes) e mostre a saída real antes de dizer que funciona.",
		". Run each one (or the tests) and show the real output before you say that it works.")
	if !real {
		return text
	}
	var reasons []string
	for _, m := range marks {
		if why := m.Why.In(g.Config().Lang); why != "" && len(reasons) < maxReasons {
			reasons = append(reasons, g.Name(m.File)+" ("+why+")")
		}
	}
	if len(reasons) > 0 {
		text += g.say(" O que não contou: ", " What did not count: ") + strings.Join(reasons, "; ") + "."
	}
	return text + g.say(
		" Depois, dê a resposta completa de novo, pois ela substitui a anterior.",
		" Then give your full answer again, since it replaces the last one.")
}

func (g *Gate) denialMessage() string {
	return g.say(
		`Este comando executa código. Antes, diga o que espera ver: repita a chamada com "Previsão: <resultado esperado>" `+
			`na description, ou num comentário no início do comando (# Previsão: <resultado esperado>).`,
		`This command runs code. First say what you expect to see: repeat the call with "Prediction: <expected result>" `+
			`in its description, or in a comment at the start of the command (# Prediction: <expected result>).`)
}

func (g *Gate) unrunNotice(marks []*Mark) string {
	return g.say("portao: o turno terminou com código que ninguém rodou: ", "portao: the turn ended with code that nobody ran: ") +
		g.names(marks) + "."
}

func (g *Gate) configNotice(problems []string) string {
	return fmt.Sprintf(g.say("portao: %s tem um erro (%s); no lugar do que está errado, valem os padrões.",
		"portao: %s has an error (%s); the defaults stand in for what is wrong."), ConfigName, Printable(strings.Join(problems, "; ")))
}

// StateNotice tells the person that the gate cannot keep its state.
func (g *Gate) StateNotice() string {
	return g.say("portao: não foi possível guardar o estado em "+StateDir+"; rode `portao doctor`.",
		"portao: cannot keep its state in "+StateDir+"; run `portao doctor`.")
}

func joinSentences(a, b string) string { return strings.TrimSpace(a + " " + b) }

// Printable escapes whatever in text a terminal would obey instead of showing.
func Printable(text string) string {
	var out strings.Builder
	for _, r := range text {
		if unicode.IsGraphic(r) {
			out.WriteRune(r)
		} else {
			out.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return out.String()
}
