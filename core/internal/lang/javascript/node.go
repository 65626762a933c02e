package javascript

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/evidence"
	"github.com/portao-gate/portao/core/internal/shell"
	"github.com/portao-gate/portao/core/internal/tool"
)

const nodeValued argv.Words = "-r --require --import --loader --experimental-loader -e --eval -p --print --input-type --env-file " +
	"-C --conditions --test-name-pattern --test-skip-pattern --test-reporter --test-reporter-destination --test-concurrency " +
	"--test-timeout --watch-path --tsconfig -P --project -O --compiler-options --run --ext --exec --ignore"

func node(c *tool.Call) {
	args := c.Arguments
	if c.Name == "tsx" && argv.At(args, 0) == "watch" {
		args = args[1:]
	}
	valued := nodeValued
	if c.Name == "nodemon" {
		valued += " -w --watch"
	}
	o := argv.Grammar{Valued: valued, Leading: true}.Parse(args)
	stdin, file := c.Stdin()
	preloads := o.Values("-r --require --import")
	c.VetoIf(evidence.NotStarted, c.Args[0]+": bad option")
	switch {
	case o.Has(argv.Informational + " -v -h"):
	case o.Has("-c --check"):
		c.Complains("Error", "Node.js v")
		c.Spares(evidence.OnlyChecked)
	case o.Has("--test"):
		jsSuite(c, "node", c.Dir, argv.Grammar{Valued: nodeValued}.Parse(args), preloads)
	case o.Has("--run"):
		packageScript(c, c.Dir, o.Value("--run"), o.Operands, false)
	case o.Has("--exec"):
		c.Script(o.Value("--exec")+" "+shell.Join(o.Operands), shell.Child{})
	case o.Has("-e --eval -p --print"):
		jsCode(c, c.Dir, o.Value("-e --eval -p --print"), o.Operands)
	case len(o.Operands) > 0 && o.Operands[0] != "-":
		jsProgram(c, c.Dir, preloads, c.Path(o.Operands[0]))
	case file != "":
		jsProgram(c, c.Dir, preloads, file)
	default:
		jsCode(c, c.Dir, stdin, nil)
	}
}

// newJavaScript returns a process whose entry points run for the given reason.
// A source that stands in for a compiled file counts only if that was built since its edit.
func newJavaScript(r *tool.Run, why evidence.Reason) *JavaScript {
	j := &JavaScript{Resolver: &Resolver{View: r.Disk}, Walk: r.Walk(why)}
	j.Loaded = func(file string, why evidence.Reason, via string) {
		if built := j.Built(file); built != "" {
			r.RanBuilt(file, transpiled, built)
		} else {
			r.Ran(file, why, via)
		}
	}
	return j
}

// transpiled is the name under which a TypeScript build is recorded, wherever it writes.
const transpiled = "/(javascript)"

func jsProgram(c *tool.Call, dir string, preloads []string, file string) {
	c.NoteScript(file)
	c.PatchScript(file)
	if !c.Disk.Exists(file) {
		c.VetoIf(evidence.NotStarted, "Cannot find module '"+c.Disk.Native(file)+"'", `Module not found "`)
	}
	if Unresolved(c.Outcome.Output) {
		c.Veto(evidence.FailedToLoad)
	}
	c.Runs(func(r *tool.Run) {
		r.RanArtefact(file)
		j := newJavaScript(r, evidence.RunDirectly)
		var entries []string
		for _, name := range preloads {
			entries = append(entries, j.Resolve(dir+"/x.js", name))
		}
		j.Script(append(entries, cmp.Or(j.File(file), file))...)
	})
}

func jsCode(c *tool.Call, dir, code string, args []string) {
	if strings.TrimSpace(code) == shell.Unknown {
		c.PipedIn()
		return
	}
	c.Runs(func(r *tool.Run) {
		if !Unresolved(r.Outcome.Output) && !(r.Said("[eval]:", "[stdin]:") && r.Said("\nSyntaxError") && !r.Said("at JSON.parse")) {
			newJavaScript(r, evidence.RunDirectly).Code(code, dir)
		}
	})
	c.InlineEdits(code, args)
}

