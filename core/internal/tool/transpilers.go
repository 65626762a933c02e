package tool

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/tool/imports"
)

func tsc(c *call) {
	o := grammar{valued: "-p --project --outDir --target -t --module -m --lib --types --moduleResolution --rootDir --jsx"}.parse(c.args)
	if o.has(informational + " -v -h --init --showConfig --clean --dry") {
		return
	}
	c.Complains("error TS")
	projects := []string{cmp.Or(o.value("-p --project"), path.Dir(cmp.Or(c.Disk.Nearest(c.Dir, "tsconfig.json"), "./x")))}
	if o.has("-b --build") && len(o.operands) > 0 {
		projects = o.operands
	}
	c.act.builds = true
	// tsc emits in spite of errors, so its status does not matter.
	c.then(func(r *resolver) {
		if r.lang = jsLang; !r.wants() {
			return
		}
		resolver := &imports.Resolver{View: r.Disk}
		if !o.has("-b --build") && len(o.operands) > 0 {
			r.transpileFiles(resolver, r.paths(c.Dir, o.operands), c.in(o.value("--outDir")), o)
			return
		}
		for queue, i := r.paths(c.Dir, projects), 0; i < min(len(queue), 100); i++ {
			config := resolver.ReadConfig(cmp.Or(r.Disk.First(queue[i], "tsconfig.json"), queue[i]))
			if o.has("-b --build") {
				queue = append(queue, config.References...)
			}
			for _, file := range r.candidates(jsLang) {
				if own := resolver.Config(path.Dir(file)); !r.Disk.Within(r.Disk.Real(config.Dir), file) || !strings.Contains(path.Ext(file), "ts") {
					continue
				} else if o.has("--noEmit") || config.NoEmit {
					r.miss(file, OnlyChecked)
				} else if own != nil && own.Dir == r.Disk.Real(config.Dir) {
					r.built(transpiled, file)
				}
			}
		}
	})
}

// transpileFiles handles "tsc a.ts", which writes a.js.
func (r *resolver) transpileFiles(resolver *imports.Resolver, files []string, outDir string, o options) {
	for _, file := range files {
		if o.has("--noEmit") {
			r.miss(file, OnlyChecked)
			continue
		}
		if !o.has("--outDir") {
			outDir = path.Dir(file)
		}
		r.bundle(resolver, file, outDir+"/"+disk.Stem(file)+".js")
	}
}

func (r *resolver) bundle(resolver *imports.Resolver, entry string, outputs ...string) {
	sources, compiled := r.sources(func(w *imports.Walk) { (&imports.JavaScript{Walk: w, Resolver: resolver}).Script(entry) })
	for _, output := range outputs {
		if compiled {
			r.built(output, sources...)
		}
	}
}

func bundler(c *call) {
	o := grammar{valued: "--outfile --outdir --out-dir -d --target --format --external"}.parse(c.args)
	if o.has(informational) {
		return
	}
	c.Complains("ERROR", "error")
	entries := c.paths(c.Dir, slices.DeleteFunc(o.operands, func(name string) bool { return !jsLang.has(name) }))
	if len(entries) == 0 && c.name != "esbuild" {
		entries = []string{c.Path("src/index.ts")}
	}
	c.builds(jsLang, func(r *resolver) {
		for _, entry := range entries {
			stem := c.Path(cmp.Or(o.value("--outdir --out-dir -d"), "dist")) + "/" + disk.Stem(entry)
			outputs := []string{stem + ".js", stem + ".mjs", stem + ".cjs"}
			if o.has("--outfile") {
				outputs = []string{c.Path(o.value("--outfile"))}
			}
			r.bundle(&imports.Resolver{View: r.Disk}, entry, outputs...)
		}
	})
}
