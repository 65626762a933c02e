package jvm

import (
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/scan"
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

// springComponents returns what a Spring context that some classes start finds by scanning their modules.
func springComponents(r *tool.Run, index *symbols.Index, files []string) (components []string) {
	sources, _ := closure(r, index, files)
	var wanted argv.Words
	var modules []string
	for _, file := range sources {
		for _, context := range springContexts {
			if !wanted.Has(context.components.List()[0]) && uses(r, file, context.starters, false) {
				wanted += " " + context.components
			}
		}
		if !slices.Contains(modules, moduleOf(file)) {
			modules = append(modules, moduleOf(file))
		}
	}
	if wanted == "" {
		return nil
	}
	for _, module := range modules {
		components = append(components, r.TestFiles(module+"/src/main", func(file string) bool { return uses(r, file, wanted, true) })...)
	}
	return components
}

// uses reports whether a source's code has one of some names, if need be as an annotation.
func uses(r *tool.Run, file string, names argv.Words, asAnnotation bool) bool {
	text, _ := r.Disk.Text(file)
	if !slices.ContainsFunc(names.List(), func(name string) bool { return strings.Contains(text, name) }) {
		return false
	}
	tokens := scan.Split(text, scan.CLike)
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
