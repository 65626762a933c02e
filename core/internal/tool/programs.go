package tool

import (
	"path"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/evidence"
	"github.com/portao-gate/portao/core/internal/shell"
	"github.com/portao-gate/portao/core/internal/substr"
	"github.com/portao-gate/portao/core/internal/web"
)

// This file handles programs that no row describes: the project's own, and unknown ones.

// binFolders hold installed programs.
const binFolders argv.Words = "bin .bin sbin Scripts shims"

// isInstalled reports whether a path leads to an installed tool, not to the project's own program of that name.
func (c *Call) isInstalled(word string) bool {
	if !shell.Known(word) || c.language(func(l *Language) bool { return l.ProjectCopies.Has(c.Name) }) != nil {
		return true
	}
	dir := path.Dir(c.Disk.Abs(c.Dir, word))
	inBin := binFolders.Has(path.Base(dir))
	inside, local := c.Disk.Rel(c.Root, c.Disk.Real(dir))
	if !local {
		return inBin || c.Disk.Windows
	}
	// Projects keep tools in node_modules, in virtual environments, in hidden folders, and as downloaded linters.
	amongDependencies := substr.ContainsAny(inside, "node_modules", "env") || strings.HasPrefix(inside, ".")
	return inBin && (amongDependencies || c.Sparing(c.Name) == evidence.OnlyChecked)
}

// projectCommand lets each language describe the call as one of a command that the project installs.
func (c *Call) projectCommand() bool {
	return c.language(func(l *Language) bool { return l.Command != nil && l.Command(c.In(l)) }) != nil
}

// unknownProgram handles a bare name that is in no table.
func (c *Call) unknownProgram(name string) {
	for dir := range strings.SplitSeq(c.Getenv("PATH"), ":") {
		if file := c.Path(dir + "/" + name); dir != "" && c.Disk.IsFile(file) && c.InProject(file) {
			c.executable(file)
			return
		}
	}
	if !c.projectCommand() {
		c.act.unknown = true
		c.Spares(evidence.UnknownProgram)
	}
}

// executable handles a program that is called by its path.
func (c *Call) executable(word string) {
	file := c.Path(word)
	if !shell.Known(file) {
		c.act.unknown = true
		c.act.executes = !c.Disk.IsAbs(word) && shell.Known(word) || c.LanguageOf(word) != nil
		return
	}
	if c.projectCommand() {
		return
	}
	inside, local := c.Disk.Rel(c.Root, c.Disk.Real(file))
	isDependency := substr.ContainsAny(inside, "node_modules/", "venv/")
	local = (local || !c.Disk.IsAbs(word)) && !isDependency
	isSource := c.LanguageOf(file) != nil || c.IsCode(file)
	if local || isSource || c.hasBuilt {
		head, _ := c.Disk.Head(file, ShebangSize)
		if strings.HasPrefix(head, "#!") || isSource {
			c.runScript(word, file, head)
			return
		}
		c.MayExecute()
		c.MayServe(&builtProgram, web.Server{Entry: file})
	} else {
		c.act.unknown = true
	}
	c.lost = c.lost || !c.Disk.Exists(file)
	c.Then(func(r *Run) {
		if !r.Done() {
			r.ranProgram(file)
		}
	})
}

// runScript hands a script to the interpreter of its first line, or else of its extension.
func (c *Call) runScript(word, file, head string) {
	// The kernel does not look past a byte order mark for the interpreter.
	if strings.HasPrefix(head, "\ufeff#!") && !c.Disk.Windows && !strings.HasSuffix(argv.At(shebang(head), 0), "sh") {
		c.RanNothing(evidence.NotStarted)
	}
	var interpreter []string
	if line, _, _ := strings.Cut(head, "\n"); strings.HasPrefix(line, "#!") {
		// The kernel takes a carriage return for part of the interpreter's name.
		if strings.HasSuffix(line, "\r") && len(shebang(head)) == 1 && !c.Disk.Windows {
			c.RanNothing(evidence.NotStarted)
			c.Refuses()
		}
		if c.ScriptLanguage(head) != nil {
			interpreter = shebang(head)
		}
	} else if lang := c.LanguageOf(file); lang != nil && lang.Interpreters != "" {
		interpreter = lang.Interpreters.List()[:1]
	}
	if len(interpreter) > 0 {
		c.As(c.ProgramName(interpreter[0]), slices.Concat(interpreter[1:], []string{word}, c.Arguments))
		return
	}
	c.NoteScript(file)
	c.Runs(func(r *Run) { r.Ran(file, evidence.RunDirectly, "") })
}

// PlainInterpreter runs the file that it is given, for languages whose imports are not followed.
func PlainInterpreter(c *Call) {
	o := argv.Grammar{Valued: "-e -r -d -I -Command -c", Leading: true}.Parse(c.Arguments)
	if o.Has(argv.Informational + " -v -h -l") {
		return
	}
	c.MayExecute()
	if len(o.Operands) > 0 && !o.Has("-e -r -Command -c") {
		file := c.Path(o.Operands[0])
		c.NoteScript(file)
		c.Runs(func(r *Run) { r.Walk(evidence.RunDirectly).Plain(file) })
	}
}

// configuredRunners adds the whole suites that the user declares.
func (c *Call) configuredRunners() {
	for _, runner := range c.Runners {
		n := len(runner.Words)
		matches := len(c.Args) >= n && c.ProgramName(runner.Words[0]) == c.Name && slices.Equal(c.Args[1:n], runner.Words[1:])
		if !matches || argv.AnyIn(c.Args[n:], argv.Listing) {
			continue
		}
		lang := Language{}
		if known := c.LanguageOf("x" + runner.Extension); known != nil {
			lang = *known
		}
		lang.Extensions = argv.Words(runner.Extension)
		c.In(&lang).GuessSuite(c.Dir, c.Args[n:])
	}
}
