package javascript

import (
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/internal/scan"
)

// TypeScript drops an import whose names are used only as types, so the imported file never runs.

// use is how a name is used in a file. Greater is more surely a value.
type use uint8

const (
	asType     use = iota
	afterColon     // an annotation, or a value in a nested object
	asEither
	asValue
)

func usesIn(tokens scan.Tokens, all []declaration) map[string]use {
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
		t := tokens[i]
		if before, imported := uses[t.Text]; imported && t.Kind == scan.Word && before != asValue {
			uses[t.Text] = max(before, useAt(tokens, i))
		}
	}
	return uses
}

func useAt(tokens scan.Tokens, i int) use {
	previous, next := tokens.At(i-1), tokens.At(i+1)
	switch {
	case previous.Is(".") && !tokens.At(i-2).Is("."):
		return asType // a member of something else
	case next.Is("(") || previous.Is("new") || previous.Is("@") || previous.Is("instanceof"):
		return asValue
	case previous.Is("implements") || previous.Is("as") || previous.Is("satisfies") || previous.Is("keyof"):
		return asType
	case previous.Is("<") && previous.Glued && tokens.At(i-2).Kind == scan.Word:
		return asType
	case previous.Is(":") && !next.Is("."):
		if next.IsMark(",}") && isInObject(tokens, i) {
			return asEither
		}
		if next.IsMark(",});") {
			return afterColon
		}
		return asType
	}
	return asEither
}

// isInObject reports whether the token at i is in an object that is passed, listed, returned or assigned, and so not in a type.
func isInObject(tokens scan.Tokens, i int) bool {
	const farthest = 100 // entries
	for steps := 0; tokens.At(i).Nesting() <= 0; steps++ {
		if steps > farthest || i <= 0 || tokens[i].Is(";") {
			return false
		}
		i = tokens.Opener(i) - 1
	}
	before := tokens.At(i - 1)
	isAssigned := before.Is("=") && !tokens.At(i-3).Is("type") && !tokens.At(i-2).Is(">")
	return tokens[i].Is("{") && (isAssigned || before.IsMark("([,") || before.Is("return"))
}

// needsValue reports whether a declaration in a TypeScript file survives compilation.
func (j *JavaScript) needsValue(file, source string, d declaration, uses func() map[string]use) bool {
	// Most imports are plainly called, which spares reading the whole file.
	const longSource = 64 << 10
	isCalled := func(b binding) bool { return strings.Contains(source, " "+b.local+"(") }
	if !d.reexport && len(source) < longSource && slices.ContainsFunc(d.bindings, isCalled) {
		return true
	}
	target := j.Resolve(file, d.from)
	return target == "" || slices.ContainsFunc(d.bindings, func(b binding) bool {
		used := asEither
		if !d.reexport {
			used = uses()[b.local]
		}
		if used == asType || used == asValue {
			return used == asValue
		}
		// The imported file knows what the name can be. A class after a colon is nearly always an annotation.
		kind := j.exportKind(target, b.exported, map[string]bool{})
		return kind != typeExport && (kind != classExport || used != afterColon)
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
	source, _ := j.Disk.Text(file)
	kind, named := declared(source, name)
	if kind != noExport || !named && !strings.Contains(source, "export *") {
		return kind
	}
	if _, known := j.reexports[file]; !known {
		if j.reexports == nil {
			j.reexports = map[string][]declaration{}
		}
		j.reexports[file] = slices.DeleteFunc(declarations(j.Tokens.Split(source, dialectOf(file))), func(d declaration) bool { return !d.reexport })
	}
	for _, d := range j.reexports[file] {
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

// declared returns how a source declares a name, by the word before it, and whether it has the name at all.
func declared(source, name string) (kind exportKind, named bool) {
	for at := 0; ; {
		i := strings.Index(source[at:], name)
		if i < 0 {
			return kind, named
		}
		before := source[max(at+i-200, 0) : at+i]
		at += i + len(name)
		if at < len(source) && scan.IsWordByte(source[at]) || before != "" && scan.IsWordByte(before[len(before)-1]) {
			continue
		}
		named, before = true, strings.TrimRight(before, " ")
		switch before[strings.LastIndexAny(before, " \n;{,")+1:] {
		case "const", "let", "var", "function":
			return valueExport, true
		case "class", "enum":
			kind = classExport
		case "interface", "type":
			kind = max(kind, typeExport)
		default: // export type { A, B }
			if brace := strings.LastIndexAny(before, "{}"); brace >= 0 && strings.HasSuffix(before[:brace+1], "type {") {
				kind = max(kind, typeExport)
			}
		}
	}
}
