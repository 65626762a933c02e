package tool

import (
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/evidence"
	"github.com/portao-gate/portao/core/internal/imports"
	"github.com/portao-gate/portao/core/internal/shell"
)

// Sources returns the files that follow reaches, and false if one of them failed to compile.
func (r *Run) Sources(follow func(*imports.Walk)) (files []string, compiled bool) {
	compiled = true
	follow(&imports.Walk{
		Disk: r.Disk, Tokens: &r.Tokens, Failures: r.Failures(), Done: func() bool { return false },
		Loaded: func(file string, _ evidence.Reason, _ string) { files = append(files, file) },
		Broken: func(file string) {
			compiled = false
			r.Miss(file, evidence.FailedToLoad)
		},
	})
	return files, compiled
}

// Built says that the step, if it started, compiled files into an artefact.
func (r *Run) Built(artefact string, files ...string) { r.built(artefact, "", files) }

// entrySeparator joins a program to its entry, in the name under which a build is recorded.
const entrySeparator = " from "

// BuiltFrom is Built for a program whose arguments decide what runs, so that each run has to be followed from its entry.
func (r *Run) BuiltFrom(program, entry string, files ...string) {
	r.built(program, entrySeparator+r.Disk.Key(entry), files)
}

// BuiltByEntry returns the dirty files that [Run.BuiltFrom] recorded for a program, by their entry.
func (r *Run) BuiltByEntry(program string) map[string][]string {
	var files map[string][]string
	for _, t := range r.files {
		for _, build := range t.Builds {
			if entry, found := strings.CutPrefix(build, r.artefactName(program)+entrySeparator); found {
				if files == nil {
					files = map[string][]string{}
				}
				files[entry] = append(files[entry], t.File)
			}
		}
	}
	return files
}

// CopiedArtefact says that the edits in one artefact are now in another too.
func (r *Run) CopiedArtefact(source, to string) {
	r.Built(to, r.BuiltInto(source)...)
	for entry, files := range r.BuiltByEntry(source) {
		r.BuiltFrom(to, entry, files...)
	}
}

// built records files under an artefact's name and a suffix.
func (r *Run) built(artefact, suffix string, files []string) {
	artefact = r.artefactName(artefact)
	certain := r.Start == shell.Yes && r.veto == "" && !r.mayHaveFailed
	seenOnDisk := func() bool { return r.Disk.ModTime(artefact).After(r.Outcome.Started) && r.Disk.IsFile(artefact) }
	if !certain && (r.Start == shell.No || !seenOnDisk()) {
		return
	}
	for _, file := range files {
		if t := r.Tracked(file); t != nil && !t.cleared && shell.Known(artefact) {
			t.Builds = append(slices.Clip(t.Builds), artefact+suffix)
			r.Emit(evidence.Effect{Kind: evidence.Built, File: t.File, To: artefact + suffix, Reason: evidence.OnlyCompiled})
			r.Miss(file, evidence.OnlyCompiled)
		}
	}
}

// artefactName gives ./app and app.exe one name.
func (r *Run) artefactName(file string) string {
	if disk.Ext(file) == ".exe" {
		file = file[:len(file)-len(".exe")]
	}
	return r.Disk.Key(r.Disk.Real(file))
}

// BuiltInto returns the dirty files whose edits went into an artefact.
func (r *Run) BuiltInto(artefact string) (files []string) {
	for _, t := range r.files {
		if len(t.Builds) > 0 && slices.Contains(t.Builds, r.artefactName(artefact)) {
			files = append(files, t.File)
		}
	}
	slices.Sort(files)
	return files
}

// RanBuilt says that the step ran a source by way of an artefact, which counts if that holds the edit.
// The recorded name is what a build would have been recorded under; onDisk is the file whose time tells.
func (r *Run) RanBuilt(file, recorded, onDisk string) {
	if r.IsBuilt(file, recorded, onDisk) {
		r.Ran(file, evidence.BuiltInto, onDisk)
	}
}

// IsBuilt reports whether an artefact holds a dirty file's edit. If it does not, the step cannot clear the file.
func (r *Run) IsBuilt(file, recorded, onDisk string) bool {
	t := r.Tracked(file)
	if t == nil {
		return false
	}
	built := slices.Contains(t.Builds, r.artefactName(recorded)) || r.newer(onDisk, t) || r.Explaining && r.anyMayBuild(r.Trace.Steps[:r.index])
	if !built {
		r.Miss(file, evidence.StaleBuild)
	}
	return built
}

// newer reports whether an artefact on disk was made after an edit, and before the step in hand.
func (r *Run) newer(artefact string, t *Tracked) bool {
	made := r.Disk.ModTime(artefact)
	if !r.Disk.IsFile(artefact) || !made.After(r.Disk.ModTime(t.File)) || !made.After(t.Edited) || r.Replay {
		return false
	}
	return made.Before(r.Outcome.Started) || !r.anyMayBuild(r.Trace.Steps[r.index+1:])
}

func (r *Run) anyMayBuild(steps []*shell.Step) bool {
	return slices.ContainsFunc(steps, func(step *shell.Step) bool {
		act := r.actions[step]
		return act != nil && (act.builds || act.unknown)
	})
}

// RanArtefact clears the files that were seen to be built into an artefact.
func (r *Run) RanArtefact(artefact string) {
	for _, file := range r.BuiltInto(artefact) {
		r.Ran(file, evidence.BuiltInto, artefact)
	}
	for _, file := range r.BuiltInto(r.artefactName(artefact) + uncalledSuffix) {
		r.Miss(file, evidence.NotCalled)
	}
}

// ranProgram clears what a built program holds: by the builds seen, or by its place and its time on disk.
func (r *Run) ranProgram(program string) {
	r.RanArtefact(program)
	if !r.Disk.IsFile(program) && r.Disk.IsFile(program+".exe") {
		program += ".exe"
	}
	for _, lang := range r.Languages {
		if inLanguage := r.In(lang); lang.Sources != nil && !inLanguage.Done() {
			for _, file := range lang.Sources(inLanguage, program) {
				inLanguage.RanBuilt(file, program, program)
			}
		}
	}
}