// bunItself handles what bun does as a runtime, and reports false for what it does as a package manager.
func bunItself(c *tool.Call, dir string, o argv.Options) bool {
	switch verb := argv.At(o.Operands, 0); {
	case o.Has("-e --eval -p --print"):
		jsCode(c, dir, o.Value("-e --eval -p --print"), o.Operands)
	case verb == "test" && !o.Has("--filter -F"):
		tests := argv.Grammar{Valued: jsTestValued}.Parse(o.Operands[1:])
		jsSuite(c, "bun", dir, tests, tests.Values("--preload"))
	case verb == "-" || verb == "run" && argv.At(o.Operands, 1) == "-":
		stdin, _ := c.Stdin()
		jsCode(c, dir, stdin, nil)
	case verb == "build":
		c.As("esbuild", append(o.Operands[1:], "--bundle"))
	case isSource(verb):
		jsProgram(c, dir, o.Values("-r --preload"), c.Paths(dir, o.Operands)[0])
	default:
		return false
	}
	return true
}

func deno(c *tool.Call) {
	verb := argv.At(c.Arguments, 0)
	g := argv.Grammar{Valued: "-c --config --import-map --filter --cwd", Leading: verb != "test"}
	o := g.Parse(argv.From(c.Arguments, 1))
	if strings.HasPrefix(verb, "-") || isSource(verb) {
		verb, o = "run", g.Parse(c.Arguments)
	}
	c.VetoIf(evidence.FailedToLoad, "error: Type checking failed", "error: Module not found", "could not be parsed")
	switch {
	case o.Has(argv.Informational + " -h -V --no-run"):
	case (verb == "run" || verb == "serve") && len(o.Operands) > 0:
		jsProgram(c, c.Dir, nil, c.Path(o.Operands[0]))
	case verb == "eval":
		jsCode(c, c.Dir, argv.At(o.Operands, 0), nil)
	case verb == "test":
		jsSuite(c, "deno", c.Dir, o, nil)
	case verb == "task" && len(o.Operands) > 0:
		if pkg := ReadDeno(c.Disk, c.Dir); pkg.Script(o.Operands[0]) != "" {
			scriptBody(c, pkg, o.Operands[0], o.Operands[1:])
		} else {
			packageScript(c, c.Dir, o.Operands[0], o.Operands[1:], false)
		}
	default:
		c.Spares(evidence.OnlyChecked)
	}
}

// jsFramework covers tools whose servers load files on demand, so that starting one proves no file run.
func jsFramework(c *tool.Call) {
	o := argv.Grammar{Valued: "--port -p --host --mode --config -c"}.Parse(c.Arguments)
	switch verb := argv.At(o.Operands, 0); {
	case o.Has(argv.Informational + " -h -v"):
	case verb == "test" && c.Name == "react-scripts":
		c.As("jest", c.Arguments[1:])
	case verb == "test" || verb == "run" && c.Name == "cypress":
		c.GuessSuite(c.Dir, o.Operands[1:])
	case c.Name == "nest" && verb == "start":
		jsProgram(c, c.Dir, nil, c.Path("src/main.ts"))
	case c.Name == "nest" && verb == "build":
		c.As("tsc", nil)
	case argv.Words("dev start serve preview").Has(verb) || verb == "" && argv.Words("vite next").Has(c.Name):
		c.MayExecute()
	default:
		c.Checks(evidence.OnlyCompiled, c.Dir)
	}
}

func isJSTest(file string) bool {
	name := path.Base(file)
	return slices.ContainsFunc([]string{".test.", ".spec.", "_test.", "_spec.", "-test.", "-spec."}, func(mark string) bool { return strings.Contains(name, mark) }) ||
		strings.Contains(file, "/__tests__/")
}
