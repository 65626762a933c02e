package calls

import (
	"slices"
	"strings"
	"unicode"

	"github.com/portao-gate/portao/core/internal/scan"
)

// This file follows code that finds a function or a class without naming it.

// PicksOwnMethod says that a method takes another of its object's by the key that starts at i, as in this["visit" + kind].
func (r *Reader) PicksOwnMethod(key int) {
	if r.function.Owner == nil {
		return
	}
	prefix := r.fixedStart(key)
	if prefix != "" {
		r.Link(r.word(methodPrefix, prefix), 0)
	}
	for _, m := range r.MethodsOf(r.function.Owner) {
		if prefix != "" {
			r.linkByKey(prefix, m.Name, m)
		} else if words := wordsOf(m.Name); len(words) == 1 {
			r.LinkIf(r.word(plain, words[0]), m, whenLabelled)
		}
	}
}

// PicksMemberOf says that the token in hand takes a member of a module by the key that starts at i, as in handlers[name].
func (r *Reader) PicksMemberOf(file string, key int) {
	prefix := r.fixedStart(key)
	r.Shares("a member by the key "+prefix+" of "+file, func(r *Reader) {
		for _, s := range r.Graph.File(file).Symbols {
			if s.Receiver == "" && s.Name != "" {
				r.linkByKey(prefix, s.Name, s)
			}
		}
		for _, name := range r.Graph.File(file).PassedOn {
			if s := r.Export(file, name).whole(); s != nil {
				r.linkByKey(prefix, name, s)
			}
		}
	})
}

// fixedStart returns the text with which the string at i is known to start.
func (r *Reader) fixedStart(i int) string {
	if r.Tokens.At(i).Is("f") {
		i++
	}
	t := r.Tokens.At(i)
	if !t.IsString() {
		return ""
	}
	return FixedStart(t.Text)
}

// FixedStart returns what comes before the first placeholder of a format, such as "do_%s" or "do_{}".
func FixedStart(format string) string {
	if hole := strings.IndexAny(format, "%{"); hole >= 0 {
		return format[:hole]
	}
	return format
}

func (r *Reader) linkByKey(prefix, name string, s *Symbol) {
	if key, matches := strings.CutPrefix(name, prefix); matches {
		r.Keeps(key, s)
	}
}

// Keeps says that the token in hand keeps a function under a key, by which the program looks it up.
func (r *Reader) Keeps(key string, f *Symbol) {
	r.linkLabelled(label{any: wordsOf(key), isKey: true}, f)
}

// linkByPrefix lets a base class pick a method by the start of its name: "do_" of do_list, or "visit" of visitText.
func (r *Reader) linkByPrefix(m *Symbol) {
	lead := len(m.Name) - len(strings.TrimLeft(m.Name, "_"))
	end := strings.IndexFunc(m.Name[lead:], func(c rune) bool { return c == '_' || unicode.IsUpper(c) })
	if end <= 0 {
		return
	}
	if end += lead; m.Name[end] == '_' {
		end++
	}
	r.LinkIf(r.word(methodPrefix, m.Name[:end]), m, whenKeyUnknown)
}

// usesSubclassesOf says that the token in hand goes through the classes that extend the one of this name.
func (r *Reader) usesSubclassesOf(name string) { r.Link(r.word(baseName, name), 0) }

// Defines says that a module defines a class as it loads. A base class or a decorator may then keep it.
func (r *Reader) Defines(class *Symbol) {
	tokens, i := r.Tokens, class.First
	for ; r.isDecoratorAt(i); i = r.decoratorEnd(i) {
		if decorator, end := r.resolve(i + 1); isFunction(decorator) && end == r.ChainEnd(i+1) {
			r.linkStored(decorator, end, class)
		}
	}
	for ; i < class.Body; i++ {
		if tokens[i].Kind == scan.Word && tokens.At(i+1).IsMark(",)[") {
			base := r.word(baseName, tokens[i].Text)
			r.LinkIf(base, class, whenLabelled)
			r.LinkIf(base, r.word(baseName, class.Name), 0)
		}
	}
}

// keepsSubclasses reports whether a method is the hook for new subclasses, and puts them in a table.
func (r *Reader) keepsSubclasses(m *Symbol) bool {
	if m.Name == "" || m.Name != r.SubclassHook {
		return false
	}
	in := r.in(m.File)
	in.Tokens = in.BodyOf(m)
	for i := range in.Tokens {
		if in.storesInto(i) {
			return true
		}
	}
	return false
}

// ListsFolder reports whether the code in hand asks which files there are.
func (r *Reader) ListsFolder() bool {
	return slices.ContainsFunc(r.Tokens, func(t scan.Token) bool {
		switch t.Text {
		case "readdir", "readdirSync", "glob", "globSync", "listdir", "scandir", "iterdir", "iter_modules", "walk_packages":
			return t.Kind == scan.Word
		}
		return false
	})
}
