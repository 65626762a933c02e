package javascript

import (
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/evidence"
	"github.com/portao-gate/portao/core/internal/tool"
)

// earlierSuites keeps the suites of a large workspace from each reading all the packages that they share.
// Its methods may be called on nil.
type earlierSuites struct {
	count   int
	project string          // of the suite in hand
	barren  map[string]bool // files that a suite loaded without coming to a dirty file
	known   []Package       // the workspace's packages
}

// exactSuites is how many suites of a command follow every import afresh.
const exactSuites = 8

// shareWithLaterSuites lets a suite profit from the earlier ones. The function that it returns passes on what this one has loaded.
func shareWithLaterSuites(r *tool.Run, j *JavaScript, project string) (done func()) {
	e := tool.Shared[earlierSuites](r, "javascript suites")
	if e.count == 0 && !r.Explaining && !r.Changes() {
		e.barren = map[string]bool{}
	}
	e.count, e.project, j.earlier = e.count+1, project, e
	dirty, report := r.Unsettled(), j.Loaded
	var loaded []string
	fruitful := false
	j.Loaded = func(file string, why evidence.Reason, via string) {
		_, isDirty := slices.BinarySearch(dirty, file)
		loaded, fruitful = append(loaded, file), fruitful || isDirty
		report(file, why, via)
	}
	return func() {
		if fruitful || e.barren == nil {
			return
		}
		for _, file := range loaded {
			e.barren[file] = true
		}
	}
}

// explored reports whether a file of another package is known to lead to no dirty file.
func (e *earlierSuites) explored(file string) bool {
	return e != nil && e.count > exactSuites && e.barren[file] && !strings.HasPrefix(file, e.project+"/")
}

// members returns the packages of the workspace that holds a folder.
func (e *earlierSuites) members(view *disk.View, dir string) []Package {
	if e != nil && slices.ContainsFunc(e.known, func(p Package) bool { return p.Dir == dir }) {
		return e.known
	}
	_, members := Workspace(view, dir)
	if e != nil && len(members) > 0 {
		e.known = members
	}
	return members
}
