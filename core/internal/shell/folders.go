package shell

import (
	"io/fs"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
)

// changeDir follows cd, pushd and popd.
func (sh *shell) changeDir(name string, args []string, f frame) cond {
	args = slices.DeleteFunc(slices.Clone(args), func(a string) bool { return a == "-L" || a == "-P" || a == "--" })
	variable := func(name string) expand.Variable {
		value, _, _ := sh.get(name, f.when)
		return value
	}
	here, stack := sh.dir(f.when), variable(stackVar).List
	var target string
	switch {
	case name == "popd" && len(stack) > 0 && len(args) == 0:
		target, stack = stack[len(stack)-1], stack[:len(stack)-1]
	case name == "popd" || name == "pushd" && len(args) == 0:
		target = Unknown
	case len(args) == 0:
		target = variable("HOME").Str
	case args[0] == "-":
		target = variable("OLDPWD").Str
	default:
		target = args[0]
	}
	if name == "pushd" {
		stack = append(slices.Clip(stack), here)
	}
	dir, ok := sh.resolve(target, f.when), always
	switch {
	case len(args) > 1:
		ok = never
	case sh.cannotEnter(name, target):
		ok = sh.and(sh.notRefused(target, f.when), sh.testFile(dir, fs.FileInfo.IsDir))
	case !Known(dir):
		ok = sh.fresh()
	case !sh.cmd.Disk.IsDir(dir) && !sh.made[dir]:
		ok = sh.testFile(dir, fs.FileInfo.IsDir)
		sh.Strayed++
	}
	moved := sh.and(f.when, ok)
	sh.set("OLDPWD", str(here), moved)
	sh.set(dirVar, str(dir), moved)
	sh.set(stackVar, list(stack), moved)
	return ok
}

// cannotEnter reports whether the output has bash's, zsh's or dash's complaint about a folder.
func (sh *shell) cannotEnter(name, target string) bool {
	output := sh.cmd.Outcome.Output + "\n"
	return strings.Contains(output, name+": "+target+": ") || strings.Contains(output, "can't cd to "+target+"\n") ||
		strings.Contains(output, "no such file or directory: "+target+"\n")
}
