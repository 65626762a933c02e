package shell

import (
	"cmp"
	"io/fs"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/pattern"
	"mvdan.cc/sh/v3/syntax"
)

// test follows the "test" and "[" builtins.
func (sh *shell) test(args []string, f frame) cond {
	switch {
	case len(args) == 0:
		return never
	case len(args) == 1:
		return sh.unary("-n", args[0], f)
	case args[0] == "!" && len(args) <= 4 && args[1] != "=" && args[1] != "!=":
		return sh.not(sh.test(args[1:], f))
	case len(args) == 2:
		return sh.unary(args[0], args[1], f)
	case len(args) == 3:
		return sh.binary(args[0], args[1], args[2])
	}
	return sh.fresh()
}

// testExpr follows what is between [[ and ]].
func (sh *shell) testExpr(expr syntax.TestExpr, f frame) cond {
	f.nesting++
	if f.nesting > maxDepth {
		return sh.fresh()
	}
	x := sh.expander(f)
	x.exact = true
	word := func(expr syntax.TestExpr, how func(*expand.Config, *syntax.Word) (string, error)) string {
		if word, ok := expr.(*syntax.Word); ok {
			return x.text(word, how)
		}
		return Unknown
	}
	switch expr := expr.(type) {
	case *syntax.ParenTest:
		return sh.testExpr(expr.X, f)
	case *syntax.UnaryTest:
		if expr.Op == syntax.TsNot {
			return sh.not(sh.testExpr(expr.X, f))
		}
		return sh.unary(expr.Op.String(), word(expr.X, expand.Literal), f)
	case *syntax.BinaryTest:
		switch expr.Op {
		case syntax.AndTest:
			left := sh.testExpr(expr.X, f)
			return sh.and(left, sh.testExpr(expr.Y, f.given(sh, left)))
		case syntax.OrTest:
			left := sh.testExpr(expr.X, f)
			return sh.or(left, sh.testExpr(expr.Y, f.given(sh, sh.not(left))))
		case syntax.TsMatch, syntax.TsMatchShort:
			return sh.matches(word(expr.X, expand.Literal), word(expr.Y, expand.Pattern))
		case syntax.TsNoMatch:
			return sh.not(sh.matches(word(expr.X, expand.Literal), word(expr.Y, expand.Pattern)))
		}
		return sh.binary(word(expr.X, expand.Literal), expr.Op.String(), word(expr.Y, expand.Literal))
	}
	return sh.unary("-n", word(expr, expand.Literal), f)
}

func (sh *shell) unary(op, operand string, f frame) cond {
	var check func(fs.FileInfo) bool
	switch op {
	case "-n", "-z":
		if operand == "" || strings.ReplaceAll(operand, Unknown, "") != "" {
			return truth((operand == "") == (op == "-z"))
		}
	case "-e", "-r":
		check = func(fs.FileInfo) bool { return true }
	case "-f":
		check = func(info fs.FileInfo) bool { return info.Mode().IsRegular() }
	case "-d":
		check = fs.FileInfo.IsDir
	case "-s":
		check = func(info fs.FileInfo) bool { return info.Size() > 0 }
	case "-x":
		// WASI reports no permissions, and every host must agree: only a missing file is decided.
		return sh.and(sh.unary("-e", operand, f), sh.fresh())
	}
	if check == nil {
		return sh.fresh()
	}
	if operand == "" {
		return never
	}
	return sh.testFile(sh.resolve(operand, f.when), check)
}

func (sh *shell) binary(left, op, right string) cond {
	if !Known(left + right) {
		return sh.fresh()
	}
	if op == "=" || op == "==" || op == "!=" {
		return truth((left == right) == (op != "!="))
	}
	a, errA := strconv.Atoi(left)
	b, errB := strconv.Atoi(right)
	orders := map[string][]int{"-eq": {0}, "-ne": {-1, 1}, "-lt": {-1}, "-le": {-1, 0}, "-gt": {1}, "-ge": {0, 1}}[op]
	if errA != nil || errB != nil || orders == nil {
		return sh.fresh()
	}
	return truth(slices.Contains(orders, cmp.Compare(a, b)))
}

// matches returns when text matches a shell pattern.
func (sh *shell) matches(text, glob string) cond {
	switch {
	case glob == "*":
		return always
	case !Known(text+glob) || len(glob) > 1024 || strings.Contains(glob, "("):
		return sh.fresh()
	case !strings.ContainsAny(glob, `*?[\`):
		return truth(text == glob)
	}
	expr, err := pattern.Regexp(glob, pattern.EntireString)
	if err != nil {
		return sh.fresh()
	}
	matched, err := regexp.MatchString(expr, text)
	if err != nil {
		return sh.fresh()
	}
	return truth(matched)
}
