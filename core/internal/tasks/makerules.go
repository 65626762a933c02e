package tasks

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/shell"
)

// Open implements Tasks.
func (m *Makefile) Open() bool { return m.open }

// expanded fills in a rule's prerequisites. The rule may be nil.
func (m *Makefile) expanded(rule *makeRule) *makeRule {
	for ; rule != nil && len(rule.lists) > 0; rule.lists = rule.lists[1:] {
		list := m.expand(rule.lists[0], nil, 0)
		if pattern, sources, static := strings.Cut(list, ":"); static {
			stem, _ := stemOf(strings.TrimSpace(pattern), rule.target)
			list = strings.ReplaceAll(sources, "%", stem)
		}
		rule.needs = append(rule.needs, strings.Fields(list)...)
	}
	return rule
}

// rule returns how to make a target, with a pattern rule filled in, and the pattern's stem.
func (m *Makefile) rule(target string) (*makeRule, string) {
	own := m.expanded(m.rules[target])
	if own != nil && (own.recipe != nil || m.phony(target)) {
		return own, ""
	}
	for _, pattern := range m.patterns {
		stem, matches := stemOf(pattern.target, target)
		if !matches || pattern.recipe == nil {
			continue
		}
		needs := strings.Fields(strings.ReplaceAll(strings.Join(m.expanded(pattern).needs, " "), "%", stem))
		if slices.ContainsFunc(needs, m.cannotHave) {
			continue
		}
		if own != nil {
			needs = append(needs, own.needs...)
		}
		return &makeRule{target: target, needs: needs, recipe: pattern.recipe, doubtful: pattern.doubtful}, stem
	}
	return own, ""
}

// cannotHave reports whether a prerequisite is neither there nor a target. A "|" only starts the order-only ones.
func (m *Makefile) cannotHave(need string) bool {
	file := m.view.Abs(m.dir, need)
	return need != "|" && m.rules[need] == nil && !m.view.IsFile(file) && !m.view.IsDir(file)
}

func (m *Makefile) phony(target string) bool {
	return m.rules[".PHONY"] != nil && slices.Contains(m.expanded(m.rules[".PHONY"]).needs, target)
}

// upToDate reports whether make leaves a target alone.
func (m *Makefile) upToDate(target string) bool {
	if current, known := m.current[target]; known {
		return current
	}
	m.current[target] = true // a cycle adds nothing
	file := m.view.Abs(m.dir, target)
	rule, _ := m.rule(target)
	current := !m.Stale(file)
	if rule != nil {
		needs, _ := splitOrderOnly(rule.needs)
		const ruleCost = 10_000 // of the budget, which counts bytes of expansion
		outdates := func(need string) bool {
			return !m.upToDate(need) || m.view.ModTime(m.view.Abs(m.dir, need)).After(m.view.ModTime(file))
		}
		wasThere := !m.phony(target) && m.view.Exists(file) && !m.Made(file)
		current = wasThere && m.spend(ruleCost) && !slices.ContainsFunc(needs, outdates)
	}
	m.current[target] = current
	return current
}

func splitOrderOnly(needs []string) (normal, orderOnly []string) {
	if i := slices.Index(needs, "|"); i >= 0 {
		return needs[:i], needs[i+1:]
	}
	return needs, nil
}

// Task implements Tasks. A target that is a plain file is a task with no steps.
func (m *Makefile) Task(name string, args []string) (*Task, []string) {
	name = cmp.Or(name, m.expand("$(.DEFAULT_GOAL)", nil, 0), m.first)
	if name != "" {
		name = path.Clean(name)
	}
	task := &Task{Dir: m.dir, Env: map[string]string{}}
	rule, stem := m.rule(name)
	if rule == nil && (name == "" || shell.Known(name) && !m.view.Exists(m.view.Abs(m.dir, name))) {
		return nil, args
	}
	if rule == nil || m.upToDate(name) {
		return task, args
	}
	needs, orderOnly := splitOrderOnly(rule.needs)
	for _, need := range slices.Concat(orderOnly, needs) {
		task.Steps = append(task.Steps, Step{Call: []string{need}})
	}
	all := strings.Join(needs, " ")
	locals := map[string]string{
		"@": name, "@D": path.Dir(name), "@F": path.Base(name), "*": stem,
		"^": all, "+": all, "?": all, "<": argv.At(needs, 0),
	}
	for name, value := range rule.vars {
		locals[name] = value
		task.Env[name] = m.expand(value, nil, 0)
	}
	maps.Copy(task.Env, m.Given) // a make that this one starts gets them too
	for _, name := range m.exported {
		task.Env[name] = m.expand("$("+name+")", locals, 0)
	}
	task.Options, task.Doubtful = strings.Fields(m.expand("$(.SHELLFLAGS)", nil, 0)), rule.doubtful
	var lines []string
	for _, line := range rule.recipe {
		lines = append(lines, strings.Split(m.expand(line, locals, 0), "\n")...)
	}
	for i, line := range lines {
		line = strings.TrimSpace(line)
		script := strings.TrimLeft(line, "@-+ ")
		if m.rules[".ONESHELL"] != nil && i > 0 {
			task.Steps[len(task.Steps)-1].Script += "\n" + script
		} else {
			task.Steps = append(task.Steps, Step{Script: script, Unchecked: strings.Contains(line[:len(line)-len(script)], "-")})
		}
	}
	return task, args
}
