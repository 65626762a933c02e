package unix

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/evidence"
	"github.com/portao-gate/portao/core/internal/shell"
	"github.com/portao-gate/portao/core/internal/tool"
)

// find follows searches by name, path, type and depth. Any other makes its results unknown.
func find(c *tool.Call) {
	c.Spares(evidence.OnlyRead)
	startsTests := func(arg string) bool { return strings.HasPrefix(arg, "-") || arg == "!" || arg == "(" }
	split := slices.IndexFunc(append(slices.Clip(c.Arguments), "-"), startsTests)
	roots, tests := c.Arguments[:split], c.Arguments[split:]
	if len(roots) == 0 {
		roots = []string{"."}
	}
	var command []string
	if i := slices.IndexFunc(tests, argv.Words("-exec -execdir").Has); i >= 0 {
		command = tests[i+1:]
		if tests[i] == "-execdir" {
			c.Searches(c.Paths(c.Dir, roots)...)
			roots = []string{shell.Unknown}
		}
		tests = tests[:i]
	}
	if command == nil && !c.Captured() {
		return
	}
	c.Searches(c.Paths(c.Dir, roots)...)
	found := []string{shell.Unknown}
	if command == nil || c.Sparing(c.ProgramName(argv.At(command, 0))) != evidence.OnlyRead {
		found = findFiles(c, roots, tests)
	}
	end := slices.IndexFunc(command, argv.Words("; +").Has)
	if end < 0 {
		c.Print(argv.Lines(found))
		return
	}
	if command[end] == "+" {
		if len(found) == 0 { // the command may have moved them all away
			found = []string{shell.Unknown}
		}
		c.Exec(shell.Child{Args: slices.Concat(command[:max(end-1, 0)], found), Doubtful: found[0] == shell.Unknown})
		return
	}
	execEach(c, command[:end], "{}", found)
}

// maxRepeats bounds how often one command is followed for a list of files.
const maxRepeats = 500

// execEach follows a command once for each item, which replaces the placeholder.
func execEach(c *tool.Call, command []string, placeholder string, items []string) {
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

func findFiles(c *tool.Call, roots, tests []string) (found []string) {
	unknown := []string{shell.Unknown}
	if _, understood := findMatches(tests, "", 1); !understood {
		return unknown
	}
	for _, root := range roots {
		files, complete := c.Disk.WalkAll(c.Path(root), tool.MaxSearched)
		if !complete || !c.Disk.IsDir(c.Path(root)) {
			return unknown
		}
		for _, file := range files {
			inside, _ := c.Disk.Rel(c.Path(root), file)
			name := strings.TrimSuffix(root, "/") + "/" + inside
			if matches, _ := findMatches(tests, name, strings.Count(inside, "/")+1); matches {
				found = append(found, name)
			}
		}
	}
	return found
}

func findMatches(tests []string, name string, depth int) (matches, understood bool) {
	matches = true
	for negated := false; len(tests) > 0; tests = tests[1:] {
		holds, value := true, argv.At(tests, 1)
		switch tests[0] {
		case "!", "-not":
			negated = true
			continue
		case "-print", "-print0":
			continue
		case "-name":
			holds = disk.Match(value, path.Base(name))
		case "-iname":
			holds = disk.Match(strings.ToLower(value), strings.ToLower(path.Base(name)))
		case "-path": // its * also matches a slash
			holds = disk.Match(strings.ReplaceAll(value, "/", "\x00"), strings.ReplaceAll(name, "/", "\x00"))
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
		tests = tests[1:]
		if len(tests) == 0 {
			break
		}
	}
	return matches, true
}
