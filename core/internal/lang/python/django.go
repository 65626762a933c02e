package python

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/scan"
	"github.com/portao-gate/portao/core/internal/tool"
)

func djangoAdmin(c *tool.Call) { django(c, c.Dir, "", c.Arguments) }

// django follows a management command: it loads the settings, each app's models, and the URLs.
func django(c *tool.Call, dir, manage string, args []string) {
	o := argv.Grammar{Valued: "--settings -v --verbosity -k --tag --exclude-tag --parallel -p --pattern"}.Parse(args)
	command := argv.At(o.Operands, 0)
	if o.Has(argv.Informational) || command == "" || argv.Words("help version startproject startapp").Has(command) {
		return
	}
	settings := cmp.Or(o.Value("--settings"), c.Getenv("DJANGO_SETTINGS_MODULE"))
	runsPython(c, dir, func(p *Python) {
		source, _ := c.Disk.Text(manage)
		names := scan.Strings(source, scan.HashComments)
		if i := slices.Index(names, "DJANGO_SETTINGS_MODULE"); i >= 0 && settings == "" {
			settings = argv.At(names, i+1)
		}
		file, _ := p.Find(settings)
		p.Import(settings)
		source, _ = c.Disk.Text(file)
		for _, name := range scan.Strings(source, scan.HashComments) {
			app, _, _ := strings.Cut(name, ".apps.")
			if file, whole := p.Find(app); whole && path.Base(file) == "__init__.py" {
				for _, module := range []string{"apps", "models", "admin", "urls", "management.commands." + command} {
					p.Import(app + "." + module)
				}
			} else if whole && disk.Stem(file) == "urls" {
				p.Import(name)
			}
		}
	})
	if command == "test" {
		unittestLabels(c, dir, "test*.py", o.Operands[1:])
	}
}
