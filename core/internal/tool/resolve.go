package tool

import (
	"github.com/portao-gate/portao/core/internal/coverage"
	"github.com/portao-gate/portao/core/internal/evidence"
	"github.com/portao-gate/portao/core/internal/shell"
)

// resolver turns a command's actions into effects on the dirty files, step by step.
type resolver struct {
	*Analysis
	// Changed says whether a file changed on disk while the command ran.
	Changed func(file string) bool
	// Explaining is set if every code file counts as dirty.
	Explaining bool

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

// resolve goes through the steps in order, and calls after at the end of each.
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
		r.Setting = act.setting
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
