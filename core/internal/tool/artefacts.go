package tool

import (
	"slices"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/shell"
	"github.com/portao-gate/portao/core/internal/tool/imports"
)

// sources returns the files that follow reaches, and false if one of them failed to compile.
func (r *resolver) sources(follow func(*imports.Walk)) (files []string, compiled bool) {
	compiled = true
	follow(&imports.Walk{
		Disk: r.Disk, Failures: r.failed(), Done: func() bool { return false },
		Loaded: func(file, _ string) { files = append(files, file) },
		Broken: func(file string) {
			compiled = false
			r.miss(file, FailedToLoad)
		},
	})
	return files, compiled
}

// built says that the step, if it started, compiled files into an artefact.
func (r *resolver) built(artefact string, files ...string) {
	artefact = r.artefactName(artefact)
	certain := r.start == shell.Yes && r.veto == "" && !r.unheard
	if !certain && (r.start == shell.No || !r.Disk.ModTime(artefact).After(r.outcome.Started) || !r.Disk.IsFile(artefact)) {
		return
	}
	for _, file := range files {
		if t := r.dirty(file); t != nil && !t.cleared && shell.Known(artefact) {
			t.Builds = append(slices.Clip(t.Builds), artefact)
			r.emit(Effect{Kind: Built, File: t.File, To: artefact, Reason: OnlyCompiled})
			r.miss(file, OnlyCompiled)
		}
	}
}

// artefactName gives ./app and app.exe one name.
func (r *resolver) artefactName(file string) string {
	if disk.Ext(file) == ".exe" {
		file = file[:len(file)-len(".exe")]
	}
	return r.Disk.Key(r.Disk.Real(file))
}

// builtInto returns the dirty files whose edits went into an artefact.
func (r *resolver) builtInto(artefact string) (files []string) {
	for _, t := range r.files {
		if len(t.Builds) > 0 && slices.Contains(t.Builds, r.artefactName(artefact)) {
			files = append(files, t.File)
		}
	}
	slices.Sort(files)
	return files
}

// ranBuilt says that the step ran a source by way of an artefact, which counts if that holds the edit.
// The recorded name is what a build would have been recorded under; onDisk is the file whose time tells.
func (r *resolver) ranBuilt(file, recorded, onDisk string) {
	t := r.dirty(file)
	if t == nil {
		return
	}
	if slices.Contains(t.Builds, r.artefactName(recorded)) || r.newer(onDisk, t) {
		r.ran(file, BuiltInto, onDisk)
	} else if r.reach(file) != nil {
		r.miss(file, StaleBuild)
	}
}

// newer reports whether an artefact on disk was made after an edit, and before the step in hand.
func (r *resolver) newer(artefact string, t *tracked) bool {
	made := r.Disk.ModTime(artefact)
	if !r.Disk.IsFile(artefact) || !made.After(r.Disk.ModTime(t.File)) || !made.After(t.Edited) || r.Replay {
		return false
	}
	return made.Before(r.outcome.Started) || !slices.ContainsFunc(r.Trace.Steps[r.index+1:], func(step *shell.Step) bool {
		act := r.actions[step]
		return act != nil && (act.builds || act.unknown)
	})
}

// ranArtefact clears the files that were seen to be built into an artefact.
func (r *resolver) ranArtefact(artefact string) {
	for _, file := range r.builtInto(artefact) {
		r.ran(file, BuiltInto, artefact)
	}
}

// ranProgram clears what a built program holds: by the builds seen, or by its place and its time on disk.
func (r *resolver) ranProgram(program string) {
	r.ranArtefact(program)
	if !r.Disk.IsFile(program) && r.Disk.IsFile(program+".exe") {
		program += ".exe"
	}
	for _, guess := range []struct {
		lang    *language
		sources func(program string) []string
	}{{goLang, r.goSources}, {rustLang, r.rustSources}, {cLang, r.cSources}} {
		if r.lang = guess.lang; r.wants() {
			for _, file := range guess.sources(program) {
				r.ranBuilt(file, program, program)
			}
		}
	}
}
