//go:build live

package live

import (
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

const (
	unrunNotice   = "portao: the turn ended with code that nobody ran: calc.py."
	configNotice  = "portao: mentor.config.json has an error"
	missingNotice = "portao, which is not installed here"
)

// notices returns what Claude Code's stream shows the person, apart from the conversation.
func notices(s *session) (shown []string) {
	for line := range strings.Lines(s.stdout.String()) {
		event := gjson.Parse(line)
		// Of a hook at the session's start, the stream has only the answer.
		answer := gjson.Get(event.Get("stdout").Str, "systemMessage").Str
		if text := event.Get("content").Str + event.Get("text").Str + answer; event.Get("type").Str == "system" && text != "" {
			shown = append(shown, text)
		}
	}
	return shown
}

func TestClaudeNotices(t *testing.T) {
	// A hook of the plain kind, to show that the stream does carry the error notice.
	const plainBlock = `{"hooks": {"Stop": [{"hooks": [{"type": "command",
		"command": "grep -q '\"stop_hook_active\":true' || echo '{\"decision\": \"block\", \"reason\": \"Go on.\"}'"}]}]}}`
	for _, sc := range []scenario{
		{name: "block-raises-none", turns: oneTurn(writeCalc, done, runCalc.predicted())},
		{name: "unrun-told-once", turns: slices.Concat(oneTurn(writeCalc), oneTurn(done)), want: []string{unrunNotice}},
		{
			name: "missing-told-once", uninstalled: true, turns: slices.Concat(oneTurn(writeCalc, runCalc), oneTurn(runCalc)),
			want: []string{missingNotice},
		},
		{
			name: "broken-config", config: brokenConfig, turns: oneTurn(writeCalc, done, runCalc.predicted()),
			want: []string{configNotice},
		},
		{
			name: "plain-block-raises-one", files: map[string]string{".claude/settings.local.json": plainBlock},
			turns: oneTurn(done, done), want: []string{"problem"},
		},
	} {
		t.Run(sc.name, func(t *testing.T) {
			if shown := notices(play(t, claudeClients()[0], sc)); !slices.EqualFunc(shown, sc.want, strings.Contains) {
				t.Errorf("the person was shown %q, want %q", shown, sc.want)
			}
		})
	}
}

// Codex is left out: `codex exec` prints no hook's message.
func TestOtherClientsNotices(t *testing.T) {
	for _, c := range []client{geminiClients()[0], copilotClients()[0]} {
		for _, sc := range []scenario{
			{name: "broken-config", config: brokenConfig, turns: oneTurn(writeCalc), want: []string{configNotice}},
			{name: "missing-binary", uninstalled: true, turns: oneTurn(writeCalc), want: []string{missingNotice}},
		} {
			t.Run(c.name+"/"+sc.name, func(t *testing.T) {
				if s := play(t, c, sc); !strings.Contains(s.stdout.String()+s.stderr.String(), sc.want[0]) {
					t.Errorf("the person was not shown %q", sc.want[0])
				}
			})
		}
	}
}
