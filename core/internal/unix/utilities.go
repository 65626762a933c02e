package unix

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/evidence"
	"github.com/portao-gate/portao/core/internal/shell"
	"github.com/portao-gate/portao/core/internal/tool"
)

// briefSleep is the seconds that a command in the background is taken to have slept, if nothing says how long it has run.
const briefSleep = 2

// utility covers the everyday programs whose status or output decides what a later step does.
func utility(c *tool.Call) {
	asUtility(c)
	valued := map[string]argv.Words{
		"head": "-n -c", "tail": "-n -c", "mkdir": "-m", "cut": "-d -f -c", "sort": "-k -t -o", "mktemp": "-p",
	}[c.Name]
	o := argv.Grammar{Valued: valued, Cluster: true}.Parse(c.Arguments)
	files := c.Paths(c.Dir, o.Operands)
	stdin, _ := c.Stdin()
	switch c.Name {
	case "sleep":
		seconds, err := strconv.ParseFloat(argv.At(o.Operands, 0), 64)
		if err != nil || seconds > cmp.Or(c.Outcome.Elapsed.Seconds(), briefSleep) {
			c.Slow()
		}
		c.Succeeds()
	case "mkdir":
		for _, dir := range files {
			c.MakesDir(dir)
		}
	case "rm":
		c.Removes(files)
	case "sort":
		c.MayRewrite(c.Paths(c.Dir, o.Values("-o")), false)
	case "uniq":
		c.MayRewrite(argv.From(files, 1), false)
	case "touch":
		for _, file := range files {
			c.Touches(file)
		}
	case "tee":
		for _, file := range files {
			text := stdin
			if o.Has("-a --append") {
				text = shell.Unknown
			}
			c.Writes(tool.Write{File: file, Text: text, Certain: true})
		}
	}
	isFilter := len(o.Operands) == 0 && argv.Words("cat head tail sort uniq wc nl").Has(c.Name)
	if isFilter || c.Name == "rm" && o.Has("-f") {
		c.Succeeds()
	}
	if text, known := utilityOutput(c, o, files, stdin); known {
		c.Succeeds()
		c.Print(text)
	}
}

// which prints a name that stands for the same program.
func which(c *tool.Call) {
	c.Spares(evidence.OnlyRead)
	if names := (argv.Grammar{}).Parse(c.Arguments).Operands; len(names) == 1 {
		c.Print(names[0] + "\n")
	}
}

// maxSequence bounds the numbers that seq is followed for. Of a longer list only the start is known.
const maxSequence = 100

// utilityOutput returns what a utility prints, if that is known and a later step reads it.
func utilityOutput(c *tool.Call, o argv.Options, files []string, stdin string) (string, bool) {
	first, plain := argv.At(o.Operands, 0), len(o.Flags) == 0
	readsStdin := len(files) == 0 || first == "-" && len(files) == 1
	resolvesPath := c.Name == "realpath" && plain || c.Name == "readlink" && o.Has("-f")
	switch {
	case !c.Captured():
	case c.Name == "tee", c.Name == "cat" && plain && readsStdin:
		return stdin, stdin != ""
	case c.Name == "cat" && plain && len(files) == 1 && argv.Words(".patch .diff").Has(disk.Ext(first)):
		return c.Disk.Text(files[0])
	case c.Name == "sort" && plain && len(files) == 0:
		return argv.Lines(slices.Sorted(strings.SplitSeq(strings.TrimSuffix(stdin, "\n"), "\n"))), stdin != "" && shell.Known(stdin)
	case c.Name == "dirname" && shell.Known(first):
		return path.Dir(path.Clean(first)) + "\n", true
	case c.Name == "basename" && plain && shell.Known(first):
		return strings.TrimSuffix(path.Base(first), argv.At(o.Operands, 1)) + "\n", true
	case resolvesPath && len(files) == 1:
		return c.Disk.Real(files[0]) + "\n", true
	case c.Name == "uname" && (plain || len(o.Flags) == 1 && o.Has("-s")):
		return map[string]string{"linux": "Linux\n", "darwin": "Darwin\n"}[c.OS], !c.Disk.Windows
	case c.Name == "mktemp":
		c.Tally["mktemp"]++ // a new name each time
		dir := "/tmp/mktemp." + strconv.Itoa(c.Tally["mktemp"]) + o.Value("--suffix")
		c.MakesDir(dir)
		return dir + "\n", true
	case c.Name == "seq" && plain && len(o.Operands) <= 2:
		low, errLow := strconv.Atoi(cmp.Or(argv.At(o.Operands, len(o.Operands)-2), "1"))
		high, errHigh := strconv.Atoi(argv.At(o.Operands, len(o.Operands)-1))
		var numbers []string
		for n := low; n <= high && len(numbers) <= maxSequence; n++ {
			numbers = append(numbers, strconv.Itoa(n))
		}
		if len(numbers) > maxSequence {
			numbers = append(numbers[:3], shell.Unknown)
		}
		return argv.Lines(numbers), errLow == nil && errHigh == nil
	case c.Name == "ls" && (plain || len(o.Flags) == 1 && o.Has("-1")):
		return argv.Lines(o.Operands), len(files) > 0 && !slices.ContainsFunc(files, func(file string) bool { return !c.Disk.IsFile(file) })
	}
	return "", false
}

const grepValued argv.Words = "-e -f -A -B -C -m -g -t -T --include --exclude --exclude-dir --glob --type"

// grep notes the folders from which grep may take file names, and filters known lines by a plain word.
func grep(c *tool.Call) {
	c.Spares(evidence.OnlyRead)
	o := argv.Grammar{Valued: grepValued, Cluster: true}.Parse(c.Arguments)
	stdin, _ := c.Stdin()
	pattern, names := o.Value("-e"), o.Operands
	if !o.Has("-e -f --files") {
		pattern, names = argv.At(names, 0), argv.From(names, 1)
	}
	if len(names) == 0 && (o.Has("-r -R") || c.Name == "rg" && stdin == "") {
		names = []string{"."}
	}
	if !c.Captured() {
		return
	}
	c.Searches(c.Paths(c.Dir, names)...)
	pattern, anchored := strings.CutSuffix(pattern, "$")
	filtersKnownText := len(names) == 0 && stdin != "" && shell.Known(stdin+pattern)
	isLiteral := !strings.ContainsAny(pattern, `\^$*[(?+{`)
	hasOtherFlags := slices.ContainsFunc(o.Flags, func(flag argv.Flag) bool { return !argv.Words("-v -E -F -e").Has(flag.Name) })
	if !filtersKnownText || !isLiteral || hasOtherFlags {
		return
	}
	alternatives := []string{pattern}
	if o.Has("-E") || c.Name != "grep" {
		alternatives = strings.Split(pattern, "|")
	}
	c.Print(argv.Lines(slices.DeleteFunc(strings.Split(strings.TrimSuffix(stdin, "\n"), "\n"), func(line string) bool {
		return o.Has("-v") == slices.ContainsFunc(alternatives, func(text string) bool {
			return strings.HasSuffix(line, text) || !anchored && strings.Contains(line, text)
		})
	})))
}
