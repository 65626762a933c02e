package shell

import (
	"maps"
	"slices"

	"mvdan.cc/sh/v3/syntax"
)

// loop records where a loop's body jumped.
type loop struct{ broke, continued cond }

// maxRounds is how often a loop with no list of words is unrolled.
const maxRounds = 64

func (sh *shell) forClause(cmd *syntax.ForClause, f frame) cond {
	if c, ok := cmd.Loop.(*syntax.CStyleLoop); ok {
		return sh.repeat(f, cmd.Do, func(f frame, round int) cond {
			if round == 0 {
				sh.expander(f).arithmetic(c.Init)
			} else {
				sh.expander(f).arithmetic(c.Post)
			}
			return sh.expander(f).arithmetic(c.Cond)
		})
	}
	iter := cmd.Loop.(*syntax.WordIter)
	items := sh.params(f.when)
	if iter.InPos.IsValid() {
		items = sh.expander(f).fields(iter.Items...)
	}
	if i := slices.Index(items, Unknown); i >= 0 || cmd.Select {
		// An unknown list has any length, so the loop is only followed up to it.
		items = items[:max(i, 0)]
		return sh.repeat(f, cmd.Do, func(f frame, round int) cond {
			if round < len(items) {
				sh.set(iter.Name.Value, str(items[round]), f.when)
				return always
			}
			sh.set(iter.Name.Value, str(Unknown), f.when)
			return sh.fresh()
		})
	}
	l, ok := &loop{}, always
	if len(items) == 0 {
		sh.round(l, cmd.Do, f.given(sh, never), ok)
	}
	for _, item := range items {
		round := f.given(sh, sh.live)
		sh.set(iter.Name.Value, str(item), round.when)
		ok = sh.round(l, cmd.Do, round, ok)
		if sh.and(f.when, sh.live) == never || sh.Err != nil {
			break
		}
	}
	sh.live = sh.or(sh.live, l.broke)
	return ok
}

// round follows a loop's body once, and returns the loop's status so far.
func (sh *shell) round(l *loop, body []*syntax.Stmt, f frame, before cond) cond {
	sh.loops = append(sh.loops, l)
	ok := sh.or(sh.list(body, f), sh.or(l.broke, l.continued))
	sh.loops = sh.loops[:len(sh.loops)-1]
	sh.live, l.continued = sh.or(sh.live, l.continued), never
	return sh.pick(f.when, ok, before)
}

// repeat unrolls a loop while its test is certain. After the first round that is
// in doubt, it forgets whatever the further rounds could change.
func (sh *shell) repeat(f frame, body []*syntax.Stmt, test func(f frame, round int) cond) cond {
	l, ok := &loop{}, always
	for round := 0; sh.Err == nil; round++ {
		vars, exit, ret, signed := maps.Clone(sh.vars), sh.exit.taken, sh.ret.taken, len(sh.signed)
		f = f.given(sh, sh.live)
		entered := f.when
		f = f.given(sh, test(f, round))
		if f.when == never && round > 0 {
			break
		}
		ok = sh.round(l, body, f, ok)
		if f.when == entered && f.when != never && round < maxRounds {
			continue
		}
		again := sh.and(f.when, sh.live)
		for _, name := range slices.Sorted(maps.Keys(sh.vars)) {
			if now, then := sh.vars[name], vars[name]; len(now) > 0 && (len(then) == 0 || &now[0] != &then[0]) {
				sh.set(name, str(Unknown), again)
			}
		}
		for _, s := range sh.signed[signed:] {
			s.causes = append(s.causes, sh.and(again, sh.fresh()))
		}
		if sh.exit.taken != exit {
			sh.take(&sh.exit, sh.and(again, sh.fresh()), sh.fresh())
		}
		if sh.ret.taken != ret {
			sh.take(&sh.ret, sh.and(sh.and(again, sh.live), sh.fresh()), sh.fresh())
		}
		ok = sh.pick(again, sh.fresh(), ok)
		break
	}
	sh.live = sh.or(sh.live, l.broke)
	return ok
}
