package tasks

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/manifest"
	"github.com/portao-gate/portao/core/internal/shell"
)

// Makefile is the everyday part of GNU make: variables, conditionals, includes, and plain and pattern rules.
type Makefile struct {
	MakeRun
	view     *disk.View
	dir      string
	vars     map[string]string // unexpanded
	outputs  map[string]string // of $(shell …)
	exported []string
	rules    map[string]*makeRule
	patterns []*makeRule
	first    string          // the default target
	open     bool            // it includes a file that is not there
	budget   int             // see spend
	current  map[string]bool // which targets are up to date
}

// MakeRun is the setting in which make runs.
type MakeRun struct {
	Given  map[string]string // variables from the command line
	Getenv func(name string) string
	Shell  func(code string) (output string)
	// Stale reports whether a source file changed in a way that its time on disk cannot show.
	Stale func(file string) bool
	// Made reports whether a target's time on disk may be this very command's doing.
	Made func(file string) bool
}

type makeRule struct {
	target   string
	lists    []string // of prerequisites, unexpanded
	needs    []string
	recipe   []string
	vars     map[string]string
	doubtful bool // it is inside a conditional that could not be decided
}

// How deeply conditionals, includes and references may nest.
const (
	maxConditionals = 64
	maxIncludes     = 4
	maxReferences   = 32
)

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

// readMakefile reads a makefile, which may be "", for a make that runs in dir.
func readMakefile(view *disk.View, file, dir string, run MakeRun) *Makefile {
	m := &Makefile{
		view: view, dir: dir, MakeRun: run, budget: 32 * manifest.MaxExpansion, open: file == "",
		outputs: map[string]string{}, rules: map[string]*makeRule{}, current: map[string]bool{},
		vars: map[string]string{"CC": "cc", "CXX": "c++", "AR": "ar", "RM": "rm -f", "MAKE": "make", "CURDIR": dir, "PWD": dir, "MAKEFILE_LIST": file},
	}
	text, _ := manifest.Text(view, file)
	m.parse(text, 0)
	m.parse(builtinRules, 0)
	return m
}

func (m *Makefile) parse(text string, depth int) {
	var rules []*makeRule
	var branches []shell.Certainty // of the open conditionals
	defining := ""                 // the variable of an open "define"
	fresh := false                 // the rules have had no line of their recipe yet, which replaces an earlier recipe
	for line := range strings.SplitSeq(strings.NewReplacer("\\\n\t", " ", "\\\n", " ").Replace(text), "\n") {
		if len(branches) > maxConditionals {
			return
		}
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
			if text, _ := manifest.Text(m.view, file); depth < maxIncludes && path.Ext(file) != ".d" && m.spend(len(text)+100) {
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
		target = path.Clean(target)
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
		if !strings.HasPrefix(target, ".") && !strings.Contains(target, "%") {
			m.first = cmp.Or(m.first, target)
		}
		rule.lists = append(rule.lists, needs)
		if hasInline {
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
	case doubtful:
		value = shell.Unknown
	case strings.HasSuffix(left, "!"):
		value = "$(shell " + value + ")"
	case strings.HasSuffix(left, "?") && (defined || m.Getenv(name) != ""):
		return
	case strings.HasSuffix(left, "+") && m.spend(len(old)):
		value = strings.TrimSpace(old + " " + value)
	case strings.HasSuffix(left, ":") && strings.Contains(value, name):
		// Otherwise it is expanded when it is used: most are never used, and some list the whole tree.
		value = strings.ReplaceAll(m.expand(value, nil, 0), "$", "$$")
	}
	vars[name] = value
	if names[0] == "export" {
		m.exported = append(m.exported, name)
	}
}
