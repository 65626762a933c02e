package javascript

import (
	"cmp"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/evidence"
	"github.com/portao-gate/portao/core/internal/substr"
	"github.com/portao-gate/portao/core/internal/tool"
	"github.com/portao-gate/portao/core/internal/web"
)

// Frameworks whose routes are files. A request runs its own, with their layouts and the middleware.

var (
	nextServer = tool.Framework{
		Name: "next", Port: 3000, HotPages: true, Load: loadNext, Answer: answerNext,
		Reloaded: []string{"✓ Compiled", "Ready in "},
		Broken:   []string{"⨯ ./", "Module not found: Can't resolve", "source code failed", "Failed to compile", "Failed to load next.config"},
	}
	svelteKit = tool.Framework{
		Name: "sveltekit", Port: 5173, HotPages: true, Reloaded: viteReloaded, Broken: viteBroken,
		Load: loadConfig, Answer: answerSvelteKit, Forward: viteProxy,
	}
	nuxtServer = tool.Framework{
		Name: "nuxt", Port: 3000, HotPages: true, Reloaded: viteReloaded, Broken: viteBroken, Load: loadConfig, Answer: answerNuxt,
	}
	astroServer = tool.Framework{
		Name: "astro", Port: 4321, HotPages: true, Reloaded: []string{"[watch] ", "ready in "},
		Broken: []string{"[CompilerError]", "Transform failed", "[FailedToLoadModuleSSR]", `Error</title><script type="module" src="/@vite/client`},
		Load:   loadConfig, Answer: answerAstro,
	}
)

var (
	nextApp    = web.Tree{Leaves: "page route", Wrappers: "layout template loading"}
	nextPages  = web.Tree{Leaves: "index", Wrappers: "_app _document", NamedFiles: true}
	svelteTree = web.Tree{Leaves: "+page +page.server +server", Wrappers: "+layout +layout.server"}
	plainTree  = web.Tree{Leaves: "index", NamedFiles: true}
)

// pagedFramework covers next, nuxt and astro.
func pagedFramework(c *tool.Call) {
	name := strings.Replace(c.Name, "nuxi", "nuxt", 1)
	f, _ := c.Framework(name)
	d := readDevCommand(c, "dev start preview build generate lint typegen info check sync prepare typecheck add telemetry")
	if d == nil {
		return
	}
	s := web.Server{Entry: findConfig(c.Disk, d.dir, name), Port: web.Port(c.Getenv("PORT"))}
	s.Daemon = name == "astro" // it goes to the background by itself when an agent starts it
	if name != "next" {
		s.Port = cmp.Or(web.Port(setting(c.Project, s.Entry, "port")), s.Port)
	}
	switch {
	case name == "astro" && argv.AnyIn(d.Operands, "stop status logs"):
	case d.verb == "dev", name == "next" && d.verb == "":
		d.start(f, s, false)
	case d.verb == "start" || d.verb == "preview":
		d.start(f, s, true)
	case d.verb == "build" || d.verb == "generate":
		d.Then(func(r *tool.Run) {
			prerender(r, name, d.dir)
			r.Finish()
		})
		d.build()
	default:
		c.Checks(evidence.OnlyChecked, d.dir)
	}
}

// routeExports are the functions that frameworks call in a route's file.
const routeExports argv.Words = "default middleware proxy handle onRequest load register generateMetadata generateStaticParams " +
	"getServerSideProps getStaticProps getStaticPaths GET HEAD POST PUT PATCH DELETE OPTIONS ALL"

// runRoute runs a route's files, and calls what they export: all but the handlers of other methods.
func runRoute(r *tool.Run, why evidence.Reason, request web.Request, files []string, aliases ...[2]string) {
	j := newJavaScript(r, why)
	j.Aliases = aliases
	for _, file := range files {
		j.Script(file)
		j.Enter(file, slices.DeleteFunc(routeExports.List(), func(name string) bool { return web.IsMethod(name) && !request.Asks(name) })...)
	}
}

// sourcesNamed returns the sources in dir that have one of some names, whatever their extension.
func sourcesNamed(view *disk.View, dir string, names argv.Words) []string {
	return slices.DeleteFunc(view.Files(dir), func(file string) bool { return !isSource(file) || !names.Has(disk.Stem(file)) })
}

// routeFiles returns a route's files in the first of some folders that has it, unless the request did not get that far.
func routeFiles(r *tool.Run, tree web.Tree, request web.Request, dirs ...string) []string {
	for _, dir := range dirs {
		// A page may itself answer that there is no such thing.
		if files := tree.Find(r.Disk, dir, request); files != nil && (!request.TurnedAway() || request.Status == 404) {
			return files
		}
	}
	return nil
}

func loadNext(r *tool.Run, s *web.Server) {
	loadConfig(r, s)
	for _, dir := range []string{s.Dir, s.Dir + "/src"} {
		runRoute(r, evidence.Served, web.Request{}, sourcesNamed(r.Disk, dir, "instrumentation"))
	}
}

