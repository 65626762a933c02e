package tool

import (
	"maps"
	"slices"

	"github.com/portao-gate/portao/core/internal/shell"
	"github.com/portao-gate/portao/core/internal/tool/imports"
)

// resolver turns a command's actions into effects on the dirty files, step by step.
type resolver struct {
	*Analysis
	files     map[string]*tracked // by the style's key
	changed   func(file string) bool
	reporting bool // every code file counts as dirty
	effects   []Effect
	deferred  []Effect // for the end of the command

	// The step in hand.
	step    *shell.Step
	index   int
	start   shell.Certainty
	veto    Reason
	lang    *language
	entry   Reason // why the entry points of its walk run
	left    int    // dirty files of lang that the step has not reached
	unheard bool   // it is a build that may have failed unseen
}

// tracked is a dirty file in the course of the command.
type tracked struct {
	Dirty
	own     bool          // the command authored it
	cleared bool          // and nothing has edited or unstashed it since
	missed  bool          // it has a reason from this command
	reached *shell.Step   // the last step that reached it
	maybe   []*shell.Step // steps that reached it and may have started
}

// Effects returns what the command did to the dirty files, and the files that it authored.
// The function says whether a file changed on disk while the command ran.
func (a *Analysis) Effects(dirty []Dirty, changed func(file string) bool) []Effect {
	r := &resolver{Analysis: a, files: map[string]*tracked{}, changed: changed}
	for _, d := range dirty {
		r.files[a.Disk.Key(d.File)] = &tracked{Dirty: d}
	}
	r.resolve(func(*shell.Step) {})
	if a.Limit() != nil {
		r.effects = Withhold(r.effects)
	}
	return append(r.effects, r.deferred...)
}

// Withhold takes back the runs and builds of a command that could not be judged whole.
func Withhold(effects []Effect) []Effect {
	for i, e := range effects {
		if e.Kind == Ran || e.Kind == Built {
			effects[i] = Effect{Kind: Missed, File: e.File, Reason: PastLimit}
		}
	}
	return effects
}

// StepReport is one step, for a person to read.
type StepReport struct {
	Args     []string // a part that only the real shell would know is shell.Unknown
	Dir      string
	Depth    int // how many wrappers, scripts and tasks enclose it
	Starts   shell.Certainty
	Executes bool
	Effects  []Effect
}

// Report says what each step would do if every file were dirty.
func (a *Analysis) Report() (steps []StepReport) {
	r := &resolver{Analysis: a, files: map[string]*tracked{}, changed: func(string) bool { return true }, reporting: true}
	r.resolve(func(step *shell.Step) {
		steps = append(steps, StepReport{step.Args, step.Dir, step.Depth, a.Trace.Started(step), a.action(step).executes, r.effects})
		r.effects = nil
		for _, t := range r.files {
			t.cleared = false
		}
	})
	return steps
}

func (r *resolver) resolve(after func(*shell.Step)) {
	for _, act := range r.actions {
		for _, w := range act.writes {
			r.Disk.Forget(w.file)
		}
	}
	for r.index, r.step = range r.Trace.Steps {
		if act := r.actions[r.step]; act != nil {
			r.start, r.veto, r.lang = r.Trace.Started(r.step), act.veto, nil
			if r.step.Refused {
				r.start = shell.No
			}
			if act.sparing != "" && (r.reporting || act.sparing != OnlyRead) {
				for _, file := range r.paths(r.step.Dir, r.step.Args[1:min(len(r.step.Args), 200)]) {
					if r.Disk.IsFile(file) {
						r.miss(file, act.sparing)
					}
				}
			}
			for _, effect := range act.effects {
				effect(r)
			}
			for _, w := range act.writes {
				r.write(w)
			}
		}
		after(r.step)
	}
}

func (r *resolver) emit(e Effect) { r.effects = append(r.effects, e) }

// dirty returns a file's record, if it is dirty.
func (r *resolver) dirty(file string) *tracked {
	file = r.Disk.Real(file)
	t := r.files[r.Disk.Key(file)]
	if t == nil && r.reporting && shell.Known(file) && r.IsCode(file) {
		t = r.track(file)
	}
	return t
}

func (r *resolver) track(file string) *tracked {
	t := &tracked{Dirty: Dirty{File: file}}
	r.files[r.Disk.Key(file)] = t
	return t
}

// all returns the dirty files in order.
func (r *resolver) all() (files []*tracked) {
	for _, key := range slices.Sorted(maps.Keys(r.files)) {
		files = append(files, r.files[key])
	}
	return files
}

// maxCompared bounds steps times dirty files.
const maxCompared = 2_000_000

// candidates returns the dirty files of a language, or of any for nil, that the step has not yet reached.
func (r *resolver) candidates(lang *language) (files []string) {
	if r.compared += len(r.files); r.compared > maxCompared {
		return nil
	}
	for _, t := range r.files {
		if !t.cleared && t.reached != r.step && lang.has(t.File) {
			files = append(files, t.File)
		}
	}
	slices.Sort(files)
	return files
}

// wants reports whether the step could still affect a dirty file.
func (r *resolver) wants() bool {
	r.left = len(r.candidates(r.lang))
	return !r.done()
}

func (r *resolver) done() bool { return r.left <= 0 && !r.reporting }

// maxExplained bounds the files that are told that a run did not reach them.
const maxExplained = 20

func (r *resolver) within(lang *language, reach func(*resolver)) {
	if r.lang = lang; !r.wants() {
		return
	}
	reach(r)
	if left := r.candidates(lang); lang != nil && !r.reporting && r.start == shell.Yes && len(left) <= maxExplained {
		for _, file := range left {
			if !r.dirty(file).missed {
				r.miss(file, NotReached)
			}
		}
	}
}

// reach returns a file's record if the step has something new to say about it.
func (r *resolver) reach(file string) *tracked {
	t := r.dirty(file)
	if t == nil || t.cleared || t.reached == r.step {
		return nil
	}
	if t.reached = r.step; r.lang.has(t.File) {
		r.left--
	}
	return t
}

func (r *resolver) miss(file string, why Reason) {
	if t := r.dirty(file); t != nil && !t.cleared {
		t.missed = true
		r.emit(Effect{Kind: Missed, File: t.File, Reason: why})
	}
}

// ran says that the step, if it started, ran a file.
func (r *resolver) ran(file string, why Reason, via string) {
	t := r.reach(file)
	switch {
	case t == nil:
		return
	case r.start == shell.No:
		r.miss(file, NotStarted)
		return
	case r.veto != "":
		r.miss(file, r.veto)
		return
	case r.start == shell.Maybe:
		// Two branches that both run a file clear it, whichever was taken.
		if t.maybe = append(t.maybe, r.step); len(t.maybe) > 16 || r.Trace.Started(t.maybe...) != shell.Yes {
			r.miss(file, MaybeNotStarted)
			return
		}
	}
	t.cleared = true
	r.emit(Effect{Kind: Ran, File: t.File, Reason: why, Via: via})
}

// walk returns a walk whose entry points run for the given reason, until r.entry says otherwise.
func (r *resolver) walk(why Reason) *imports.Walk {
	r.entry = why
	return &imports.Walk{
		Disk: r.Disk, Failures: r.failed(), Done: r.done, Loaded: r.loaded,
		Broken: func(file string) { r.miss(file, FailedToLoad) },
	}
}

func (r *resolver) loaded(file, via string) {
	if via == "" {
		r.ran(file, r.entry, "")
	} else {
		r.ran(file, ImportedBy, via)
	}
}
