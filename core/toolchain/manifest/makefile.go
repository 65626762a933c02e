package manifest

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/shell"
)

// Makefile is the everyday part of GNU make: variables, conditionals, includes, and plain and pattern rules.
type Makefile struct {
	// Stale reports whether a source file changed in a way that its time on disk cannot show.
	Stale func(file string) bool
	// Made reports whether a target's time on disk may be this very command's doing.
	Made func(file string) bool

	view     *disk.View
	dir      string
	vars     map[string]string // unexpanded
	fixed    map[string]string // from the command line
	exported []string
	rules    map[string]*makeRule
	patterns []*makeRule
	first    string
	open     bool
	budget   int
	current  map[string]bool
}

type makeRule struct {
	target   string
	lists    []string // of prerequisites, unexpanded
	needs    []string
	recipe   []string
	vars     map[string]string
	doubtful bool // it is inside a conditional that could not be decided
}

// builtinRules are those of make's own that build C and C++.
const builtinRules = `
%.o: %.c
	$(CC) $(CFLAGS) -c -o $@ $<
%.o: %.cpp
	$(CXX) $(CXXFLAGS) -c -o $@ $<
%: %.c
	$(CC) $(CFLAGS) $^ -o $@
%: %.cpp
	$(CXX) $(CXXFLAGS) $^ -o $@
`

// ReadMakefile reads a makefile, which may be "", for a make that runs in dir with some variables given.
func ReadMakefile(view *disk.View, file, dir string, given map[string]string) *Makefile {
	m := &Makefile{
		view: view, dir: dir, fixed: given, rules: map[string]*makeRule{}, current: map[string]bool{}, budget: 32 * maxExpansion, open: file == "",
		vars: map[string]string{"CC": "cc", "CXX": "c++", "AR": "ar", "RM": "rm -f", "MAKE": "make", "CURDIR": dir, "PWD": dir, "MAKEFILE_LIST": file},
	}
	text, _ := view.Text(file)
	m.parse(text, 0)
	m.parse(builtinRules, 0)
	return m
}

func (m *Makefile) parse(text string, depth int) {
	var rules []*makeRule
	var branches []shell.Certainty // of the open conditionals
	defining, fresh := "", false
	for line := range strings.SplitSeq(strings.NewReplacer("\\\n\t", " ", "\\\n", " ").Replace(text), "\n") {
		skipped, doubtful := slices.Contains(branches, shell.No), slices.Contains(branches, shell.Maybe)
		code, _, _ := strings.Cut(strings.TrimSpace(line), "#")
		keyword, rest, _ := strings.Cut(strings.TrimSpace(code), " ")
		switch {
		case defining != "" && keyword == "endef":
			defining = ""
		case defining != "":
			m.vars[defining] += strings.TrimSpace(line) + "\n"
		case strings.HasPrefix(line, "\t") && rules != nil:
			for _, rule := range rules {
				if !skipped {
					if fresh {
						rule.recipe = nil
					}
					rule.recipe, rule.doubtful = append(rule.recipe, line), rule.doubtful || doubtful
				}
			}
			fresh = fresh && skipped
		case keyword == "ifeq" || keyword == "ifneq" || keyword == "ifdef" || keyword == "ifndef":
			branches = append(branches, m.condition(keyword, rest))
		case keyword == "else" && len(branches) > 0:
			if last := &branches[len(branches)-1]; *last == shell.Yes {
				*last = shell.No
			} else if *last == shell.No && rest == "" {
				*last = shell.Yes
			} else {
				*last = shell.Maybe
			}
		case keyword == "endif" && len(branches) > 0:
			branches = branches[:len(branches)-1]
		case skipped || keyword == "":
		case keyword == "define":
			defining = strings.TrimRight(rest, " :=")
		case strings.TrimPrefix(keyword, "-") == "include":
			m.include(rest, keyword == "include", depth)
		default:
			rules, fresh = m.statement(code, doubtful), true
		}
	}
}

func (m *Makefile) include(names string, required bool, depth int) {
	for name := range strings.FieldsSeq(m.expand(names, nil, 0)) {
		files := m.view.Glob(m.view.Abs(m.dir, name))
		m.open = m.open || required && len(files) == 0
		for _, file := range files {
			if text, _ := m.view.Text(file); depth < 4 && path.Ext(file) != ".d" && m.spend(len(text)+100) {
				m.parse(text, depth+1)
			}
		}
	}
}

