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

const goValued argv.Words = "-C -o -p -tags -ldflags -gcflags -asmflags -mod -modfile -overlay -buildmode -exec -toolexec -pgo " +
	"-run -skip -bench -benchtime -count -timeout -parallel -cpu -coverprofile -covermode -coverpkg -cpuprofile -memprofile " +
	"-blockprofile -mutexprofile -trace -outputdir -fuzz -fuzztime -list -shuffle -vet -f " +
	"-fuzzminimizetime -blockprofilerate -memprofilerate -mutexprofilefraction -compiler -gccgoflags -installsuffix -pkgdir"

// goComplaints are in whatever the go command prints when it fails.
var goComplaints = []string{".go:", "go: ", "vet: ", "# ", "package ", "stat ", "pattern ", "no Go files", "ld: ", "FAIL", "exit status"}

func goCommand(c *tool.Call) {
	dir, args := c.Dir, withSingleDashes(c.Arguments)
	if argv.At(args, 0) == "-C" {
		dir, args = c.Path(argv.At(args, 1)), argv.From(args, 2)
	}
	verb := argv.At(args, 0)
	o := argv.Grammar{Valued: goValued, Final: "-args", Leading: verb == "run" || verb == "tool"}.Parse(append(strings.Fields(c.Getenv("GOFLAGS")), argv.From(args, 1)...))
	if o.Has("-C") {
		dir = c.Path(o.Value("-C"))
	}
	tags := strings.FieldsFunc(o.Value("-tags"), isTagSeparator)
	if c.Getenv("CGO_ENABLED") != "0" {
		tags = append(tags, "cgo")
	}
	if o.Has("-race") {
		tags = append(tags, "race")
	}
	workspace, cross := c.Getenv("GOWORK") != "off", cmp.Or(c.Getenv("GOOS"), c.OS) != c.OS
	load := func(r *tool.Run) *Go { return newGo(r.Analysis, dir, tags, workspace) }
	if verb != "run" && verb != "tool" {
		c.Complains(goComplaints...)
	}
	switch {
	case o.Has("-n -h -help -list"):
	case verb == "run" && len(o.Operands) > 0:
		goRun(c, dir, o.Operands, load)
	case verb == "test" && !o.Has("-c"):
		goTestCall(c, dir, o, load)
		measureTests(c, dir, o, load)
	case (verb == "build" || verb == "install" || verb == "test") && !cross:
		c.Checks(evidence.OnlyCompiled, dir)
		checksTypes(c, dir, o.Operands, verb == "test", load)
		gobin := c.Getenv("GOBIN")
		c.Builds(func(r *tool.Run) { goBuild(r, load(r), verb, dir, o, gobin) })
	case verb == "env" && len(o.Operands) == 1:
		c.Print(cmp.Or(c.Getenv(o.Operands[0]), map[string]string{"GOOS": c.OS, "GOARCH": c.Arch, "GOPATH": c.Disk.Home + "/go"}[o.Operands[0]], shell.Unknown) + "\n")
	case verb == "list" && c.Captured() && len(o.Flags) == 0:
		goList(c, dir, o.Operands)
	case verb == "tool" && c.Knows(argv.At(o.Operands, 0)):
		c.Exec(shell.Child{Args: o.Operands, Dir: dir})
	case verb == "vet":
		c.Checks(evidence.OnlyChecked, dir)
		checksTypes(c, dir, o.Operands, true, load)
	}
}

// withSingleDashes turns each --flag into -flag, which Go's programs take for the same.
func withSingleDashes(args []string) []string {
	args = slices.Clone(args)
	for i, arg := range args {
		if strings.HasPrefix(arg, "--") && len(arg) > 2 {
			args[i] = arg[1:]
		}
	}
	return args
}

func isTagSeparator(r rune) bool { return r == ',' || r == ' ' }

func newGo(a *tool.Analysis, dir string, tags []string, workspace bool) *Go {
	g := &Go{Disk: a.Disk, OS: a.OS, Arch: a.Arch, Tags: tags}
	g.Load(a.Disk.Real(dir), workspace)
	return g
}

// goPattern is a folder, or with "/..." the packages below it.
type goPattern struct {
	dir       string
	recursive bool
}

func goPatterns(a *tool.Analysis, g *Go, dir string, names []string) (patterns []goPattern) {
	if len(names) == 0 {
		names = []string{"."}
	}
	for _, name := range names {
		name, recursive := strings.CutSuffix(name, "...")
		folder := g.Dir(strings.TrimSuffix(name, "/"))
		if strings.HasPrefix(name, ".") || a.Disk.IsAbs(name) {
			folder = shell.Resolve(a.Disk, dir, name)
		} else if name == "all" || name == "work" {
			for _, module := range g.Workspace {
				patterns = append(patterns, goPattern{module, true})
			}
		}
		if folder != "" && shell.Known(folder) {
			patterns = append(patterns, goPattern{a.Disk.Real(folder), recursive})
		}
	}
	return patterns
}

