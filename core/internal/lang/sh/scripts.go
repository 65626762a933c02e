package sh

import (
	"path"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/change"
	"github.com/portao-gate/portao/core/internal/evidence"
	"github.com/portao-gate/portao/core/internal/shell"
	"github.com/portao-gate/portao/core/internal/tool"
)

func posixShell(c *tool.Call) {
	o := argv.Grammar{Valued: "-o -O --rcfile", Cluster: true, Leading: true}.Parse(withoutUnsetting(c.Arguments))
	child := shell.Child{Args: o.Operands}
	for _, flag := range o.Flags {
		if argv.Words("-e -o").Has(flag.Name) {
			child.Options = append(child.Options, strings.Fields(flag.Name+" "+flag.Value)...)
		}
	}
	stdin, file := c.Stdin()
	switch {
	case o.Has(argv.Informational):
	case len(o.Flags) > 0 && c.OpensWith(optionErrors(c.Name)):
		c.Veto(evidence.NotStarted)
	case o.Has("-n") || slices.Contains(o.Values("-o"), "noexec"):
		c.Complains("rror", "unexpected", "No such file")
		c.Spares(evidence.OnlyChecked)
	case o.Has("-c"):
		child.Args = argv.From(o.Operands, 1)
		inlineShell(c, argv.At(o.Operands, 0), child)
	case len(o.Operands) > 0 && !o.Has("-s") && o.Operands[0] != "-":
		shellFile(c, c.Path(o.Operands[0]), child)
	case file != "":
		child.Args = append([]string{c.Name}, o.Operands...)
		shellFile(c, file, child)
	case stdin != "":
		child.Args = append([]string{c.Name}, o.Operands...)
		inlineShell(c, stdin, child)
	}
}

// withoutUnsetting drops the first arguments if they switch options off, as +x and "+o posix" do.
func withoutUnsetting(args []string) []string {
	for strings.HasPrefix(argv.At(args, 0), "+") {
		if strings.EqualFold(args[0], "+o") {
			args = args[1:]
		}
		args = argv.From(args, 1)
	}
	return args
}

func inlineShell(c *tool.Call, code string, child shell.Child) {
	if strings.TrimSpace(code) == shell.Unknown {
		c.PipedIn()
	}
	c.Script(code, child)
}

func shellFile(c *tool.Call, file string, child shell.Child) {
	noteScript(c, file)
	c.Then(func(r *tool.Run) { r.Ran(file, evidence.RunDirectly, "") })
	c.MayExecute()
	text, readable := c.Disk.Text(file)
	if !readable || c.Vetoed() {
		return
	}
	// Outside Windows a shell takes a carriage return for part of the line's last word. The text has lost them, so a mark stands in.
	if head, _ := c.Disk.Head(file, tool.ShebangSize); strings.Contains(head, "\r\n") && !c.Disk.Windows {
		text = strings.ReplaceAll(text, "\n", "␍\n")
	}
	child.FromFile = !c.IsPatchInShell(file, text)
	c.In(nil).Body(file, tool.Task{Name: disk.Stem(file), Dir: c.WorkTree(c.Dir), Args: argv.From(child.Args, 1)}, func() {
		if c.Script(text, child) != nil && c.Said("syntax error", "Syntax error", "unexpected EOF") {
			c.RanNothing(evidence.FailedToLoad)
		}
	})
}

// noteScript notes what the disk and the output say of whether a script started.
func noteScript(c *tool.Call, file string) {
	c.NoteScript(file)
	if base := path.Base(file); !c.Disk.IsFile(file) {
		c.VetoIf(evidence.NotStarted, base+": No such file", "cannot open "+base)
	} else if c.LinesWith(base+": line ") > 0 {
		c.Showed(file, 1)
	}
}

// ranSourced clears a file that the agent sources itself. If a script does, a changed function must also be called.
func ranSourced(r *tool.Run, file string) {
	var changed []change.Function
	if t := r.Tracked(file); t != nil && !r.Step.Typed && r.Start != shell.No {
		changed = r.ChangedIn(t)
	}
	mayCall := func(f change.Function) bool { return r.Trace.MayCall(f.Name) }
	if len(changed) == 0 || slices.ContainsFunc(changed, mayCall) {
		r.Ran(file, evidence.RunDirectly, "")
	} else {
		r.Miss(file, evidence.NotCalled)
	}
}

func source(c *tool.Call) {
	name := argv.At(c.Arguments, 0)
	file := c.Path(name)
	noteScript(c, file)
	c.Then(func(r *tool.Run) { ranSourced(r, file) })
	if c.Said(name+": No such file", "no such file or directory: "+name) {
		c.MayRefuse(name)
	}
	if !isSource(file) {
		c.Complains(path.Base(name))
	}
	if strings.HasPrefix(path.Base(file), "activate") {
		c.Setenv(tool.InEnvironment, "1")
		return
	}
	// Files such as ~/.bashrc and .env only set the scene.
	isSystemFile := strings.HasPrefix(file, "/etc/") || strings.Contains(file, "/etc/profile.d/")
	isPersonal := !c.InProject(file) && strings.Contains(file, "/.")
	isLibrary := disk.Ext(file) == "" && c.InProject(file) && c.Disk.IsFile(file)
	if isSystemFile || isPersonal || !isSource(file) && !isLibrary {
		return
	}
	c.NeedsPrediction(isSource(file) || c.IsCode(file))
	if text, ok := c.Disk.Text(file); ok {
		c.In(nil).Body(file, tool.Task{}, func() { c.Source(text, c.Arguments) })
	}
}

// optionErrors is what a shell prints for an option that it does not know.
func optionErrors(name string) tool.Marks {
	return tool.Marks{"^" + name + ": -%s: invalid option", ": invalid option name", "^" + name + ": 0: Illegal option"}
}
