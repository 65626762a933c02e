package javascript

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/evidence"
	"github.com/portao-gate/portao/core/internal/shell"
	"github.com/portao-gate/portao/core/internal/tool"
)

// migrator covers knex and sequelize. A migration counts if the output shows that it was applied.
func migrator(c *tool.Call) {
	isMigration := func(arg string) bool {
		return strings.HasPrefix(arg, "migrate:") || strings.HasPrefix(arg, "db:migrate")
	}
	if !slices.ContainsFunc(c.Arguments, isMigration) || argv.AnyIn(c.Arguments, argv.Informational+" migrate:make migrate:list") {
		return
	}
	c.Runs(func(r *tool.Run) {
		for _, file := range r.Unsettled() {
			switch {
			case disk.Stem(file) == "knexfile" && r.Said("Batch ", "Already up to date"):
				runConfig(r, file)
			case path.Base(path.Dir(file)) != "migrations":
			case r.Said("== "+disk.Stem(file)+": migrating") || inKnexBatch(r, file):
				j := newJavaScript(r, evidence.ByConvention)
				j.Script(file)
				j.Enter(file, "up")
			default:
				r.Miss(file, evidence.NotApplied)
			}
		}
	})
}

// inKnexBatch reads "Batch 2 run: 3 migrations", which are the last in their folder.
func inKnexBatch(r *tool.Run, file string) bool {
	_, rest, _ := strings.Cut(r.Outcome.Output, " run: ")
	count, _ := strconv.Atoi(argv.At(strings.Fields(rest), 0))
	files := r.Disk.Files(path.Dir(file))
	return r.Said("Batch ") && count > 0 && slices.Contains(files[max(len(files)-count, 0):], file)
}

// prisma runs project code only to seed a database, with a command that it announces.
func prisma(c *tool.Call) {
	if slices.Contains(c.Arguments, "seed") {
		c.MayExecute()
	}
	if _, rest, found := strings.Cut(c.Outcome.Output, "Running seed command `"); found {
		command, _, _ := strings.Cut(rest, "`")
		c.Script(command, shell.Child{FromFile: true})
	}
}
