package javascript

import (
	"cmp"
	"slices"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/imports"
	"github.com/portao-gate/portao/core/internal/tool"
)

func bundle(r *tool.Run, resolver *Resolver, entry string, outputs ...string) {
	sources, compiled := r.Sources(func(w *imports.Walk) { (&JavaScript{Walk: w, Resolver: resolver}).Script(entry) })
	for _, output := range outputs {
		if compiled {
			r.Built(output, sources...)
		}
	}
}

func bundler(c *tool.Call) {
	o := argv.Grammar{Valued: "--outfile --outdir --out-dir -d --target --format --external"}.Parse(c.Arguments)
	if o.Has(argv.Informational) {
		return
	}
	c.Complains("ERROR", "error")
	entries := c.Paths(c.Dir, slices.DeleteFunc(o.Operands, func(name string) bool { return !isSource(name) }))
	if len(entries) == 0 && c.Name != "esbuild" {
		entries = []string{c.Path("src/index.ts")}
	}
	c.Builds(func(r *tool.Run) {
		for _, entry := range entries {
			stem := c.Path(cmp.Or(o.Value("--outdir --out-dir -d"), "dist")) + "/" + disk.Stem(entry)
			outputs := []string{stem + ".js", stem + ".mjs", stem + ".cjs"}
			if o.Has("--outfile") {
				outputs = []string{c.Path(o.Value("--outfile"))}
			}
			bundle(r, &Resolver{View: r.Disk}, entry, outputs...)
		}
	})
}
