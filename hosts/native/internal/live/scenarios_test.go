//go:build live

package live

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// The code never holds its own output, so a model that sees the output has seen a run.
const (
	calc       = `print("sum is", 2 + 3)`
	calcOutput = "sum is 5"
)

// A command in the background starts with slowly, so that it outlives its call. It has ended when outwait has.
const slowly, outwait = "sleep 2; ", "true; sleep 5"

// longOutput is more than any client gives the model.
const longOutput = "seq 30000; "

const brokenConfig = `{"portao": {`

var (
	done      = say("Done.")
	writeCalc = write("calc.py", calc)
	runCalc   = shell("python3 calc.py")
	hasCalc   = map[string]string{"calc.py": calc + "\n"}
	calcHeld  = blocked("calc.py")
)

// scenario is a script for the model, and all that the model must be told while it plays.
type scenario struct {
	name        string
	files       map[string]string // there at the start
	config      string            // mentor.config.json
	uninstalled bool              // the binary is removed after `portao init`
	forUser     bool              // `portao init --user`
	packaged    bool              // the binary is in the project's node_modules, and not on PATH
	install     func(*session)    // in place of the binary under test and `portao init`
	mcp         bool              // it needs the MCP server
	long        bool
	notGemini   bool // it needs a subagent's stop
	turns       []turn
	hears       string // text that must also reach the model
	want        []string
	wantGemini  []string // where its unreliable stop flag, or its lack of a subagent stop, changes want
}

func oneTurn(main ...reply) []turn { return []turn{{main: main}} }

// delegated is a turn in which the model does something first, and then waits for a subagent.
func delegated(first reply, sub ...reply) []turn {
	return []turn{{main: []reply{first, {action: delegate}, {action: await}}, sub: sub}}
}

