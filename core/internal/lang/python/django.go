package python

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/evidence"
	"github.com/portao-gate/portao/core/internal/imports"
	"github.com/portao-gate/portao/core/internal/scan"
	"github.com/portao-gate/portao/core/internal/substr"
	"github.com/portao-gate/portao/core/internal/tool"
)

const (
	djangoValued argv.Words = "--settings --pythonpath -v --verbosity -k --tag --exclude-tag --parallel -p --pattern -t " +
		"--top-level-directory --testrunner --durations -c --command -i --interface --database"
	// djangoUnchecked commands skip the system checks, which load the URLs and the template tags.
	djangoUnchecked argv.Words = "shell dbshell diffsettings collectstatic compilemessages makemessages inspectdb"
)

func djangoAdmin(c *tool.Call) { django(c, c.Dir, "", c.Arguments) }

// django follows a management command. Manage is the script that was called, or "".
func django(c *tool.Call, dir, manage string, args []string) {
	o := argv.Grammar{Valued: djangoValued}.Parse(args)
	command := argv.At(o.Operands, 0)
	if o.Has(argv.Informational) || command == "" || argv.Words("help version startproject startapp").Has(command) {
		return
	}
	given := cmp.Or(o.Value("--settings"), c.Getenv("DJANGO_SETTINGS_MODULE"))
	settings := func() string { return cmp.Or(given, settingsNamedIn(c.Analysis, manage)) }
	refused := c.Shows(tool.Marks{"^Unknown command: ", " " + command + ": error: "})
	stdin, _ := c.Stdin()
	code := cmp.Or(o.Value("-c --command"), stdin)
	// An error that passes through none of the shell's code came while Django was setting itself up.
	runsCode := command == "shell" && code != "" && (!c.Failures().Crashed(manage) || c.Said(`File "<string>"`, `File "<console>"`))
	runsPython(c, dir, func(p *Python) {
		site := setUpDjango(p, settings())
		if refused {
			return
		}
		site.inEachApp("management.commands." + command)
		if !djangoUnchecked.Has(command) && !o.Has("--skip-checks") {
			site.check()
		}
		if runsCode && strings.Contains(code, "Client(") { // its requests go through the site
			site.loadURLs()
			site.answer()
			p.Code(code)
		}
		if command == "migrate" || command == "test" {
			site.applyMigrations(p.run.Said("Creating test database", "Destroying test database"))
		}
	})
	switch {
	case command == "runserver" && !refused:
		runserver(c, dir, manage, given, o)
	case runsCode:
		pythonCode(c, code, nil)
	case command == "test":
		unittestLabels(c, dir, cmp.Or(o.Value("-p --pattern"), defaultTestPattern), o.Operands[1:], func(p *Python, tests []string) {
			setUpDjango(p, settings()).serveTests(tests)
		})
	}
}

func stringsIn(a *tool.Analysis, file string) []string {
	source, _ := a.Disk.Text(file)
	return scan.Strings(source, &scan.HashComments)
}

// djangoSite is a Django project whose settings and apps have loaded. If they failed to, it has none.
type djangoSite struct {
	*Python
	names []string // the strings in its settings
	apps  []string // the local packages among them
}

// setUpDjango loads the settings, and then each app with its models.
func setUpDjango(p *Python, settings string) *djangoSite {
	why := p.Why
	p.Why = evidence.ByConvention
	defer func() { p.Why = why }()
	site := &djangoSite{Python: p}
	if p.Failures.Missing("django") || !site.load(settings) {
		return site
	}
	file, _ := p.Find(settings)
	site.names = site.settingsStrings(file, map[string]bool{})
	for _, name := range site.names {
		app, _, _ := strings.Cut(name, ".apps.")
		file, whole := p.Find(app)
		if p.Failures.Missing(app) {
			return &djangoSite{Python: p}
		}
		if whole && path.Base(file) == "__init__.py" && !slices.Contains(site.apps, app) {
			site.apps = append(site.apps, app)
		}
	}
	hasAdmin := slices.ContainsFunc(site.names, func(name string) bool { return strings.HasPrefix(name, "django.contrib.admin") })
	if !site.inEachApp("apps") || !site.inEachApp("models") || hasAdmin && !site.inEachApp("admin") {
		return &djangoSite{Python: p}
	}
	for _, app := range site.apps {
		site.ready(app)
	}
	return site
}

