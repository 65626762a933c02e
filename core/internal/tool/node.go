package tool

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/internal/shell"
	"github.com/portao-gate/portao/core/internal/tool/imports"
	"github.com/portao-gate/portao/core/internal/tool/manifest"
)

const nodeValued words = "-r --require --import --loader --experimental-loader -e --eval -p --print --input-type --env-file " +
	"-C --conditions --test-name-pattern --test-skip-pattern --test-reporter --test-reporter-destination --test-concurrency " +
	"--test-timeout --watch-path --tsconfig -P --project -O --compiler-options --run --ext --exec --ignore"

func node(c *call) {
	args := c.args
	if c.name == "tsx" && at(args, 0) == "watch" {
		args = args[1:]
	}
	valued := nodeValued
	if c.name == "nodemon" {
		valued += " -w --watch"
	}
	o := grammar{valued: valued, leading: true}.parse(args)
	stdin, file := c.Stdin()
	preloads := o.values("-r --require --import")
	c.vetoIf(NotStarted, c.Args[0]+": bad option")
	switch {
	case o.has(informational + " -v -h"):
	case o.has("-c --check"):
		c.Complains("Error", "Node.js v")
		c.spares(OnlyChecked)
	case o.has("--test"):
		c.jsSuite("node", c.Dir, grammar{valued: nodeValued}.parse(args), preloads)
	case o.has("--run"):
		c.packageScript(c.Dir, o.value("--run"), o.operands, false)
	case o.has("--exec"):
		c.Script(o.value("--exec")+" "+shell.Join(o.operands), shell.Child{})
	case o.has("-e --eval -p --print"):
		c.jsCode(c.Dir, o.value("-e --eval -p --print"), o.operands)
	case len(o.operands) > 0 && o.operands[0] != "-":
		c.jsProgram(c.Dir, preloads, c.Path(o.operands[0]))
	case file != "":
		c.jsProgram(c.Dir, preloads, file)
	default:
		c.jsCode(c.Dir, stdin, nil)
	}
}

// newJavaScript returns a process whose entry points run for the given reason.
// A source that stands in for a compiled file counts only if that was built since its edit.
func (r *resolver) newJavaScript(why Reason) *imports.JavaScript {
	j := &imports.JavaScript{Resolver: &imports.Resolver{View: r.Disk}, Walk: r.walk(why)}
	j.Loaded = func(file, via string) {
		if built := j.Built(file); built != "" {
			r.ranBuilt(file, transpiled, built)
		} else {
			r.loaded(file, via)
		}
	}
	return j
}

// transpiled is the name under which a TypeScript build is recorded, wherever it writes.
const transpiled = "/(javascript)"

func (c *call) jsProgram(dir string, preloads []string, file string) {
	c.script(file)
	c.patchScript(file)
	if !c.Disk.Exists(file) {
		c.vetoIf(NotStarted, "Cannot find module '"+c.Disk.Native(file)+"'", `Module not found "`)
	}
	if imports.Unresolved(c.outcome.Output) {
		c.veto(FailedToLoad)
	}
	c.runs(jsLang, func(r *resolver) {
		r.ranArtefact(file)
		j := r.newJavaScript(RunDirectly)
		var entries []string
		for _, name := range preloads {
			entries = append(entries, j.Resolve(dir+"/x.js", name))
		}
		j.Script(append(entries, cmp.Or(j.File(file), file))...)
	})
}

func (c *call) jsCode(dir, code string, args []string) {
	if strings.TrimSpace(code) == shell.Unknown {
		c.pipedIn()
		return
	}
	c.runs(jsLang, func(r *resolver) {
		if !imports.Unresolved(r.outcome.Output) && !(r.said("[eval]:", "[stdin]:") && r.said("\nSyntaxError") && !r.said("at JSON.parse")) {
			r.newJavaScript(RunDirectly).Code(code, dir)
		}
	})
	c.inlineEdits(code, args, true)
}

// bunItself handles what bun does as a runtime, and reports false for what it does as a package manager.
func (c *call) bunItself(dir string, o options) bool {
	switch verb := at(o.operands, 0); {
	case o.has("-e --eval -p --print"):
		c.jsCode(dir, o.value("-e --eval -p --print"), o.operands)
	case verb == "test" && !o.has("--filter -F"):
		tests := grammar{valued: jsTestValued}.parse(o.operands[1:])
		c.jsSuite("bun", dir, tests, tests.values("--preload"))
	case verb == "-" || verb == "run" && at(o.operands, 1) == "-":
		stdin, _ := c.Stdin()
		c.jsCode(dir, stdin, nil)
	case verb == "build":
		c.as("esbuild", append(o.operands[1:], "--bundle"))
	case jsLang.has(verb):
		c.jsProgram(dir, o.values("-r --preload"), c.paths(dir, o.operands)[0])
	default:
		return false
	}
	return true
}

func deno(c *call) {
	verb := at(c.args, 0)
	g := grammar{valued: "-c --config --import-map --filter --cwd", leading: verb != "test"}
	o := g.parse(from(c.args, 1))
	if strings.HasPrefix(verb, "-") || jsLang.has(verb) {
		verb, o = "run", g.parse(c.args)
	}
	c.vetoIf(FailedToLoad, "error: Type checking failed", "error: Module not found", "could not be parsed")
	switch {
	case o.has(informational + " -h -V --no-run"):
	case (verb == "run" || verb == "serve") && len(o.operands) > 0:
		c.jsProgram(c.Dir, nil, c.Path(o.operands[0]))
	case verb == "eval":
		c.jsCode(c.Dir, at(o.operands, 0), nil)
	case verb == "test":
		c.jsSuite("deno", c.Dir, o, nil)
	case verb == "task" && len(o.operands) > 0:
		if pkg := manifest.ReadDeno(c.Disk, c.Dir); pkg.Script(o.operands[0]) != "" {
			c.scriptBody(pkg, o.operands[0], o.operands[1:])
		} else {
			c.packageScript(c.Dir, o.operands[0], o.operands[1:], false)
		}
	default:
		c.spares(OnlyChecked)
	}
}

// jsFramework covers tools whose servers load files on demand, so that starting one proves no file run.
func jsFramework(c *call) {
	o := grammar{valued: "--port -p --host --mode --config -c"}.parse(c.args)
	switch verb := at(o.operands, 0); {
	case o.has(informational + " -h -v"):
	case verb == "test" && c.name == "react-scripts":
		c.as("jest", c.args[1:])
	case verb == "test" || verb == "run" && c.name == "cypress":
		c.guessedSuite(c.act, c.Dir, o.operands[1:], jsLang)
	case c.name == "nest" && verb == "start":
		c.jsProgram(c.Dir, nil, c.Path("src/main.ts"))
	case c.name == "nest" && verb == "build":
		c.as("tsc", nil)
	case words("dev start serve preview").has(verb) || verb == "" && words("vite next").has(c.name):
		c.executes()
	default:
		c.checks(OnlyCompiled, jsLang, c.Dir)
	}
}

func isJSTest(file string) bool {
	name := path.Base(file)
	return slices.ContainsFunc([]string{".test.", ".spec.", "_test.", "_spec.", "-test.", "-spec."}, func(mark string) bool { return strings.Contains(name, mark) }) ||
		strings.Contains(file, "/__tests__/")
}
