package javascript

import (
	"cmp"
	"slices"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/imports"
	"github.com/portao-gate/portao/core/internal/scan"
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
	c.Builds(func(r *tool.Run) {
		if len(entries) == 0 && c.Name != "esbuild" {
			entries = configuredEntries(c)
		}
		for _, entry := range entries {
			stem := c.Path(cmp.Or(o.Value("--outdir --out-dir -d"), "dist")) + "/" + disk.Stem(entry)
			outputs := []string{stem + ".js", stem + ".mjs", stem + ".cjs"}
			if o.Has("--outfile") {
				outputs = []string{c.Path(o.Value("--outfile"))}
			}
			if c.Name != "esbuild" { // it builds the package, as tsc would
				outputs = append(outputs, transpiled)
			}
			bundle(r, &Resolver{View: r.Disk}, entry, outputs...)
		}
	})
}

// configuredEntries returns the files that the config of tsup or tsdown gives as "entry", or else the usual one.
func configuredEntries(c *tool.Call) (entries []string) {
	config := configOf(c)
	source, _ := c.Disk.Text(config)
	tokens, resolver := scan.Split(source, dialectOf(config)), &Resolver{View: c.Disk}
	for i := range tokens {
		if !tokens.Spells(i, "entry", ":") {
			continue
		}
		for _, t := range tokens[i+1 : min(tokens.Closer(i+2)+1, len(tokens))] {
			if t.Kind != scan.Literal {
				continue
			}
			if file := resolver.File(c.Path(t.Text)); file != "" {
				entries = append(entries, file)
			} else {
				entries = append(entries, c.Disk.Glob(c.Path(t.Text))...)
			}
		}
	}
	if len(entries) == 0 {
		return []string{c.Path("src/index.ts")}
	}
	return entries
}