func (m *Makefile) condition(keyword, text string) shell.Certainty {
	var left, right string
	if strings.HasSuffix(keyword, "def") {
		left = m.expand("$("+strings.TrimSpace(text)+")", nil, 0)
	} else if args := splitArguments(strings.TrimSuffix(strings.TrimPrefix(strings.TrimSpace(text), "("), ")")); len(args) == 2 {
		left, right = strings.TrimSpace(m.expand(args[0], nil, 0)), strings.TrimSpace(m.expand(args[1], nil, 0))
	} else {
		return shell.Maybe
	}
	if !shell.Known(left + right) {
		return shell.Maybe
	}
	if (left == right) == (keyword == "ifeq" || keyword == "ifndef") {
		return shell.Yes
	}
	return shell.No
}

// statement reads an assignment or a rule's first line, and returns the rules that a recipe would belong to.
func (m *Makefile) statement(code string, doubtful bool) (rules []*makeRule) {
	at := indexOutside(code, ":=")
	if at < 0 {
		return nil
	}
	if operator := strings.TrimLeft(code[at:], ":"); strings.HasPrefix(operator, "=") {
		m.assign(m.vars, code, doubtful)
		return nil
	}
	needs, inline, hasInline := strings.Cut(strings.TrimLeft(code[at:], ":"), ";")
	for target := range strings.FieldsSeq(m.expand(code[:at], nil, 0)) {
		target = strings.TrimPrefix(target, "./")
		rule := m.rules[target]
		if rule == nil {
			rule = &makeRule{target: target, vars: map[string]string{}}
			if strings.Contains(target, "%") {
				m.patterns = append(m.patterns, rule)
			} else {
				m.rules[target] = rule
			}
		}
		if indexOutside(needs, "=") >= 0 {
			m.assign(rule.vars, needs, doubtful)
			continue
		}
		if target[0] != '.' && !strings.Contains(target, "%") {
			m.first = cmp.Or(m.first, target)
		}
		if rule.lists = append(rule.lists, needs); hasInline {
			rule.recipe = []string{inline}
		}
		rules = append(rules, rule)
	}
	return rules
}

func (m *Makefile) assign(vars map[string]string, code string, doubtful bool) {
	left, value, _ := strings.Cut(code, "=")
	names := strings.Fields(strings.TrimRight(left, ":?+! \t"))
	if len(names) == 0 {
		return
	}
	name, value := names[len(names)-1], strings.TrimSpace(value)
	old, defined := m.vars[name]
	switch {
	case doubtful || strings.HasSuffix(left, "!"):
		value = shell.Unknown
	case strings.HasSuffix(left, "?") && defined:
		return
	case strings.HasSuffix(left, "+") && m.spend(len(old)):
		value = strings.TrimSpace(old + " " + value)
	case strings.HasSuffix(left, ":") && strings.Contains(value, name):
		// Otherwise it is expanded when it is used: most are never used, and some list the whole tree.
		value = strings.ReplaceAll(m.expand(value, nil, 0), "$", "$$")
	}
	if vars[name] = value; names[0] == "export" {
		m.exported = append(m.exported, name)
	}
}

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
		if !slices.ContainsFunc(needs, func(need string) bool {
			return need != "|" && m.rules[need] == nil && !m.view.IsFile(m.view.Abs(m.dir, need)) && !m.view.IsDir(m.view.Abs(m.dir, need))
		}) {
			if own != nil {
				needs = append(needs, own.needs...)
			}
			return &makeRule{target: target, needs: needs, recipe: pattern.recipe, doubtful: pattern.doubtful}, stem
		}
	}
	return own, ""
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
		current = !m.phony(target) && m.view.Exists(file) && !m.Made(file) && m.spend(10_000) && !slices.ContainsFunc(needs, func(need string) bool {
			return !m.upToDate(need) || m.view.ModTime(m.view.Abs(m.dir, need)).After(m.view.ModTime(file))
		})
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
	name = strings.TrimPrefix(cmp.Or(name, m.expand("$(.DEFAULT_GOAL)", nil, 0), m.first), "./")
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
	locals := map[string]string{"@": name, "@D": path.Dir(name), "@F": path.Base(name), "*": stem, "^": all, "+": all, "?": all, "<": append(needs[:len(needs):len(needs)], "")[0]}
	for name, value := range rule.vars {
		locals[name] = value
		task.Env[name] = m.expand(value, nil, 0)
	}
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
