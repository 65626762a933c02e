package tool

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/portao-gate/portao/core/internal/shell"
)

// find follows searches by name, path, type and depth. Any other makes its results unknown.
func (c *call) find() {
	split := slices.IndexFunc(append(slices.Clip(c.args), "-"), func(arg string) bool { return strings.HasPrefix(arg, "-") || arg == "!" || arg == "(" })
	roots, tests := c.args[:split], c.args[split:]
	if len(roots) == 0 {
		roots = []string{"."}
	}
	var command []string
	if i := slices.IndexFunc(tests, words("-exec -execdir").has); i >= 0 {
		command = tests[i+1:]
		if tests[i] == "-execdir" {
			roots = []string{shell.Unknown}
		}
		tests = tests[:i]
	}
	if command == nil && !c.Captured() {
		return
	}
	c.listed = append(c.listed, c.paths(c.Dir, roots)...)
	found := []string{shell.Unknown}
	if command == nil || c.tool(programName(at(command, 0))) != spares(OnlyRead) {
		found = c.found(roots, tests)
	}
	end := slices.IndexFunc(command, words("; +").has)
	if end < 0 {
		c.Print(lines(found))
		return
	}
	if command[end] == "+" {
		c.Exec(shell.Child{Args: slices.Concat(command[:max(end-1, 0)], found), Doubtful: len(found) == 0 || found[0] == shell.Unknown})
		return
	}
	c.execEach(command[:end], "{}", found)
}

// maxRepeats bounds how often one command is followed for a list of files.
const maxRepeats = 500

// execEach follows a command once for each item, which replaces the placeholder.
func (c *call) execEach(command []string, placeholder string, items []string) {
	if len(items) == 0 || len(items) > maxRepeats {
		items = []string{shell.Unknown}
	}
	for _, item := range items {
		args := slices.Clone(command)
		for i := range args {
			args[i] = strings.ReplaceAll(args[i], placeholder, item)
		}
		c.Exec(shell.Child{Args: args, Unchecked: true, Doubtful: !shell.Known(item)})
	}
}

func (c *call) found(roots, tests []string) (found []string) {
	unknown := []string{shell.Unknown}
	for _, root := range roots {
		files, complete := c.Disk.Walk(c.Path(root), maxSearched)
		if !complete || !c.Disk.IsDir(c.Path(root)) {
			return unknown
		}
		for _, file := range files {
			inside, _ := c.Disk.Rel(c.Path(root), file)
			name := strings.TrimSuffix(root, "/") + "/" + inside
			matches, understood := findMatches(tests, name, strings.Count(inside, "/")+1)
			if !understood {
				return unknown
			}
			if matches {
				found = append(found, name)
			}
		}
	}
	return found
}

func findMatches(tests []string, name string, depth int) (matches, understood bool) {
	matches = true
	for negated := false; len(tests) > 0; tests = tests[1:] {
		holds, value := true, at(tests, 1)
		switch tests[0] {
		case "!", "-not":
			negated = true
			continue
		case "-print", "-print0":
			continue
		case "-name":
			holds, _ = path.Match(value, path.Base(name))
		case "-path":
			holds, _ = path.Match(strings.ReplaceAll(value, "/", "\x00"), strings.ReplaceAll(name, "/", "\x00"))
		case "-maxdepth":
			limit, _ := strconv.Atoi(value)
			holds = depth <= limit
		case "-type":
			if value != "f" {
				return false, false
			}
		default:
			return false, false
		}
		matches, negated = matches && holds != negated, false
		if tests = tests[1:]; len(tests) == 0 {
			break
		}
	}
	return matches, true
}
