package jvm

import (
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/scan"
	"github.com/portao-gate/portao/core/internal/substr"
	"github.com/portao-gate/portao/core/internal/symbols"
	"github.com/portao-gate/portao/core/internal/tool"
)

// springContexts pairs the names that start a context with the annotations of the classes that it creates.
var springContexts = []struct{ starters, components argv.Words }{
	{
		"SpringBootTest SpringApplication runApplication ComponentScan AnnotationConfigApplicationContext",
		"SpringBootApplication Component Service Repository Controller RestController Configuration ControllerAdvice RestControllerAdvice " +
			"ConfigurationProperties Aspect Entity",
	},
	{"WebMvcTest WebFluxTest", "ControllerAdvice RestControllerAdvice"}, // it names its controllers
	{"DataJpaTest", "Entity"},
}

// springComponents returns what a Spring context finds by scanning the modules of some sources, if they start one.
func springComponents(r *tool.Run, sources []string) (components []string) {
	var wanted argv.Words
	for _, file := range sources {
		for _, context := range springContexts {
			if !wanted.Has(context.components.List()[0]) && uses(r, file, context.starters, false) {
				wanted += " " + context.components
			}
		}
	}
	if wanted == "" {
		return nil
	}
	for _, module := range modulesOf(sources) {
		components = append(components, r.TestFiles(module+"/src/main", func(file string) bool { return uses(r, file, wanted, true) })...)
	}
	packages := scannedPackages(r, slices.Concat(sources, components))
	return slices.DeleteFunc(components, func(file string) bool {
		return len(packages) > 0 && !substr.ContainsAny(file, packages...)
	})
}

// scannedPackages returns, as parts of a path, the packages that some sources have Spring search: their own, and those that they name.
// It returns none if that cannot be told.
func scannedPackages(r *tool.Run, files []string) (folders []string) {
	const scanners argv.Words = "SpringBootApplication ComponentScan EntityScan"
	for _, file := range files {
		if !uses(r, file, scanners, true) {
			continue
		}
		text, _ := r.Disk.Text(file)
		tokens := scan.Split(text, &scan.CLike)
		at := slices.IndexFunc(tokens, func(t scan.Token) bool { return t.Is("package") })
		if at < 0 || strings.Contains(text, "asePackageClasses") {
			return nil
		}
		for _, name := range append(scan.Strings(text, &scan.CLike), symbols.Dotted(tokens, at+1)) {
			folders = append(folders, "/"+strings.ReplaceAll(strings.TrimSuffix(name, ".*"), ".", "/")+"/")
		}
	}
	// Kotlin's folders need not be named after their packages.
	if slices.ContainsFunc(files, func(file string) bool { return !isJava(file) }) {
		return nil
	}
	return folders
}

// uses reports whether a source's code has one of some names, if need be as an annotation.
func uses(r *tool.Run, file string, names argv.Words, asAnnotation bool) bool {
	text, _ := r.Disk.Text(file)
	if !substr.ContainsAny(text, names.List()...) {
		return false
	}
	tokens := scan.Split(text, &scan.CLike)
	for i, t := range tokens {
		if t.Kind != scan.Word || !names.Has(t.Text) || tokens.At(i+1).Is(";") {
			continue
		}
		for tokens.At(i - 1).Is(".") { // it may be spelt in full
			i -= 2
		}
		if !asAnnotation || tokens.At(i-1).Is("@") {
			return true
		}
	}
	return false
}
