package shell

import (
	"maps"
	"slices"
	"strconv"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// shell is one shell process.
type shell struct {
	*run
	vars   map[string][]binding
	funcs  map[string]*syntax.Stmt
	locals map[string][]binding // what "local" hid in the running function; nil outside one

	errexit, pipefail cond
	globStar          bool // ** spans folders
	last              cond // the previous command succeeded
	statusReadBy      int  // how many steps there are once the one that last read an unknown $? is added
	live              cond // no jump has left the current statement list
	exit, ret         jump
	loops             []*loop
}

// A binding is an assignment, and when it happened.
type binding struct {
	when  cond
	value expand.Variable
}

// A jump is an exit or a return.
type jump struct{ taken, ok cond }

// Variables that hold shell state. No script can name them.
const (
	params   = "@"
	dirVar   = "(dir)"
	stackVar = "(pushd)"
)

func str(s string) expand.Variable { return expand.Variable{Set: true, Kind: expand.String, Str: s} }

func list(l []string) expand.Variable {
	return expand.Variable{Set: true, Kind: expand.Indexed, List: append([]string{}, l...)}
}

func (r *run) newShell() *shell {
	sh := &shell{run: r, vars: map[string][]binding{}, last: always, live: always}
	for name, value := range r.cmd.Env {
		sh.set(name, str(value), always)
	}
	sh.set(dirVar, str(r.cmd.Dir), always)
	sh.set(params, list(nil), always)
	return sh
}

// subshell returns a copy whose changes stay its own.
func (sh *shell) subshell() *shell {
	return &shell{
		run: sh.run, vars: maps.Clone(sh.vars), funcs: maps.Clone(sh.funcs),
		errexit: sh.errexit, pipefail: sh.pipefail, globStar: sh.globStar, last: sh.last, live: always,
	}
}

// finish returns the shell's exit status, given that of its last statement.
func (sh *shell) finish(ok cond) cond {
	return sh.pick(sh.exit.taken, sh.exit.ok, sh.pick(sh.ret.taken, sh.ret.ok, ok))
}

// take records that a jump is made under when, with ok for its success. What follows it is then not reached.
func (sh *shell) take(j *jump, when, ok cond) {
	*j = jump{sh.or(j.taken, when), sh.pick(when, ok, j.ok)}
	sh.live = sh.unless(sh.live, when)
}

// maxBindings bounds the values that a variable may have on different branches. Past it, the older ones become Unknown.
const maxBindings = 16

// set assigns a variable wherever when holds. Elsewhere it keeps its earlier values.
func (sh *shell) set(name string, value expand.Variable, when cond) {
	if when == never && len(sh.vars[name]) > 0 {
		return
	}
	kept := make([]binding, 0, 2)
	for _, b := range sh.vars[name] {
		if !sh.implies(b.when, when) {
			kept = append(kept, b)
		}
	}
	if len(kept) == maxBindings {
		kept = append(kept[:0], binding{always, str(Unknown)})
	}
	sh.vars[name] = append(kept, binding{when, value})
}

// get returns a variable's value wherever when holds. If that is not one value, it
// returns Unknown and a condition that parts the cases; otherwise that condition is never.
func (sh *shell) get(name string, when cond) (value expand.Variable, assigned bool, fork cond) {
	var first *binding
	for _, b := range slices.Backward(sh.vars[name]) {
		if when != never && sh.and(when, b.when) == never {
			continue
		}
		if first == nil {
			first = &b
		} else if b.value.Str != first.value.Str || b.value.Set != first.value.Set || !slices.Equal(b.value.List, first.value.List) {
			break
		}
		when = sh.unless(when, b.when)
		if when == never {
			return first.value, true, never
		}
	}
	if first == nil {
		return str(Unknown), false, never
	}
	return str(Unknown), true, first.when
}

func (sh *shell) dir(when cond) string {
	value, _, _ := sh.get(dirVar, when)
	return value.Str
}

func (sh *shell) params(when cond) []string {
	value, _, _ := sh.get(params, when)
	if value.Kind != expand.Indexed {
		return []string{Unknown}
	}
	return value.List
}

// storedAs names the variable that holds a parameter.
func storedAs(name string) string {
	if n, err := strconv.Atoi(name); err == nil && n > 0 || name == "*" || name == "#" {
		return params
	}
	if name == "PWD" {
		return dirVar
	}
	return name
}

// environ shows the variables to the expander.
type environ struct {
	sh              *shell
	when            cond
	defaulted       []string // names used as ${name:-default}: if nothing assigned them, they are unset
	short           bool     // values longer than shortValue count as unknown
	braces, slashes int      // in the word
	substitutes     bool     // the word runs a command
	vague           bool     // a value that is not known was read
}

func (e *environ) Get(name string) expand.Variable {
	value := e.lookup(name)
	if e.short && (len(value.Str) > shortValue || len(value.List) > shortValue) {
		value = str(Unknown)
	}
	e.vague = e.vague || !Known(value.Str) || slices.ContainsFunc(value.List, func(s string) bool { return !Known(s) })
	e.sh.spend(0, len(value.Str)+16*len(value.List))
	if e.sh.Err != nil {
		return str("")
	}
	return value
}

func (e *environ) lookup(name string) expand.Variable {
	sh := e.sh
	if name == "?" && sh.implies(e.when, sh.last) {
		return str("0")
	} else if name == "?" {
		sh.statusReadBy = len(sh.Steps) + 1
	}
	if storedAs(name) == params {
		args := sh.params(e.when)
		n, _ := strconv.Atoi(name)
		switch {
		case name == "@" || name == "*":
			return list(args)
		case slices.Contains(args, Unknown):
			return str(Unknown)
		case name == "#":
			return str(strconv.Itoa(len(args)))
		case n <= len(args):
			return str(args[n-1])
		}
		return expand.Variable{}
	}
	value, assigned, _ := sh.get(storedAs(name), e.when)
	if !assigned && (name == "IFS" || slices.Contains(e.defaulted, name)) {
		return expand.Variable{}
	}
	return value
}

func (e *environ) Each(func(string, expand.Variable) bool) {}

func (e *environ) Set(name string, value expand.Variable) error {
	if e.vague {
		value = str(Unknown)
	}
	e.sh.set(name, value, e.when)
	return nil
}
