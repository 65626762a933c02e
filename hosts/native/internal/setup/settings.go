package setup

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// KitScript is the teaching kit's hook, which portao replaces.
const KitScript = "portao-execucao.py"

// Settings is an agent's settings file as it was read.
type Settings struct {
	Target
	text  string
	found bool
}

// Hook is one registration of the gate, or of the kit's script.
type Hook struct {
	Target  Target
	Event   string
	Matcher string
	Line    string  // the command as it is written
	Command Command // zero for the kit's script
	Kit     bool
	// Reminder is set if it only tells the person that the gate is not installed.
	Reminder bool
	// Hindrance is a member that keeps the hook from always running in time to answer.
	Hindrance string

	value *hujson.Value
}

// Read reads a settings file, which need not exist. It refuses one that it could not safely edit.
func Read(t Target) (*Settings, error) {
	s := &Settings{Target: t}
	var err error
	s.text, s.found, err = readFile(t.Path)
	if err == nil {
		_, err = t.Agent.parse(s.text)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", t.Path, err)
	}
	return s, nil
}

// Unloadable reports a file that portao can edit, but that its agent will not load.
func (s *Settings) Unloadable() error {
	if !s.Agent.AllowsBOM && strings.HasPrefix(s.text, byteOrderMark) {
		return fmt.Errorf("%s starts with a byte order mark, so %s does not load it; save it as UTF-8 without one", s.Path, s.Agent.Title)
	}
	return nil
}

// parse reads settings. An empty file says nothing.
func (a *Agent) parse(text string) (*document, error) {
	if strings.Trim(text, byteOrderMark+" \t\r\n") == "" {
		text = a.newFile()
	}
	d, err := parseDocument(text, a.AllowsComments)
	if err != nil {
		return nil, err
	}
	hooks := get(&d.root, "hooks")
	if hooks != nil && hooks.Value.Kind() != '{' {
		return nil, d.errorAt(hooks.StartOffset, `"hooks" must be an object`)
	}
	for _, event := range a.Events {
		if entries := get(hooks, event.Name); entries != nil && entries.Value.Kind() != '[' {
			return nil, d.errorAt(entries.StartOffset, fmt.Sprintf("%q must be a list", event.Name))
		}
	}
	return d, nil
}

func (a *Agent) newFile() string {
	if a.Flat {
		return "{\n  \"version\": 1\n}\n"
	}
	return "{}\n"
}

// blank reports whether settings are no more than a new file.
func (a *Agent) blank(text string) bool {
	return slices.Equal(strings.Fields(text), strings.Fields(a.newFile()))
}

// document returns a fresh copy to read or edit.
func (s *Settings) document() *document {
	d, _ := s.Agent.parse(s.text) // Read has checked it
	return d
}

// recognise reports whether a hook is the gate's or the kit's.
func (t Target) recognise(event string, group, hook *hujson.Value) (Hook, bool) {
	h := Hook{Target: t, Event: event, Matcher: stringOf(get(group, "matcher")), value: hook}
	h.Line = cmp.Or(stringOf(get(hook, "bash")), stringOf(get(hook, "command")))
	for _, argument := range children(get(hook, "args")) {
		h.Line += " " + stringOf(argument)
	}
	if get(hook, "if") != nil {
		h.Hindrance = "if"
	} else if stringOf(get(hook, "async")) == "true" {
		h.Hindrance = "async"
	}
	h.Kit, h.Reminder = strings.Contains(h.Line, KitScript), isReminder(h.Line)
	if h.Kit || h.Reminder {
		return h, true
	}
	var ok bool
	h.Command, ok = t.Agent.parseCommand(h.Line)
	return h, ok
}

// sweep removes the recognised hooks that drop chooses, last first, and whatever held nothing else.
func (t Target) sweep(d *document, drop func(Hook) bool) {
	prune(&d.root, func(_ int, events *hujson.Value) bool {
		return events == get(&d.root, "hooks") && prune(events, func(i int, groups *hujson.Value) bool {
			return prune(groups, func(_ int, group *hujson.Value) bool {
				dropHook := func(_ int, hook *hujson.Value) bool {
					h, ok := t.recognise(keyAt(events, i), group, hook)
					return ok && drop(h)
				}
				if t.Agent.Flat {
					return dropHook(0, group)
				}
				return prune(get(group, "hooks"), dropHook)
			})
		})
	})
}

// all returns the recognised hooks, in order.
func (s *Settings) all() (hooks []Hook) {
	s.sweep(s.document(), func(h Hook) bool {
		hooks = append(hooks, h)
		return false
	})
	slices.Reverse(hooks)
	return hooks
}

// Hooks returns the registrations of the gate, and those of the kit's script.
func (s *Settings) Hooks() (own, kit []Hook) {
	for _, h := range s.all() {
		if h.Kit {
			kit = append(kit, h)
		} else if !h.Reminder {
			own = append(own, h)
		}
	}
	return own, kit
}

// register appends a hook to an event.
func (a *Agent) register(d *document, event, matcher string, hook any) {
	events := get(&d.root, "hooks")
	if events == nil {
		events = d.add(&d.root, 0, "hooks", object{})
	}
	groups := get(events, event)
	if groups == nil {
		groups = d.add(events, 1, event, list{})
	}
	var match object
	if matcher != "" {
		match = object{{"matcher", matcher}}
	}
	if !a.Flat {
		hook = append(match, member{"hooks", list{hook}})
	} else if fields, ok := hook.(object); ok {
		hook = append(match, fields...)
	}
	d.add(groups, 2, "", hook)
}

// Gap is an event, or some of its tools, for which no hook is registered.
type Gap struct {
	Event    string
	Tools    []string
	Optional bool // the gate works without it, but sees less
}

func (g Gap) String() string {
	if len(g.Tools) == 0 {
		return g.Event
	}
	return g.Event + " for " + strings.Join(g.Tools, ", ")
}

// Missing returns what the hooks leave out.
func (a *Agent) Missing(hooks []Hook) (gaps []Gap) {
	for _, event := range a.Events {
		covered := func(tool string) bool {
			return slices.ContainsFunc(hooks, func(h Hook) bool { return h.Event == event.Name && h.selects(tool) })
		}
		if tools := slices.DeleteFunc(slices.Clone(event.Tools), covered); len(tools) > 0 || !covered("") {
			gaps = append(gaps, Gap{event.Name, tools, event.Optional})
		}
		if tools := slices.DeleteFunc(slices.Clone(event.OptionalTools), covered); len(tools) > 0 {
			gaps = append(gaps, Gap{event.Name, tools, true})
		}
	}
	return gaps
}

// selects reports whether the hook runs for a tool; "" stands for any.
func (h Hook) selects(tool string) bool {
	if h.Hindrance != "" {
		return false
	}
	if tool == "" || h.Matcher == "" || h.Matcher == "*" {
		return true
	}
	matched, _ := regexp.MatchString("^(?:"+h.Matcher+")$", tool)
	return matched
}
