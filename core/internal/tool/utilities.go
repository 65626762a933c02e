package tool

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/shell"
)

// maxSearched bounds the entries of a folder that a command names.
const maxSearched = 5000

// utility covers the everyday programs whose status or output decides what a later step does.
func utility(c *call) {
	c.spares(OnlyRead)
	if c.name == "find" {
		c.find()
		return
	}
	valued := map[string]words{
		"head": "-n -c", "tail": "-n -c", "mkdir": "-m", "cut": "-d -f -c", "sort": "-k -t -o", "mktemp": "-p",
		"grep": grepValued, "egrep": grepValued, "rg": grepValued,
	}[c.name]
	o := grammar{valued: valued, cluster: true}.parse(c.args)
	files := c.paths(c.Dir, o.operands)
	stdin, _ := c.Stdin()
	switch c.name {
	case "grep", "egrep", "rg":
		c.search(o, stdin)
		return
	case "which":
		if len(o.operands) == 1 {
			c.Print(o.operands[0] + "\n")
		}
		return
	case "sleep":
		c.Succeeds()
	case "mkdir":
		for _, dir := range files {
			c.MakesDir(dir)
		}
	case "rm":
		c.remove(files)
	case "touch":
		for _, file := range files {
			c.Touches(file)
		}
	case "tee":
		for _, file := range files {
			text := stdin
			if o.has("-a --append") {
				text = shell.Unknown
			}
			c.writes(write{file: file, text: text, certain: true})
		}
	}
	c.Complains(c.name + ": ")
	if filter := len(o.operands) == 0 && words("cat head tail sort uniq wc nl").has(c.name); filter || c.name == "rm" && o.has("-f") {
		c.Succeeds()
	}
	if text, known := c.utilityOutput(o, files, stdin); known {
		c.Succeeds()
		c.Print(text)
	}
}

func lines(items []string) string {
	if len(items) == 0 {
		return ""
	}
	return strings.Join(items, "\n") + "\n"
}

func (c *call) utilityOutput(o options, files []string, stdin string) (string, bool) {
	first, plain := at(o.operands, 0), len(o.flags) == 0
	switch {
	case !c.Captured():
	case c.name == "tee", c.name == "cat" && plain && (len(files) == 0 || first == "-" && len(files) == 1):
		return stdin, stdin != ""
	case c.name == "cat" && plain && len(files) == 1 && words(".patch .diff").has(disk.Ext(first)):
		return c.Disk.Text(files[0])
	case c.name == "sort" && plain && len(files) == 0:
		return lines(slices.Sorted(strings.SplitSeq(strings.TrimSuffix(stdin, "\n"), "\n"))), stdin != "" && shell.Known(stdin)
	case c.name == "dirname" && shell.Known(first):
		return path.Dir(path.Clean(first)) + "\n", true
	case c.name == "basename" && plain && shell.Known(first):
		return strings.TrimSuffix(path.Base(first), at(o.operands, 1)) + "\n", true
	case (c.name == "realpath" && plain || c.name == "readlink" && o.has("-f")) && len(files) == 1:
		return c.Disk.Real(files[0]) + "\n", true
	case c.name == "uname" && (plain || len(o.flags) == 1 && o.has("-s")):
		return map[string]string{"linux": "Linux\n", "darwin": "Darwin\n"}[c.OS], !c.Disk.Windows
	case c.name == "mktemp":
		c.temps++
		dir := "/tmp/mktemp." + strconv.Itoa(c.temps) + o.value("--suffix")
		c.MakesDir(dir)
		return dir + "\n", true
	case c.name == "seq" && plain && len(o.operands) <= 2:
		low, errLow := strconv.Atoi(cmp.Or(at(o.operands, len(o.operands)-2), "1"))
		high, errHigh := strconv.Atoi(at(o.operands, len(o.operands)-1))
		var numbers []string
		for n := low; n <= high && len(numbers) <= 100; n++ {
			numbers = append(numbers, strconv.Itoa(n))
		}
		if len(numbers) > 100 {
			numbers = append(numbers[:3], shell.Unknown)
		}
		return lines(numbers), errLow == nil && errHigh == nil
	case c.name == "ls" && (plain || len(o.flags) == 1 && o.has("-1")):
		return lines(o.operands), len(files) > 0 && !slices.ContainsFunc(files, func(file string) bool { return !c.Disk.IsFile(file) })
	}
	return "", false
}

const grepValued words = "-e -f -A -B -C -m -g -t -T --include --exclude --exclude-dir --glob --type"

// search notes the folders from which grep may take file names, and filters known lines by a plain word.
func (c *call) search(o options, stdin string) {
	pattern, names := o.value("-e"), o.operands
	if !o.has("-e -f --files") {
		pattern, names = at(names, 0), from(names, 1)
	}
	if len(names) == 0 && (o.has("-r -R") || c.name == "rg" && stdin == "") {
		names = []string{"."}
	}
	if !c.Captured() {
		return
	}
	c.listed = append(c.listed, c.paths(c.Dir, names)...)
	pattern, anchored := strings.CutSuffix(pattern, "$")
	if len(names) > 0 || stdin == "" || !shell.Known(stdin+pattern) || strings.ContainsAny(pattern, `\^$*[(?+{`) ||
		slices.ContainsFunc(o.flags, func(flag [2]string) bool { return !words("-v -E -F -e").has(flag[0]) }) {
		return
	}
	alternatives := []string{pattern}
	if o.has("-E") || c.name != "grep" {
		alternatives = strings.Split(pattern, "|")
	}
	c.Print(lines(slices.DeleteFunc(strings.Split(strings.TrimSuffix(stdin, "\n"), "\n"), func(line string) bool {
		return o.has("-v") == slices.ContainsFunc(alternatives, func(text string) bool {
			return strings.HasSuffix(line, text) || !anchored && strings.Contains(line, text)
		})
	})))
}
