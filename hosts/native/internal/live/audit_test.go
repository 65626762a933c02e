//go:build live

package live

import (
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/portao-gate/portao/core/agent"
	"github.com/portao-gate/portao/core/agent/agents"
)

// checkAudit replays the transcript that the client has just written, which must tell the story that the hook saw.
func checkAudit(t *testing.T, s *session) {
	replays := func(a *agent.Agent) bool { return a.Name == s.agents[0] && a.NewReader != nil }
	if !slices.ContainsFunc(agents.All(), replays) {
		return
	}
	told := s.model.told
	leftUnrun := len(told) > 0 && strings.Contains(told[len(told)-1], blocked(""))
	report := s.portao("audit", "--json")
	if gjson.Get(report, "sessions").Int() != 1 || leftUnrun != (gjson.Get(report, "unrun_turns").Int() > 0) {
		t.Errorf("the model was told %q, and audit says %s", told, report)
	}
}
