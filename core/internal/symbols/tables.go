package symbols

import "github.com/portao-gate/portao/core/internal/scan"

// deferKeyed sets aside each function in a table until the run handles its key, as in `"add" to ::add` or `'add': (args) => …`.
func (p *Process) deferKeyed(code scan.Tokens) {
	for i, entries := 0, 0; (p.isProgram || p.testing && !p.current.isTest) && i < len(code) && entries < maxBranches; i++ {
		if code[i].Kind != scan.Literal || !code.At(i-1).IsMark("({[,") || isUnclear(code[i].Text) {
			continue
		}
		start := i + 2
		switch {
		case code.Spells(i+1, "]", "="):
			start++
		case !isOneOf(code.At(i+1), "to :") && !(code.At(i-1).Is("{") && code.At(i+1).Is(",")):
			continue
		}
		if start < len(code) && isFunctionValue(code, start) {
			entries++
			key := code[i].Text
			withdraw(code[i : i+1])
			p.awaitText(code[start:code.Find(start, ",")], []string{key})
		}
	}
}

// isFunctionValue reports whether the value that starts at a token is a closure or refers to a function.
func isFunctionValue(code scan.Tokens, i int) bool {
	afterParameters := code.Closer(i) + 1
	isKotlins := code.At(i-1).Is("to") && (code[i].Is("{") || code.Spells(i, ":", ":") || code.Spells(i+1, ":", ":") && !code.At(i+3).Is("class"))
	isConstant := isOneOf(code[0], "const final") && code[i].Kind == scan.Word && code[i].Text >= "a" && code.At(i+1).IsMark(",}")
	return isKotlins || isConstant || code.Spells(afterParameters, "=", ">") || code[i].Is("(") && isOneOf(code.At(afterParameters), "{ async")
}
