package shell

import (
	"slices"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// frame is the setting in which a statement runs.
type frame struct {
	when     cond // the statement is reached
	tested   bool // its status is being tested, so that "set -e" does not apply
	typed    bool
	returns  bool   // it is in a function or a sourced file
	cut      Ending // Background or Killed if the command may have got no further than some step
	detached bool   // it was started with &
	logFile  string // where its output goes, if to a file
	in       *input
	out      output
	err      reach
	depth    int // Step.Depth
	nesting  int // statements around it; see maxDepth
	calls    int // functions, scripts and tasks around it; see maxCalls
	forks    int // see maxForks
}

// given returns the same frame, reached only if c holds too.
func (f frame) given(sh *shell, c cond) frame {
	f.when = sh.and(f.when, c)
	return f
}

func (f frame) asTest() frame {
	f.tested = true
	return f
}

// list follows statements in order. Like every method that follows
// something, it returns the condition under which that succeeds.
func (sh *shell) list(stmts []*syntax.Stmt, f frame) cond {
	ok := always
	for _, stmt := range stmts {
		ok = sh.stmt(stmt, f)
	}
	return ok
}

// maxForks bounds how often one command is followed anew for each value of its variables.
const maxForks = 3

// stmt follows one statement. If its variables may have several values, it is followed once for each.
func (sh *shell) stmt(s *syntax.Stmt, f frame) cond {
	f = f.given(sh, sh.live)
	f.nesting++
	if f.nesting > maxDepth {
		sh.Err = ErrLimit
	}
	if f.when == never && !f.typed || !sh.spend(1, 0) {
		return always
	}
	if _, simple := s.Cmd.(*syntax.CallExpr); simple && f.forks < maxForks && f.when != never {
		if fork := sh.fork(s, f.when); fork != never {
			f.forks++
			return sh.pick(fork, sh.stmt(s, f.given(sh, fork)), sh.stmt(s, f.given(sh, sh.not(fork))))
		}
	}
	ok := always
	switch {
	case s.Background || s.Coprocess:
		f.detached = true
		sh.subshell().redirected(s, f)
	case s.Negated:
		ok = sh.not(sh.redirected(s, f.asTest()))
	default:
		ok = sh.redirected(s, f)
		if !f.tested && endsOnError(s.Cmd) {
			sh.take(&sh.exit, sh.unless(sh.and(sh.and(f.when, sh.live), sh.errexit), ok), never)
		}
	}
	sh.last = sh.pick(f.when, ok, sh.last)
	return ok
}

// endsOnError reports whether "set -e" looks at a command's own status, not at that of its parts.
func endsOnError(cmd syntax.Command) bool {
	switch cmd := cmd.(type) {
	case *syntax.BinaryCmd:
		return cmd.Op == syntax.Pipe || cmd.Op == syntax.PipeAll
	case *syntax.Block, *syntax.IfClause, *syntax.ForClause, *syntax.WhileClause, *syntax.CaseClause, *syntax.TimeClause:
		return false
	}
	return true
}

func (sh *shell) compound(cmd syntax.Command, f frame) cond {
	switch cmd := cmd.(type) {
	case *syntax.BinaryCmd:
		if cmd.Op == syntax.Pipe || cmd.Op == syntax.PipeAll {
			return sh.pipeline(cmd, f)
		}
		return sh.andOr(cmd, f)
	case *syntax.Block:
		return sh.list(cmd.Stmts, f)
	case *syntax.Subshell:
		sub := sh.subshell()
		return sh.await(sub, sub.list(cmd.Stmts, f), f)
	case *syntax.IfClause:
		return sh.ifClause(cmd, f)
	case *syntax.CaseClause:
		return sh.caseClause(cmd, f)
	case *syntax.ForClause:
		return sh.forClause(cmd, f)
	case *syntax.WhileClause:
		return sh.repeat(f, cmd.Do, func(f frame, _ int) cond {
			return sh.pick(sh.list(cmd.Cond, f.asTest()), truth(!cmd.Until), truth(cmd.Until))
		})
	case *syntax.TimeClause:
		if cmd.Stmt != nil {
			return sh.stmt(cmd.Stmt, f)
		}
	case *syntax.FuncDecl:
		sh.declareFunc(cmd, f)
	case *syntax.DeclClause:
		sh.declare(cmd, f)
	case *syntax.TestClause:
		return sh.testExpr(cmd.X, f)
	case *syntax.ArithmCmd:
		return sh.expander(f).arithmetic(cmd.X)
	case *syntax.LetClause:
		for _, expr := range cmd.Exprs {
			sh.expander(f).arithmetic(expr)
		}
		return sh.fresh()
	case *syntax.CoprocClause:
		sh.subshell().stmt(cmd.Stmt, f)
	}
	return always
}

// await returns a child shell's status. A child that never ended holds its parent too.
func (sh *shell) await(child *shell, ok cond, f frame) cond {
	if f.cut == Background || f.cut == Killed {
		ended := sh.or(child.live, sh.or(child.exit.taken, child.ret.taken))
		sh.live = sh.unless(sh.live, sh.unless(f.when, ended))
	}
	return child.finish(ok)
}

// chain flattens a run of && and ||, or of pipes, which the parser nests to the left.
func chain(cmd *syntax.BinaryCmd) (first *syntax.Stmt, rest []*syntax.BinaryCmd) {
	piped := func(cmd *syntax.BinaryCmd) bool { return cmd.Op == syntax.Pipe || cmd.Op == syntax.PipeAll }
	for {
		rest = append(rest, cmd)
		left, ok := cmd.X.Cmd.(*syntax.BinaryCmd)
		if !ok || piped(left) != piped(cmd) || cmd.X.Negated || len(cmd.X.Redirs) > 0 {
			slices.Reverse(rest)
			return cmd.X, rest
		}
		cmd = left
	}
}

func (sh *shell) andOr(cmd *syntax.BinaryCmd, f frame) cond {
	first, rest := chain(cmd)
	ok := sh.stmt(first, f.asTest())
	for i, link := range rest {
		next := f
		next.tested = f.tested || i < len(rest)-1
		if link.Op == syntax.AndStmt {
			ok = sh.and(ok, sh.stmt(link.Y, next.given(sh, ok)))
		} else {
			ok = sh.or(ok, sh.stmt(link.Y, next.given(sh, sh.not(ok))))
		}
	}
	return ok
}

func (sh *shell) pipeline(cmd *syntax.BinaryCmd, f frame) cond {
	first, rest := chain(cmd)
	stmts := []*syntax.Stmt{first}
	for _, link := range rest {
		stmts = append(stmts, link.Y)
	}
	heard := ""
	if sh.cmd.Outcome.Whole && sh.cmd.Outcome.Ending == Exited {
		heard = sh.cmd.Outcome.Output
	}
	reaches := make([]reach, len(stmts))
	reaches[len(rest)] = f.out.reach
	for i := len(rest) - 1; i >= 0; i-- {
		reaches[i] = reaches[i+1].through(stmts[i+1], heard)
	}
	all, ok, in := always, always, f.in
	for i, stmt := range stmts {
		part := f
		part.in = in
		if i < len(rest) {
			part.out = output{reach: reaches[i], capture: &capture{when: f.when}}
			if rest[i].Op == syntax.PipeAll {
				part.err = reaches[i]
			}
		}
		sub := sh.subshell()
		ok = sh.await(sub, sub.stmt(stmt, part), f)
		all = sh.and(all, ok)
		in = &input{text: part.out.capture.String(), piped: true, readWhen: always}
	}
	return sh.pick(sh.pipefail, all, ok)
}

func (sh *shell) ifClause(cmd *syntax.IfClause, f frame) cond {
	ok := always
	for ; cmd != nil; cmd = cmd.Else {
		taken := sh.list(cmd.Cond, f.asTest())
		branch := f.given(sh, taken)
		ok = sh.pick(branch.when, sh.list(cmd.Then, branch), ok)
		f = f.given(sh, sh.not(taken))
	}
	return ok
}

func (sh *shell) caseClause(cmd *syntax.CaseClause, f frame) cond {
	x := sh.expander(f)
	x.exact = true
	subject := x.literal(cmd.Word)
	ok, searching, falling := always, always, never
	for _, item := range cmd.Items {
		match := never
		for _, pattern := range item.Patterns {
			match = sh.or(match, sh.matches(subject, x.text(pattern, expand.Pattern)))
		}
		taken := sh.or(falling, sh.and(searching, match))
		ok = sh.pick(taken, sh.list(item.Stmts, f.given(sh, taken)), ok)
		searching, falling = sh.unless(searching, taken), never
		switch item.Op {
		case syntax.Fallthrough:
			falling = taken
		case syntax.Resume:
			searching = sh.or(searching, taken)
		}
	}
	return ok
}

func (sh *shell) declare(cmd *syntax.DeclClause, f frame) {
	x := sh.expander(f)
	local := sh.locals != nil && cmd.Variant.Value != "export" && cmd.Variant.Value != "readonly"
	for _, assign := range cmd.Args {
		if assign.Name == nil {
			x.fields(assign.Value)
			continue
		}
		name, value := assign.Name.Value, expand.Variable{}
		if !assign.Naked {
			value = x.value(assign)
		}
		if _, saved := sh.locals[name]; local && !saved {
			sh.locals[name] = sh.vars[name]
		}
		if local || !assign.Naked {
			sh.set(name, value, f.when)
		}
	}
}
