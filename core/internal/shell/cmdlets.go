package shell

import (
	"slices"
	"strings"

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

// asProgram returns a command of PowerShell's as one for bash.
func asProgram(words []string) string {
	name := strings.ToLower(words[0])
	for _, row := range cmdlets {
		if !row.names.Has(name) {
			continue
		}
		operands := cmdletOperands(words[1:])
		switch {
		case newItem.Has(name) && slices.ContainsFunc(words, func(word string) bool { return strings.EqualFold(word, "directory") }):
			return "mkdir -p " + Join(operands)
		case strings.HasPrefix(row.program, "tee"): // a second operand is the text
			operands = operands[:min(len(operands), 1)]
		case renameItem.Has(name) && len(operands) == 2 && !strings.ContainsAny(operands[1], `/\`): // the file stays in its folder
			operands[1] = operands[0][:strings.LastIndexAny(operands[0], `/\`)+1] + operands[1]
		}
		return row.program + " " + Join(operands)
	}
	return Join(words)
}

// cmdletOperands returns a cmdlet's paths, with any destination last, and drops its other parameters.
func cmdletOperands(args []string) []string {
	var operands, destination []string
	for i := 0; i < len(args); i++ {
		switch strings.ToLower(args[i]) {
		case "-value", "-inputobject", "-itemtype", "-type", "-encoding", "-erroraction", "-last", "-first":
			i++
		case "-destination", "-newname":
			i++
			destination = []string{argv.At(args, i)}
		case "-recurse", "-r":
			operands = append(operands, "-r")
		default:
			if !strings.HasPrefix(args[i], "-") {
				operands = append(operands, args[i])
			}
		}
	}
	return append(operands, destination...)
}