// goMatches reports whether a pattern selects a folder. "..." stops at another module, unless go.work has it.
func goMatches(a *tool.Analysis, g *Go, p goPattern, dir string) bool {
	inside, ok := a.Disk.Rel(p.dir, dir)
	if !ok || inside != "" && !p.recursive {
		return false
	}
	for part := range strings.SplitSeq(inside, "/") {
		if strings.HasPrefix(part, ".") || strings.HasPrefix(part, "_") || part == "testdata" || part == "vendor" {
			return false
		}
	}
	module := path.Dir(a.Disk.Nearest(dir, "go.mod"))
	return module == "." || slices.Contains(g.Workspace, module) || inside == "" && g.Requires(module)
}

// goDirs returns the folders that patterns select and that hold a file with the suffix.
func goDirs(a *tool.Analysis, g *Go, patterns []goPattern, suffix string) (dirs []string) {
	for _, p := range patterns {
		files := a.Disk.Files(p.dir)
		if p.recursive {
			files, _ = a.Disk.Walk(p.dir, tool.MaxListed)
		}
		for _, file := range files {
			if dir := path.Dir(file); strings.HasSuffix(file, suffix) && argv.At(dirs, len(dirs)-1) != dir && goMatches(a, g, p, dir) {
				dirs = append(dirs, dir)
			}
		}
	}
	return dirs
}

func goList(c *tool.Call, dir string, names []string) {
	g := newGo(c.Analysis, dir, nil, true)
	var packages []string
	for _, dir := range goDirs(c.Analysis, g, goPatterns(c.Analysis, g, dir, names), ".go") {
		packages = append(packages, g.ImportPath(dir))
	}
	if g.Module != "" {
		c.Print(argv.Lines(packages))
	}
}

// goTarget returns the package that "go run" or "go build" is given as files, or else nil.
func goTarget(a *tool.Analysis, g *Go, dir string, operands []string) *GoPackage {
	n := slices.IndexFunc(append(slices.Clip(operands), ""), func(name string) bool { return !isSource(name) })
	if n == 0 {
		return nil
	}
	return g.Named(a.Paths(dir, operands[:n]))
}

// goClosure returns the files that a package is built from, or nothing if the output shows that it did not compile.
func goClosure(r *tool.Run, g *Go, root *GoPackage, withTests bool) (files []string) {
	g.Closure(root, withTests, map[string]bool{root.Dir: true}, func(pkg, via *GoPackage) bool {
		if files = append(files, pkg.Files...); withTests && via == nil {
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
	for line := range strings.Lines(a.Outcome.Output) {
		name, rest, ok := strings.Cut(line, ".go:")
		position, message, _ := strings.Cut(strings.TrimSpace(rest), " ")
		// A linter ends its line with its own name in brackets; a test's log is indented, and has no column.
		if !ok || strings.Count(position, ":") != 2 || line[0] == ' ' || line[0] == '\t' ||
			strings.HasSuffix(message, ")") && !strings.Contains(message[strings.LastIndex(message, "(")+1:], " ") && !a.Said("\n# ", "[build failed]") && !strings.HasPrefix(a.Outcome.Output, "# ") {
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
	if name := c.ProgramName(operands[0]); strings.Contains(operands[0], "@") || !strings.HasPrefix(operands[0], ".") && c.Sparing(name) == evidence.OnlyChecked {
		if c.Knows(name) {
			c.Exec(shell.Child{Args: append([]string{name}, operands[1:]...), Dir: dir})
		}
		return
	}
	c.MustShow(&runSigns)
	c.Runs(func(r *tool.Run) {
		g := load(r)
		root := goTarget(r.Analysis, g, dir, operands)
		if patterns := goPatterns(r.Analysis, g, dir, operands[:1]); root == nil && len(patterns) == 1 && goMatches(r.Analysis, g, patterns[0], patterns[0].dir) {
			root = g.Package(patterns[0].dir)
			ghosts(r, root.Dir, evidence.RunDirectly)
		}
		if root != nil && goClosure(r, g, root, false) != nil {
			newProcess(r, g).start(root)
		}
	})
	serveMain(c, dir, operands[0])
}

// ghosts clears the dirty files of a folder that were never on disk, as in events made by hand.
func ghosts(r *tool.Run, dir string, why evidence.Reason) {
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
		noteBuilt(r, g, root, output, goClosure(r, g, root, verb == "test"))
	}
}

// goSources guesses a program's package by convention: cmd/NAME, or the module of that name.
func goSources(r *tool.Run, program string) []string {
	followHandlers(r, program)
	g := newGo(r.Analysis, path.Dir(program), []string{"cgo"}, true)
	name := strings.TrimSuffix(path.Base(program), ".exe")
	for _, dir := range []string{g.Module + "/cmd/" + name, g.Module} {
		if g.Module != "" && path.Base(g.ImportPath(dir)) == name && g.Package(dir).IsMain {
			return called(r, g, g.Package(dir), goClosure(r, g, g.Package(dir), false))
		}
	}
	return nil
}
