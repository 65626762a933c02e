package tool

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/shell"
	"github.com/portao-gate/portao/core/internal/tool/imports"
)

const goValued words = "-C -o -p -tags -ldflags -gcflags -asmflags -mod -modfile -overlay -buildmode -exec -toolexec -pgo " +
	"-run -skip -bench -benchtime -count -timeout -parallel -cpu -coverprofile -covermode -coverpkg -cpuprofile -memprofile " +
	"-blockprofile -mutexprofile -trace -outputdir -fuzz -fuzztime -list -shuffle -vet -f"

// goComplaints are in whatever the go command prints when it fails.
var goComplaints = []string{".go:", "go: ", "vet: ", "# ", "package ", "stat ", "pattern ", "no Go files", "ld: ", "FAIL", "exit status"}

func goCommand(c *call) {
	dir, args := c.Dir, slices.Clone(c.args)
	if at(args, 0) == "-C" {
		dir, args = c.Path(at(args, 1)), from(args, 2)
	}
	verb := at(args, 0)
	for i, arg := range args {
		if strings.HasPrefix(arg, "--") && len(arg) > 2 {
			args[i] = arg[1:]
		}
	}
	o := grammar{valued: goValued, final: "-args", leading: verb == "run" || verb == "tool"}.parse(append(strings.Fields(c.Getenv("GOFLAGS")), from(args, 1)...))
	if o.has("-C") {
		dir = c.Path(o.value("-C"))
	}
	tags := strings.FieldsFunc(o.value("-tags"), func(r rune) bool { return r == ',' || r == ' ' })
	if c.Getenv("CGO_ENABLED") != "0" {
		tags = append(tags, "cgo")
	}
	if o.has("-race") {
		tags = append(tags, "race")
	}
	workspace, cross := c.Getenv("GOWORK") != "off", cmp.Or(c.Getenv("GOOS"), c.OS) != c.OS
	load := func(r *resolver) *imports.Go { return r.newGo(dir, tags, workspace) }
	if verb != "run" && verb != "tool" {
		c.Complains(goComplaints...)
	}
	switch {
	case o.has("-n -h -help -list"):
	case verb == "run" && len(o.operands) > 0:
		c.goRun(dir, o.operands, load)
	case verb == "test" && !o.has("-c"):
		c.goTestCall(dir, o, load)
	case (verb == "build" || verb == "install" || verb == "test") && !cross:
		c.checks(OnlyCompiled, goLang, dir)
		gobin := c.Getenv("GOBIN")
		c.builds(goLang, func(r *resolver) { r.goBuild(load(r), verb, dir, o, gobin) })
	case verb == "env" && len(o.operands) == 1:
		c.Print(cmp.Or(c.Getenv(o.operands[0]), map[string]string{"GOOS": c.OS, "GOARCH": c.Arch, "GOPATH": c.Disk.Home + "/go"}[o.operands[0]], shell.Unknown) + "\n")
	case verb == "list" && c.Captured() && len(o.flags) == 0:
		c.goList(dir, o.operands)
	case verb == "tool" && c.tool(at(o.operands, 0)) != nil:
		c.Exec(shell.Child{Args: o.operands, Dir: dir})
	case verb == "vet":
		c.checks(OnlyChecked, goLang, dir)
	}
}

func gotestsum(c *call) {
	o := grammar{valued: "-f --format --junitfile --jsonfile --packages --hide-summary"}.parse(c.args)
	if !o.has(informational) && at(o.own(), 0) != "tool" {
		args := append(slices.Clone(o.operands), strings.Fields(o.value("--packages"))...)
		if len(args) == 0 {
			args = []string{"./..."}
		}
		c.Showed("gotestsum", c.linesWith("DONE ", " tests"))
		c.as("go", append([]string{"test"}, args...))
	}
}

func (a *Analysis) newGo(dir string, tags []string, workspace bool) *imports.Go {
	g := &imports.Go{Disk: a.Disk, OS: a.OS, Arch: a.Arch, Tags: tags}
	g.Load(a.Disk.Real(dir), workspace)
	return g
}

// goPattern is a folder, or with "/..." the packages below it.
type goPattern struct {
	dir       string
	recursive bool
}

