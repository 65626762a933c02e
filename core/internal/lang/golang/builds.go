package golang

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/evidence"
	"github.com/portao-gate/portao/core/internal/shell"
	"github.com/portao-gate/portao/core/internal/tool"
)

// This file follows the programs that "go run", "go build" and "go install" make.

// goClosure returns the files that a package is built from, or nothing if the output shows that it did not compile.
func goClosure(r *tool.Run, g *Go, root *GoPackage, withTests bool) (files []string) {
	g.Closure(root, withTests, map[string]bool{root.Dir: true}, func(pkg, via *GoPackage) bool {
		files = append(files, pkg.Files...)
		if withTests && via == nil {
			files = append(files, pkg.Tests...)
		}
		return true
	})
	if goBroke(r.Analysis, files) {
		for _, file := range files {
			r.Miss(file, evidence.FailedToLoad)
		}
		return nil
	}
	return files
}

// goBroke reports whether the compiler complained of one of the files, as in "./main.go:3:15: undefined: x".
func goBroke(a *tool.Analysis, files []string) bool {
	if !a.Said(".go:") {
		return false
	}
	compilerSpoke := a.Said("\n# ", "[build failed]") || strings.HasPrefix(a.Outcome.Output, "# ")
	for line := range strings.Lines(a.Outcome.Output) {
		name, rest, ok := strings.Cut(line, ".go:")
		position, message, _ := strings.Cut(strings.TrimSpace(rest), " ")
		// A test's log is indented, and has no column.
		if !ok || strings.Count(position, ":") != 2 || line[0] == ' ' || line[0] == '\t' {
			continue
		}
		// A linter ends its line with its own name in brackets.
		endsInName := strings.HasSuffix(message, ")") && !strings.Contains(message[strings.LastIndex(message, "(")+1:], " ")
		if endsInName && !compilerSpoke {
			continue
		}
		suffix := a.Disk.Abs("/", name[strings.LastIndex(name, " ")+1:]+".go")
		if slices.ContainsFunc(files, func(file string) bool { return strings.HasSuffix(file, suffix) }) {
			return true
		}
	}
	return false
}

// runSigns rests on the go command reporting the status of a program that fails. Its own errors are listed for when the status is hidden.
var runSigns = tool.Signs{
	Runner:  "go run",
	Summary: tool.Marks{"^exit status %d", "^signal: "},
	Stopped: tool.Marks{
		"is not a main package", "go.mod file not found", "no required module provides", "missing go.sum entry", "function main is undeclared",
		"import cycle not allowed", "build constraints exclude all", "cannot find main module", "is not in std", "directory not found",
		"updates to go.mod needed", "^go: %srequires", "^go: errors parsing", "^go: inconsistent", "^go: cannot", "go help run", "^no Go files",
	},
	Open: true,
	Own:  "1 2",
}

func goRun(c *tool.Call, dir string, operands []string, load func(*tool.Run) *Go) {
	name := c.ProgramName(operands[0])
	hasVersion, isLocal := strings.Contains(operands[0], "@"), strings.HasPrefix(operands[0], ".")
	if hasVersion || !isLocal && c.Sparing(name) == evidence.OnlyChecked {
		if c.Knows(name) {
			c.Exec(shell.Child{Args: append([]string{name}, operands[1:]...), Dir: dir})
		}
		return
	}
	c.MustShow(&runSigns)
	if c.Misused() {
		c.Veto(evidence.NotStarted)
	}
	c.Runs(func(r *tool.Run) {
		g := load(r)
		root := goTarget(r.Analysis, g, dir, operands)
		patterns := goPatterns(r.Analysis, g, dir, operands[:1])
		if root == nil && len(patterns) == 1 && goMatches(r.Analysis, g, patterns[0], patterns[0].dir) {
			root = g.Package(patterns[0].dir)
			clearNotOnDisk(r, root.Dir, evidence.RunDirectly)
		}
		if root != nil && goClosure(r, g, root, false) != nil {
			p := newProcess(r, g)
			p.graph.Arguments, p.graph.CommandLine = operands, operands
			p.start(root)
		}
	})
	serveMain(c, dir, operands[0])
}

// clearNotOnDisk clears the dirty files of a folder that were never on disk, as in events made by hand.
func clearNotOnDisk(r *tool.Run, dir string, why evidence.Reason) {
	for _, file := range r.Unsettled() {
		if path.Dir(file) == dir && !r.Disk.Exists(file) {
			r.Ran(file, why, "")
		}
	}
}

func goBuild(r *tool.Run, g *Go, verb, dir string, o argv.Options, gobin string) {
	var roots []*GoPackage
	if root := goTarget(r.Analysis, g, dir, o.Operands); root != nil {
		roots = append(roots, root)
	} else if patterns := goPatterns(r.Analysis, g, dir, o.Operands); verb == "install" || o.Has("-o") || len(patterns) == 1 && !patterns[0].recursive {
		for _, dir := range goDirs(r.Analysis, g, patterns, ".go") {
			roots = append(roots, g.Tested(dir))
		}
	}
	for _, root := range roots {
		name := path.Base(cmp.Or(g.ImportPath(root.Dir), root.Dir))
		if strings.Trim(name, "0123456789") == "v" {
			name = path.Base(path.Dir(g.ImportPath(root.Dir)))
		}
		if isSource(argv.At(o.Operands, 0)) {
			name = disk.Stem(o.Operands[0])
		}
		output := shell.Resolve(r.Disk, dir, cmp.Or(o.Value("-o"), "."))
		switch {
		case verb == "test":
			name += ".test"
		case !root.IsMain:
			continue
		case verb == "install":
			output = cmp.Or(gobin, r.Disk.Home+"/go/bin")
		}
		if !o.Has("-o") || strings.HasSuffix(o.Value("-o"), "/") || r.Disk.IsDir(output) {
			output += "/" + name
		}
		noteBuilt(r, root, output, goClosure(r, g, root, verb == "test"))
	}
}

// noteBuilt records a build. Whether the program calls a changed function depends on what it is then asked to do.
func noteBuilt(r *tool.Run, root *GoPackage, output string, files []string) {
	isTests := slices.ContainsFunc(files, isTest)
	for _, file := range files {
		if t := r.Tracked(file); t != nil && !isTests && len(r.ChangedIn(t)) > 0 {
			r.BuiltFrom(output, root.Dir, file)
		} else {
			r.Built(output, file)
		}
	}
}

// followBuilt clears the files of a program whose changed functions the step leads to.
func followBuilt(r *tool.Run, program string) {
	for dir, built := range r.BuiltByEntry(program) {
		g := newGo(r.Analysis, dir, []string{"cgo"}, true)
		root := g.Package(dir)
		for _, file := range called(r, g, root, goClosure(r, g, root, false)) {
			if slices.Contains(built, r.Disk.Real(file)) {
				r.Ran(file, evidence.BuiltInto, program)
			}
		}
	}
}

// goSources guesses a program's package by convention: cmd/NAME, or the module of that name.
func goSources(r *tool.Run, program string) []string {
	followBuilt(r, program)
	g := newGo(r.Analysis, path.Dir(program), []string{"cgo"}, true)
	name := strings.TrimSuffix(path.Base(program), ".exe")
	for _, dir := range []string{g.Module + "/cmd/" + name, g.Module} {
		if g.Module != "" && path.Base(g.ImportPath(dir)) == name && g.Package(dir).IsMain {
			return called(r, g, g.Package(dir), goClosure(r, g, g.Package(dir), false))
		}
	}
	return nil
}
