package javascript

import (
	"path"

	"github.com/portao-gate/portao/core/internal/scan"
)

// This file works out the name of a module that is put together from fixed parts.

// A constant is sought among the first tokens of its file, and may be made from a few others.
const maxConstantAt, maxConstants = 1000, 3

// fixedPath reads a string, a constant, require.resolve("./a") or path.join(__dirname, "..", "a") at i.
// It returns the name as the file could import it, and the index that follows. The name is "" if it is not fixed.
func fixedPath(tokens scan.Tokens, i, depth int) (name string, end int) {
	if tokens.Spells(i, "path", ".") || tokens.Spells(i, "require", ".") {
		i += 2
	}
	switch t := tokens.At(i); {
	case t.Kind == scan.Literal:
		return t.Text, i + 1
	case t.Kind != scan.Word || depth > maxConstants:
		return "", i
	case t.Is("__dirname"):
		return "./", i + 1
	case tokens.Spells(i, "import", ".", "meta", ".", "dirname"):
		return "./", i + 5
	case (t.Is("join") || t.Is("resolve")) && tokens.At(i+1).Is("("):
		return joinedPath(tokens, i+1, depth)
	}
	for at := range min(i-2, maxConstantAt) {
		if tokens[at].Is("const") && tokens.Spells(at+1, tokens[i].Text, "=") {
			if name, end := fixedPath(tokens, at+3, depth+1); end == valueEnd(tokens, at+3, ",;") {
				return name, i + 1
			}
		}
	}
	return "", i
}

// joinedPath is fixedPath for the arguments of a call, whose bracket is at open. The first must start from the file's folder.
func joinedPath(tokens scan.Tokens, open, depth int) (name string, end int) {
	isFromHere := tokens.At(open-3).Is("require") || tokens.At(open+1).Kind != scan.Literal
	for end = open; !tokens.At(end).Is(")") && !tokens.Spells(end, ",", ")"); {
		var part string
		part, end = fixedPath(tokens, end+1, depth+1)
		if part == "" || !isFromHere || !tokens.At(end).IsMark(",)") || name == "" && part[0] != '.' {
			return "", open
		}
		name = "./" + path.Join(name, part)
	}
	return name, tokens.Closer(open) + 1
}
