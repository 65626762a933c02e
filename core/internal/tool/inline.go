package tool

import (
	"path"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/scan"
	"github.com/portao-gate/portao/core/internal/shell"
	"github.com/portao-gate/portao/core/internal/substr"
)

// writeMarks are in any script that writes a file.
var writeMarks = []string{
	"write", "Write", "appendFile", "AppendAll", "truncate", "file_put_contents", "fileinput", "file=", // calls
	"shutil.", "FileUtils.", "copyFile", "cpSync", "copySync", ".cp(", "copytree", "copy_tree", "copy2(", "rename", "os.replace", "copy(", // copies and moves
	"sed -i", `"sed"`, `'sed'`, // an editor that it starts
	`">`, `'>`, `"a"`, `'a'`, `"w"`, `'w'`, `"a+"`, `'a+'`, `"r+"`, `'r+'`, // modes of opening
}

// moveMarks are in any script that moves a file.
var moveMarks = []string{"shutil.move", "copytree", "os.rename", "os.replace", "renameSync", "fs.rename", "File.rename", "FileUtils.mv", ".rename("}

// folderMarks are in a script that works on files which it does not name.
var folderMarks = []string{"iterdir", "listdir", "scandir", "readdir", "walk(", "copytree", "cpSync", "cp_r"}

// copyMarks are in any script that copies a file or a folder, and unpackMarks in any that unpacks an archive.
var (
	copyMarks   = []string{"shutil.copy", "copytree", "copy_tree", "copy2(", "cpSync", "copySync", ".cp(", "cp_r", "copy_entry"}
	unpackMarks = []string{"extractall(", "unpack_archive("}
)

// mayBePath reports whether a string in a script is short enough, and plain enough, to be taken for a path.
func mayBePath(text string) bool {
	const longest = 512
	return text != "" && len(text) <= longest && !strings.Contains(text, "\n")
}

// InlineEdits takes the files that a script names as ones that it may rewrite.
func (c *Call) InlineEdits(code string, args []string) {
	unpacks := substr.ContainsAny(code, unpackMarks...)
	if !unpacks && !substr.ContainsAny(code, writeMarks...) {
		return
	}
	texts := append(c.namesIn(code), args...)
	if unpacks {
		c.inlineUnpacks(texts)
	}
	if substr.ContainsAny(code, copyMarks...) {
		c.inlineCopies(texts)
	}
	var names, dirs []string
	patterned := substr.ContainsAny(code, folderMarks...)
	for _, text := range texts {
		text = strings.TrimLeft(text, "> ") // Perl's mode
		text = strings.ReplaceAll(text, "%s", "*")
		switch file := c.Path(text); {
		case !mayBePath(text):
		case strings.ContainsAny(text, "*{") || text == path.Ext(text):
			if c.hasCodeExtension(text) {
				folder, _, _ := strings.Cut(strings.ReplaceAll(text, "{", "*"), "*")
				patterned, dirs = true, append(dirs, c.Path(folderOf(folder)))
			}
		case c.Disk.IsDir(file) && c.InProject(file) && len(text) > 1:
			dirs = append(dirs, file)
		case c.IsCode(file):
			names = append(names, text)
		}
	}
	if substr.ContainsAny(code, "listdir()", "scandir()", "('.')", `(".")`) && patterned {
		dirs = append(dirs, c.Dir)
	}
	if strings.Contains(code, ".__file__") { // the file of a module that the script imported
		for _, word := range strings.FieldsFunc(code, func(r rune) bool { return strings.ContainsRune("(, =\n", r) }) {
			if module, _, ok := strings.Cut(word, ".__file__"); ok {
				names = append(names, strings.ReplaceAll(module, ".", "/")+".py")
			}
		}
	}
	if c.Typed && substr.ContainsAny(code, moveMarks...) {
		c.MovesUnseen(dirs...)
	}
	c.MayRewrite(c.Paths(c.Dir, names), false)
	for _, dir := range dirs {
		if patterned {
			c.MayRewrite([]string{dir}, false)
		} else {
			c.MayRewrite(slices.DeleteFunc(c.Paths(dir, names), func(file string) bool { return !c.Disk.IsFile(file) }), false)
		}
	}
}

// maxInlineCopies bounds the sources of one script's copies.
const maxInlineCopies = 16

// inlineCopies takes each file or folder that a script names to be copied to the name that follows it.
// A copy may keep its source's time, so its name has to be known before it is made.
func (c *Call) inlineCopies(texts []string) {
	texts = slices.DeleteFunc(slices.Clone(texts), func(text string) bool { return !mayBePath(text) || text == "/" })
	for i, sources := 1, 0; i < len(texts) && sources < maxInlineCopies; i++ {
		source, to := c.Path(texts[i-1]), c.Path(texts[i])
		if !c.Disk.Exists(source) || !shell.Known(to) || !c.InProject(to) {
			continue
		}
		sources++
		files, _ := c.Disk.Walk(source, MaxSearched)
		copies := make([]string, len(files))
		for j, file := range files {
			copies[j] = path.Join(to, file[len(source):])
		}
		if c.Disk.IsFile(source) && !c.IsCode(to) {
			copies = append(copies, path.Join(to, path.Base(source)))
		}
		c.MayRewrite(copies, false)
	}
}

// inlineUnpacks takes the folders that a script names, or else its own, as where it unpacks an archive.
func (c *Call) inlineUnpacks(texts []string) {
	texts = slices.DeleteFunc(slices.Clone(texts), func(text string) bool { return !mayBePath(text) || !c.Disk.IsDir(c.Path(text)) })
	if len(texts) == 0 {
		texts = []string{"."}
	}
	c.MayReplace(c.Paths(c.Dir, texts)...)
}

// namesIn returns what may be a path in a script: its strings, the variables that they name, and the words of a call of sed.
func (c *Call) namesIn(code string) (names []string) {
	for _, text := range scan.Strings(code, c.dialect()) {
		switch {
		case strings.Contains(text, "sed -i"):
			names = append(names, argv.SplitWords(text)...)
		case c.Getenv(text) != "":
			names = append(names, text, c.Getenv(text))
		default:
			names = append(names, text)
		}
	}
	return names
}

// patchWords are in the name of a script that exists to edit other files.
var patchWords = []string{"patch", "fix", "edit", "apply", "replace", "rewrite", "modify", "update", "refactor", "rename"}

// isThrowaway reports whether the agent runs a script that lies outside the project, or is named for editing.
func (c *Call) isThrowaway(file string) bool {
	return c.Typed && (substr.ContainsAny(strings.ToLower(path.Base(file)), patchWords...) || !c.InProject(file))
}

// IsPatchInShell reports whether a shell script's edits are the agent's own, and not those of a task of the project.
func (c *Call) IsPatchInShell(file, code string) bool {
	isAgents := !c.InProject(file) || c.HasAuthored(file)
	return c.isThrowaway(file) && substr.ContainsAny(code, "sed -i", "perl -pi", "perl -i", "cat >") && isAgents
}

// PatchScript treats a throwaway script that replaces text in other files like the same code given inline.
func (c *Call) PatchScript(file string) {
	if !c.isThrowaway(file) {
		return
	}
	code, _ := c.Disk.Text(file)
	if substr.ContainsAny(code, "replace", "sub(", "lines(") || !c.InProject(file) && c.HasAuthored(file) {
		c.InlineEdits(code, nil)
	}
}

func (c *Call) dialect() *scan.Dialect {
	if c.Lang == nil || c.Lang.Dialect == nil {
		return &scan.HashComments
	}
	return c.Lang.Dialect
}
