package javascript

import (
	"cmp"
	"path"
	"strings"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/evidence"
	"github.com/portao-gate/portao/core/internal/serve"
	"github.com/portao-gate/portao/core/internal/shell"
	"github.com/portao-gate/portao/core/internal/substr"
	"github.com/portao-gate/portao/core/internal/tool"
)

// nodeValued is the options of node, and of the programs that stand in for it, that take a value.
const nodeValued argv.Words = "-r --require --import --loader --experimental-loader -e --eval -p --print --input-type --env-file " +
	"--env-file-if-exists -C --conditions --test-name-pattern --test-skip-pattern --test-reporter --test-reporter-destination " +
	"--test-concurrency --test-shard --test-timeout --watch-path --allow-fs-read --allow-fs-write --cpu-prof-dir --cpu-prof-name " +
	"--diagnostic-dir --disable-warning --dns-result-order --experimental-default-type --heap-prof-dir --heap-prof-name " +
	"--redirect-warnings --report-dir --title --unhandled-rejections --run --tsconfig -P --project -O --compiler-options --ext --exec --ignore"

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
	if c.Shows(tool.Marks{"node: bad option", "^" + c.Args[0] + ": -", "^" + c.Args[0] + ": %s: not found"}) {
		c.Veto(evidence.NotStarted)
	}
	for _, name := range preloads {
		c.VetoIf(evidence.NotStarted, "Cannot find module '"+name+"'", "Cannot find package '"+name+"'", "internal/preload")
	}
	switch {
	case o.Has(argv.Informational + " -v -h"):
	case o.Has("-c --check"):
		c.Complains("Error", "Node.js v")
		c.Spares(evidence.OnlyChecked)
	case o.Has("--test"):
		nodeTest.suite(c.Dir, args).describe(c)
	case o.Has("--run"):
		packageScript(c, c.Dir, o.Value("--run"), o.Operands, false)
	case o.Has("--exec"):
		serve.Watch(c, o.Value("--exec")+" "+shell.Join(o.Operands), o.Values("-w --watch"))
	case o.Has("-e --eval -p --print"):
		jsCode(c, c.Dir, o.Value("-e --eval -p --print"), o.Operands)
	case len(o.Operands) > 0 && o.Operands[0] != "-":
		jsProgram(c, c.Dir, preloads, c.Path(o.Operands[0]), o.Operands[1:])
	case file != "":
		jsProgram(c, c.Dir, preloads, file, nil)
	default:
		jsCode(c, c.Dir, stdin, nil)
	}
}

// transpiled is the name under which a TypeScript build is recorded, wherever it writes.
const transpiled = "/(javascript)"

