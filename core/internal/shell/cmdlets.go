package shell

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/portao-gate/portao/core/internal/argv"
)

// cmdlets lists PowerShell's commands, with their aliases, by the programs that do the same.
var cmdlets = []struct {
	program string
	names   argv.Words
}{
	{"cd", "set-location sl chdir cd"}, {"pushd", "push-location"}, {"popd", "pop-location"},
	{"echo", "write-output write-host echo"}, {"cat", "get-content gc type"}, {"tail", "select-object select"},
	{"tee", "set-content sc out-file tee-object tee " + newItem}, {"tee -a", "add-content ac"},
	{"mv", "move-item move mi mv " + renameItem}, {"cp", "copy-item copy cpi cp"}, {"rm", "remove-item del ri rm"},
	{"exit", "exit return throw break"},
}

const newItem, renameItem argv.Words = "new-item ni", "rename-item ren rni"

// The parameters that matter, in lower case.
const (
	pathParameters        argv.Words = "-path -literalpath -filepath"
	destinationParameters argv.Words = "-destination -newname"
	// valuedParameters take a value that is not an operand.
	valuedParameters argv.Words = "-name -childpath -value -inputobject -itemtype -type -encoding -width -erroraction -ea -last -first -skip " +
		"-tail -totalcount -filter -include -exclude -variable"
)

// asProgram returns a command of PowerShell's as one for bash.
func asProgram(words []string) string {
	name := strings.ToLower(words[0])
	for _, row := range cmdlets {
		if !row.names.Has(name) {
			continue
		}
		if row.program == "echo" {
			return "echo " + Join(slices.DeleteFunc(words[1:], isParameter))
		}
		return readCmdlet(words[1:]).asProgram(name, row.program)
	}
	return Join(words)
}

// cmdletCall is the arguments of a cmdlet. Each is a list, since commas may join several values.
type cmdletCall struct {
	named      map[string][]string
	positional [][]string
}

func isParameter(word string) bool { return strings.HasPrefix(word, "-") }

func readCmdlet(args []string) cmdletCall {
	call := cmdletCall{named: map[string][]string{}}
	for args = slices.Clone(args); len(args) > 0; {
		var values []string
		if table, isSplat := strings.CutPrefix(args[0], "@"); isSplat && syntax.ValidName(table) { // it holds the arguments
			args[0] = Unknown
		}
		if !isParameter(args[0]) {
			values, args = cutList(args)
			call.positional = append(call.positional, values)
			continue
		}
		name, joined, _ := strings.Cut(args[0], ":")
		name = strings.ToLower(name)
		switch {
		case joined != "": // as in -Path:a.py
			args[0] = joined
			values, args = cutList(args)
		case pathParameters.Has(name), destinationParameters.Has(name), valuedParameters.Has(name):
			values, args = cutList(args[1:])
		default:
			args = args[1:]
		}
		call.named[name] = values
	}
	return call
}

// cutList returns the values that commas join at the start of some words, and the words that follow.
func cutList(words []string) (values, rest []string) {
	for i, word := range words {
		list, goesOn := strings.CutSuffix(word, listComma)
		values = append(values, strings.Split(list, listComma)...)
		if !goesOn {
			return values, words[i+1:]
		}
	}
	return values, nil
}

// take returns the paths of one of some parameters, or else those of the next argument that has no name.
func (c *cmdletCall) take(parameters argv.Words) (paths []string) {
	for _, name := range parameters.List() {
		paths = append(paths, c.named[name]...)
	}
	if len(paths) == 0 && len(c.positional) > 0 {
		paths, c.positional = c.positional[0], c.positional[1:]
	}
	for i := range paths {
		paths[i] = slashed(paths[i])
	}
	return paths
}

// slashed returns a path with forward slashes. PowerShell takes either kind, on any system.
func slashed(file string) string { return strings.ReplaceAll(file, `\`, "/") }

func (c cmdletCall) has(parameter string) bool {
	_, given := c.named[parameter]
	return given
}

func (c cmdletCall) asProgram(name, program string) string {
	paths := c.take(pathParameters)
	switch {
	case c.has("-whatif"):
		return ":"
	case newItem.Has(name):
		if c.has("-name") {
			paths = []string{path.Join(argv.At(paths, 0), argv.At(c.take("-name"), 0))}
		}
		if strings.EqualFold(argv.At(slices.Concat(c.named["-itemtype"], c.named["-type"]), 0), "directory") {
			program = "mkdir -p"
		}
	case renameItem.Has(name): // the file stays in its folder
		paths = append(paths, path.Join(path.Dir(argv.At(paths, 0)), path.Base(argv.At(c.take(destinationParameters), 0))))
	case program == "mv", program == "cp":
		paths = append(paths, c.take(destinationParameters)...)
	}
	if c.has("-recurse") || c.has("-r") {
		program += " -r"
	}
	return program + " " + strings.ReplaceAll(Join(paths), "*", "'*'") // a cmdlet expands a wildcard even in quotes
}

// valueOf returns what a command in round brackets gives, where its words say so.
func valueOf(words []string) string {
	call := readCmdlet(argv.From(words, 1))
	switch name := strings.ToLower(argv.At(words, 0)); {
	case name == "echo" && len(words) == 2:
		return words[1]
	case name == "resolve-path", name == "convert-path":
		return argv.At(call.take(pathParameters), 0)
	case name == "join-path":
		return strings.Join(slices.Concat(call.take(pathParameters), call.named["-childpath"], slices.Concat(call.positional...)), "/")
	}
	return Unknown
}
