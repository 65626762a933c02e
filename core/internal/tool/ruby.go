package tool

import (
	"path"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/internal/shell"
	"github.com/portao-gate/portao/core/internal/tool/imports"
)

func ruby(c *call) {
	o := grammar{valued: "-e -I -r -C -E", cluster: true, leading: true}.parse(c.args)
	stdin, file := c.Stdin()
	code := strings.Join(o.values("-e"), "\n")
	switch {
	case o.has(informational+" -h") || o.has("-v") && code == "" && len(o.operands) == 0:
		return
	case o.has("-c"):
		c.spares(OnlyChecked)
		return
	case o.has("-i"):
		c.rewrites(c.paths(c.Dir, o.operands), true)
		return
	case code != "":
		file = ""
	case len(o.operands) > 0 && o.operands[0] != "-":
		file = c.Path(o.operands[0])
		c.vetoIf(NotStarted, "No such file or directory -- "+o.operands[0])
	case strings.TrimSpace(stdin) == shell.Unknown:
		c.pipedIn()
	default:
		code = stdin
	}
	if file != "" {
		c.script(file)
	}
	roots := c.searchPath(strings.Join(append(o.values("-I"), c.Getenv("RUBYLIB")), ":"))
	c.runs(rubyLang, func(r *resolver) {
		process := &imports.Ruby{Walk: r.walk(RunDirectly), Dir: c.Dir, Path: append(roots, r.projectDir(c.Dir, rubyLang)+"/lib")}
		for _, name := range o.values("-r") {
			process.Require(name)
		}
		if process.Code(code); file != "" {
			process.Script(file)
		}
	})
	c.inlineEdits(code, o.operands, false)
}

func isRubyTest(file string) bool {
	return strings.HasSuffix(file, "_spec.rb") || strings.HasSuffix(file, "_test.rb") || strings.HasPrefix(path.Base(file), "test_")
}

func rspec(c *call) {
	o := grammar{valued: "-e --example -f --format -t --tag -o --out -r --require -I -P --pattern --seed --order", cluster: true}.parse(c.args)
	if !o.has(informational + " -h -v --dry-run --init") {
		c.summarised("rspec", c.linesWith(" example", " failure"))
		c.vetoIf(NoTests, "No examples found", "\n0 examples, 0 failures\n")
		c.rubySuite(o.operands, o.values("-r --require"))
	}
}

func (c *call) rubySuite(names, requires []string) {
	targets := c.paths(c.Dir, names)
	for i := range targets {
		targets[i], _, _ = strings.Cut(targets[i], ":")
	}
	c.runs(rubyLang, func(r *resolver) {
		if len(targets) == 0 {
			r.wholeSuite(r.projectDir(c.Dir, rubyLang), func() { r.rubyTestFiles(c.Dir, requires, r.testFiles(c.Dir, isRubyTest)) })
		} else {
			r.rubyTestFiles(c.Dir, requires, r.selected(targets, isRubyTest))
		}
	})
}

func (r *resolver) rubyTestFiles(dir string, requires, tests []string) {
	process := &imports.Ruby{Walk: r.walk(NamedTest), Dir: dir, Path: r.paths(dir, []string{"lib", "spec", "test"})}
	if slices.ContainsFunc(tests, func(file string) bool { return strings.HasSuffix(file, "_spec.rb") }) {
		dotfile, _ := r.Disk.Text(dir + "/.rspec")
		requires = append(grammar{valued: "-r --require"}.parse(strings.Fields(dotfile)).values("-r --require"), requires...)
	}
	for _, name := range requires {
		process.Require(name)
	}
	for _, test := range tests {
		process.Script(test)
	}
}

// rake covers rake and rails. A Rakefile is a program, so its tasks are judged by their names.
func rake(c *call) {
	o := grammar{valued: "-f -n --name -p -e -b"}.parse(c.args)
	vars, names := assignments(o.operands)
	name := at(names, 0)
	c.vetoIf(NotStarted, "Don't know how to build task", "No Rakefile found")
	switch {
	case o.has(informational + " -T --tasks -D -P --dry-run -h -V"):
	case isTestTask(name) || name == "spec" || name == "" && c.name == "rake" && c.said(" assertions, ", " examples, "):
		c.Showed("rake", min(c.linesWith(" assertions, ")+c.linesWith(" examples, "), 1))
		files := strings.Fields(vars["TEST"] + " " + vars["SPEC"])
		if c.name == "rails" {
			files = from(names, 1)
		}
		c.rubySuite(files, nil)
	case c.name == "rails" && words("runner r server s console c").has(name):
		c.as("ruby", append([]string{"-r", "./config/environment"}, slices.DeleteFunc(slices.Clone(names[1:]), func(n string) bool { return !rubyLang.has(n) })...))
	default:
		c.unreadable(c.act, task{name: name, dir: c.Dir, lang: rubyLang})
	}
}
