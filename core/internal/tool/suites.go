package tool

import (
	"path"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/evidence"
	"github.com/portao-gate/portao/core/internal/shell"
)

// Limits on the entries of a folder.
const (
	MaxListed   = 100_000 // searched for tests
	MaxSearched = 5000    // named by a command
)

// projectDir returns the folder of a language's nearest manifest, or else the root of the working tree.
func (a *Analysis) projectDir(dir string, lang *Language) string {
	dir = a.Disk.Real(dir)
	top := Checkout(a.Disk.Style, a.Root, dir)
	for at := range disk.Up(dir) {
		if at == top || lang != nil && a.Disk.First(at, lang.Manifests.List()...) != "" || a.Disk.Exists(at+"/.git") {
			return at
		}
	}
	return dir
}

// WorkTree returns the root of the working tree that holds a folder.
func (a *Analysis) WorkTree(dir string) string { return a.projectDir(dir, nil) }

// ProjectDir returns the folder of the language's nearest manifest, or else the root of the working tree.
func (r *Run) ProjectDir(dir string) string { return r.projectDir(dir, r.Lang) }

// Owns reports whether a file is below dir, and not in a worktree or repository of its own.
func (a *Analysis) Owns(dir, file string) bool {
	if !a.Disk.Within(dir, file) || Checkout(a.Disk.Style, dir, file) != dir {
		return false
	}
	for at := path.Dir(file); len(at) > len(dir); at = path.Dir(at) {
		if a.Disk.Exists(at + "/.git") {
			return false
		}
	}
	return true
}

// WholeSuite says that the step runs all the tests of a project. The function follows them.
// If it finds none on disk, or the gate is not strict, every file of the language in the project is assumed to run.
func (r *Run) WholeSuite(project string, tests func()) {
	r.WholeSuiteOf(project, func(string) bool { return true }, tests)
}

// WholeSuiteOf is WholeSuite for a project that does not own every file below its folder.
func (r *Run) WholeSuiteOf(project string, owns func(file string) bool, tests func()) {
	if !shell.Known(project) {
		return
	}
	project = r.Disk.Real(project)
	if r.Strict {
		r.foundTests = new(bool)
		tests()
		if *r.foundTests || r.Done() {
			return
		}
	}
	if r.Explaining {
		o := evidence.Observation{File: project, Strength: evidence.Assumed, Reason: evidence.InSuite, Extensions: []string{"*"}}
		if r.Lang != nil {
			o.Extensions = r.Lang.Extensions.List()
		}
		r.Observe(r.ifStarted(o, r.Start))
		return
	}
	outside := false
	for _, file := range r.Unsettled() {
		switch {
		case !r.Owns(project, file) || !owns(file):
			outside = outside || r.Disk.Within(r.Root, file)
		case r.Failures().Broke(file):
			r.settle(file)
			r.Miss(file, evidence.FailedToLoad)
		default:
			r.reached(evidence.Observation{File: file, Strength: evidence.Assumed, Reason: evidence.InSuite})
		}
	}
	if outside && !r.Strict && !r.Done() {
		tests()
	}
}

// TestFiles returns the language's files below dir that a runner would take for tests.
func (r *Run) TestFiles(dir string, isTest func(file string) bool) []string {
	return r.FilesBelow(dir, func(file string) bool { return r.Lang.Has(file) && isTest(file) })
}

// FilesBelow returns those of any language that pass a test, with the dirty ones that are not on disk.
func (r *Run) FilesBelow(dir string, wanted func(file string) bool) []string {
	files, _ := r.Disk.Walk(dir, MaxListed)
	for _, file := range r.Unsettled() {
		if !r.Disk.Exists(file) && r.Disk.Within(r.Disk.Real(dir), file) {
			files = append(files, file)
		}
	}
	return slices.DeleteFunc(files, func(file string) bool { return !wanted(file) })
}

// Selected expands files, folders and patterns into test files.
func (r *Run) Selected(targets []string, isTest func(file string) bool) (files []string) {
	for _, target := range targets {
		switch {
		case !shell.Known(target):
		case strings.Contains(target, "*"):
			files = append(files, r.Disk.Glob(target)...)
		case r.Lang.Has(target) && !r.Disk.IsDir(target):
			files = append(files, target)
		default:
			files = append(files, r.TestFiles(target, isTest)...)
		}
	}
	return files
}

// Excluding removes the files at or below any of the paths.
func (a *Analysis) Excluding(files, excluded []string) []string {
	return slices.DeleteFunc(files, func(file string) bool { return a.AtOrBelow(excluded, file) })
}

// AtOrBelow reports whether one of some files, folders and patterns takes in a file.
func (a *Analysis) AtOrBelow(targets []string, file string) bool {
	return slices.ContainsFunc(targets, func(target string) bool {
		return disk.Match(target, file) || a.Disk.Within(a.Disk.Real(target), a.Disk.Real(file))
	})
}
