package toolchain

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/shell"
	"github.com/portao-gate/portao/core/toolchain/imports"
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

// writeMarks are in any script that writes a file.
var writeMarks = []string{"write", "Write", "fileinput", "shutil.", "copyFile", "rename", "os.replace", "file=", `">`, `'>`}

// inlineEdits takes the files that a script names as ones that it may rewrite.
func (c *call) inlineEdits(code string, args []string, slashComments bool) {
	if !slices.ContainsFunc(writeMarks, func(mark string) bool { return strings.Contains(code, mark) }) {
		return
	}
	var names, dirs []string
	patterned := false
	for _, text := range append(imports.Strings(code, slashComments), args...) {
		switch file := c.Path(strings.TrimLeft(text, "> ")); {
		case text == "" || len(text) > 512 || strings.Contains(text, "\n"):
		case strings.ContainsAny(text, "*{") || text == path.Ext(text):
			if c.IsCode(c.Root + "/x" + path.Ext(text)) {
				folder, _, _ := strings.Cut(strings.ReplaceAll(text, "{", "*"), "*")
				patterned, dirs = true, append(dirs, c.Path(path.Dir(folder+"x")))
			}
		case c.Disk.IsDir(file) && c.inProject(file) && len(text) > 1:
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
	c.rewrites(c.paths(c.Dir, names), false)
	for _, dir := range dirs {
		if patterned {
			c.rewrites([]string{dir}, false)
		} else {
			c.rewrites(slices.DeleteFunc(c.paths(dir, names), func(file string) bool { return !c.Disk.IsFile(file) }), false)
		}
	}
}

// patchScript treats a throwaway script that replaces text in other files like the same code given inline.
func (c *call) patchScript(file string) {
	name := strings.ToLower(path.Base(file))
	if !c.Typed || !slices.ContainsFunc([]string{"patch", "fix", "edit", "apply", "replace", "rewrite", "modify", "update", "refactor", "rename"},
		func(word string) bool { return strings.Contains(name, word) }) && c.inProject(file) {
		return
	}
	code, _ := c.Disk.Text(file)
	if strings.Contains(code, "replace") || strings.Contains(code, "sub(") || strings.Contains(code, "lines(") {
		c.inlineEdits(code, nil, jsLang.has(file))
	}
}

func (c *call) remove(files []string) {
	for _, file := range files {
		c.Touches(file)
		c.removed = append(c.removed, c.Disk.Real(file))
	}
	if c.Replay {
		c.then(func(r *resolver) {
			for _, t := range r.all() {
				if r.start != shell.No && len(r.excluding([]string{t.File}, files)) == 0 {
					r.emit(Effect{Kind: Removed, File: t.File})
				}
			}
		})
	}
}

func copyOrMove(c *call) {
	c.spares(OnlyRead)
	c.Complains(c.name + ": ")
	o := grammar{valued: "-t --target-directory -m -S", cluster: true}.parse(c.args)
	c.transfer(c.Dir, o, c.name == "mv")
}

// transfer follows cp or mv. The disk, as the command left it, tells whether the destination was a folder.
func (c *call) transfer(dir string, o options, move bool) {
	names, target := o.operands, o.value("-t --target-directory")
	into := target != "" || len(names) > 2
	if target == "" {
		names, target = names[:max(len(names)-1, 0)], at(names, len(names)-1)
	}
	destination := c.paths(dir, []string{target})[0]
	for i, source := range c.paths(dir, names) {
		to, inside := destination, path.Join(destination, path.Base(source))
		isFile := c.Disk.IsFile(source) || !c.Disk.Exists(source) && path.Ext(source) != ""
		if !o.has("-T") && !strings.HasSuffix(names[i], "/.") &&
			(into || isFile && (c.Disk.IsDir(to) || strings.HasSuffix(target, "/")) || c.Disk.Exists(inside)) {
			to = inside
		}
		c.Touches(to)
		switch {
		case !c.Typed || !shell.Known(to):
		case move && (c.IsCode(source) || !c.IsCode(to)):
			c.move(c.Disk.Real(source), c.Disk.Real(to))
		case !move && c.Disk.IsDir(source):
			files, _ := c.Disk.Walk(source, maxSearched)
			for _, file := range files {
				inside, _ := c.Disk.Rel(source, file)
				c.writes(write{file: path.Join(to, inside), likely: true})
			}
		default:
			c.writes(write{file: to, certain: !o.has("-n -u --no-clobber") && !c.said(c.name+": cannot", c.name+": "+names[i])})
		}
		if !move && !c.IsCode(source) {
			c.then(func(r *resolver) { r.built(to, r.builtInto(source)...) })
		}
	}
}

// move carries the standing of a file, or of those in a folder, to a new name.
func (c *call) move(source, to string) {
	c.Touches(source)
	c.moves, c.act.changes = append(c.moves, [2]string{source, to}), true
	c.then(func(r *resolver) {
		if r.start == shell.No || r.Trace.Succeeded(r.step) == shell.No || r.said("mv: cannot") && r.Disk.Exists(source) ||
			r.start == shell.Maybe && !r.Replay && !r.reporting && r.Disk.Exists(source) {
			return
		}
		r.built(to, r.builtInto(source)...)
		if r.dirty(source) == nil && r.dirty(to) != nil {
			r.moved(source, to)
		}
		for _, t := range r.all() {
			if inside, ok := r.Disk.Rel(source, t.File); ok {
				r.moved(t.File, path.Join(to, inside))
			}
		}
	})
}

func (r *resolver) moved(file, to string) {
	t := r.files[r.Disk.Key(file)]
	delete(r.files, r.Disk.Key(file))
	delete(r.files, r.Disk.Key(to))
	if !r.IsCode(to) {
		// The mark stays behind, and counts again if the file comes back from its backup name.
		return
	}
	if r.emit(Effect{Kind: Moved, File: file, To: to, Absent: r.absent(to)}); t != nil {
		t.File = to
		r.files[r.Disk.Key(to)] = t
	}
}

func patch(c *call) {
	o := grammar{valued: "-p -i -d -o -r -F --input --directory", cluster: true}.parse(c.args)
	if c.name == "apply_patch" {
		stdin, _ := c.Stdin()
		c.patches(c.Dir, cmp.Or(at(c.args, 0), stdin), "")
	} else if dir := c.in(o.value("-d --directory")); !o.has("--dry-run") {
		c.Complains("patch: ", "FAILED", "Skipping patch")
		c.rewrites(c.paths(dir, o.operands[:min(len(o.operands), 1)]), true)
		c.patches(dir, c.patchText(cmp.Or(o.value("-i --input"), at(o.operands, 1))), "")
	}
}

// patchText returns a patch from the named file, or else from standard input.
func (c *call) patchText(name string) string {
	text, file := c.Stdin()
	if name != "" && name != "-" {
		file = c.Path(name)
	}
	if file != "" {
		text, _ = c.Disk.Text(file)
	}
	return text
}

// patches takes the files that a patch names. The disk settles how many leading folders were stripped.
func (c *call) patches(dir, text, top string) {
	for _, change := range readPatch(text) {
		if change.from != "" {
			c.move(c.Disk.Real(c.Disk.Abs(dir, change.from)), c.Disk.Real(c.Disk.Abs(dir, change.file)))
		}
		_, stripped, _ := strings.Cut(change.file, "/")
		names := []string{change.file}
		if change.prefixed && stripped != "" {
			names = []string{stripped, change.file}
		}
		files := append(c.paths(dir, names), c.paths(cmp.Or(top, dir), names)...)
		i := max(slices.IndexFunc(files, c.Disk.IsFile), 0)
		c.rewrites(files[i:i+1], true)
	}
}

// change is one file in a patch.
type change struct {
	file, from string
	prefixed   bool // the name may start with a folder such as b/
	deleted    bool
}

// readPatch reads a unified diff, or the format of apply_patch.
func readPatch(text string) (changes []change) {
	previous, custom := "", strings.Contains(text, "*** Begin Patch")
	for line := range strings.Lines(text) {
		line = strings.TrimRight(line, "\r\n")
		header, name, _ := strings.Cut(line, ": ")
		switch name = strings.TrimSpace(name); {
		case header == "*** Add File" || header == "*** Update File" || header == "*** Delete File":
			changes = append(changes, change{file: name, deleted: header == "*** Delete File"})
		case header == "*** Move to" && len(changes) > 0:
			last := &changes[len(changes)-1]
			last.from, last.file = last.file, name
		case !custom && strings.HasPrefix(line, "+++ ") && strings.HasPrefix(previous, "--- "):
			name, _, _ = strings.Cut(line[len("+++ "):], "\t")
			changes = append(changes, change{file: strings.Trim(name, `"`), prefixed: true})
		}
		previous = line
	}
	return changes
}

// Edited returns the effects of an edit tool, which names a file or gives a patch.
func (p *Project) Edited(dir, file, patch string) (effects []Effect) {
	changes := readPatch(patch)
	if file != "" {
		changes = append(changes, change{file: file})
	}
	for _, c := range changes {
		file := p.Disk.Real(p.Disk.Abs(dir, c.file))
		if c.from != "" {
			effects = append(effects, Effect{Kind: Moved, File: p.Disk.Real(p.Disk.Abs(dir, c.from))})
		}
		if c.deleted && p.IsCode(file) {
			effects = append(effects, Effect{Kind: Removed, File: file})
		} else if p.IsCode(file) {
			effects = append(effects, Effect{Kind: Authored, File: file, Reason: Written, Absent: p.Disk.Gone(file)})
		}
	}
	return effects
}
