package javascript

import (
	"path"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/evidence"
	"github.com/portao-gate/portao/core/internal/tool"
	"github.com/portao-gate/portao/core/internal/web"
)

// prerender follows the pages that a build says it rendered.
func prerender(r *tool.Run, framework, dir string) {
	if r.Done() || r.Said(buildErrors...) || r.Said("Error occurred prerendering") {
		return
	}
	var routes []string
	for line := range strings.Lines(r.Outcome.Output) {
		// Next marks them with ○ or ●; Astro and Nuxt list them as branches of a tree.
		words := strings.Fields(line)
		if i := slices.IndexFunc(words, argv.Words("○ ● ├─ └─").Has); i >= 0 && strings.HasPrefix(argv.At(words, i+1), "/") {
			routes = append(routes, strings.TrimSuffix(strings.TrimSuffix(words[i+1], "/index.html"), ".html"))
		}
	}
	// With its table cut off, Next's legend still tells whether any page was left for later.
	if framework == "next" && r.Said("(Static)", "(SSG)") && !r.Said("(Dynamic)", "ƒ /") {
		routes = append(routes, allNextPages(r, dir)...)
	}
	for _, route := range routes {
		request := web.Request{Method: "GET", Route: web.NewRoute(route)}
		if framework == "next" {
			runRoute(r, evidence.Prerendered, request, nextRoute(r, dir, request))
		} else {
			runRoute(r, evidence.Prerendered, request, routeFiles(r, plainTree, request, dir+"/src/pages", dir+"/app/pages", dir+"/pages"))
		}
	}
}

// allNextPages returns a route for each page of a project.
func allNextPages(r *tool.Run, dir string) (routes []string) {
	for _, tree := range []string{"/app", "/src/app", "/pages", "/src/pages"} {
		files, _ := r.Disk.Walk(dir+tree, tool.MaxSearched)
		for _, file := range files {
			parts := web.Segments(strings.TrimSuffix(strings.TrimPrefix(file, dir+tree), path.Ext(file)))
			if strings.HasSuffix(tree, "pages") || disk.Stem(file) == "page" {
				parts = slices.DeleteFunc(parts, func(part string) bool { return part == "page" || part == "index" || part[0] == '(' })
				routes = append(routes, strings.Join(parts, "/"))
			}
		}
	}
	return routes
}
