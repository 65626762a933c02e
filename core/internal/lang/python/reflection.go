package python

import (
	"cmp"
	"slices"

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
		if !tokens.At(tokens.Closer(i+3) + 1).Is("=") {
			r.PicksMemberOf(r.File.Path, i+4)
		}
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

// lazyMember returns what a module's own __getattr__ would give for a name, or nil.
// If no import there and no table says where that comes from, it returns __getattr__ itself.
func (p *Python) lazyMember(f *calls.File, name string) *calls.Symbol {
	hook := f.Find("__getattr__")
	if hook == nil || hook.File != f {
		return nil
	}
	for _, module := range lazySources(slices.Concat(f.Tokens, p.graph.BodyOf(hook)), name) {
		file := cmp.Or(p.moduleFile(f.Path, module), p.moduleFile(f.Path, "."+module))
		if file == "" || file == f.Path {
			continue
		}
		if member := p.graph.File(file).Find(name); member != nil {
			p.graph.Load(file)
			return member
		}
	}
	return hook
}

// lazySources returns the modules that stand with a name in "from module import name", or in a table as "name": "module".
func lazySources(tokens scan.Tokens, name string) (modules []string) {
	for i, t := range tokens {
		if t.Is("from") {
			for _, b := range readImport(tokens[i:lineEnd(tokens, i)]) {
				if b.member == name {
					modules = append(modules, b.module)
				}
			}
		} else if t.Kind == scan.Literal && t.Text == name && tokens.At(i+1).Is(":") {
			value := i + 2
			if tokens.At(value).Is("(") {
				value++
			}
			modules = append(modules, tokens.At(value).Text)
		}
	}
	return modules
}
