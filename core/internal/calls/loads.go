package calls

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/scan"
	"github.com/portao-gate/portao/core/internal/substr"
)

// This file follows the files that running code imports, and the programs that tests start.

// Loads says that the token in hand imports files. Under a condition it does not count.
// Those at a file's top level are left to the walk of imports, except in a test's callbacks.
func (r *Reader) Loads(load func()) {
	conditional := slices.ContainsFunc(r.regions, func(each region) bool { return each.conditional })
	atTopLevel := r.Symbol.Kind == Module && (len(r.regions) == 0 || !r.File.IsTest)
	if atTopLevel || conditional {
		return
	}
	loads := &Symbol{Kind: branch, progress: progress{load: load}}
	if r.Symbol.block == nil || len(r.Symbol.block.chosenBy) == 0 {
		r.Link(loads, perImport)
		return
	}
	for _, value := range r.Symbol.block.chosenBy {
		r.LinkIf(value, loads, perImport)
	}
}

// LoadsAny says that the token in hand may import any of some files by a computed name. Code that lists them imports them all.
func (r *Reader) LoadsAny(files []string) {
	doubt := byComputedName
	if len(files) > 0 && r.ListsFolder() {
		doubt = 0
	}
	for _, file := range files {
		r.Link(r.LoadsIfNamed(disk.Stem(file), file), doubt)
	}
}

// LoadsListed says that the token in hand may import a file that a table lists under a name.
func (r *Reader) LoadsListed(name, file string) { r.Link(r.LoadsIfNamed(name, file), byComputedName) }

// LoadsIfNamed says that the token in hand imports a file and uses it, if running code gives its name. It returns the symbol for that.
func (r *Reader) LoadsIfNamed(name, file string) *Symbol {
	loads := &Symbol{Kind: branch}
	loads.load = func() { r.useUnknownPartOf(file, loads) }
	for text := range wordsIn(name) {
		r.LinkIf(r.word(plain, text), loads, whenLabelled)
		r.LinkIf(r.word(defaultValue, text), loads, whenLabelled)
	}
	return loads
}

// useUnknownPartOf loads a file for code that does not say what it takes: a class, what the file exports as a whole, or a member by its name.
func (g *Graph) useUnknownPartOf(file string, by *Symbol) {
	g.Load(file)
	whole := g.Export(file, "")
	for _, s := range g.File(file).Symbols {
		if s.Kind == Type || s == whole {
			g.reach(s, by.doubt+asValue, by)
		}
	}
	g.reach(&Symbol{Kind: branch, progress: progress{links: g.linksByName(file, nil)}}, by.doubt, by)
}

// LoadsPart says that the token in hand may import a file, and use what that defines by a name.
func (r *Reader) LoadsPart(file, name string, doubt Doubt) {
	loads := &Symbol{Kind: branch}
	loads.load = func() {
		if part := r.Graph.File(file).Find(name); part != nil && part.File != nil {
			r.Load(file)
			r.reach(part, loads.doubt+asValue, loads)
		} else if name == "" {
			r.useUnknownPartOf(file, loads)
		}
	}
	r.Link(loads, doubt)
}

// UsesMembersOf says that the token in hand gives a module to a variable, so that only names tell which members are used.
func (r *Reader) UsesMembersOf(file string) { r.Symbol.links = r.linksByName(file, r.Symbol.links) }

func (g *Graph) linksByName(file string, links []link) []link {
	for _, s := range g.File(file).Symbols {
		if s.Receiver == "" && s.Name != "" {
			links = append(links, link{to: s, needs: g.word(memberName, s.Name), doubt: byName})
		}
	}
	return links
}

// Binds says that an import statement in a function gives a name to something.
func (r *Reader) Binds(name string, find func() *Symbol) {
	if r.function.Kind != Function {
		return
	}
	if r.imported == nil {
		r.imported = map[string]func() *Symbol{}
	}
	r.imported[name] = sync.OnceValue(find)
	delete(r.locals, name)
}

// NamedFile returns the source file that the string at i names, alone or after the strings before it, or "".
// It may be relative to dir, or to the file in hand or any folder above that. Find returns the source at a path, or "".
func (r *Reader) NamedFile(i int, dir string, isSource func(string) bool, find func(path string) string) string {
	fields := strings.Fields(r.Tokens[i].Text)
	at := slices.IndexFunc(fields, isSource)
	if at < 0 {
		return ""
	}
	names := []string{strings.TrimPrefix(fields[at], "/")}
	for n := i - 2; n >= 0 && r.Tokens[n].Kind == scan.Literal && len(names) < 6; n -= 2 {
		names = slices.Insert(names, 0, path.Join(r.Tokens[n].Text, names[0]))
	}
	for base := range disk.Up(path.Dir(r.File.Path)) {
		for _, name := range names {
			if file := cmp.Or(find(path.Join(base, name)), find(path.Join(dir, name))); file != "" {
				return file
			}
		}
	}
	return ""
}

// textReaders are in a statement that reads a script as text.
const textReaders argv.Words = "read_text read_bytes open exists is_file readFile readFileSync existsSync ReadFile write_text writeFileSync"

// startedBy follows a program of the project that the string at i names, in a test that can start one.
func (r *Reader) startedBy(i int) {
	text := r.Tokens[i].Text
	if len(text) > longestLabel || !r.File.Spawns && !r.isGivenToSpawner(i) {
		return
	}
	if r.isOnlyData(i) {
		return
	}
	load, main := r.Program(r, i)
	if load == nil && path.Ext(text) == "" && !strings.Contains(text, "/") {
		return
	}
	if load == nil {
		load = func() { r.Names(text) }
	}
	started := &Symbol{Kind: program, progress: progress{load: load}}
	for _, s := range main {
		started.links = append(started.links, link{to: s})
	}
	r.Link(started, perProgram)
	if len(main) > 0 {
		r.Link(r.dispatched(), 0)
	}
}

// isOnlyData reports whether the string at i names a file that is read as text, lies in a temporary folder, or is only compared.
func (r *Reader) isOnlyData(i int) bool {
	for n := max(i-8, 0); n < min(i+6, len(r.Tokens)); n++ {
		t := r.Tokens[n]
		isTemporary := n < i && substr.HasAnyPrefix(t.Text, "tmp", "temp")
		if t.Kind == scan.Word && t.Line == r.Tokens[i].Line && (textReaders.Has(t.Text) || isTemporary && r.Tokens[n+1].IsMark("/,.") && n+3 >= i) {
			return true
		}
	}
	return r.Tokens.Spells(i-2, "=", "=")
}

// isGivenToSpawner reports whether the string at i is a file's name, and the first argument of a tests' helper that can start programs.
func (r *Reader) isGivenToSpawner(i int) bool {
	if !r.Tokens.At(i-1).Is("(") || r.Tokens.At(i-2).Kind != scan.Word || path.Ext(r.Tokens[i].Text) == "" {
		return false
	}
	helper, _ := r.resolve(r.chainStart(i - 2))
	return isFunction(helper) && helper.isTestCode() && helper.File.Spawns && substr.ContainsAny(strings.ToLower(helper.Name), "run", "exec", "spawn")
}

// Shares says that the token in hand does what others in the file may do too. Read finds those links, and is called once for each name.
func (r *Reader) Shares(name string, read func(*Reader)) {
	shared := r.word(occasion, name+" "+r.File.Path)
	if shared.links == nil {
		shared.links = []link{}
		read(r.as(shared))
	}
	r.Link(shared, 0)
}
