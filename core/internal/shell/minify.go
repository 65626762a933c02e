package shell

import (
	"cmp"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Function is one that a program declares at its top level.
type Function struct {
	Name, Code            string // the code is minified
	Offset, Line, EndLine int
}

// Minified returns a program without its comments and layout, and its functions. It reports false if the program cannot be read.
func Minified(text string, bats bool) (code string, functions []Function, ok bool) {
	variant := syntax.LangBash
	if bats {
		variant = syntax.LangBats
	}
	stmts, err := parse(text, syntax.Variant(variant))
	program := &syntax.File{Stmts: stmts}
	// The printer recurses too.
	if err != nil || !walk(program, func(syntax.Node) bool { return true }) {
		return "", nil, false
	}
	printer := syntax.NewPrinter(syntax.SingleLine(true))
	printed := func(node syntax.Node) string {
		var code strings.Builder
		err = cmp.Or(err, printer.Print(&code, node))
		return strings.TrimSpace(code.String())
	}
	for _, stmt := range stmts {
		if f, declares := stmt.Cmd.(*syntax.FuncDecl); declares && f.Name != nil {
			functions = append(functions, Function{f.Name.Value, printed(f), int(f.Pos().Offset()), int(f.Pos().Line()), int(f.End().Line())})
		}
	}
	code = printed(program)
	return code, functions, err == nil
}
