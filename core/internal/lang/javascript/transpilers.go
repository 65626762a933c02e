package javascript

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/evidence"
	"github.com/portao-gate/portao/core/internal/imports"
	"github.com/portao-gate/portao/core/internal/tool"
)

func tsc(c *tool.Call) {
	o := argv.Grammar{Valued: "-p --project --outDir --target -t --module -m --lib --types --moduleResolution --rootDir --jsx"}.Parse(c.Arguments)
	if o.Has(argv.Informational + " -v -h --init --showConfig --clean --dry") {
		return
	}
	c.Complains("error TS")
	projects := []string{cmp.Or(o.Value("-p --project"), path.Dir(cmp.Or(c.Disk.Nearest(c.Dir, "tsconfig.json"), "./x")))}
	if o.Has("-b --build") && len(o.Operands) > 0 {
		projects = o.Operands
	}
	c.MayBuild()
	// tsc emits in spite of errors, so its status does not matter.
	c.Then(func(r *tool.Run) {
		if r.Done() {
			return
		}
		resolver := &Resolver{View: r.Disk}
		if !o.Has("-b --build") && len(o.Operands) > 0 {
			transpileFiles(r, resolver, r.Paths(c.Dir, o.Operands), c.Folder(o.Value("--outDir")), o)
			return
		}
		for queue, i := r.Paths(c.Dir, projects), 0; i < min(len(queue), 100); i++ {
			config := resolver.ReadConfig(cmp.Or(r.Disk.First(queue[i], "tsconfig.json"), queue[i]))
			if o.Has("-b --build") {
				queue = append(queue, config.References...)
			}
			for _, file := range r.Unsettled() {
				if own := resolver.Config(path.Dir(file)); !r.Disk.Within(r.Disk.Real(config.Dir), file) || !strings.Contains(path.Ext(file), "ts") {
					continue
				} else if o.Has("--noEmit") || config.NoEmit {
					r.Miss(file, evidence.OnlyChecked)
				} else if own != nil && own.Dir == r.Disk.Real(config.Dir) {
					r.Built(transpiled, file)
				}
			}
		}
	})
}

// transpileFiles handles "tsc a.ts", which writes a.js.
func transpileFiles(r *tool.Run, resolver *Resolver, files []string, outDir string, o argv.Options) {
	for _, file := range files {
		if o.Has("--noEmit") {
			r.Miss(file, evidence.OnlyChecked)
			continue
		}
		if !o.Has("--outDir") {
			outDir = path.Dir(file)
		}
		bundle(r, resolver, file, outDir+"/"+disk.Stem(file)+".js")
	}
}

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
