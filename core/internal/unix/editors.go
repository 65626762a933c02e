package unix

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/evidence"
	"github.com/portao-gate/portao/core/internal/scan"
	"github.com/portao-gate/portao/core/internal/tool"
)

// editor covers the programs that exist to edit the files that they are given.
func editor(c *tool.Call) {
	asUtility(c)
	c.MayRewrite(c.Paths(c.Dir, editedOperands(c)), true)
}

// asUtility describes a program that runs none of the files that it names, and that fails with its name and a colon.
func asUtility(c *tool.Call) {
	c.Spares(evidence.OnlyRead)
	c.Complains(c.Name + ": ")
}

// editsInPlace reports whether one of the arguments is -i, perhaps after other letters that take no value.
func editsInPlace(args []string, otherLetters string) bool {
	return slices.ContainsFunc(args, func(arg string) bool {
		letters, isOption := strings.CutPrefix(arg, "-")
		return isOption && strings.HasPrefix(strings.TrimLeft(letters, otherLetters), "i") || strings.HasPrefix(arg, "--in-place")
	})
}

func sed(c *tool.Call) {
	asUtility(c)
	if editsInPlace(c.Arguments, "Ebrnsuz") {
		c.MayRewrite(c.Paths(c.Dir, editedOperands(c)), true)
	}
	for _, arg := range c.Arguments {
		for line := range strings.Lines(arg) {
			if name := writtenBySed(line); path.Ext(name) != "" {
				c.MayRewrite([]string{c.Path(name)}, false)
			}
		}
	}
}

// writtenBySed returns the file that a line of sed's names after its command w, or after that flag of s, or else "".
func writtenBySed(line string) string {
	at := strings.LastIndex(line, "w ")
	if at < 0 {
		return ""
	}
	before := strings.TrimRight(line[:at], "gpiI") // other flags
	if before != "" && unicode.IsLetter(rune(before[len(before)-1])) {
		return "" // the end of a word
	}
	return strings.TrimSpace(line[at+1:])
}

func awk(c *tool.Call) {
	asUtility(c)
	if slices.Contains(c.Arguments, "inplace") {
		c.MayRewrite(c.Paths(c.Dir, c.Arguments), true)
	} else if script := strings.Join(c.Arguments, "\n"); strings.Contains(script, ">") {
		c.MayRewrite(c.Paths(c.Dir, scan.Strings(script, &scan.HashComments)), false) // as in: print > "a.py"
	}
}

// editedOperands returns the arguments that may be files. The disk sorts out a script that looks like one.
func editedOperands(c *tool.Call) []string {
	return slices.DeleteFunc(slices.Clone(c.Arguments), func(arg string) bool {
		isScript := strings.HasPrefix(arg, "s") && len(arg) > 3 && strings.Count(arg, arg[1:2]) >= 3 && !c.Disk.IsFile(c.Path(arg))
		isText := c.Replay && strings.ContainsAny(arg, " \n\\")
		isOption := arg == "" || arg[0] == '-'
		return isOption || isScript || c.Disk.IsDir(c.Path(arg)) || isText
	})
}

func perl(c *tool.Call) {
	asUtility(c)
	o := argv.Grammar{Valued: "-e -E -I -M -m", Cluster: true, Leading: true}.Parse(c.Arguments)
	switch {
	case editsInPlace(c.Arguments, "0123456789plnwa"):
		c.MayRewrite(c.Paths(c.Dir, editedOperands(c)), true)
	case o.Has("-p -n -c -v -V --version"): // a filter, like sed
	case o.Has("-e -E"):
		c.MayExecute()
		c.InlineEdits(o.Value("-e -E"), o.Operands)
	default:
		tool.PlainInterpreter(c)
	}
}

func dd(c *tool.Call) {
	if operands, _ := argv.Assignments(c.Arguments); operands["of"] != "" {
		c.Writes(tool.Write{File: c.Path(operands["of"]), Certain: true})
	}
}

// outputFile covers the programs that are told by an argument which file to write.
func outputFile(c *tool.Call) {
	c.Spares(evidence.OnlyRead)
	o := argv.Grammar{Valued: "-o --output -s --size -r --reference -f -t"}.Parse(c.Arguments)
	files := o.Operands
	if c.Name == "iconv" {
		files = o.Values("-o --output")
	}
	c.MayRewrite(c.Paths(c.Dir, files), len(files) > 0)
}

// codemod covers the programs that replace a pattern in the named files and folders, or else in all below their own.
func codemod(c *tool.Call) {
	c.Spares(evidence.OnlyRead)
	if !argv.AnyIn(c.Arguments, "-U --update-all -i -in-place --accept-all") {
		return
	}
	places := slices.DeleteFunc(c.Paths(c.Dir, c.Arguments), func(place string) bool { return !c.Disk.Exists(place) })
	if len(places) == 0 {
		places = []string{c.Dir}
	}
	c.MayRewrite(places, false)
}
