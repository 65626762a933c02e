package csharp

import (
	"strings"

	"github.com/portao-gate/portao/core/internal/substr"
	"github.com/portao-gate/portao/core/internal/web"
)

// This file finds the routes by which a request leads to a controller or a page.

// noteController takes the routes in a type's attributes, and returns what the routes of its actions start with.
func (f *sourceFile) noteController(name string, routes []string) (prefix string) {
	controller, isController := strings.CutSuffix(name, "Controller")
	switch {
	case !isController:
		return ""
	case len(routes) > 0:
		prefix = strings.NewReplacer("[controller]", controller, "[action]", "").Replace(routes[0])
	case controller == "Home":
		f.routes = append(f.routes, "/")
		fallthrough
	default:
		// A base class or a convention gives it its name, unless its actions have whole routes.
		f.routes = append(f.routes, controller)
		return ""
	}
	if web.Fixed(prefix) > 0 {
		f.routes = append(f.routes, prefix)
	}
	return prefix
}

// noteActions takes the routes in a method's attributes, where the prefix does not settle whether it is asked for.
func (f *sourceFile) noteActions(prefix string, routes []string) {
	for _, route := range routes {
		if web.Fixed(route) > 0 && (web.Fixed(prefix) == 0 || substr.HasAnyPrefix(route, "/", "~")) {
			f.routes = append(f.routes, strings.TrimPrefix(route, "~"))
		}
	}
}

// pageRoutes returns the route of a Razor page's code, such as Pages/Basket/Index.cshtml.cs.
func pageRoutes(file string) []string {
	page, isPage := strings.CutSuffix(file, ".cshtml.cs")
	if at := strings.LastIndex(page, "/Pages/"); isPage && at >= 0 {
		return []string{strings.TrimSuffix(page[at+len("/Pages"):], "Index")}
	}
	return nil
}
