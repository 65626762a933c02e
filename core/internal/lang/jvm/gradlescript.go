package jvm

import (
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/scan"
	"github.com/portao-gate/portao/core/internal/symbols"
)

// buildScript is the statements of a module's build.gradle, in Groovy or Kotlin.
type buildScript []scan.Tokens

// scriptDialect reads both, well enough to find statements and strings.
var scriptDialect = &scan.Dialect{SlashComments: true, EndsStatement: mayEndStatement}

func scriptText(view *disk.View, module string) string {
	text, _ := view.Text(view.First(module, "build.gradle.kts", "build.gradle"))
	return text
}

func readScript(view *disk.View, module string) buildScript {
	return statementsOf(joinLines(scan.Split(scriptText(view, module), scriptDialect)), 0)
}

// statementsOf returns those of some code, and of the blocks that only group others.
func statementsOf(code scan.Tokens, depth int) (s buildScript) {
	const groups, maxDepth = argv.Words("tasks subprojects allprojects"), 3
	for i := 0; i < len(code); {
		statement := code[i:code.Find(i, ";")]
		i += len(statement) + 1
		if statement.At(1).Is("{") && groups.Has(statement[0].Text) && depth < maxDepth {
			s = append(s, statementsOf(statement[2:], depth+1)...)
		} else {
			s = append(s, statement)
		}
	}
	return s
}

// about returns the statements that declare or configure a task, as in `tasks.register("seed") {`, `task seed(…) {` or `check.dependsOn …`.
func (s buildScript) about(task string) buildScript {
	return slices.DeleteFunc(slices.Clone(s), func(statement scan.Tokens) bool {
		header := statement[:statement.Find(0, "{")]
		if end := slices.IndexFunc(header, func(t scan.Token) bool { return t.Is("dependsOn") }); end >= 0 {
			header = header[:end]
		}
		if header.At(0).Is("tasks") {
			header = header[1:]
		}
		isForAllTests := isTestTask(task) && symbols.Has(header, "withType") && symbols.Has(header, "Test")
		return !isForAllTests && !slices.ContainsFunc(header, func(t scan.Token) bool { return t.Text == task })
	})
}

// settings returns what follows each of some words, up to the end of its statement.
func (s buildScript) settings(names argv.Words) (values []scan.Tokens) {
	for _, statement := range s {
		for i, t := range statement {
			if t.Kind == scan.Word && names.Has(t.Text) {
				values = append(values, statement[i+1:statement.Find(i, ";")])
			}
		}
	}
	return values
}

// mainClass returns the class that a task starts, or "". A property that the script reads for it takes the place of its default.
func (s buildScript) mainClass(task string, properties map[string]string) (class string) {
	declarations := slices.DeleteFunc(s.about(task), func(statement scan.Tokens) bool { return !symbols.Has(statement, "JavaExec") })
	if task == "run" {
		declarations = slices.Concat(s.about("application"), s.about("mainClassName"), declarations)
	}
	for _, value := range declarations.settings("mainClass mainClassName") {
		texts := symbols.Literals(value)
		if len(texts) == 1 && strings.Contains(texts[0], "${") { // Groovy may have the rest inside the string
			texts = scan.Strings(texts[0], scriptDialect)
		}
		for _, text := range texts {
			if properties[text] != "" {
				return properties[text]
			}
			if !strings.Contains(text, "$") {
				class = text
			}
		}
	}
	return class
}

// testTasksOf returns the tasks for tests that a task such as "check" leads to.
func (s buildScript) testTasksOf(task string) []string {
	if !lifecycleTasks.Has(task) {
		return []string{task}
	}
	tasks := []string{"test"}
	for _, value := range slices.Concat(s.about("check"), s.about(task)).settings("dependsOn") {
		for _, t := range value {
			name := t.Text
			if variable := s.about(name); !isTestTask(name) && len(variable) > 0 && variable[0].Spells(1, name, "=") && symbols.Has(variable[0], "Test") {
				name = argv.At(symbols.Literals(variable[0]), 0)
			}
			if isTestTask(name) && !slices.Contains(tasks, name) {
				tasks = append(tasks, name)
			}
		}
	}
	return tasks
}

// tags returns the filter that a task for tests has. A script that looks for one of the given properties may have another.
func (s buildScript) tags(task string, properties map[string]string) symbols.Filter {
	s = s.about(task)
	isGiven := func(text string) bool { _, given := properties[text]; return given }
	if slices.ContainsFunc(symbols.Literals(slices.Concat(s...)), isGiven) {
		return nil
	}
	named := func(setting argv.Words) []string { return symbols.Literals(slices.Concat(s.settings(setting)...)) }
	wanted, unwanted := named("includeTags"), named("excludeTags")
	if slices.ContainsFunc(slices.Concat(wanted, unwanted), func(tag string) bool { return strings.ContainsAny(tag, "!&|(") }) {
		return nil
	}
	return symbols.Tagged(wanted, unwanted)
}

// excludes reports whether the script leaves a test out, as in `exclude "**/Slow*"`.
func (s buildScript) excludes(task, file string) bool {
	class := strings.TrimSuffix(file[1:], disk.Ext(file)) + ".class"
	return slices.ContainsFunc(symbols.Literals(slices.Concat(s.about(task).settings("exclude")...)), func(pattern string) bool {
		return strings.Contains(pattern, "/") && disk.Match("**/"+pattern, class)
	})
}
