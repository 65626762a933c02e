package core

import (
	"iter"
	"path"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/portao-gate/portao/core/agent"
	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/lang"
	"github.com/portao-gate/portao/core/internal/shell"
	"github.com/portao-gate/portao/core/internal/substr"
	"github.com/portao-gate/portao/core/internal/tool"
)

// Nothing says what an MCP tool does. Any file that its input or its response names may be written, and the disk tells which were.

// Words in the names of tools, and of their arguments.
const (
	readingVerbs argv.Words = "read get list search find view show grep browser"
	editingVerbs argv.Words = "write edit replace create insert rename move copy patch apply update append refactor save modify"
	copyingVerbs argv.Words = "copy cp"
	commandNouns argv.Words = "command cmd"
	movingVerbs  argv.Words = "move rename mv"
	folderNouns  argv.Words = "path paths dir directory folder"
	sourceNouns  argv.Words = "source src from old"
	targetNouns  argv.Words = "destination dest dst to target new"
)

// maxArguments bounds the values looked at in a tool's input, and the words in its response.
const maxArguments = 10_000

// toolTargets is what an MCP call may do to files.
type toolTargets struct {
	files    []string
	edits    bool   // its name says that it edits something
	searched bool   // the files include all those below a folder
	from, to string // set if it moves a file or folder
}

func (t toolTargets) none() bool {
	return !t.edits && len(t.files) == 0 && (t.from == "" || t.to == "")
}

// moves returns the old and new names of the dirty files that the call moves.
func (t toolTargets) moves(style disk.Style, dirty []string) (moves [][2]string) {
	for _, file := range dirty {
		if inside, ok := style.Rel(t.from, file); ok && t.from != "" && t.to != "" {
			moves = append(moves, [2]string{file, style.Abs(t.to, "./"+inside)})
		}
	}
	return moves
}

// toolTargets takes paths from an MCP call's input.
func (g *Gate) toolTargets(ev *agent.Event) (t toolTargets) {
	verbs := substr.Words(ev.Tool.Name)
	t.edits = argv.AnyIn(verbs, editingVerbs)
	if argv.AnyIn(verbs, readingVerbs) && !t.edits {
		return t
	}
	for name, text := range arguments(ev.Tool.Input) {
		nouns := substr.Words(name)
		if argv.AnyIn(nouns, commandNouns) { // of a tool that is a shell
			t.files = append(t.files, g.analyse(&agent.Event{Command: text}, g.dir(ev), shell.Outcome{}).Writes()...)
		}
		for _, file := range g.pathsIn(ev, text) {
			g.addTarget(&t, verbs, nouns, file)
		}
	}
	if !g.isCode(t.from) || g.isConfig(t.to) { // moving anything else onto a code name authors it
		t.files = append(t.files, t.from, t.to)
	}
	t.files = slices.DeleteFunc(t.files, func(file string) bool { return file == "" || !g.isCode(file) && !g.isConfig(file) })
	return t
}

// addTarget takes one path of an input, by the words in the names of the tool and of the argument.
func (g *Gate) addTarget(t *toolTargets, verbs, nouns []string, file string) {
	moves := argv.AnyIn(verbs, movingVerbs)
	mayBeFolder := argv.AnyIn(nouns, folderNouns) || argv.AnyIn(verbs, copyingVerbs) && argv.AnyIn(nouns, targetNouns)
	isGlob := strings.Contains(file, "*") && lang.Catalog.LanguageOf(file) != nil
	search := func(found []string) { t.files, t.searched = append(t.files, found...), true }
	switch {
	case moves && argv.AnyIn(nouns, sourceNouns):
		t.from = file
	case moves && argv.AnyIn(nouns, targetNouns) && t.to == "":
		t.to = file
	case t.edits && isGlob:
		search(g.Disk.Glob(file))
	case t.edits && mayBeFolder && g.Disk.IsDir(file):
		below, _ := g.Disk.Walk(file, tool.MaxSearched)
		search(below)
	case slices.Contains(verbs, "rename") && g.Disk.IsFile(file) && !t.searched: // a symbol, which other files may use
		search(g.sameLanguage(file))
	default:
		t.files = append(t.files, file)
	}
}

// sameLanguage returns a file, and the project's others in its language as far as a search goes.
func (g *Gate) sameLanguage(file string) []string {
	files, _ := g.Disk.Walk(g.Root, tool.MaxSearched)
	files = slices.Concat([]string{file}, g.Disk.Files(path.Dir(file)), files)
	return slices.DeleteFunc(files, func(other string) bool { return lang.Catalog.LanguageOf(other) != lang.Catalog.LanguageOf(file) })
}

// pathsIn returns the paths that an argument may stand for: itself, or the files that a patch names.
// A server takes a relative one from the project's root or from the agent's folder.
func (g *Gate) pathsIn(ev *agent.Event, text string) (files []string) {
	first, _, manyLines := strings.Cut(text, "\n") // a block of edits may start with its file's name
	if address, isURL := strings.CutPrefix(first, "file://"); isURL {
		first = disk.UnescapeURL(address)
	}
	names := []string{first}
	if manyLines {
		names = slices.DeleteFunc(names, func(name string) bool { return !g.Disk.IsFile(g.Disk.Abs(g.Root, name)) })
		for _, c := range tool.ReadPatch(text) {
			names = append(names, c.File, strings.TrimPrefix(c.File, "b/"))
		}
	}
	for _, name := range names {
		if name == "" || len(name) > disk.MaxPath || strings.Contains(name, "://") {
			continue
		}
		file, local := g.Disk.Abs(g.Root, name), g.Disk.Abs(g.dir(ev), name)
		if local != file && !g.Disk.Exists(file) {
			files = append(files, g.Disk.Real(local))
		}
		files = append(files, g.Disk.Real(file))
	}
	return files
}

// filesInResponse returns the code files that a tool's response names, as one that edits by a pattern does.
func (g *Gate) filesInResponse(ev *agent.Event) (files []string) {
	words := 0
	for word := range strings.FieldsFuncSeq(ev.Tool.Response, func(r rune) bool { return strings.ContainsRune(" \t\n\"'`,:;", r) }) {
		words++
		if words > maxArguments {
			break
		}
		word = strings.TrimRight(word, ".")
		if lang.Catalog.LanguageOf(word) != nil {
			files = append(files, g.pathsIn(ev, word)...)
		}
	}
	return slices.DeleteFunc(files, func(file string) bool { return !g.isCode(file) })
}

// arguments yields every string in a JSON value, with the name of the member that holds it.
func arguments(input gjson.Result) iter.Seq2[string, string] {
	return func(yield func(name, text string) bool) {
		type argument struct {
			name  string
			value gjson.Result
		}
		queue := []argument{{"", input}}
		for i := 0; i < len(queue); i++ {
			a := queue[i]
			if a.value.Type == gjson.String && !yield(a.name, a.value.Str) {
				return
			}
			if a.value.Type != gjson.JSON {
				continue
			}
			for key, value := range a.value.ForEach {
				if a.value.IsArray() {
					key.Str = a.name
				} else if strings.Contains(key.Str, ".") && len(queue) < maxArguments { // as in {"a.py": "text"}
					queue = append(queue, argument{a.name, key})
				}
				if len(queue) < maxArguments {
					queue = append(queue, argument{key.Str, value})
				}
			}
		}
	}
}
