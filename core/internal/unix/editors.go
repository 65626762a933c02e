package unix

import (
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/evidence"
	"github.com/portao-gate/portao/core/internal/scan"
	"github.com/portao-gate/portao/core/internal/tool"
)

// streamEditor covers editors that are told what to do on the command line.
func streamEditor(c *tool.Call) {
	c.Spares(evidence.OnlyRead)
	c.Complains(c.Name + ": ")
	var files []string
	switch c.Name {
	case "perl":
		perl(c)
	case "awk", "gawk":
		if slices.Contains(c.Arguments, "inplace") {
			files = c.Arguments
		} else if script := strings.Join(c.Arguments, "\n"); strings.Contains(script, ">") {
			c.MayRewrite(c.Paths(c.Dir, scan.Strings(script, &scan.HashComments)), false) // as in: print > "a.py"
		}
	case "sed", "gsed":
		if slices.ContainsFunc(c.Arguments, func(arg string) bool {
			return strings.HasPrefix(arg, "--in-place") || strings.HasPrefix(strings.TrimLeft(strings.TrimPrefix(arg, "-"), "Ebrnsuz"), "i") && arg[0] == '-'
		}) {
			files = editedOperands(c)
		}
	default:
		files = editedOperands(c)
	}
	c.MayRewrite(c.Paths(c.Dir, files), true)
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
	o := argv.Grammar{Valued: "-e -E -I -M -m", Cluster: true, Leading: true}.Parse(c.Arguments)
	switch {
	case slices.ContainsFunc(c.Arguments, func(arg string) bool {
		return strings.HasPrefix(arg, "-") && strings.HasPrefix(strings.TrimLeft(arg, "-0123456789plnwa"), "i") && !strings.HasPrefix(arg, "--")
	}):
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
