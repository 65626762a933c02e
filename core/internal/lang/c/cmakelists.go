package c

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/manifest"
)

// cmakeReader reads the CMakeLists.txt files of one project.
type cmakeReader struct {
	*project
	view *disk.View
	work int
}

// readCMake reads the CMakeLists.txt in a folder, and those that it adds.
func readCMake(view *disk.View, dir string) *project {
	c := cmakeReader{project: newProject(dir), view: view}
	c.read(dir, map[string]string{"CMAKE_SOURCE_DIR": dir, "PROJECT_SOURCE_DIR": dir})
	return c.project
}

func (c *cmakeReader) read(dir string, vars map[string]string) {
	text, _ := manifest.Text(c.view, dir+"/CMakeLists.txt")
	c.work += 1000 + len(text)/8
	var code strings.Builder
	for line := range strings.Lines(text) {
		line, _, _ = strings.Cut(line, "#")
		code.WriteString(line + " ")
	}
	vars["CMAKE_CURRENT_SOURCE_DIR"], vars["CMAKE_CURRENT_LIST_DIR"] = dir, dir
	for statement := range strings.SplitSeq(code.String(), ")") {
		name, rest, _ := strings.Cut(statement, "(")
		args := strings.Fields(strings.ReplaceAll(manifest.Substitute(rest, "${", "}", func(name string) string { return vars[name] }), `"`, " "))
		c.work += len(args) + 1
		if c.work > maxWords {
			return
		}
		if len(args) > 0 && len(args[len(args)-1]) < 4096 {
			c.command(strings.ToLower(strings.TrimSpace(name)), args, dir, vars)
		}
	}
}

func (c *cmakeReader) command(name string, args []string, dir string, vars map[string]string) {
	switch name {
	case "project":
		vars["PROJECT_NAME"] = args[0]
	case "set":
		vars[args[0]] = strings.Join(args[1:], " ")
	case "list":
		if args[0] == "APPEND" && len(args) > 2 && len(vars[args[1]]) < manifest.MaxExpansion {
			vars[args[1]] += " " + strings.Join(args[2:], " ")
		}
	case "file":
		if strings.HasPrefix(args[0], "GLOB") && len(args) > 2 {
			var files []string
			for _, pattern := range args[2:] {
				pattern = c.view.Abs(dir, pattern)
				if args[0] == "GLOB_RECURSE" {
					pattern = path.Dir(pattern) + "/**/" + path.Base(pattern)
				}
				files = append(files, c.view.Glob(pattern)...)
			}
			vars[args[1]] = strings.Join(files, " ")
		}
	case "add_subdirectory":
		c.read(c.view.Abs(dir, args[0]), maps.Clone(vars))
	case "add_executable", "add_library", "target_sources", "target_link_libraries":
		if c.targets[args[0]] == nil {
			c.targets[args[0]] = &target{executable: name == "add_executable"}
		}
		target := c.targets[args[0]]
		for _, arg := range args[1:] {
			if name == "target_link_libraries" {
				target.links = append(target.links, arg)
			} else if path.Ext(arg) != "" {
				target.sources = append(target.sources, c.view.Abs(dir, arg))
			}
		}
	case "include_directories", "target_include_directories":
		for _, arg := range args {
			folder := c.view.Abs(dir, strings.TrimSuffix(strings.TrimPrefix(arg, "$<BUILD_INTERFACE:"), ">"))
			c.addIncludeDir(c.view, folder)
		}
	case "add_definitions", "add_compile_definitions", "target_compile_definitions":
		for _, arg := range args {
			c.settings.defines = append(c.settings.defines, strings.TrimPrefix(arg, "-D"))
		}
	case "add_test":
		if i := slices.Index(args, "COMMAND"); i > 1 && i+1 < len(args) {
			c.tests = append(c.tests, test{args[1], strings.TrimSuffix(strings.TrimPrefix(args[i+1], "$<TARGET_FILE:"), ">")})
		} else if len(args) > 1 {
			c.tests = append(c.tests, test{args[0], args[1]})
		}
	case "gtest_discover_tests", "catch_discover_tests", "doctest_discover_tests":
		c.tests = append(c.tests, test{args[0], args[0]})
	}
}
