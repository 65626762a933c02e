package shell

import (
	"io"
	"io/fs"
	"slices"
	"strconv"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"github.com/portao-gate/portao/core/disk"
)

// Limits on a word. Past them it is unknown.
const (
	maxBraces      = 8
	maxBraceFields = 1024
	maxSlashes     = 64
	shortValue     = 256 // for ${name//a/b}
)

// expander expands the words of one command.
type expander struct {
	sh *shell
	f  frame
	// exact is for tests: a variable that nothing assigned may still be set, whatever its default.
	exact bool
	// substituted is the status of the last command substitution.
	substituted cond
}

func (sh *shell) expander(f frame) *expander { return &expander{sh: sh, f: f, substituted: always} }

// survey looks at a word before it is expanded, and tells the environment what to expect.
// It reports whether the result would be wrong if some input is unknown, as with ${#name} or arithmetic.
func (x *expander) survey(word syntax.Node, env *environ) (computed bool) {
	replacements := 0
	shallow := walk(word, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.CmdSubst, *syntax.ProcSubst:
			env.substitutes = true
			return false
		case *syntax.ArithmExp:
			computed = true
		case *syntax.ParamExp:
			takesPart := node.Slice != nil || node.Index != nil
			computed = computed || takesPart || node.Length || node.Excl
			if node.Exp != nil && node.Param != nil {
				switch node.Exp.Op {
				case syntax.DefaultUnset, syntax.DefaultUnsetOrNull, syntax.AssignUnset, syntax.AssignUnsetOrNull:
					if !x.exact {
						env.defaulted = append(env.defaulted, node.Param.Value)
					}
				default:
					computed = true
				}
			}
			if node.Repl != nil && node.Repl.All { // each of these can square the size of a value
				env.short = true
				replacements++
				if replacements > 2 || node.End().Offset()-node.Pos().Offset() > shortValue {
					x.sh.Err = ErrLimit
				}
			}
		case *syntax.Lit:
			env.braces += strings.Count(node.Value, "{")
			env.slashes += strings.Count(node.Value, "/")
		}
		return true
	})
	if !shallow {
		x.sh.Err = ErrLimit
	}
	return computed
}

// config prepares to expand a node. For computed, see survey.
func (x *expander) config(node syntax.Node) (cfg *expand.Config, env *environ, computed bool) {
	sh := x.sh
	env = &environ{sh: sh, when: x.f.when}
	computed = x.survey(node, env)
	return &expand.Config{
		Env:      env,
		GlobStar: sh.globStar || x.f.typed && strings.HasSuffix(sh.cmd.Env["SHELL"], "zsh"),
		CmdSubst: func(w io.Writer, sub *syntax.CmdSubst) error {
			text := x.substitute(sub.Stmts)
			env.vague = env.vague || !Known(text)
			_, err := io.WriteString(w, text)
			return err
		},
		ProcSubst: func(sub *syntax.ProcSubst) (string, error) {
			x.substitute(sub.Stmts)
			return "/dev/fd/63", nil
		},
		ReadDir2: func(dir string) ([]fs.DirEntry, error) {
			return sh.cmd.Disk.ReadDir(sh.cmd.Disk.Abs("/", sh.unescaped(dir, x.f.when)))
		},
	}, env, computed
}

func (x *expander) substitute(stmts []*syntax.Stmt) string {
	sub, f := x.sh.subshell(), x.f
	sub.errexit = never
	f.out = output{reach: hidden, capture: &capture{when: f.when}}
	x.substituted = sub.finish(sub.list(stmts, f))
	return f.out.capture.String()
}

// plain returns a word that needs no expansion, which most words are.
func plain(word *syntax.Word) (string, bool) {
	text := word.Lit()
	return text, text != "" && !strings.ContainsAny(text, `\*?[{~`)
}

// quoted reports whether a word is one string in double quotes, in which nothing multiplies.
func quoted(word *syntax.Word) bool {
	_, ok := word.Parts[0].(*syntax.DblQuoted)
	return ok && len(word.Parts) == 1
}

func (x *expander) fields(words ...*syntax.Word) []string {
	var fields []string
	for _, word := range words {
		if text, ok := plain(word); ok || word.Lit() == "[" {
			fields = append(fields, text)
			continue
		}
		cfg, env, computed := x.config(word)
		if x.sh.Err != nil || (env.braces > maxBraces || env.slashes > maxSlashes) && !quoted(word) {
			fields = append(fields, Unknown)
			continue
		}
		if !computed && !env.substitutes { // then expanding it twice changes nothing
			cfg.ReadDir2 = x.listingOnlyBelow(word, cfg.ReadDir2)
		}
		start, failed := len(fields), false
		for field, err := range expand.FieldsSeq(cfg, word) {
			tooMany := env.braces > 0 && len(fields)-start > maxBraceFields
			failed = err != nil || tooMany || !x.sh.spend(0, len(field)+256)
			if failed {
				break
			}
			fields = append(fields, x.sh.unescaped(field, x.f.when))
		}
		if failed || computed && env.vague {
			fields = append(fields[:start], Unknown)
		}
	}
	return fields
}

