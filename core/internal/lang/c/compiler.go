package c

import (
	"cmp"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/evidence"
	"github.com/portao-gate/portao/core/internal/tool"
)

// cc covers the C and C++ compilers, and ar.
func cc(c *tool.Call) {
	o := argv.Grammar{Valued: "-o -I -L -D -U -x -include -isystem -iquote -MF -MT -MQ " +
		"-framework -target -arch -isysroot --sysroot -Xlinker -Xclang"}.Parse(c.Arguments)
	c.Spares(evidence.OnlyCompiled)
	c.Complains("error", "^", "ld: ")
	if o.Has(argv.Informational + " -fsyntax-only -E -S -M -MM -###") {
		return
	}
	joined := func(option string) (values []string) {
		for _, flag := range o.Flags {
			if rest, ok := strings.CutPrefix(flag.Name, option); ok {
				values = append(values, rest+flag.Value)
			}
		}
		return values
	}
	named := argv.At(joined("-o"), 0)
	inputs, output := c.Paths(c.Dir, o.Operands), c.Path(cmp.Or(named, "a.out"))
	if c.Name == "ar" {
		inputs, output = c.Paths(c.Dir, argv.From(c.Arguments, 2)), c.Path(argv.At(c.Arguments, 1))
	}
	for _, dir := range c.Paths(c.Dir, joined("-L")) {
		for _, name := range joined("-l") {
			inputs = append(inputs, dir+"/lib"+name+".a", dir+"/lib"+name+".so")
		}
	}
	if !o.Has("-c") {
		c.VetoIf(evidence.FailedToLoad, "ld returned 1 exit status", "linker command failed")
	}
	for _, input := range inputs {
		if c.Failures().Broke(c.Disk.Real(input)) {
			c.Veto(evidence.FailedToLoad)
		}
	}
	includeDirs := slices.Concat(joined("-iquote"), joined("-I"), joined("-isystem"))
	s := settings{includeDirs: c.Paths(c.Dir, includeDirs), defines: joined("-D"), forced: c.Paths(c.Dir, o.Values("-include"))}
	c.Builds(func(r *tool.Run) {
		for _, input := range inputs {
			sources, output := r.BuiltInto(input), output
			if isSource(input) {
				sources = withHeaders(r, []string{input}, s)
			}
			if o.Has("-c") && named == "" {
				output = c.Path(disk.Stem(input) + ".o")
			}
			r.Built(output, sources...)
		}
	})
}
