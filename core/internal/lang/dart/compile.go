package dart

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/evidence"
	"github.com/portao-gate/portao/core/internal/imports"
	"github.com/portao-gate/portao/core/internal/tool"
)

// aotRuntime starts a snapshot that "dart compile" wrote.
func aotRuntime(c *tool.Call) {
	if o := (argv.Grammar{Leading: true}).Parse(c.Arguments); !o.Has(help) && len(o.Operands) > 0 {
		c.Runs(func(r *tool.Run) { r.RanArtefact(c.Path(o.Operands[0])) })
	}
}

// compile handles "dart compile FORMAT FILE". The program lands beside its source, unless it is told where.
func compile(c *tool.Call, args []string) {
	o := argv.Grammar{Valued: runOptions + " -o --output -S --save-debugging-info --target-os --target-arch"}.Parse(args)
	format, source := argv.At(o.Operands, 0), c.Path(argv.At(o.Operands, 1))
	extension := ""
	switch format {
	case "exe", "aot-snapshot", "jit-snapshot":
		extension = "." + strings.TrimSuffix(format, "-snapshot")
	case "kernel":
		extension = ".dill"
	}
	c.Spares(evidence.OnlyCompiled)
	if o.Has(help) || extension == "" {
		return
	}
	c.Complains("Error", "error", "failed")
	if c.Shows(compileErrors) {
		c.Veto(evidence.FailedToLoad)
	}
	program := c.Path(cmp.Or(o.Value("-o --output"), strings.TrimSuffix(source, ".dart")+extension))
	c.Builds(func(r *tool.Run) {
		files, _ := r.Sources(func(w *imports.Walk) { newLinker(r, w, path.Dir(source), false).Load(source) })
		if format == "exe" {
			r.BuiltFrom(program, source, files...)
		} else {
			r.Built(program, files...)
		}
	})
}

// builtProgram clears what a compiled program reaches with its arguments. It leaves nothing for its caller to clear.
func builtProgram(r *tool.Run, program string) []string {
	for source, built := range r.BuiltByEntry(program) {
		w := r.Walk(evidence.BuiltInto)
		w.Loaded = func(file string, _ evidence.Reason, _ string) {
			if slices.Contains(built, r.Disk.Real(file)) {
				r.Ran(file, evidence.BuiltInto, program)
			} else {
				r.RanBuilt(file, program, program)
			}
		}
		l := newLinker(r, w, path.Dir(source), false)
		l.Start(argv.From(r.Step.Args, 1))
		l.Load(source)
	}
	return nil
}
