package tool

import (
	"maps"
	"slices"
	"time"

	"github.com/portao-gate/portao/core/internal/change"
	"github.com/portao-gate/portao/core/internal/coverage"
	"github.com/portao-gate/portao/core/internal/evidence"
	"github.com/portao-gate/portao/core/internal/shell"
)

// Dirty is a file whose edit has not been run.
type Dirty struct {
	File   string
	Edited time.Time
	Builds []string // programs and objects built from this edit
	// Before is the code as it was before the first unrun edit, if that is known.
	Before change.Fingerprint
}

// Tracked is a dirty file in the course of the command.
type Tracked struct {
	Dirty
	Own bool // the command authored it

	cleared bool          // and nothing has edited or unstashed it since
	missed  bool          // it has a reason from this command
	settled *shell.Step   // the last step that has no more to say about it
	maybe   []*shell.Step // steps that reached it and may have started

	outline   change.Outline
	functions []change.Function // those that changed, once outlined
	outlined  bool
}

// Reopen says that what ran so far was another text, so that a later step can still clear the file.
func (t *Tracked) Reopen() { t.cleared, t.maybe = false, nil }

// resolver turns a command's actions into effects on the dirty files, step by step.
type resolver struct {
	*Analysis
	// Changed says whether a file changed on disk while the command ran.
	Changed func(file string) bool
	// Explaining is set if every code file counts as dirty.
	Explaining bool
	Dispatches func(file string, line int, name string) bool

	files        map[string]*Tracked    // by the style's key
	folders      map[string][]string    // by a folder's key, those of the files ever tracked below it; built when first needed
	observations []evidence.Observation // of the step in hand
	effects      []evidence.Effect
	deferred     []evidence.Effect // for the end of the command

	reports        map[string]coverage.Report // those read so far; nil until they are looked for
	bytesOfReports int64
	reportTooLarge bool // one was left unread for its size
}

// Effects returns what the command did to the dirty files, and the files that it authored.
// The function says whether a file changed on disk while the command ran.
func (a *Analysis) Effects(dirty []Dirty, changed func(file string) bool) []evidence.Effect {
	r := &resolver{Analysis: a, Changed: changed, files: map[string]*Tracked{}}
	for _, d := range dirty {
		r.files[a.Disk.Key(d.File)] = &Tracked{Dirty: d}
	}
	r.resolve(func(*shell.Step) {})
	if a.Limit() != nil {
		r.effects = evidence.Withhold(r.effects)
	}
	r.findUnfollowed()
	return append(r.effects, r.deferred...)
}

// StepReport is one step, for a person to read.
type StepReport struct {
	Args     []string // a part that only the real shell would know is shell.Unknown
	Dir      string
	Depth    int // how many wrappers, scripts and tasks enclose it
	Starts   shell.Certainty
	Executes bool
	Effects  []evidence.Effect
}

// Report says what each step would do if every file were dirty.
func (a *Analysis) Report(dirty []Dirty) (steps []StepReport) {
	r := &resolver{Analysis: a, Changed: func(string) bool { return true }, Explaining: true, files: map[string]*Tracked{}}
	for _, d := range dirty {
		r.files[a.Disk.Key(d.File)] = &Tracked{Dirty: d}
	}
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
			r.Disk.Forget(w.File)
		}
	}
	for i, step := range r.Trace.Steps {
		if act := r.actions[step]; act != nil {
			run := &Run{resolver: r, Step: step, Start: r.Trace.Started(step), index: i, veto: act.veto}
			if step.Refused {
				run.Start = shell.No
			}
			run.resolveStep(act)
		}
		after(step)
	}
}

// maxSpared bounds the arguments that are told why a reader or checker does not count.
const maxSpared = 200

// resolveStep gathers a step's observations, has them weighed, and then applies its writes.
func (r *Run) resolveStep(act *action) {
	if act.sparing != "" && (r.Explaining || act.sparing != evidence.OnlyRead) {
		for _, file := range r.Paths(r.Step.Dir, r.Step.Args[1:min(len(r.Step.Args), maxSpared)]) {
			if r.Disk.IsFile(file) {
				r.Miss(file, act.sparing)
			}
		}
	}
	r.observeWithReports(act, func() {
		r.Dispatches = act.setting.Dispatches
		for _, work := range act.later {
			work(r)
		}
	})
	r.withholdOutdated(0, act.setting)
	for _, e := range evidence.Decide(r.observations) {
		r.Emit(e)
		if t := r.files[r.Disk.Key(e.File)]; t != nil {
			t.cleared = e.Kind == evidence.Ran
		}
	}
	r.observations = nil
	for _, w := range act.writes {
		r.write(w)
	}
}

// Emit adds an effect other than a run: those come from observations.
func (r *resolver) Emit(e evidence.Effect) { r.effects = append(r.effects, e) }

// EmitLast adds an effect that no run in this command may count on.
func (r *resolver) EmitLast(e evidence.Effect) { r.deferred = append(r.deferred, e) }

// Tracked returns a file's record, or nil if it is not dirty.
func (r *resolver) Tracked(file string) *Tracked {
	file = r.Disk.Real(file)
	t := r.files[r.Disk.Key(file)]
	if t == nil && r.Explaining && shell.Known(file) && r.IsCode(file) {
		t = r.track(file)
	}
	return t
}

func (r *resolver) track(file string) *Tracked {
	t := &Tracked{Dirty: Dirty{File: file}}
	r.put(t)
	return t
}

// AllTracked returns the dirty files in order.
func (r *resolver) AllTracked() (files []*Tracked) {
	for _, key := range slices.Sorted(maps.Keys(r.files)) {
		files = append(files, r.files[key])
	}
	return files
}
