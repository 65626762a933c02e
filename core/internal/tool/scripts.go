package tool

import (
	"path"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/shell"
)

// executable handles a program that is called by its path.
func (c *call) executable(word string) {
	file := c.Path(word)
	if !shell.Known(file) {
		c.act.unknown, c.act.executes = true, !c.Disk.IsAbs(word) && shell.Known(word) || languageOf(word) != nil
		return
	}
	if path.Base(path.Dir(file)) == "bin" && strings.Contains(path.Dir(file), "env") && c.consoleScript(c.name) {
		return
	}
	inside, local := c.Disk.Rel(c.Root, c.Disk.Real(file))
	local = (local || !c.Disk.IsAbs(word)) && !strings.Contains(inside, "node_modules/") && !strings.Contains(inside, "venv/")
	if !local && languageOf(file) == nil && !c.IsCode(file) && !c.hasBuilt {
		c.act.unknown = true
	} else if head, _ := c.Disk.Head(file, 256); strings.HasPrefix(head, "#!") || languageOf(file) != nil || c.IsCode(file) {
		c.runScript(word, file, head)
		return
	} else {
		c.executes()
	}
	c.lost = c.lost || !c.Disk.Exists(file)
	c.then(func(r *resolver) {
		if r.lang = nil; r.wants() {
			r.ranProgram(file)
		}
	})
}

// runScript hands a script to the interpreter of its first line, or else of its extension.
func (c *call) runScript(word, file, head string) {
	line, _, _ := strings.Cut(strings.TrimPrefix(head, "#!"), "\n")
	interpreter := splitWords(strings.TrimSpace(line))
	if !strings.HasPrefix(head, "#!") {
		interpreter = strings.Fields(map[*language]string{pythonLang: "python", jsLang: "node", rubyLang: "ruby", shellLang: "bash"}[languageOf(file)])
	}
	for len(interpreter) > 0 && (path.Base(interpreter[0]) == "env" || interpreter[0] == "-S") {
		interpreter = interpreter[1:]
	}
	if name := programName(at(interpreter, 0)); words("python node tsx ts-node ruby bash sh zsh dash ksh bun deno uv npx bats").has(name) {
		c.as(name, slices.Concat(interpreter[1:], []string{word}, c.args))
		return
	}
	c.script(file)
	c.runs(nil, func(r *resolver) { r.ran(file, RunDirectly, "") })
}

func posixShell(c *call) {
	o := grammar{valued: "-o -O --rcfile", cluster: true, leading: true}.parse(c.args)
	child := shell.Child{Args: o.operands}
	for _, flag := range o.flags {
		if words("-e -o").has(flag[0]) {
			child.Options = append(child.Options, strings.Fields(flag[0]+" "+flag[1])...)
		}
	}
	stdin, file := c.Stdin()
	switch {
	case o.has(informational):
	case o.has("-n") || slices.Contains(o.values("-o"), "noexec"):
		c.Complains("rror", "unexpected", "No such file")
		c.spares(OnlyChecked)
	case o.has("-c"):
		child.Args = from(o.operands, 1)
		c.inlineShell(at(o.operands, 0), child)
	case len(o.operands) > 0 && !o.has("-s") && o.operands[0] != "-":
		c.shellFile(c.Path(o.operands[0]), child)
	case file != "":
		child.Args = append([]string{c.name}, o.operands...)
		c.shellFile(file, child)
	case stdin != "":
		child.Args = append([]string{c.name}, o.operands...)
		c.inlineShell(stdin, child)
	}
}

func (c *call) inlineShell(code string, child shell.Child) {
	if strings.TrimSpace(code) == shell.Unknown {
		c.pipedIn()
	}
	c.Script(code, child)
}

// pipedIn handles an interpreter that is given code that cannot be seen.
func (c *call) pipedIn() {
	c.executes()
	c.then(func(r *resolver) {
		if previous := r.Trace.Steps[max(r.index-1, 0)]; at(previous.Args, 0) == "cat" {
			for _, file := range r.paths(previous.Dir, previous.Args[1:]) {
				r.miss(file, PipedIn)
			}
		}
	})
}

