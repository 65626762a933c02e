package core

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/portao-gate/portao/core/agent"
	"github.com/portao-gate/portao/core/internal/evidence"
)

// Limits on what a message lists.
const (
	maxNamed     = 20
	maxFunctions = 5 // of one file
)

func (g *Gate) say(pt, en string) string {
	if g.Config().Lang == "en" {
		return en
	}
	return pt
}

// list joins the first few of some items, and counts the rest.
func (g *Gate) list(items []string, most int) string {
	text := strings.Join(items[:min(len(items), most)], ", ")
	if len(items) > most {
		text += fmt.Sprintf(g.say(" e mais %d", " and %d more"), len(items)-most)
	}
	return text
}

func (g *Gate) names(marks []*Mark) string {
	names := make([]string, len(marks))
	for i, m := range marks[:min(len(marks), maxNamed)] {
		names[i] = g.Name(m.File)
	}
	return g.list(names, maxNamed)
}

// blockMessage is the kit's sentence. A client is also given a way out, and what would help it most.
func (g *Gate) blockMessage(marks []*Mark, fromClient bool) string {
	text := g.say(agent.BlockOpeningPT, agent.BlockOpeningEN) + g.names(marks) + g.say(
		". Rode cada um (ou os testes) e mostre a saída real antes de dizer que funciona.",
		". Run each one (or the tests) and show the real output before you say that it works.")
	if !fromClient {
		return text
	}
	text += g.say(
		" Se rodar for perigoso, proibido ou impossível aqui, não rode: diga que ficou sem teste, e por quê.",
		" If a run is unsafe, not allowed or impossible here, do not run it: say that it is untested, and why.")
	text = joinSentences(text+g.reasons(marks), g.coverageReminder(marks))
	return text + g.say(
		" Depois, dê a resposta completa de novo, pois ela substitui a anterior.",
		" Then give your full answer again, since it replaces the last one.")
}

// namesFunctions reports whether a reason holds a file for its changed functions, which the block then names.
func namesFunctions(why evidence.Reason) bool {
	return why == evidence.NotCalled || why == evidence.NotInReport || why == evidence.NoReport
}

// reasons says why each named file is still held, if anything ran since its edit. Each reason is given once.
func (g *Gate) reasons(marks []*Mark) (text string) {
	marks = marks[:min(len(marks), maxNamed)]
	var order []evidence.Reason
	held := map[evidence.Reason][]*Mark{}
	for _, m := range marks {
		if held[m.Why] == nil && m.Why.In(g.Config().Lang) != "" {
			order = append(order, m.Why)
		}
		held[m.Why] = append(held[m.Why], m)
	}
	if len(order) == 0 {
		return ""
	}
	var parts []string
	for _, why := range order {
		parts = append(parts, g.reason(why, held[why], len(marks)))
	}
	text = g.say(" O que não contou: ", " What did not count: ") + strings.Join(parts, "; ") + "."
	if slices.ContainsFunc(order, namesFunctions) {
		text += g.say(
			" Conta um teste ou uma requisição que chame uma dessas funções, ou um relatório de cobertura em que ela rodou.",
			" A test or a request that calls one of those functions would count, and so would a coverage report in which it ran.")
	}
	return text
}

// reason gives the files that one reason holds, out of so many that the block names.
func (g *Gate) reason(why evidence.Reason, marks []*Mark, named int) string {
	const worthRepeating = 2
	files, words := g.names(marks), why.In(g.Config().Lang)
	if len(marks) == named && named > worthRepeating {
		files = g.say("todos eles", "all of them")
	}
	if !namesFunctions(why) {
		return files + " (" + words + ")"
	}
	var changes []string
	for _, m := range marks {
		functions := g.list(g.ChangedFunctions(m), maxFunctions)
		if functions != "" && len(marks) > 1 {
			functions += g.say(" em ", " in ") + g.Name(m.File)
		}
		changes = append(changes, functions)
	}
	changes = slices.DeleteFunc(changes, func(functions string) bool { return functions == "" })
	return files + " (" + strings.TrimSuffix(words+": "+strings.Join(changes, "; "), ": ") + ")"
}

// ChangedFunctions names the functions of a dirty file that have changed since it last ran. The state holds only their hashes.
func (g *Gate) ChangedFunctions(m *Mark) (names []string) {
	const longest = 100
	for _, f := range g.project().ChangedFunctions(m.File, m.Before) {
		names = append(names, Printable(f.Name[:min(len(f.Name), longest)]))
	}
	return names
}

// openingMessage tells an agent the rule that would otherwise cost it a denial.
func (g *Gate) openingMessage() string {
	if !g.Config().Prediction {
		return ""
	}
	return g.say(
		`Em cada turno, o primeiro comando que executa código só passa se você disser antes o que espera ver: `+
			`ponha "Previsão: <resultado esperado>" na description da chamada, ou num comentário no início do comando.`,
		`In each turn, the first command that runs code passes only if you first say what you expect to see: `+
			`put "Prediction: <expected result>" in the call's description, or in a comment at the start of the command.`)
}

// denialMessage teaches the form of prediction that cannot lag. It must not read as an order to run.
func (g *Gate) denialMessage() string {
	return g.say(
		`Este comando executa código, e falta dizer o que você espera ver. Se ele for perigoso ou proibido, não rode. `+
			`Se ainda quiser rodá-lo, ponha "Previsão: <resultado esperado>" na description da chamada, `+
			`ou num comentário no início do comando (# Previsão: <resultado esperado>).`,
		`This command runs code, and you have not said what you expect to see. If it is unsafe or not allowed, do not run it. `+
			`If you still want to run it, put "Prediction: <expected result>" in the call's description, `+
			`or in a comment at the start of the command (# Prediction: <expected result>).`)
}

func (g *Gate) unrunNotice(marks []*Mark) string {
	return g.say("portao: o turno terminou com código que ninguém rodou: ", "portao: the turn ended with code that nobody ran: ") +
		g.names(marks) + "."
}

func (g *Gate) brokenConfigNotice(problems []string) string {
	return fmt.Sprintf(g.say("portao: %s tem um erro (%s); no lugar do que está errado, valem os padrões.",
		"portao: %s has an error (%s); the defaults stand in for what is wrong."), ConfigName, Printable(strings.Join(problems, "; ")))
}

func (g *Gate) configEditedNotice() string {
	return fmt.Sprintf(g.say("portao: o agente alterou %s, que decide o que o portão exige; confira a mudança.",
		"portao: the agent changed %s, which decides what the gate asks for; check the change."), ConfigName)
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
