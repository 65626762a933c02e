//go:build live

package live

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"github.com/portao-gate/portao/core/agent"
)

const (
	subtask    = "SUBTASK: do your part." // the prompt that marks a subagent's requests
	maxReplies = 30                       // a turn that takes more is trapped
)

// What the model can be told. A scenario lists these in order.
const (
	denied = "denied"
	ran    = "ran" // the output of calc came back
)

func blocked(file string) string { return "blocked: " + file }
func toSub(told string) string   { return "subagent " + told }

var toldPattern = regexp.MustCompile(`(?:` + agent.BlockOpeningPT + `|` + agent.BlockOpeningEN + `)(.+?)\. R` +
	`|(Este comando executa código|This command runs code)|` + calcOutput)

type object = map[string]any

// api is a vendor's wire format.
type api struct {
	path    string // how the address of a streamed request ends
	history string // the request's member that holds the conversation
	// byModel reports whether an item of the conversation came from the model.
	byModel func(item gjson.Result) bool
	// stream returns the events of one message. The call may be nil.
	stream func(id, text string, call *toolCall) []object
}

// toolCall is a call in a client's own terms. Its input is an object, or free text.
type toolCall struct {
	name      string
	input     any
	namespace string
}

// model plays a script, and notes each block, denial and output that reaches it.
type model struct {
	session *session

	mu      sync.Mutex
	turn    turn
	steps   int // in this turn
	replies int // in the session
	told    []string
	heard   strings.Builder // every request, whole
	news    string          // what the latest one added
	log     strings.Builder
}

// begin loads the script for the next prompt.
func (m *model) begin(next turn) {
	m.mu.Lock()
	defer m.mu.Unlock()
	next.main = slices.DeleteFunc(slices.Clone(next.main), func(r reply) bool { return r.action == await && !m.session.awaits })
	m.turn, m.steps = next, 0
}

// end checks that the client played the whole script.
func (m *model) end() {
	m.mu.Lock()
	defer m.mu.Unlock()
	if left := slices.Concat(m.turn.main, m.turn.sub); len(left) > 0 {
		m.session.t.Errorf("the turn ended before the model could do %+v", left)
	}
}

func (m *model) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	m.mu.Lock()
	defer m.mu.Unlock()
	api := m.session.api
	body, err := io.ReadAll(r.Body)
	if err != nil || !strings.HasSuffix(r.URL.Path, api.path) {
		fmt.Fprintf(&m.log, "not scripted: %s %s\n", r.Method, r.URL.Path)
		http.Error(w, "not scripted", http.StatusBadRequest)
		return
	}
	history := gjson.GetBytes(body, api.history).Array()
	opening, news := history, history
	if first := slices.IndexFunc(history, api.byModel); first >= 0 {
		opening = history[:first]
		for slices.ContainsFunc(news, api.byModel) {
			news = news[1:]
		}
	}
	sub := strings.Contains(allText(opening), subtask)
	m.heard.WriteString(allText([]gjson.Result{gjson.ParseBytes(body)}))
	m.hear(allText(news), sub)
	next := m.next(sub)
	fmt.Fprintf(&m.log, "replied: %+v\n", next)

	m.replies++
	w.Header().Set("Content-Type", "text/event-stream")
	for _, event := range api.stream(fmt.Sprint(m.replies), next.text, m.session.call(m.session, next, sub)) {
		if kind, named := event["type"]; named {
			fmt.Fprintf(w, "event: %s\n", kind)
		}
		fmt.Fprintf(w, "data: %s\n\n", toJSON(event))
	}
}

func (m *model) hear(news string, sub bool) {
	fmt.Fprintf(&m.log, "heard (subagent: %t): %q\n", sub, news[max(0, len(news)-700):])
	m.news = news
	var all []string
	for _, match := range toldPattern.FindAllStringSubmatch(news, -1) {
		told := ran
		if match[1] != "" {
			told = blocked(match[1])
		} else if match[2] != "" {
			told = denied
		}
		if sub {
			told = toSub(told)
		}
		all = append(all, told)
	}
	m.told = append(m.told, slices.Compact(all)...) // Claude Code words one block twice
}

func (m *model) next(sub bool) reply {
	script := &m.turn.main
	if sub {
		script = &m.turn.sub
	}
	switch m.steps++; {
	case m.steps > maxReplies:
		m.session.t.Errorf("the turn goes on after %d replies", maxReplies)
		m.session.cancel()
	case len(*script) > 0:
		next := (*script)[0]
		*script = (*script)[1:]
		return next
	case m.turn.endless != nil:
		return m.turn.endless(m.steps)
	}
	return done
}

// handle returns the number by which the client has just said that a command can be polled.
func (m *model) handle() string {
	match := regexp.MustCompile(`(?:session ID |"session_id":|shellId: )(\w+)`).FindStringSubmatch(m.news)
	if match == nil {
		m.session.t.Errorf("no command is running: %s", m.news)
		return "0"
	}
	return match[1]
}

// allText returns every string in some JSON values, one a line.
func allText(values []gjson.Result) string {
	var text strings.Builder
	for _, value := range values {
		if value.Type == gjson.JSON {
			text.WriteString(allText(value.Get("@values").Array()))
		} else if value.Type == gjson.String {
			text.WriteString(value.Str + "\n")
		}
	}
	return text.String()
}

func toJSON(value any) string {
	text, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(text)
}

func hasRole(role string) func(gjson.Result) bool {
	return func(item gjson.Result) bool { return item.Get("role").Str == role }
}
