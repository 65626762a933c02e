package c

import (
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/manifest"
	"github.com/portao-gate/portao/core/internal/substr"
)

// cmakeReader reads the CMakeLists.txt files of one project. It takes every branch of an if.
type cmakeReader struct {
	*project
	view      *disk.View
	functions map[string]cmakeFunction // and macros
	depth     int
}

// statement is one call of a command, with its arguments as a list.
type statement struct{ command, arguments string }

type cmakeFunction struct {
	parameters []string
	body       []statement
}

// scope is the folder in hand, and its variables. A list is its items with ";" between them.
type scope struct {
	dir  string
	vars map[string]string
}

// maxCMakeDepth bounds files, loops and functions within each other.
const maxCMakeDepth = 64

// readCMake reads the CMakeLists.txt in a folder, and those that it adds.
func readCMake(view *disk.View, dir string) *project {
	c := cmakeReader{project: newProject(dir), view: view, functions: map[string]cmakeFunction{}}
	c.readFolder(dir, map[string]string{"CMAKE_SOURCE_DIR": dir, "PROJECT_SOURCE_DIR": dir})
	return c.project
}

func (c *cmakeReader) readFolder(dir string, vars map[string]string) {
	vars["CMAKE_CURRENT_SOURCE_DIR"], vars["CMAKE_CURRENT_LIST_DIR"] = dir, dir
	c.readFile(dir+"/CMakeLists.txt", scope{dir, vars})
}

// include reads a file by its path, or a module by its name.
func (c *cmakeReader) include(name string, s scope) {
	files := []string{c.view.Abs(s.dir, name)}
	for _, dir := range splitList(s.vars["CMAKE_MODULE_PATH"] + ";cmake") {
		files = append(files, c.view.Abs(s.dir, dir+"/"+name+".cmake"))
	}
	if at := slices.IndexFunc(files, c.view.IsFile); at >= 0 {
		outer := s.vars["CMAKE_CURRENT_LIST_DIR"]
		s.vars["CMAKE_CURRENT_LIST_DIR"] = path.Dir(files[at])
		c.readFile(files[at], s)
		s.vars["CMAKE_CURRENT_LIST_DIR"] = outer
	}
}

func (c *cmakeReader) readFile(file string, s scope) {
	text, _ := manifest.Text(c.view, file)
	if !c.spend(workPerFile + len(text)/bytesPerWord) {
		return
	}
	var code strings.Builder
	for line := range strings.Lines(text) {
		if comment := substr.IndexUnquoted(line, '#'); comment >= 0 {
			line = line[:comment]
		}
		code.WriteString(line + " ")
	}
	var statements []statement
	for call := range strings.SplitSeq(code.String(), ")") {
		if command, arguments, isCall := strings.Cut(call, "("); isCall {
			words := strings.Fields(strings.ReplaceAll(arguments, `"`, " "))
			statements = append(statements, statement{strings.ToLower(strings.TrimSpace(command)), strings.Join(words, ";")})
		}
	}
	c.run(statements, s)
}

// run follows a list of statements.
func (c *cmakeReader) run(statements []statement, s scope) {
	c.depth++
	defer func() { c.depth-- }()
	for len(statements) > 0 && c.depth <= maxCMakeDepth {
		st := statements[0]
		expanded := manifest.Substitute(st.arguments, "${", "}", func(name string) string { return s.vars[name] })
		args := splitList(expanded)
		body, rest := cutBlock(statements)
		if !c.spend(1 + len(body) + len(expanded)/bytesPerWord) {
			return
		}
		statements = rest
		function, isOwn := c.functions[st.command]
		switch {
		case isOwn:
			c.call(function, args, s)
		case len(args) == 0:
		case st.command == "function" || st.command == "macro":
			c.functions[strings.ToLower(args[0])] = cmakeFunction{args[1:], body}
		case st.command == "foreach":
			for _, item := range loopItems(args[1:], s) {
				s.vars[args[0]] = item
				c.run(body, s)
			}
		case st.command == "add_subdirectory":
			c.readFolder(c.view.Abs(s.dir, args[0]), maps.Clone(s.vars))
		case st.command == "include":
			c.include(args[0], s)
		default:
			c.assign(st.command, args, s)
			c.declare(st.command, args, s.dir)
		}
	}
}

func splitList(list string) []string {
	return strings.FieldsFunc(list, func(r rune) bool { return r == ';' })
}

// cutBlock returns the body of the first statement, if that opens a loop or a function, and the statements after it.
func cutBlock(statements []statement) (body, rest []statement) {
	opening := statements[0].command
	if !argv.Words("foreach function macro").Has(opening) {
		return nil, statements[1:]
	}
	depth := 0
	for i, st := range statements {
		if st.command == opening {
			depth++
		} else if st.command == "end"+opening {
			depth--
		}
		if depth == 0 {
			return statements[1:i], statements[i+1:]
		}
	}
	return statements[1:], nil
}

// loopItems returns what a foreach goes over.
func loopItems(args []string, s scope) (items []string) {
	if argv.At(args, 0) != "IN" {
		return args
	}
	if argv.At(args, 1) != "LISTS" {
		return argv.From(args, 2)
	}
	for _, list := range args[2:] {
		items = append(items, splitList(s.vars[list])...)
	}
	return items
}

// call follows one of the project's own functions or macros. Its variables are left in the caller's scope.
func (c *cmakeReader) call(f cmakeFunction, args []string, s scope) {
	for i, parameter := range f.parameters {
		s.vars[parameter] = argv.At(args, i)
	}
	for i, arg := range args {
		s.vars["ARGV"+strconv.Itoa(i)] = arg
	}
	s.vars["ARGV"], s.vars["ARGN"] = strings.Join(args, ";"), strings.Join(argv.From(args, len(f.parameters)), ";")
	c.run(f.body, s)
}

// assign follows the commands that set a variable.
func (c *cmakeReader) assign(command string, args []string, s scope) {
	second, rest := argv.At(args, 1), argv.From(args, 2)
	switch {
	case command == "project":
		s.vars["PROJECT_NAME"], s.vars["PROJECT_SOURCE_DIR"], s.vars[args[0]+"_SOURCE_DIR"] = args[0], s.dir, s.dir
	case command == "set":
		s.vars[args[0]] = strings.Join(args[1:], ";")
	case command == "list" && args[0] == "APPEND" && len(s.vars[second]) < manifest.MaxExpansion:
		s.vars[second] += ";" + strings.Join(rest, ";")
	case command == "get_filename_component" && slices.Contains(rest, "NAME_WE"):
		s.vars[args[0]] = disk.Stem(second)
	case command == "aux_source_directory":
		s.vars[second] = strings.Join(c.view.Files(c.view.Abs(s.dir, args[0])), ";")
	case command == "file" && strings.HasPrefix(args[0], "GLOB"):
		var files []string
		for _, pattern := range rest {
			if path.IsAbs(pattern) && !substr.HasAnyPrefix(pattern, s.dir, s.vars["CMAKE_SOURCE_DIR"]) {
				continue // it starts with a variable that is not known
			}
			pattern = c.view.Abs(s.dir, pattern)
			if args[0] == "GLOB_RECURSE" {
				pattern = path.Dir(pattern) + "/**/" + path.Base(pattern)
			}
			files = append(files, c.view.Glob(pattern)...)
		}
		s.vars[second] = strings.Join(files, ";")
	}
}
