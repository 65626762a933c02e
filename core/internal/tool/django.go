package tool

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/tool/imports"
)

func djangoAdmin(c *call) { c.django(c.Dir, "", c.args) }

// django follows a management command: it loads the settings, each app's models, and the URLs.
func (c *call) django(dir, manage string, args []string) {
	o := grammar{valued: "--settings -v --verbosity -k --tag --exclude-tag --parallel -p --pattern"}.parse(args)
	command := at(o.operands, 0)
	if o.has(informational) || command == "" || words("help version startproject startapp").has(command) {
		return
	}
	settings := cmp.Or(o.value("--settings"), c.Getenv("DJANGO_SETTINGS_MODULE"))
	c.runsPython(dir, func(p *imports.Python) {
		source, _ := c.Disk.Text(manage)
		names := imports.Strings(source, false)
		if i := slices.Index(names, "DJANGO_SETTINGS_MODULE"); i >= 0 && settings == "" {
			settings = at(names, i+1)
		}
		file, _ := p.Find(settings)
		p.Import(settings)
		source, _ = c.Disk.Text(file)
		for _, name := range imports.Strings(source, false) {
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
		c.unittestLabels(dir, "test*.py", o.operands[1:])
	}
}
