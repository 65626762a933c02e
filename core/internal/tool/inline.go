package tool

import (
	"path"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/internal/scan"
)

// writeMarks are in any script that writes a file.
var writeMarks = []string{
	"write", "Write", "appendFile", "AppendAll", "truncate", "file_put_contents", "fileinput", "file=", // calls
	"shutil.", "FileUtils.", "copyFile", "cpSync", "rename", "os.replace", // copies and moves
	`">`, `'>`, `"a"`, `'a'`, `"w"`, `'w'`, `"a+"`, `'a+'`, `"r+"`, `'r+'`, // modes of opening
}

// moveMarks are in any script that moves a file.
var moveMarks = []string{"shutil.move", "os.rename", "os.replace", "renameSync", "fs.rename", "File.rename", "FileUtils.mv", ".rename("}

// InlineEdits takes the files that a script names as ones that it may rewrite.
func (c *Call) InlineEdits(code string, args []string) {
	if !slices.ContainsFunc(writeMarks, func(mark string) bool { return strings.Contains(code, mark) }) {
		return
	}
	var names, dirs []string
	patterned := false
	for _, text := range append(scan.Strings(code, c.dialect()), args...) {
		text = strings.TrimLeft(text, "> ") // Perl's mode
		switch file := c.Path(text); {
		case text == "" || len(text) > 512 || strings.Contains(text, "\n"):
		case strings.ContainsAny(text, "*{") || text == path.Ext(text):
			if c.IsCode(c.Root + "/x" + path.Ext(text)) {
				folder, _, _ := strings.Cut(strings.ReplaceAll(text, "{", "*"), "*")
				patterned, dirs = true, append(dirs, c.Path(path.Dir(folder+"x")))
			}
		case c.Disk.IsDir(file) && c.InProject(file) && len(text) > 1:
			dirs = append(dirs, file)
		case c.IsCode(file):
			names = append(names, text)
		}
	}
	if strings.Contains(code, ".__file__") { // the file of a module that the script imported
		for _, word := range strings.FieldsFunc(code, func(r rune) bool { return strings.ContainsRune("(, =\n", r) }) {
			if module, _, ok := strings.Cut(word, ".__file__"); ok {
				names = append(names, strings.ReplaceAll(module, ".", "/")+".py")
			}
		}
	}
	if c.Typed && slices.ContainsFunc(moveMarks, func(mark string) bool { return strings.Contains(code, mark) }) {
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

// PatchScript treats a throwaway script that replaces text in other files like the same code given inline.
func (c *Call) PatchScript(file string) {
	name := strings.ToLower(path.Base(file))
	if !c.Typed || !slices.ContainsFunc([]string{"patch", "fix", "edit", "apply", "replace", "rewrite", "modify", "update", "refactor", "rename"},
		func(word string) bool { return strings.Contains(name, word) }) && c.InProject(file) {
		return
	}
	code, _ := c.Disk.Text(file)
	if strings.Contains(code, "replace") || strings.Contains(code, "sub(") || strings.Contains(code, "lines(") {
		c.InlineEdits(code, nil)
	}
}

func (c *Call) dialect() *scan.Dialect {
	if c.Lang == nil || c.Lang.Dialect == nil {
		return scan.HashComments
	}
	return c.Lang.Dialect
}
