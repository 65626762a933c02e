package imports

import (
	"slices"
	"strings"
)

// TypeScript drops an import whose names are used only as types, so the imported file never runs.

// use is how a name is used in a file. Greater is more surely a value.
type use uint8

const (
	asType     use = iota
	afterColon     // an annotation, or a value in an object literal
	asEither
	asValue
)

func usesIn(tokens tokenList, all []declaration) map[string]use {
	uses := map[string]use{}
	for _, d := range all {
		for _, b := range d.bindings {
			uses[b.local] = asType
		}
	}
	for i := 0; i < len(tokens); i++ {
		if len(all) > 0 && i == all[0].start {
			i, all = all[0].end, all[1:]
			continue
		}
		if t := tokens[i]; t.kind == template {
			for _, name := range strings.FieldsFunc(t.text, func(r rune) bool { return r < 0x80 && !isWordByte(byte(r)) }) {
				if _, imported := uses[name]; imported {
					uses[name] = max(uses[name], asEither)
				}
			}
		} else if before, imported := uses[t.text]; imported && t.kind == word && before != asValue {
			uses[t.text] = max(before, useAt(tokens, i))
		}
	}
	return uses
}

func useAt(tokens tokenList, i int) use {
	previous, next := tokens.at(i-1), tokens.at(i+1)
	switch {
	case previous.is(".") && !tokens.at(i-2).is("."):
		return asType // a member of something else
	case next.is("(") || previous.is("new") || previous.is("@") || previous.is("instanceof"):
		return asValue
	case previous.is("implements") || previous.is("as") || previous.is("satisfies") || previous.is("keyof"):
		return asType
	case previous.is("<") && previous.glued && tokens.at(i-2).kind == word:
		return asType
	case previous.is(":") && !next.is("."):
		if next.is(",") || next.is("}") || next.is(")") || next.is(";") {
			return afterColon
		}
		return asType
	}
	return asEither
}

// needsValue reports whether a declaration in a TypeScript file survives compilation.
func (j *JavaScript) needsValue(file string, d declaration, uses map[string]use) bool {
	if slices.ContainsFunc(d.bindings, func(b binding) bool { return uses[b.local] == asValue }) {
		return true
	}
	target := j.Resolve(file, d.from)
	return target == "" || slices.ContainsFunc(d.bindings, func(b binding) bool {
		if !d.reexport && uses[b.local] == asType {
			return false
		}
		// The imported file knows what the name can be. A class after a colon is nearly always an annotation.
		kind := j.exportKind(target, b.exported, map[string]bool{})
		return kind != typeExport && (kind != classExport || d.reexport || uses[b.local] != afterColon)
	})
}

type exportKind uint8

const (
	noExport exportKind = iota
	typeExport
	classExport
	valueExport
)

// maxBarrels bounds the files searched for one name.
const maxBarrels = 64

func (j *JavaScript) exportKind(file, name string, seen map[string]bool) exportKind {
	if file == "" || seen[file] || len(seen) == maxBarrels || !isTypeScript(file) {
		return noExport
	}
	seen[file] = true
	exports := j.exportsOf(file)
	if kind := exports.kinds[name]; kind != noExport {
		return kind
	}
	for _, d := range exports.passed {
		i := slices.IndexFunc(d.bindings, func(b binding) bool { return b.local == name || b.local == "*" })
		if i < 0 {
			continue
		}
		inner := name
		if d.bindings[i].local == name {
			inner = d.bindings[i].exported
		}
		if kind := j.exportKind(j.Resolve(file, d.from), inner, seen); kind != noExport {
			return kind
		}
	}
	return noExport
}

// exports is what a file declares, and its re-exports.
type exports struct {
	kinds  map[string]exportKind
	passed []declaration
}

func (j *JavaScript) exportsOf(file string) *exports {
	if e := j.exports[file]; e != nil {
		return e
	}
	source, _ := j.Disk.Text(file)
	tokens, e := tokenList(tokenise(source, javaScript)), &exports{kinds: map[string]exportKind{}}
	for i, t := range tokens {
		name := tokens.at(i + 1)
		switch {
		case t.is("type") && name.is("{"): // export type { A, B }
			for n := i + 2; n < len(tokens) && (tokens[n].kind == word || tokens[n].is(",")); n++ {
				e.kinds[tokens[n].text] = max(e.kinds[tokens[n].text], typeExport)
			}
		case name.kind != word:
		case t.is("interface") || t.is("type"):
			e.kinds[name.text] = max(e.kinds[name.text], typeExport)
		case t.is("class") || t.is("enum"):
			e.kinds[name.text] = max(e.kinds[name.text], classExport)
		case t.is("const") || t.is("let") || t.is("var") || t.is("function"):
			e.kinds[name.text] = valueExport
		}
	}
	e.passed = slices.DeleteFunc(declarations(tokens), func(d declaration) bool { return !d.reexport })
	if j.exports == nil {
		j.exports = map[string]*exports{}
	}
	j.exports[file] = e
	return e
}
