package symbols

import (
	"slices"

	"github.com/portao-gate/portao/core/internal/scan"
)

// This file matches the arguments of a call with the parameters of a function.

// items splits the list in the bracket that opens at a token.
func items(code scan.Tokens, open int) (list []scan.Tokens) {
	start, depth, end := open+1, 0, code.Closer(open)
	for i := start; i < end; i = code.Closer(i) + 1 {
		if code[i].Glued && (depth > 0 || isCapitalised(code[i-1])) {
			depth += angle(code[i]) // of type arguments
		}
		if depth == 0 && code[i].Is(",") {
			list, start = append(list, code[start:i]), i+1
		}
	}
	if start < end {
		list = append(list, code[start:end])
	}
	return list
}

// parameters returns those of the header at the start of some code, with Dart's optional ones, and where they end.
func parameters(code scan.Tokens) (list []scan.Tokens, end int) {
	open := code.Find(0, "({=")
	for code.At(open).Is("(") && code.At(open-2).Is("@") {
		open = code.Find(code.Closer(open)+1, "({=")
	}
	if !code.At(open).Is("(") {
		return nil, 0
	}
	list = items(code, open)
	if last := len(list) - 1; last >= 0 && list[last].At(0).IsMark("{[") && list[last].Closer(0) == len(list[last])-1 {
		list = append(list[:last], items(list[last], 0)...)
	}
	return list, code.Closer(open)
}

// takes reports whether a header has room for the arguments of the call at a word, and needs no more.
func takes(header, code scan.Tokens, word int) bool {
	if !code.At(word+1).Is("(") || Has(header, "vararg params") {
		return true
	}
	list, _ := parameters(header)
	needed, given := 0, len(items(code, word+1))
	for _, parameter := range list {
		if !Has(parameter, "= this") {
			needed++
		}
	}
	hasLambda := code.At(code.Closer(word+1) + 1).Is("{")
	return given <= len(list) && (given >= needed || hasLambda && given+1 == needed)
}

// deferFallbacks sets aside the default of each parameter, and what follows "parameter ??", until a call leaves it out.
// That is how tests put a fake in the place of a real clock or store.
func (p *Process) deferFallbacks(code scan.Tokens, callee string) {
	if !p.testing || callee == "" || !slices.ContainsFunc(code, func(t scan.Token) bool { return t.IsMark("?=") }) {
		return
	}
	list, end := parameters(code)
	for position, parameter := range list {
		value := parameter.Find(0, "=")
		name := parameter.At(parameter.Find(0, ":=") - 1).Text
		isLeftOut := func() bool { return !p.isAlwaysGiven(callee, name, position) }
		if value < len(parameter) && Has(parameter[value:], "(") {
			p.Defer(parameter[value+1:], isLeftOut)
		}
		for i := end; i < min(len(code), end+maxConditionTokens); i++ {
			if code.Spells(i, name, "?") && code.At(i+2).IsMark("?:") && !followsValue(code, i) {
				p.Defer(code[i+3:code.Find(i+3, ";,{")], isLeftOut)
			}
		}
	}
}

// isAlwaysGiven reports whether only tests call a function, and each gives it a parameter.
func (p *Process) isAlwaysGiven(callee, name string, position int) (given bool) {
	w := p.word(callee)
	for _, u := range w.uses {
		if !u.Code.At(u.at+1).Is("(") || u.Code.At(u.at-1).Is("class") {
			continue
		}
		given = false
		for i, argument := range items(u.Code, u.at+1) {
			isNamed := argument.At(0).Kind == scan.Word && argument.At(1).IsMark(":=") && !argument.At(2).IsMark(":=>")
			isIt := isNamed && (argument[0].Text == name || "$"+argument[0].Text == name) || !isNamed && i == position
			given = given || isIt && !argument.At(len(argument)-1).Is("null")
		}
		if !given || !u.isTest {
			return false
		}
	}
	return given && !w.byAnyone
}