func jsProgram(c *tool.Call, dir string, preloads []string, file string, args []string) {
	if name := installedTool(c, file); name != "" {
		c.As(name, args)
		return
	}
	c.NoteScript(file)
	c.PatchScript(file)
	if !c.Disk.Exists(file) {
		c.VetoIf(evidence.NotStarted, "Cannot find module '"+c.Disk.Native(file)+"'", `Module not found "`)
	}
	if unresolved(c.Outcome.Output) || c.Said("code: 'ERR_MODULE_NOT_FOUND'") && !c.Said("Error") {
		c.Veto(evidence.FailedToLoad)
	}
	if c.Shows(runtimeRefusals) || diedInLoader(c) {
		c.Veto(evidence.NotStarted)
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
	serveProgram(c, file)
	c.MayStartTests(cmp.Or(c.Disk.First(path.Dir(file), path.Base(file)+".js"), file), args, startsRunner)
}

// startsRunner reports whether a script names a test runner or starts the files that it finds, and has no tests of its own.
func startsRunner(source string) bool {
	startsEach := strings.Contains(source, "child_process") && substr.ContainsAny(source, "readdir", "globSync")
	return (startsEach || substr.ContainsAny(source, "--test", "mocha", "jest", "vitest", "jasmine", "run test")) &&
		!substr.ContainsAny(source, "describe(", " it(", "\nit(", "\ntest(")
}

// runtimeRefusals are what Node, Bun and Deno say of an option or a config.
var runtimeRefusals = tool.Marks{
	"^error: preload not found", "failed to load bunfig", "^while reading config", "^Usage: deno ",
	"ERR_INVALID_PACKAGE_CONFIG", "^path: '%spackage.json'",
}

// diedInLoader reports whether Node crashed while it loaded modules, and its report names none of the project's.
func diedInLoader(c *tool.Call) bool {
	crashed := c.Said("\nNode.js v") && c.Said("node:internal/modules/")
	opensWithCrash := c.OpensWith(tool.Marks{"^node:%s:%d$", "/node_modules/%s:%d$"})
	return crashed && opensWithCrash && !c.HasOwnFrame() && !c.Said("Require stack:")
}

// installedTool returns the known program that a script in node_modules is, as in "node node_modules/jest/bin/jest.js", or "".
func installedTool(c *tool.Call, file string) string {
	at := strings.LastIndex(file, "/node_modules/")
	if at < 0 {
		return ""
	}
	// The script is named after the program, or else its package or that package's scope is.
	inside := strings.Split(file[at+len("/node_modules/"):], "/")
	for _, name := range []string{strings.TrimPrefix(disk.Stem(file), "_"), strings.TrimSuffix(strings.TrimPrefix(inside[0], "@"), "-cli")} {
		if name != c.Name && name != "test" && c.Knows(name) {
			return name
		}
	}
	return ""
}

func jsCode(c *tool.Call, dir, code string, args []string) {
	if strings.TrimSpace(code) == shell.Unknown {
		c.PipedIn()
		return
	}
	c.Runs(func(r *tool.Run) {
		didNotParse := r.Said("[eval]:", "[stdin]:") && r.Said("\nSyntaxError") && !r.Said("at JSON.parse")
		if !unresolved(r.Outcome.Output) && !didNotParse {
			newJavaScript(r, evidence.RunDirectly).Code(code, dir)
		}
	})
	serve.Script(c, func() (string, string) { return code, "" })
	c.InlineEdits(code, args)
}

// bunItself handles what bun does as a runtime, and reports false for what it does as a package manager.
func bunItself(c *tool.Call, dir string, o argv.Options) bool {
	switch verb := argv.At(o.Operands, 0); {
	case o.Has("-e --eval -p --print"):
		jsCode(c, dir, o.Value("-e --eval -p --print"), o.Operands)
	case verb == "test" && !o.Has("--filter -F"):
		bunTest.suite(dir, o.Operands[1:]).describe(c)
	case verb == "-" || verb == "run" && argv.At(o.Operands, 1) == "-":
		stdin, _ := c.Stdin()
		jsCode(c, dir, stdin, nil)
	case verb == "build":
		c.As("esbuild", append(o.Operands[1:], "--bundle"))
	case isSource(verb):
		jsProgram(c, dir, o.Values("-r --preload"), c.Paths(dir, o.Operands)[0], o.Operands[1:])
	default:
		return false
	}
	return true
}

// jsFramework covers the commands of frameworks that have no row of their own.
func jsFramework(c *tool.Call) {
	o := argv.Grammar{Valued: "--port -p --host --mode --config -c"}.Parse(c.Arguments)
	switch verb := argv.At(o.Operands, 0); {
	case o.Has(argv.Informational + " -h -v"):
	case verb == "test" && c.Name == "react-scripts":
		c.As("jest", c.Arguments[1:])
	case verb == "test" || verb == "run" && c.Name == "cypress":
		c.GuessSuite(c.Dir, o.Operands[1:])
	case c.Name == "nest" && verb == "start":
		jsProgram(c, c.Dir, nil, c.Path("src/main.ts"), nil)
	case c.Name == "nest" && verb == "build":
		c.As("tsc", nil)
	case argv.Words("start serve").Has(verb) && argv.Words("react-scripts ng webpack").Has(c.Name):
		bundlerServer(c)
	case argv.Words("dev start serve preview").Has(verb):
		c.MayExecute()
	default:
		c.Checks(evidence.OnlyCompiled, c.Dir)
	}
}