func (a *Analysis) goPatterns(g *imports.Go, dir string, names []string) (patterns []goPattern) {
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
func (a *Analysis) goMatches(g *imports.Go, p goPattern, dir string) bool {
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
func (a *Analysis) goDirs(g *imports.Go, patterns []goPattern, suffix string) (dirs []string) {
	for _, p := range patterns {
		files := a.Disk.Files(p.dir)
		if p.recursive {
			files, _ = a.Disk.Walk(p.dir, maxListed)
		}
		for _, file := range files {
			if dir := path.Dir(file); strings.HasSuffix(file, suffix) && at(dirs, len(dirs)-1) != dir && a.goMatches(g, p, dir) {
				dirs = append(dirs, dir)
			}
		}
	}
	return dirs
}

func (c *call) goList(dir string, names []string) {
	g := c.newGo(dir, nil, true)
	var packages []string
	for _, dir := range c.goDirs(g, c.goPatterns(g, dir, names), ".go") {
		packages = append(packages, g.ImportPath(dir))
	}
	if g.Module != "" {
		c.Print(lines(packages))
	}
}

// goTarget returns the package that "go run" or "go build" is given as files, or else nil.
func (a *Analysis) goTarget(g *imports.Go, dir string, operands []string) *imports.GoPackage {
	n := slices.IndexFunc(append(slices.Clip(operands), ""), func(name string) bool { return !goLang.has(name) })
	if n == 0 {
		return nil
	}
	return g.Named(a.paths(dir, operands[:n]))
}

// goClosure returns the files that a package is built from, or nothing if the output shows that it did not compile.
func (r *resolver) goClosure(g *imports.Go, root *imports.GoPackage, withTests bool) (files []string) {
	g.Closure(root, withTests, map[string]bool{root.Dir: true}, func(pkg, via *imports.GoPackage) bool {
		if files = append(files, pkg.Files...); withTests && via == nil {
			files = append(files, pkg.Tests...)
		}
		return true
	})
	if r.goBroke(files) {
		for _, file := range files {
			r.miss(file, FailedToLoad)
		}
		return nil
	}
	return files
}

// goBroke reports whether the compiler complained of one of the files, as in "./main.go:3:15: undefined: x".
func (a *Analysis) goBroke(files []string) bool {
	if !a.said(".go:") {
		return false
	}
	for line := range strings.Lines(a.outcome.Output) {
		name, rest, ok := strings.Cut(line, ".go:")
		position, message, _ := strings.Cut(strings.TrimSpace(rest), " ")
		// A linter ends its line with its own name in brackets; a test's log is indented, and has no column.
		if !ok || strings.Count(position, ":") != 2 || line[0] == ' ' || line[0] == '\t' ||
			strings.HasSuffix(message, ")") && !strings.Contains(message[strings.LastIndex(message, "(")+1:], " ") && !a.said("\n# ", "[build failed]") && !strings.HasPrefix(a.outcome.Output, "# ") {
			continue
		}
		suffix := a.Disk.Abs("/", name[strings.LastIndex(name, " ")+1:]+".go")
		if slices.ContainsFunc(files, func(file string) bool { return strings.HasSuffix(file, suffix) }) {
			return true
		}
	}
	return false
}

func (c *call) goRun(dir string, operands []string, load func(*resolver) *imports.Go) {
	if name := programName(operands[0]); strings.Contains(operands[0], "@") || !strings.HasPrefix(operands[0], ".") && c.tool(name) == spares(OnlyChecked) {
		if c.tool(name) != nil {
			c.Exec(shell.Child{Args: append([]string{name}, operands[1:]...), Dir: dir})
		}
		return
	}
	c.Showed("go run", c.linesWith("exit status "))
	c.vetoIf(NotStarted, "is not a main package", "go.mod file not found", "no required module provides", "missing go.sum entry",
		"function main is undeclared", "import cycle not allowed", "build constraints exclude all", "cannot find main module",
		"is not in std", "directory not found", "updates to go.mod needed", "go: go.mod requires go")
	c.runs(goLang, func(r *resolver) {
		g := load(r)
		root := r.goTarget(g, dir, operands)
		if patterns := r.goPatterns(g, dir, operands[:1]); root == nil && len(patterns) == 1 && r.goMatches(g, patterns[0], patterns[0].dir) {
			root = g.Package(patterns[0].dir)
			r.ghosts(root.Dir, RunDirectly)
		}
		if root != nil {
			for _, file := range r.goClosure(g, root, false) {
				r.ran(file, BuiltInto, root.Dir)
			}
		}
	})
}

// ghosts clears the dirty files of a folder that were never on disk, as in events made by hand.
func (r *resolver) ghosts(dir string, why Reason) {
	for _, file := range r.candidates(r.lang) {
		if path.Dir(file) == dir && !r.Disk.Exists(file) {
			r.ran(file, why, "")
		}
	}
}

func (r *resolver) goBuild(g *imports.Go, verb, dir string, o options, gobin string) {
	var roots []*imports.GoPackage
	if root := r.goTarget(g, dir, o.operands); root != nil {
		roots = append(roots, root)
	} else if patterns := r.goPatterns(g, dir, o.operands); verb == "install" || o.has("-o") || len(patterns) == 1 && !patterns[0].recursive {
		for _, dir := range r.goDirs(g, patterns, ".go") {
			roots = append(roots, g.Tested(dir))
		}
	}
	for _, root := range roots {
		name := path.Base(cmp.Or(g.ImportPath(root.Dir), root.Dir))
		if strings.Trim(name, "0123456789") == "v" {
			name = path.Base(path.Dir(g.ImportPath(root.Dir)))
		}
		if goLang.has(at(o.operands, 0)) {
			name = disk.Stem(o.operands[0])
		}
		output := shell.Resolve(r.Disk, dir, cmp.Or(o.value("-o"), "."))
		switch {
		case verb == "test":
			name += ".test"
		case !root.IsMain:
			continue
		case verb == "install":
			output = cmp.Or(gobin, r.Disk.Home+"/go/bin")
		}
		if !o.has("-o") || strings.HasSuffix(o.value("-o"), "/") || r.Disk.IsDir(output) {
			output += "/" + name
		}
		r.built(output, r.goClosure(g, root, verb == "test")...)
	}
}

// goSources guesses a program's package by convention: cmd/NAME, or the module of that name.
func (r *resolver) goSources(program string) []string {
	g := r.newGo(path.Dir(program), []string{"cgo"}, true)
	name := strings.TrimSuffix(path.Base(program), ".exe")
	for _, dir := range []string{g.Module + "/cmd/" + name, g.Module} {
		if g.Module != "" && path.Base(g.ImportPath(dir)) == name && g.Package(dir).IsMain {
			return r.goClosure(g, g.Package(dir), false)
		}
	}
	return nil
}