// listingOnlyBelow keeps a glob from listing the folders above its fixed start, which may be huge. The expander only asks whether they exist.
func (x *expander) listingOnlyBelow(word *syntax.Word, list func(string) ([]fs.DirEntry, error)) func(string) ([]fs.DirEntry, error) {
	text := sync.OnceValue(func() string { return x.literal(word) })
	return func(dir string) ([]fs.DirEntry, error) {
		below, isAbove := strings.CutPrefix(text(), dir+"/")
		next, _, goesOn := strings.Cut(below, "/")
		if isAbove && goesOn && !strings.ContainsAny(next, "*?[{(") && !strings.Contains(below, "..") && !strings.ContainsAny(below, " \t\n") {
			return nil, nil
		}
		return list(dir)
	}
}

// unescaped mends a path from a glob such as "app/[id]/"*.tsx. The expander escapes the
// quoted brackets, and then takes the folder's name as it is, backslashes and all.
func (sh *shell) unescaped(name string, when cond) string {
	if !strings.Contains(name, `\`) || !strings.Contains(name, "/") || len(name) > disk.MaxPath {
		return name
	}
	mended := name
	for _, mark := range []string{"[", "]", "*", "?", "(", ")", " "} {
		mended = strings.ReplaceAll(mended, `\`+mark, mark)
	}
	if mended != name && sh.cmd.Disk.Exists(sh.resolve(mended, when)) {
		return mended
	}
	return name
}

// text expands a word to one string, with expand.Literal, Document or Pattern.
func (x *expander) text(word *syntax.Word, how func(*expand.Config, *syntax.Word) (string, error)) string {
	if word == nil {
		return ""
	}
	if text, ok := plain(word); ok {
		return text
	}
	cfg, env, computed := x.config(word)
	if x.sh.Err != nil {
		return Unknown
	}
	text, err := how(cfg, word)
	if err != nil || computed && env.vague || !x.sh.spend(0, len(text)) {
		return Unknown
	}
	return text
}

func (x *expander) literal(word *syntax.Word) string { return x.text(word, expand.Literal) }

// arithmetic returns where an expression is not zero.
func (x *expander) arithmetic(expr syntax.ArithmExpr) cond {
	if expr == nil {
		return always
	}
	// The expander reads a variable before it assigns it, which would make the new value unknown too.
	if assign, ok := expr.(*syntax.BinaryArithm); ok && assign.Op == syntax.Assgn {
		if name, ok := assign.X.(*syntax.Word); ok {
			x.sh.set(name.Lit(), str("0"), x.f.when)
		}
	}
	x.exact = true
	n, err := strconv.Atoi(x.literal(&syntax.Word{Parts: []syntax.WordPart{&syntax.ArithmExp{X: expr}}}))
	if err != nil {
		return x.sh.fresh()
	}
	return truth(n != 0)
}

func (x *expander) value(assign *syntax.Assign) expand.Variable {
	old, _, _ := x.sh.get(assign.Name.Value, x.f.when)
	switch {
	case assign.Index != nil:
		x.literal(assign.Value)
		return str(Unknown)
	case assign.Array != nil:
		var items []string
		if assign.Append && old.Set {
			items = slices.Clone(old.List)
			if old.Kind != expand.Indexed {
				items = []string{old.Str}
			}
		}
		for _, elem := range assign.Array.Elems {
			if elem.Index != nil || elem.Value == nil {
				return str(Unknown)
			}
			items = append(items, x.fields(elem.Value)...)
		}
		return list(items)
	}
	text := x.literal(assign.Value)
	if assign.Append {
		text = old.String() + text
		x.sh.spend(0, len(text))
	}
	return str(text)
}

// fork returns a condition on which some variable that a command reads depends, or never.
func (sh *shell) fork(node syntax.Node, when cond) cond {
	_, _, fork := sh.get(dirVar, when)
	walk(node, func(node syntax.Node) bool {
		if param, ok := node.(*syntax.ParamExp); ok && param.Param != nil && fork == never {
			_, _, fork = sh.get(storedAs(param.Param.Value), when)
		}
		return fork == never
	})
	return fork
}
