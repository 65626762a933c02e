package shell

import (
	"maps"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

func (sh *shell) declareFunc(cmd *syntax.FuncDecl, f frame) {
	if cmd.Name == nil || f.when == never {
		return
	}
	if sh.funcs == nil {
		sh.funcs = map[string]*syntax.Stmt{}
	}
	sh.funcs[cmd.Name.Value] = cmd.Body
	sh.set(funcVar(cmd.Name.Value), str(cmd.Pos().String()), f.when)
}

// funcVar names the variable that records which declaration of a function is in force.
func funcVar(name string) string { return name + "()" }

func (sh *shell) callFunc(args []string, f frame) cond {
	if sh.called == nil {
		sh.called = map[string]cond{}
	}
	sh.called[args[0]] = sh.or(sh.called[args[0]], f.when)
	f.calls++
	if f.calls > maxCalls {
		return sh.fresh()
	}
	declared, _, _ := sh.get(funcVar(args[0]), f.when)
	sure := always
	if !Known(declared.Str) {
		sure = sh.fresh()
	}
	f.returns = true
	locals, loops := sh.locals, sh.loops
	sh.locals, sh.loops = map[string][]binding{params: sh.vars[params]}, nil
	sh.set(params, list(args[1:]), always)
	ok := sh.returning(func() cond { return sh.stmt(sh.funcs[args[0]], f.given(sh, sure)) })
	maps.Copy(sh.vars, sh.locals)
	sh.locals, sh.loops = locals, loops
	return sh.pick(sure, ok, sh.fresh())
}

// MayCall reports whether a function of the shell's may have been called: by its name, by one that is computed,
// or by a step that is handed the name.
func (t *Trace) MayCall(function string) bool {
	if t.certainty(always, t.called[function]) != No {
		return true
	}
	return slices.ContainsFunc(t.Steps, func(step *Step) bool {
		isComputed := len(step.Args) > 0 && !Known(step.Args[0]) && fits(function, strings.Split(step.Args[0], Unknown))
		return isComputed || slices.Contains(step.Args, function)
	})
}

// returning follows the body of a function or a sourced file, which "return" leaves.
func (sh *shell) returning(body func() cond) cond {
	outer := sh.ret
	sh.ret = jump{}
	ok := body()
	ok = sh.pick(sh.ret.taken, sh.ret.ok, ok)
	sh.live, sh.ret = sh.or(sh.live, sh.ret.taken), outer
	return ok
}