// settingsStrings returns the strings of a settings file, and of those that it takes everything from.
func (s *djangoSite) settingsStrings(file string, seen map[string]bool) []string {
	seen[file] = true
	source, _ := s.Disk.Text(file)
	names := scan.Strings(source, &scan.HashComments)
	for line := range strings.Lines(source) {
		words := strings.Fields(line)
		if argv.At(words, 0) != "from" || argv.At(words, 3) != "*" {
			continue
		}
		base, _ := s.Find(words[1])
		if strings.HasPrefix(words[1], ".") {
			base = s.Disk.First(path.Dir(file), words[1][1:]+".py")
		}
		if base != "" && !seen[base] {
			names = append(names, s.settingsStrings(base, seen)...)
		}
	}
	return names
}

// load imports as much of a dotted name as is local, and reports false if that raised an error.
func (s *djangoSite) load(name string) bool {
	files, whole := s.find(name)
	loaded := s.Follow(imports.Entries(files...), s.scan)
	s.run.Finally(s.graph.RunLoaded)
	switch {
	case !loaded || len(files) == 0:
	case !whole: // it names a class or function for Django to call
		s.Enter(files[len(files)-1], name[strings.LastIndex(name, ".")+1:])
	case strings.Contains(name, ".management.commands."):
		s.Enter(files[len(files)-1], "Command")
	}
	return loaded
}

func (s *djangoSite) inEachApp(module string) bool {
	return !slices.ContainsFunc(s.apps, func(app string) bool { return !s.load(app + "." + module) })
}

// ready follows the imports in an app's ready method, where its signal handlers are connected.
func (s *djangoSite) ready(app string) {
	file, _ := s.Find(app + ".apps")
	source, _ := s.Disk.Text(file)
	_, body, _ := strings.Cut(source, "def ready(")
	body, _, _ = strings.Cut(body, " def ")
	var statements strings.Builder
	for line := range strings.Lines(body) {
		line = strings.TrimSpace(line)
		if substr.HasAnyPrefix(line, "import ", "from ") {
			statements.WriteString(line + "\n")
		}
	}
	s.Follow(s.scan(file, statements.String()), s.scan)
}

// check loads what the system checks look at.
func (s *djangoSite) check() {
	s.Why = evidence.ByConvention
	s.loadURLs()
	if !slices.Contains(s.names, "django.template.backends.django.DjangoTemplates") {
		return
	}
	for _, app := range s.apps {
		tags, _ := s.Find(app + ".templatetags")
		if path.Base(path.Dir(tags)) == "templatetags" {
			s.Follow(imports.Entries(s.Disk.Glob(path.Dir(tags)+"/*.py")...), s.scan)
		}
	}
}

// loadURLs loads the root URL module, and those that it includes by name.
func (s *djangoSite) loadURLs() {
	pending := slices.DeleteFunc(slices.Clone(s.names), func(name string) bool { return !strings.Contains(name, "urls") })
	for seen := map[string]bool{}; len(pending) > 0; pending = pending[1:] {
		file, whole := s.Find(pending[0])
		if !whole || seen[file] || !s.load(pending[0]) {
			continue
		}
		seen[file] = true
		source, _ := s.Disk.Text(file)
		tokens := scan.Split(source, &scan.HashComments)
		for i, t := range tokens {
			if t.Kind == scan.Literal && (tokens.Spells(i-2, "include", "(") || tokens.Spells(i-3, "include", "(", "(")) {
				pending = append(pending, t.Text)
			}
		}
	}
}

// serveTests loads what some tests make Django load: the commands that they call, and what their requests go through.
func (s *djangoSite) serveTests(tests []string) {
	why := s.Why
	s.Why = evidence.ByConvention
	for _, file := range tests {
		source, _ := s.Disk.Text(file)
		for _, call := range strings.Split(source, "call_command(")[1:] {
			s.inEachApp("management.commands." + argv.At(scan.Strings(call[:min(len(call), 200)], &scan.HashComments), 0))
		}
	}
	if s.anyMentions(tests, "client.", "Client(") {
		s.loadURLs()
		s.answer()
	}
	s.Why = why
}

// anyMentions reports whether one of the files has one of the texts.
func (s *djangoSite) anyMentions(files []string, texts ...string) bool {
	return slices.ContainsFunc(files, func(file string) bool {
		source, _ := s.Disk.Text(file)
		return substr.ContainsAny(source, texts...)
	})
}

// middleware returns the names in the settings that a request goes through.
func (s *djangoSite) middleware() []string {
	return slices.DeleteFunc(slices.Clone(s.names), func(name string) bool {
		return !strings.Contains(strings.ToLower(name), "middleware") && !strings.Contains(name, "context_processors")
	})
}
