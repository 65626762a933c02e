package csharp

import (
	"strings"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/evidence"
	"github.com/portao-gate/portao/core/internal/tool"
)

var migrationSigns = tool.Signs{
	Runner:  "dotnet ef",
	Counted: tool.Marks{"Applying migration '", "Reverting migration '"},
	Stopped: tool.Marks{"Build failed"},
}

// entityFramework handles "dotnet ef database update", which runs the migrations that it says it applies.
func entityFramework(c *tool.Call) {
	o := argv.Grammar{Valued: buildOptions + " -s --startup-project --context --connection"}.Parse(c.Arguments)
	if o.Has(helpOptions) || argv.At(o.Operands, 0) != "database" || argv.At(o.Operands, 1) != "update" {
		return
	}
	c.MustShow(&migrationSigns)
	c.Runs(func(r *tool.Run) {
		for _, p := range readProjects(r.Disk, c.Folder(o.Value("-p --project"))) {
			a := readAssemblies(r, p)
			a.newProcess(buildAndWalk(c, o, a, evidence.RunDirectly))
			a.load(a.paths(a.main, func(f *sourceFile) bool {
				return r.Said(" migration '" + strings.TrimSuffix(disk.Stem(f.path), ".Designer") + "'")
			}))
		}
	})
}
