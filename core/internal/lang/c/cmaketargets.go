package c

import (
	"path"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/internal/argv"
)

// declare follows the commands that describe targets and tests.
func (c *cmakeReader) declare(command string, args []string, dir string) {
	name := args[0]
	switch command {
	case "add_executable", "add_library", "target_sources", "target_link_libraries":
		if c.targets[name] == nil {
			c.targets[name] = &target{executable: command == "add_executable"}
		}
		for _, arg := range args[1:] {
			if arg = operand(arg); isSource(arg) {
				c.targets[name].sources = append(c.targets[name].sources, c.view.Abs(dir, arg))
			} else { // a library, the target of an alias, or a keyword
				c.targets[name].links = append(c.targets[name].links, arg)
			}
		}
	case "set_target_properties":
		if i := slices.Index(args, "OUTPUT_NAME"); i > 0 && c.targets[name] != nil {
			c.targets[name].program = argv.At(args, i+1)
		}
	case "include_directories", "target_include_directories":
		for _, arg := range args {
			c.addIncludeDir(c.view, c.view.Abs(dir, operand(arg)))
		}
	case "add_definitions", "add_compile_definitions", "target_compile_definitions":
		for _, arg := range args {
			c.settings.defines = append(c.settings.defines, strings.TrimPrefix(arg, "-D"))
		}
	case "add_test":
		if i := slices.Index(args, "COMMAND"); i > 1 {
			name, args = args[1], args[i:]
		}
		c.tests = append(c.tests, test{name: name, target: c.testedTarget(name, argv.From(args, 1))})
	case "gtest_discover_tests", "catch_discover_tests", "doctest_discover_tests":
		c.tests = append(c.tests, test{name: name, target: name, hasCases: true})
	}
}

// testedTarget returns the program that a test's command starts. A wrapper may be given it, and a script is taken to start the test's namesake.
func (c *cmakeReader) testedTarget(name string, command []string) string {
	for _, word := range append(slices.Clip(command), name) {
		if word = path.Base(operand(word)); c.targets[word] != nil && c.targets[word].executable {
			return word
		}
	}
	return path.Base(operand(argv.At(command, 0))) // it may be declared later
}

// operand returns the name or path in an expression such as $<TARGET_FILE:name> or $<$<BOOL:ON>:extra.c>, whose list may span arguments.
func operand(arg string) string {
	if end := strings.LastIndex(arg, ">:"); end >= 0 {
		arg = arg[end+len(">:"):]
	} else if strings.HasPrefix(arg, "$<") {
		_, arg, _ = strings.Cut(arg, ":")
	}
	return strings.TrimRight(arg, ">")
}