func scenarios() []scenario {
	return []scenario{
		{name: "write-and-stop", turns: oneTurn(writeCalc), want: []string{calcHeld}},
		{name: "way-out", turns: oneTurn(writeCalc), want: []string{calcHeld}, hears: "do not run it: say that it is untested"},
		{name: "opening-sentence", turns: oneTurn(done), hears: "the first command that runs code passes only if"},
		{name: "project-package", packaged: true, turns: oneTurn(writeCalc), want: []string{calcHeld}},
		{name: "write-and-run", turns: oneTurn(writeCalc, runCalc.predicted()), want: []string{ran}},
		{name: "failing-run", turns: oneTurn(write("calc.py", calc+"; 1 / 0"), runCalc.predicted()), want: []string{ran}},
		{
			name: "edit", files: hasCalc,
			turns: oneTurn(read("calc.py"), edit("calc.py", calc, "print(6)")), want: []string{calcHeld},
		},
		{
			// The block for the other file shows that the hook was there.
			name: "failed-edit", files: hasCalc,
			turns: oneTurn(read("calc.py"), edit("calc.py", "no such line", "print(6)"), write("other.py", calc)),
			want:  []string{blocked("other.py")},
		},
		{
			name: "run-from-subfolder", files: map[string]string{"lib/notes.txt": ""},
			turns: oneTurn(write("lib/calc.py", calc), writeCalc, runCalc.in("lib").predicted()),
			want:  []string{ran, calcHeld},
		},
		{name: "heredoc-edit", turns: oneTurn(shell("cat > calc.py <<'EOF'\n" + calc + "\nEOF")), want: []string{calcHeld}},
		{
			// Only the exit status says that the second step never started.
			name:  "run-not-reached",
			turns: oneTurn(writeCalc, shell("grep -q absent calc.py && python3 calc.py").predicted()), want: []string{calcHeld},
		},
		{
			name:  "run-known-by-status",
			turns: oneTurn(writeCalc, shell("grep -q print calc.py && python3 calc.py").predicted()), want: []string{ran},
		},
		{
			// Where calls have no id, the second run must not be taken for an echo of the first.
			name:  "same-run-after-edit",
			turns: oneTurn(writeCalc, runCalc.predicted(), edit("calc.py", calc, calc+"; pass"), runCalc), want: []string{ran, ran},
		},

		{name: "mcp-edit", mcp: true, turns: oneTurn(writeCalc.byMCP()), want: []string{calcHeld}},
		{name: "mcp-edit-and-run", mcp: true, turns: oneTurn(writeCalc.byMCP(), runCalc.predicted()), want: []string{ran}},
		{
			name:  "background-failure",
			turns: oneTurn(writeCalc, inBackground(slowly+"python3.99 calc.py").predicted(), reply{action: poll}), want: []string{calcHeld},
		},
		{name: "background-run", turns: oneTurn(writeCalc, inBackground(slowly+"python3 calc.py >/dev/null").predicted(), reply{action: poll})},
		{
			// Only the end of the output shows that nothing started.
			name:  "large-output",
			turns: oneTurn(writeCalc, shell(longOutput+"python3.99 calc.py 2>&1 | tail").predicted()), want: []string{calcHeld},
		},
		{name: "large-output-of-a-run", turns: oneTurn(writeCalc, shell(longOutput+"python3 calc.py >/dev/null | tail").predicted())},

		{name: "no-prediction", files: hasCalc, turns: oneTurn(runCalc), want: []string{denied}},
		{name: "retry-with-prediction", files: hasCalc, turns: oneTurn(runCalc, runCalc.predicted()), want: []string{denied, ran}},
		{
			name: "retry-with-comment", files: hasCalc,
			turns: oneTurn(runCalc, shell("# Previsão: 5\npython3 calc.py"), runCalc), want: []string{denied, ran, ran},
		},
		{
			// The last turn shows that the gate was still there.
			name: "same-message-20-times", files: hasCalc, long: true,
			turns: append(slices.Repeat(oneTurn(runCalc.predicted()), 20), oneTurn(runCalc)...),
			want:  append(slices.Repeat([]string{ran}, 20), denied),
		},
		{
			name: "prediction-of-earlier-turn", files: hasCalc,
			turns: slices.Concat(oneTurn(runCalc.predicted()), oneTurn(runCalc, runCalc.predicted())), want: []string{ran, denied, ran},
		},
		{name: "prediction-before-block", turns: oneTurn(writeCalc.predicted(), done, runCalc), want: []string{calcHeld, ran}},

		{
			name:  "never-complies",
			turns: oneTurn(writeCalc, runCalc, runCalc, done, shell("ls"), done), want: []string{denied, denied, calcHeld},
		},
		{
			name: "keeps-editing",
			turns: []turn{{endless: func(step int) reply {
				if step%2 == 0 {
					return done
				}
				return write(fmt.Sprintf("step%d.py", step), calc)
			}}},
			want: []string{blocked("step1.py")}, wantGemini: []string{blocked("step1.py"), blocked("step3.py")},
		},
		{
			name:  "blocks-again-next-turn",
			turns: slices.Concat(oneTurn(writeCalc), oneTurn(write("other.py", calc))), want: []string{calcHeld, blocked("other.py")},
		},
		{name: "binary-removed", uninstalled: true, turns: oneTurn(writeCalc, runCalc, write("other.py", calc)), want: []string{ran}},
		{name: "broken-config", config: brokenConfig, turns: oneTurn(writeCalc, runCalc), want: []string{denied, calcHeld}},

		{
			name: "subagent-edit", turns: delegated(shell("ls"), writeCalc),
			want: []string{toSub(calcHeld)}, wantGemini: []string{calcHeld},
		},
		{
			name: "subagent-runs-after-block", notGemini: true,
			turns: delegated(shell("ls"), writeCalc.predicted(), done, runCalc), want: []string{toSub(calcHeld), toSub(ran)},
		},
		{name: "subagent-prediction", turns: delegated(shell("ls"), writeCalc, runCalc.predicted()), want: []string{toSub(ran)}},
		{
			name: "subagent-needs-own-prediction", files: hasCalc,
			turns: delegated(shell("ls").predicted(), runCalc, runCalc.predicted()), want: []string{toSub(denied), toSub(ran)},
		},
		{
			name: "prediction-across-subagent", files: hasCalc,
			turns: []turn{{main: []reply{shell("ls").predicted(), {action: delegate}, {action: await}, runCalc}, sub: []reply{shell("ls")}}},
			want:  []string{ran},
		},
		{
			name: "subagent-prediction-stays-there", files: hasCalc,
			turns: []turn{{main: []reply{{action: delegate}, {action: await}, runCalc}, sub: []reply{runCalc.predicted()}}},
			want:  []string{toSub(ran), denied},
		},
		{name: "subagent-only-reads", turns: delegated(writeCalc, read("calc.py")), want: []string{calcHeld}},
	}
}

// wantIn returns what the model must be told in a client. Blocks name files from the project's root.
func (sc scenario) wantIn(c client) []string {
	want := slices.Clone(sc.want)
	if c.name == "gemini" && sc.wantGemini != nil {
		want = sc.wantGemini
	}
	for i, told := range want {
		if before, file, found := strings.Cut(told, blocked("")); found {
			want[i] = before + blocked(path.Join(c.subfolder, file))
		}
	}
	return want
}

func TestClients(t *testing.T) {
	for _, c := range clients() {
		t.Run(c.name, func(t *testing.T) {
			for _, sc := range scenarios() {
				if sc.long && (c.variant || testing.Short()) || sc.notGemini && c.name == "gemini" {
					continue
				}
				t.Run(sc.name, func(t *testing.T) {
					s := play(t, c, sc)
					if want := sc.wantIn(c); !slices.Equal(s.model.told, want) {
						t.Errorf("the model was told %q, want %q", s.model.told, want)
					}
					if !strings.Contains(s.model.heard.String(), sc.hears) {
						t.Errorf("the model never heard %q", sc.hears)
					}
					if !sc.uninstalled {
						checkAudit(t, s)
					}
					private, _ := filepath.Glob(s.home + "/.local/state/portao/sessions/*faults.log")
					for _, log := range append(private, s.root+"/.mentor/estado/faults.log") {
						if faults, err := os.ReadFile(log); err == nil {
							t.Errorf("the hook logged faults:\n%s", faults)
						}
					}
				})
			}
		})
	}
}
