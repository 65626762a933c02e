package c

import (
	"cmp"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/evidence"
	"github.com/portao-gate/portao/core/internal/shell"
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
	named := argv.At(joined(o, "-o"), 0)
	inputs, output := c.Paths(c.Dir, o.Operands), c.Path(cmp.Or(named, "a.out"))
	if c.Name == "ar" {
		inputs, output = c.Paths(c.Dir, argv.From(c.Arguments, 2)), c.Path(argv.At(c.Arguments, 1))
	}
	for _, dir := range c.Paths(c.Dir, joined(o, "-L")) {
		for _, name := range joined(o, "-l") {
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
	includeDirs := slices.Concat(joined(o, "-iquote"), joined(o, "-I"), joined(o, "-isystem"))
	s := settings{includeDirs: c.Paths(c.Dir, includeDirs), defines: joined(o, "-D"), forced: c.Paths(c.Dir, o.Values("-include"))}
	c.Builds(func(r *tool.Run) {
		if !o.Has("-c") {
			link(r, output, inputs, s, c.Name != "ar" && !o.Has("-shared -dynamiclib -r"))
			return
		}
		for _, input := range inputs {
			link(r, c.Path(cmp.Or(named, disk.Stem(input)+".o")), []string{input}, s, false)
		}
	})
}

// joined returns the values of an option, which may be written onto it as in -Iinclude.
func joined(o argv.Options, option string) (values []string) {
	for _, flag := range o.Flags {
		if rest, ok := strings.CutPrefix(flag.Name, option); ok {
			values = append(values, rest+flag.Value)
		}
	}
	return values
}

// link says that the step made an object, a library or a program from some sources and earlier results.
func link(r *tool.Run, output string, inputs []string, s settings, isProgram bool) {
	sourcesOf := tool.SharedMap[[]string](r, "c sources") // of the results of this command, where all are known
	var built, all []string
	allKnown := true
	for _, input := range inputs {
		sources, known := sourcesOf[input]
		if isSource(input) {
			sources, known = withHeaders(r, []string{input}, s), true
			built = append(built, sources...)
		}
		built, all = append(built, r.BuiltInto(input)...), append(all, sources...)
		allKnown = allKnown && (known || !r.Disk.IsFile(input) && shell.Known(input))
	}
	slices.Sort(all)
	all = slices.Compact(all)
	if allKnown {
		sourcesOf[output] = all
	}
	if allKnown && isProgram {
		r.BuiltProgram(output, built, all, byName())
		built = mainFiles(r, built)
	}
	r.Built(output, built...)
}
