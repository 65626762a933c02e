package python

import (
	"github.com/portao-gate/portao/core/internal/calls"
	"github.com/portao-gate/portao/core/internal/scan"
)

// reflection reads the word at i, which may take a function by a computed name: getattr(self, "do_" + verb), or globals()[name].
func reflection(r *calls.Reader, i int) {
	tokens := r.Tokens
	key := tokens.Find(i+2, ",") + 1
	isGetattr := tokens[i].Is("getattr")
	switch {
	case tokens.Spells(i, "globals", "(", ")", "["):
		r.PicksMemberOf(r.File.Path, i+4)
	case !tokens.At(i+1).Is("(") || tokens[i].Is("globals"):
	case isGetattr && tokens.At(key).Kind == scan.Literal && tokens.At(key+1).IsMark(",)"): // nothing is computed
	case isGetattr && tokens.Spells(i+2, "self", ","):
		r.PicksOwnMethod(key)
	default:
		if module := moduleEndingAt(r, key-2); module != nil && isSource(module.Name) {
			r.PicksMemberOf(module.Name, key)
		}
	}
}
