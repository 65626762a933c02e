package golang

import (
	"cmp"
	"slices"
	"strings"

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
	grammar := argv.Grammar{Valued: goValued, Final: "-args", Leading: verb == "run" || verb == "tool"}
	o := grammar.Parse(append(strings.Fields(c.Getenv("GOFLAGS")), argv.From(args, 1)...))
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
		defaults := map[string]string{"GOOS": c.OS, "GOARCH": c.Arch, "GOPATH": c.Disk.Home + "/go"}
		c.Print(cmp.Or(c.Getenv(o.Operands[0]), defaults[o.Operands[0]], shell.Unknown) + "\n")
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
