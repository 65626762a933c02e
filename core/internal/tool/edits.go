package tool

import (
	"path"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/internal/shell"
)

// write is a code file that a step may author.
type write struct {
	file string
	text string // what it then holds, or shell.Unknown
	// certain is set if starting the step is enough. Otherwise the disk must confirm the change.
	certain bool
	// likely is set if the step exists to edit this file, which is enough where there is no disk to ask.
	likely bool
}

// Redirected implements shell.Tools.
func (a *Analysis) Redirected(step *shell.Step, file, text string) {
	if at(step.Args, 0) != "git" {
		a.addWrite(step, write{file: file, text: text, certain: true})
	}
}

func (c *call) writes(w write) {
	c.Touches(w.file)
	c.addWrite(c.Step, w)
}

// addWrite keeps a write that the agent typed: task bodies and scripts author nothing.
func (a *Analysis) addWrite(step *shell.Step, w write) {
	if w.file = a.Disk.Real(w.file); !shell.Known(w.file) {
		return
	}
	a.imagine(w)
	if step.Typed && a.IsCode(w.file) {
		a.action(step).writes = append(a.action(step).writes, w)
	}
}

func (a *Analysis) imagine(w write) {
	if w.certain && w.text != "" && shell.Known(w.text) {
		a.Disk.Imagine(w.file, w.text)
	} else {
		a.Disk.Forget(w.file)
	}
}

func (r *resolver) write(w write) {
	if r.start == shell.No {
		return
	}
	r.imagine(w)
	now, why := r.finalName(w.file), Written
	switch {
	case w.certain && r.start == shell.Yes:
	case r.Replay:
		if !w.certain && !w.likely {
			return
		}
	case r.reporting:
		why = Rewritten
	case !r.Disk.Exists(now) || !r.changed(now):
		return
	}
	r.track(w.file).own = true
	r.emit(Effect{Kind: Authored, File: w.file, Reason: why, Absent: r.absent(w.file)})
}

// absent reports whether a file that should be on disk is not, with nothing in the command to explain it.
func (r *resolver) absent(file string) bool {
	return r.Disk.Gone(file) && (r.Replay || r.Disk.IsDir(path.Dir(file)) && !r.Executes() && r.finalName(file) == file &&
		!slices.ContainsFunc(r.removed, func(gone string) bool { return !shell.Known(gone) || r.Disk.Within(gone, file) }))
}

// finalName follows a file that is gone through the command's moves.
func (a *Analysis) finalName(file string) string {
	for _, move := range a.moves {
		if inside, ok := a.Disk.Rel(move[0], file); ok && !a.Disk.Exists(file) {
			file = path.Join(move[1], inside)
		}
	}
	return file
}

// rewrites says that the call may change some files, or some below the named folders.
// For a name that is not known, those are the folders that earlier steps searched.
func (c *call) rewrites(files []string, likely bool) {
	if !c.Typed {
		return
	}
	if slices.ContainsFunc(files, func(file string) bool { return !shell.Known(file) }) {
		files = append(files, c.listed...)
	}
	seen := map[string]bool{}
	for _, file := range files {
		below := []string{file}
		if seen[file] {
			continue
		} else if seen[file] = true; c.Disk.IsDir(file) {
			below, _ = c.Disk.Walk(file, maxSearched)
		}
		for _, each := range below {
			if c.IsCode(each) {
				c.writes(write{file: each, likely: likely && each == file})
			}
		}
	}
}

// streamEditor covers editors that are told what to do on the command line.
func streamEditor(c *call) {
	c.spares(OnlyRead)
	c.Complains(c.name + ": ")
	var files []string
	switch c.name {
	case "perl":
		c.perl()
	case "awk", "gawk":
		if slices.Contains(c.args, "inplace") {
			files = c.args
		}
	case "sed", "gsed":
		if slices.ContainsFunc(c.args, func(arg string) bool {
			return strings.HasPrefix(arg, "--in-place") || strings.HasPrefix(strings.TrimLeft(strings.TrimPrefix(arg, "-"), "Ernsuz"), "i") && arg[0] == '-'
		}) {
			files = c.editedOperands()
		}
	default:
		files = c.editedOperands()
	}
	c.rewrites(c.paths(c.Dir, files), true)
}

// editedOperands returns the arguments that may be files. The disk sorts out a script that looks like one.
func (c *call) editedOperands() []string {
	return slices.DeleteFunc(slices.Clone(c.args), func(arg string) bool {
		isScript := strings.HasPrefix(arg, "s") && len(arg) > 3 && strings.Count(arg, arg[1:2]) >= 3 && !c.Disk.IsFile(c.Path(arg))
		return arg == "" || arg[0] == '-' || isScript || c.Disk.IsDir(c.Path(arg)) || c.Replay && strings.ContainsAny(arg, " \n\\")
	})
}

func (c *call) perl() {
	o := grammar{valued: "-e -E -I -M -m", cluster: true, leading: true}.parse(c.args)
	switch {
	case slices.ContainsFunc(c.args, func(arg string) bool {
		return strings.HasPrefix(arg, "-") && strings.HasPrefix(strings.TrimLeft(arg, "-0123456789plnwa"), "i") && !strings.HasPrefix(arg, "--")
	}):
		c.rewrites(c.paths(c.Dir, c.editedOperands()), true)
	case o.has("-p -n -c -v -V --version"): // a filter, like sed
	case o.has("-e -E"):
		c.executes()
		c.inlineEdits(o.value("-e -E"), o.operands, false)
	default:
		otherInterpreter(c)
	}
}

func dd(c *call) {
	if operands, _ := assignments(c.args); operands["of"] != "" {
		c.writes(write{file: c.Path(operands["of"]), certain: true})
	}
}
