package javascript

import (
	"path"
	"strings"

	"github.com/portao-gate/portao/core/internal/scan"
)

// This file works out the name of a module that is put together from fixed parts.

// A constant is sought among the first tokens of its file, and followed through a few others and calls.
const maxConstantAt, maxPathSteps = 1000, 6

// fixedPath reads a string, a constant, require.resolve("./a") or path.join(__dirname, "..", "a") at i.
// It returns the name as the file could import it, and the index that follows. The name is "" if it is not fixed.
func fixedPath(tokens scan.Tokens, i, depth int) (name string, end int) {
	if tokens.Spells(i, "path", ".") || tokens.Spells(i, "require", ".") {
		i += 2
	}
	switch t := tokens.At(i); {
	case t.Kind == scan.Literal:
		return t.Text, i + 1
	case t.Kind != scan.Word || depth > maxPathSteps:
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
			name, end = fixedPath(tokens, at+3, depth+1)
			if end != valueEnd(tokens, at+3, ",;") {
				break
			}
			return name, i + 1
		}
	}
	return "", i
}

// joinedPath is fixedPath for the arguments of a call, whose bracket is at open: a path from the file's folder, and then strings.
func joinedPath(tokens scan.Tokens, open, depth int) (name string, end int) {
	name, end = fixedPath(tokens, open+1, depth+1)
	isFromHere := tokens.At(open-3).Is("require") || tokens.At(open+1).Kind != scan.Literal
	if !isFromHere || !strings.HasPrefix(name, ".") {
		return "", open
	}
	for ; tokens.At(end).Is(",") && tokens.At(end+1).Kind == scan.Literal; end += 2 {
		name = "./" + path.Join(name, tokens[end+1].Text)
	}
	if !tokens.At(end).Is(")") && !tokens.Spells(end, ",", ")") {
		return "", open
	}
	return name, tokens.Closer(open) + 1
}
