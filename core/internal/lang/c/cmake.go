package c

import (
	"cmp"
	"regexp"

	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/tool"
)

func cmake(c *tool.Call) {
	o := argv.Grammar{Valued: "-S -B -G -D -U -C -T -A --toolchain --install-prefix --build --config --preset", Lists: "-t --target"}.Parse(c.Arguments)
	c.Complains("Error", "error")
	switch {
	case o.Has(argv.Informational + " -E -P --install"):
	case o.Has("--build"):
		findBuildFolder(c.Analysis, c.Path(o.Value("--build"))).build(c, o.Values("-t --target"))
	default:
		noteSetUp(c, c.Folder(o.Value("-B")), c.Folder(cmp.Or(o.Value("-S"), argv.At(o.Operands, 0))))
	}
}

var ctestSigns = tool.Signs{
	Runner:  "ctest",
	Counted: tool.Marks{"Test %s Passed", "***Failed", "***Exception", "***Timeout", "%d% tests passed", "(Failed)", "(SEGFAULT)"},
	Stopped: tool.Marks{"***Not Run", "(Not Run)"},
	Empty:   tool.Marks{"No tests were found", "No test configuration file"},
}

const ctestValued argv.Words = "--test-dir -R --tests-regex -E --exclude-regex -L --label-regex -LE --label-exclude -j -C --build-config " +
	"--preset --timeout --repeat --output-junit -O --output-log"

func ctest(c *tool.Call) {
	o := argv.Grammar{Valued: ctestValued}.Parse(c.Arguments)
	if o.Has(argv.Informational + " -N --show-only") {
		return
	}
	c.MustShow(&ctestSigns)
	build := c.Folder(o.Value("--test-dir"))
	c.Runs(func(r *tool.Run) {
		p := readCMake(r.Disk, cmp.Or(findBuildFolder(r.Analysis, build).source, r.ProjectDir(build)))
		for _, t := range p.tests {
			selected, _ := regexp.MatchString(o.Value("-R --tests-regex"), t.name)
			excluded, _ := regexp.MatchString(cmp.Or(o.Value("-E --exclude-regex"), "$."), t.name)
			if selected && !excluded && r.LinesWith(" "+t.name+" ", "Not Run") == 0 {
				p.ranTest(r, t, build)
			}
		}
	})
}
