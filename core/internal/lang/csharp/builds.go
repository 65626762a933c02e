package csharp

import (
	"cmp"
	"path"
	"strings"

	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/evidence"
	"github.com/portao-gate/portao/core/internal/imports"
	"github.com/portao-gate/portao/core/internal/tool"
)

// This file remembers what each build compiled, for the commands that later run it.

// output is a folder of built assemblies, or the one above its framework's, such as bin/Debug.
type output string

// outputOf returns where a command puts a project.
func outputOf(c *tool.Call, o argv.Options, p *project, configuration string) output {
	if o.Has(outputOption) {
		return output(c.Path(o.Value(outputOption)))
	}
	return output(p.dir + "/bin/" + cmp.Or(o.Value(configurationOption), configuration))
}

// record is the name under which a project's build is remembered. Configurations ignore letter case.
func (out output) record(p *project) string {
	return path.Dir(string(out)) + "/" + strings.ToLower(path.Base(string(out))) + "/(" + p.assembly + ")"
}

// compile says that a project's sources, and its references', went into an output.
func (out output) compile(r *tool.Run, p *project) {
	for _, part := range p.withReferences(r.Disk) {
		r.Built(out.record(p), part.sources(r)...)
	}
}

// walk returns a walk through a project's code as it was built earlier. Each file counts if the build came after its edit.
func (out output) walk(a *assemblies) *imports.Walk {
	r := a.run
	w := r.Walk(evidence.BuiltInto)
	w.Loaded = func(file string, _ evidence.Reason, _ string) {
		if r.Tracked(file) != nil {
			name := a.projectOf[file].assembly + ".dll"
			onDisk := cmp.Or(r.Disk.First(string(out), name), argv.At(r.Disk.Glob(string(out)+"/*/"+name), 0), string(out)+"/"+name)
			r.RanBuilt(file, out.record(a.main), onDisk)
		}
	}
	return w
}

func build(c *tool.Call, command string, args []string) {
	o := argv.Grammar{Valued: buildOptions}.Parse(args)
	if o.Has(helpOptions + " --no-build") {
		return
	}
	configuration := "Debug"
	if command == "publish" || command == "pack" {
		configuration = "Release"
	}
	c.Complains(": error ", "error(s)", "FAILED")
	if c.Shows(buildErrors) {
		c.Veto(evidence.FailedToLoad)
	}
	c.Builds(func(r *tool.Run) {
		for _, p := range readProjects(r.Disk, target(c, o)) {
			outputOf(c, o, p, configuration).compile(r, p)
		}
	})
}
