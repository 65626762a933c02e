package tool

import (
	"path"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/shell"
)

// A name such as "src/$name.py", or any name after a cd to an unknown folder, only hints at its file.
// The files that fit it are candidates, and the disk tells which of them changed.

// WritesAnArgument says that the call writes a file whose path is not known. It reports whether an argument hints at one.
func (c *Call) WritesAnArgument() (hinted bool) {
	for _, name := range c.Arguments {
		if c.Typed && !shell.Known(c.Path(name)) && path.Ext(name) != "" && c.hasCodeExtension(name) {
			c.writesVaguely(c.Step, name)
			hinted = true
		}
	}
	return hinted
}

// WritesUnknownFile says that one of the call's arguments is a file that it writes, and that its path is not known.
func (c *Call) WritesUnknownFile() {
	if !c.Typed || c.WritesAnArgument() {
		return
	}
	for _, name := range c.Arguments {
		c.writesAnywhere(c.Step, name)
	}
}

// writesAnywhere is for a name whose end is not known, as in "$f" or "src/$f". The candidates are in the folders
// that earlier steps searched or, failing those, below the folder with which the name starts.
func (a *Analysis) writesAnywhere(step *shell.Step, name string) {
	if !strings.HasSuffix(name, shell.Unknown) {
		return
	}
	places := a.searched
	start, _, _ := strings.Cut(name, shell.Unknown)
	dir := shell.Resolve(a.Disk, step.Dir, folderOf(start))
	if len(places) == 0 && shell.Known(dir) && a.InProject(dir) {
		places = []string{dir}
		a.action(step).changes = true // the file may not be there yet
	}
	for _, file := range a.codeAt(places) {
		a.addWrite(step, Write{File: file})
	}
}

func (a *Analysis) writesVaguely(step *shell.Step, name string) {
	for _, file := range a.codeAt(a.placesOf(step.Dir, name)) {
		a.addWrite(step, Write{File: file})
	}
	if a.hasCodeExtension(name) {
		a.action(step).changes = true // the file may not be there yet
	}
}

// placesOf returns the files and folders in which to look for a name.
func (a *Analysis) placesOf(dir, name string) []string {
	switch extension := path.Ext(name); {
	case extension == "" || !shell.Known(extension):
		return a.searched
	case !a.hasCodeExtension(name):
		return nil
	}
	pattern := strings.ReplaceAll(name, shell.Unknown, "*")
	if whole := shell.Resolve(a.Disk, dir, pattern); shell.Known(whole) && !strings.HasPrefix(name, shell.Unknown+"/") {
		return slices.Concat(a.Disk.Glob(whole), a.searched)
	}
	files, _ := a.Disk.Walk(a.Root, MaxSearched)
	files = slices.DeleteFunc(files, func(file string) bool { return !disk.Match(path.Base(pattern), path.Base(file)) })
	return append(files, a.searched...)
}

func (a *Analysis) hasCodeExtension(name string) bool {
	return a.IsCode(a.Root + "/x" + path.Ext(name))
}

// codeAt returns the code files among some paths, and those below the folders among them.
func (a *Analysis) codeAt(places []string) (files []string) {
	seen := map[string]bool{}
	for _, place := range places {
		if seen[place] {
			continue
		}
		seen[place] = true
		below := []string{place}
		if a.Disk.IsDir(place) {
			below, _ = a.Disk.WalkAll(place, MaxSearched)
		}
		files = append(files, slices.DeleteFunc(below, func(file string) bool { return !a.IsCode(file) })...)
	}
	return files
}

// folderOf returns the folder of the paths that start with a prefix: "src" for both "src/" and "src/ca".
func folderOf(prefix string) string { return path.Dir(prefix + "any") }