func answerNext(r *tool.Run, s *web.Server, request web.Request) {
	var files []string
	for _, dir := range []string{s.Dir, s.Dir + "/src"} {
		for _, file := range sourcesNamed(r.Disk, dir, "middleware proxy") {
			if matcherTakes(r, file, request) {
				files = append(files, file)
			}
		}
	}
	runRoute(r, evidence.Served, request, append(files, nextRoute(r, s.Dir, request)...))
	runStyleConfigs(r, s.Dir)
}

func nextRoute(r *tool.Run, dir string, request web.Request) []string {
	for _, name := range []string{"sitemap.xml", "robots.txt", "manifest.webmanifest"} {
		stem := argv.Words(disk.Stem(name))
		files := slices.Concat(sourcesNamed(r.Disk, dir+"/app", stem), sourcesNamed(r.Disk, dir+"/src/app", stem))
		if request.Route.Matches(name) && len(files) > 0 && !request.TurnedAway() {
			return files
		}
	}
	if files := routeFiles(r, nextApp, request, dir+"/app", dir+"/src/app"); files != nil {
		return withoutLayouts(files, disk.Stem(files[len(files)-1]) == "route")
	}
	if files := routeFiles(r, nextPages, request, dir+"/pages", dir+"/src/pages"); files != nil {
		return withoutLayouts(files, request.Route.StartsWith("api"))
	}
	return append(sourcesNamed(r.Disk, dir+"/app", "layout not-found"), sourcesNamed(r.Disk, dir+"/src/app", "layout not-found")...)
}

// withoutLayouts keeps only the last of a route's files if that is an endpoint, which renders no page.
func withoutLayouts(files []string, endpoint bool) []string {
	if endpoint {
		return files[len(files)-1:]
	}
	return files
}

// matcherTakes reports whether Next's middleware is for a request. A matcher that lists what it leaves out takes the rest.
func matcherTakes(r *tool.Run, file string, request web.Request) bool {
	matcher := member(configTokens(r.Project, file), "matcher")
	for _, t := range matcher {
		_, excluded, negated := strings.Cut(t.Text, "(?!")
		excluded, _, _ = strings.Cut(excluded, ")")
		if negated && !slices.ContainsFunc(strings.Split(excluded, "|"), request.Route.StartsWith) {
			return true
		}
		if !negated && strings.HasPrefix(t.Text, "/") && request.Route.Matches(t.Text) {
			return true
		}
	}
	return len(matcher) == 0
}

func answerSvelteKit(r *tool.Run, s *web.Server, request web.Request) {
	files := routeFiles(r, svelteTree, request, s.Dir+"/src/routes")
	files = withoutLayouts(files, len(files) > 0 && disk.Stem(files[len(files)-1]) == "+server")
	hooks := sourcesNamed(r.Disk, s.Dir+"/src", "hooks hooks.server")
	runRoute(r, evidence.Served, request, append(hooks, files...))
	runStyleConfigs(r, s.Dir)
}

func answerAstro(r *tool.Run, s *web.Server, request web.Request) {
	middleware := append(sourcesNamed(r.Disk, s.Dir+"/src", "middleware"), sourcesNamed(r.Disk, s.Dir+"/src/middleware", "index")...)
	runRoute(r, evidence.Served, request, append(middleware, routeFiles(r, plainTree, request, s.Dir+"/src/pages")...))
}

func answerNuxt(r *tool.Run, s *web.Server, request web.Request) {
	files := routeFiles(r, plainTree, request, s.Dir+"/server/routes")
	if request.Route.StartsWith("api") {
		files = routeFiles(r, plainTree, request, s.Dir+"/server")
	}
	app := s.Dir
	if r.Disk.IsDir(app + "/app") {
		app += "/app"
	}
	if files == nil && !request.Route.StartsWith("api") {
		files = slices.Concat(sourcesNamed(r.Disk, app, "app"), sourcesNamed(r.Disk, app+"/layouts", "default"),
			r.Disk.Glob(app+"/middleware/*.global.*"), routeFiles(r, plainTree, request, app+"/pages"))
	}
	files = append(files, r.Disk.Files(s.Dir+"/server/middleware")...)
	files = withAutoImports(r, files, app+"/components", app+"/composables", app+"/utils", s.Dir+"/server/utils")
	runRoute(r, evidence.Served, request, files, [2]string{"~", app}, [2]string{"@", app}, [2]string{"~~", s.Dir})
}

// withAutoImports adds the files of some folders whose names the others use, since Nuxt imports those by itself.
func withAutoImports(r *tool.Run, files []string, dirs ...string) []string {
	var candidates []string
	for _, dir := range dirs {
		below, _ := r.Disk.Walk(dir, tool.MaxSearched)
		candidates = append(candidates, below...)
	}
	for i := 0; i < len(files) && len(candidates) > 0; i++ {
		source, _ := r.Disk.Text(files[i])
		candidates = slices.DeleteFunc(candidates, func(file string) bool {
			name := disk.Stem(file)
			used := substr.ContainsAny(source, name+"(", "<"+name+" ", "<"+name+">", "<"+name+"/", "<"+name+"\n")
			if used {
				files = append(files, file)
			}
			return used
		})
	}
	return files
}