func (c *call) shellFile(file string, child shell.Child) {
	c.ranShellFile(file)
	c.executes()
	text, readable := c.Disk.Text(file)
	if !readable || c.act.veto != "" {
		return
	}
	child.FromFile = true
	c.body(file, task{name: disk.Stem(file), dir: c.projectDir(c.Dir, nil), args: from(child.Args, 1)}, func() {
		if c.Script(text, child) != nil && c.said("syntax error", "Syntax error", "unexpected EOF") {
			c.act.veto = FailedToLoad
		}
	})
}

func (c *call) ranShellFile(file string) {
	c.script(file)
	if base := path.Base(file); !c.Disk.IsFile(file) {
		c.vetoIf(NotStarted, base+": No such file", "cannot open "+base)
	} else if c.linesWith(base+": line ") > 0 {
		c.Showed(file, 1)
	}
	c.then(func(r *resolver) { r.ran(file, RunDirectly, "") })
}

func source(c *call) {
	name := at(c.args, 0)
	file := c.Path(name)
	c.ranShellFile(file)
	if c.said(name+": No such file", "no such file or directory: "+name) {
		c.MayRefuse(name)
	}
	if !shellLang.has(file) {
		c.Complains(path.Base(name))
	}
	if strings.HasPrefix(path.Base(file), "activate") {
		c.Setenv(inPythonProject, "1")
		return
	}
	// Files such as ~/.bashrc and .env only set the scene.
	if !shellLang.has(file) || !c.inProject(file) && strings.Contains(file, "/.") || strings.HasPrefix(file, "/etc/") || strings.Contains(file, "/etc/profile.d/") {
		return
	}
	c.act.executes = true
	if text, ok := c.Disk.Text(file); ok {
		c.body(file, task{}, func() { c.Source(text, c.args) })
	}
}

func bats(c *call) {
	o := grammar{valued: "-f --filter -j --jobs -F --formatter -o --output --filter-tags", cluster: true}.parse(c.args)
	if o.has(informational+" -h -v -c --count") || len(o.operands) == 0 {
		return
	}
	c.summarised("bats", min(c.linesWith("ok 1 "), 1))
	targets := c.paths(c.Dir, o.operands)
	var tests []string
	for _, target := range targets {
		below, _ := c.Disk.Walk(target, maxSearched)
		tests = append(tests, slices.DeleteFunc(append(below, target), func(file string) bool { return disk.Ext(file) != ".bats" })...)
	}
	c.runs(shellLang, func(r *resolver) {
		for _, test := range tests {
			r.ran(test, NamedTest, "")
		}
	})
	for _, test := range tests {
		c.batsScripts(test)
	}
}

// batsScripts follows the lines of a test file that run, source or load a script.
func (c *call) batsScripts(test string) {
	text, _ := c.Disk.Text(test)
	env := map[string]string{"BATS_TEST_DIRNAME": path.Dir(test)}
	for _, line := range slices.Compact(slices.Sorted(strings.Lines(text))) {
		if _, body, ok := strings.Cut(line, " { "); ok { // a function or a test on one line
			line = strings.TrimSuffix(strings.TrimSpace(body), "}")
		}
		line = strings.TrimPrefix(strings.TrimSpace(line), "run ")
		if name, ok := strings.CutPrefix(line, "load "); ok {
			line = `source "$BATS_TEST_DIRNAME"/` + strings.TrimSuffix(name, ".bash") + ".bash"
		}
		if strings.Contains(line, ".sh") || strings.Contains(line, ".bash") {
			c.Script(line, shell.Child{Env: env, FromFile: true, Unchecked: true})
		}
	}
}

// otherInterpreter runs the file that it is given, for languages whose imports are not followed.
func otherInterpreter(c *call) {
	o := grammar{valued: "-e -r -d -I -Command -c", leading: true}.parse(c.args)
	if o.has(informational + " -v -h -l") {
		return
	}
	c.executes()
	if file := c.Path(at(o.operands, 0)); len(o.operands) > 0 && !o.has("-e -r -Command -c") {
		c.script(file)
		c.runs(nil, func(r *resolver) { r.walk(RunDirectly).Plain(file) })
	}
}

func jupyter(c *call) {
	if at(c.args, 0) == "execute" || at(c.args, 0) == "nbconvert" && slices.Contains(c.args, "--execute") {
		notebooks := c.paths(c.Dir, grammar{valued: "--to --output --output-dir"}.parse(c.args[1:]).operands)
		c.runs(nil, func(r *resolver) {
			for _, file := range notebooks {
				r.ran(file, RunDirectly, "")
			}
		})
	}
}
