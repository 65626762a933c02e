package shell

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// simple follows assignments and the command that they precede.
func (sh *shell) simple(x *expander, assigns []*syntax.Assign, args []string, f frame) cond {
	saved := map[string][]binding{}
	for _, assign := range assigns {
		if assign.Name == nil {
			continue
		}
		name, value := assign.Name.Value, x.value(assign)
		if _, done := saved[name]; !done && len(args) > 0 {
			saved[name] = sh.vars[name]
		}
		sh.set(name, value, x.f.when)
	}
	if len(args) == 0 {
		return x.substituted
	}
	defer maps.Copy(sh.vars, saved)
	if sh.funcs[args[0]] != nil {
		return sh.callFunc(args, f)
	}
	return sh.command(args, f)
}

// command follows a builtin or a program.
func (sh *shell) command(args []string, f frame) cond {
	step := &Step{Args: args, Dir: sh.dir(f.when), Depth: f.depth, Typed: f.typed, when: f.when}
	sh.Steps = append(sh.Steps, step)
	step.ok, step.Builtin = sh.builtin(args[0], args[1:], f)
	if !step.Builtin {
		step.ok = sh.program(step, f)
	}
	return step.ok
}

// builtin follows one of the shell's own commands. If the name is not one, found is false.
func (sh *shell) builtin(name string, args []string, f frame) (ok cond, found bool) {
	switch name {
	case ":", "true", "alias", "unalias", "umask", "ulimit", "hash", "disown":
	case "shopt":
		if slices.Contains(args, "globstar") {
			sh.globStar = slices.Contains(args, "-s")
		}
	case "trap": // its code counts as a step, but nothing shows that it started
		if len(args) > 1 {
			sh.subshell().eval(args[0], f.given(sh, sh.fresh()))
		}
	case "false":
		return never, true
	case "echo", "printf":
		sh.echo(name, args, f)
	case "pwd":
		sh.print(sh.dir(f.when)+"\n", f)
	case "cd", "pushd", "popd":
		return sh.changeDir(name, args, f), true
	case "[", "test":
		if name == "[" && len(args) > 0 {
			args = args[:len(args)-1]
		}
		return sh.test(args, f), true
	case "set":
		sh.setOptions(args, f)
	case "shift":
		return sh.shift(args, f), true
	case "unset":
		for _, arg := range args {
			sh.set(arg, expand.Variable{}, f.when)
		}
	case "read":
		return sh.read(args, f), true
	case "getopts", "mapfile", "readarray":
		sh.forget(append(args, "OPTARG", "OPTIND"), f)
		return sh.fresh(), true
	case "wait":
		if len(args) > 0 {
			return sh.fresh(), true
		}
	case "exit":
		sh.take(&sh.exit, f.when, sh.status(args))
	case "return":
		return sh.leaveFunction(args, f), true
	case "break", "continue":
		sh.leaveLoop(name, args, f)
	case "eval":
		return sh.eval(strings.Join(args, " "), f), true
	case "exec", "command", "builtin":
		return sh.prefixed(name, args, f), true
	default:
		return never, false
	}
	return always, true
}

// status returns when an exit or a return with these arguments is a success.
func (sh *shell) status(args []string) cond {
	if len(args) == 0 {
		return sh.last
	}
	if n, err := strconv.Atoi(args[0]); err == nil {
		return truth(n%256 == 0)
	}
	return sh.fresh()
}

// count reads the optional number of shift, break or continue.
func count(args []string) int {
	if len(args) == 0 {
		return 1
	}
	n, _ := strconv.Atoi(args[0])
	return n
}

// leaveFunction follows "return".
func (sh *shell) leaveFunction(args []string, f frame) cond {
	if !f.returns { // bash fails and goes on; dash ends the script
		sh.take(&sh.ret, sh.and(f.when, sh.fresh()), sh.status(args))
		return never
	}
	sh.take(&sh.ret, f.when, sh.status(args))
	return always
}

// leaveLoop follows "break" and "continue".
func (sh *shell) leaveLoop(how string, args []string, f frame) {
	if len(sh.loops) == 0 {
		return
	}
	l := sh.loops[max(len(sh.loops)-max(count(args), 1), 0)]
	if how == "break" {
		l.broke = sh.or(l.broke, f.when)
	} else {
		l.continued = sh.or(l.continued, f.when)
	}
	sh.live = sh.unless(sh.live, f.when)
}

func (sh *shell) eval(text string, f frame) cond {
	f.calls++
	if f.calls > maxCalls {
		return sh.fresh()
	}
	ok, _ := sh.source(text, f)
	return ok
}

// prefixed follows "exec", "command" or "builtin" and the command after it.
func (sh *shell) prefixed(name string, args []string, f frame) cond {
	for len(args) > 0 && strings.HasPrefix(args[0], "-") {
		if strings.EqualFold(args[0], "-v") {
			return sh.command(append([]string{"which"}, args[1:]...), f)
		}
		args = args[1:]
	}
	if len(args) == 0 {
		// "exec 2>log" hides the rest of the command's complaints.
		sh.cmd.Outcome.Whole = sh.cmd.Outcome.Whole && f.err != hidden
		return always
	}
	f.nesting++
	if f.nesting > maxDepth {
		return sh.fresh()
	}
	ok := sh.command(args, f)
	if name == "exec" {
		sh.take(&sh.exit, sh.and(f.when, sh.live), ok)
	}
	return ok
}

// setOptions follows "set".
func (sh *shell) setOptions(args []string, f frame) {
	for ; len(args) > 0; args = args[1:] {
		flags := args[0]
		if flags == "--" {
			sh.set(params, list(args[1:]), f.when)
			return
		}
		if len(flags) < 2 || flags[0] != '-' && flags[0] != '+' {
			sh.set(params, list(args), f.when)
			return
		}
		long, on := "", truth(flags[0] == '-')
		if strings.Contains(flags, "o") && len(args) > 1 {
			args = args[1:]
			long = args[0]
		}
		if strings.Contains(flags, "e") || long == "errexit" {
			sh.errexit = sh.pick(f.when, on, sh.errexit)
		}
		if long == "pipefail" {
			sh.pipefail = sh.pick(f.when, on, sh.pipefail)
		}
		if on == always && (strings.Contains(flags, "n") || long == "noexec") {
			sh.take(&sh.exit, f.when, always)
		}
	}
}

func (sh *shell) shift(args []string, f frame) cond {
	current, n := sh.params(f.when), count(args)
	if slices.Contains(current, Unknown) || n < 1 {
		sh.set(params, list([]string{Unknown}), f.when)
		return sh.fresh()
	}
	if n <= len(current) {
		sh.set(params, list(current[n:]), f.when)
	}
	return truth(n <= len(current))
}

// forget gives some variables a value that is not known.
func (sh *shell) forget(names []string, f frame) {
	for _, name := range names {
		if syntax.ValidName(name) {
			sh.set(name, str(Unknown), f.when)
		}
	}
}

// read follows the plain "read [-r] name" on known input.
func (sh *shell) read(args []string, f frame) cond {
	names := slices.DeleteFunc(slices.Clone(args), func(a string) bool { return a == "-r" })
	in := f.in
	if len(names) != 1 || !Known(in.text) || !sh.implies(f.when, in.readWhen) {
		in.text = Unknown
		sh.forget(append(names, "REPLY"), f)
		return sh.fresh()
	}
	line, rest, complete := strings.Cut(in.text, "\n")
	in.text, in.readWhen = rest, f.when
	sh.set(names[0], str(strings.TrimSpace(line)), f.when)
	return truth(complete)
}
