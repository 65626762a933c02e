package tool

import (
	"slices"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/evidence"
	"github.com/portao-gate/portao/core/internal/imports"
	"github.com/portao-gate/portao/core/internal/shell"
)

// Run is one step in one language, once the dirty files are known. A language tells it what the step reached.
type Run struct {
	*resolver
	Step  *shell.Step
	Start shell.Certainty // whether the step started
	Lang  *Language       // nil for all
	Setting

	index             int             // of the step
	veto              evidence.Reason // why it ran nothing, even if it started
	left              int             // dirty files of the language that it has not settled
	counted           bool            // left has been worked out
	foundTests        *bool           // a whole suite has come to a file on disk, in any language
	mayHaveFailed     bool            // it is a build whose errors would not have been seen
	functions         map[*Tracked]*functionsRun
	awaiting          []*Tracked          // loaded, with changed functions; some may have been settled since
	awaitingBySubject map[string][]string // the same files, by what their tests would be named after
	sought            []*Tracked          // see soughtFiles
	inOtherLanguages  []*Tracked          // nil until a test names a script
	unfollowed        []func()            // see FollowLater
	lastly            []func()            // after that
	finally           []func()
}

// In returns the same step in a language.
func (r *Run) In(lang *Language) *Run {
	return &Run{
		resolver: r.resolver, Step: r.Step, Start: r.Start, Lang: lang, Setting: r.Setting,
		index: r.index, veto: r.veto, foundTests: r.foundTests,
	}
}

// maxCompared bounds steps times dirty files.
const maxCompared = 2_000_000

// Unsettled returns the language's dirty files that the step has not yet reached.
func (r *Run) Unsettled() (files []string) {
	r.compared += len(r.files)
	if r.compared > maxCompared {
		return nil
	}
	for _, t := range r.files {
		if !t.cleared && t.settled != r.Step && r.isInLanguage(t.File) {
			files = append(files, t.File)
		}
	}
	slices.Sort(files)
	return files
}

// isInLanguage reports whether a file has one of the language's extensions, or none and its #! line.
func (r *Run) isInLanguage(file string) bool {
	if r.Lang == nil || disk.Ext(file) != "" {
		return r.Lang.Has(file)
	}
	head, _ := r.Disk.Head(file, ShebangSize)
	lang := r.ScriptLanguage(head)
	return lang != nil && lang.Name == r.Lang.Name
}

// ShebangSize is as much of a #! line as Linux reads.
const ShebangSize = 256

// Done reports whether the step can affect no more dirty files, so that reading may stop.
func (r *Run) Done() bool {
	if !r.counted {
		r.left, r.counted = len(r.Unsettled()), true
	}
	return r.left <= 0 && !r.Explaining
}

// maxExplained bounds the files that are told that a run did not reach them.
const maxExplained = 20

// follow lets a language say what the step reached. For the language's other dirty files, it replaces the reason
// that an earlier command left. The gate itself gives a reason only to files that have none.
func (r *Run) follow(reach func(*Run)) {
	if r.Done() {
		return
	}
	reach(r)
	r.Finish()
	left := r.Unsettled()
	if r.Lang == nil || r.Explaining || r.Start != shell.Yes || len(left) > maxExplained {
		return
	}
	for _, file := range left {
		if !r.Tracked(file).missed {
			r.Miss(file, r.whyUnreached(file))
		}
	}
}

// settle says that the step has no more to say about a file. It returns the file's record, unless that was known.
func (r *Run) settle(file string) *Tracked {
	t := r.Tracked(file)
	if t == nil || t.cleared || t.settled == r.Step {
		return nil
	}
	t.settled = r.Step
	if r.isInLanguage(t.File) {
		r.left--
	}
	return t
}

// Observe adds an observation of the step as it stands. One that was seen in a report spares inference about its file.
func (r *Run) Observe(o evidence.Observation) {
	if o.Strength == evidence.Seen {
		r.settle(o.File)
	}
	r.observations = append(r.observations, o)
}

// Miss says that the step came close to a file, and why that does not count.
func (r *Run) Miss(file string, why evidence.Reason) {
	r.noteFound(file)
	if t := r.Tracked(file); t != nil && !t.cleared {
		t.missed = true
		r.Observe(evidence.Observation{File: t.File, Strength: evidence.Inferred, Reason: why})
	}
}

// Ran says that the step, if it started, ran a file.
func (r *Run) Ran(file string, why evidence.Reason, via string) {
	r.reached(evidence.Observation{File: file, Strength: evidence.Inferred, Reason: why, Via: via})
}

// maxBranches bounds the steps that together may prove that one of them ran a file.
const maxBranches = 16

// reached adds an observation that holds if the step started.
func (r *Run) reached(o evidence.Observation) {
	r.noteFound(o.File)
	t := r.settle(o.File)
	if t == nil {
		return
	}
	start := r.Start
	if start == shell.Maybe && r.veto == "" {
		// Two branches that both run a file clear it, whichever was taken.
		t.maybe = append(t.maybe, r.Step)
		if len(t.maybe) <= maxBranches && r.Trace.Started(t.maybe...) == shell.Yes {
			start = shell.Yes
		}
	}
	o.File = t.File
	o = r.ifStarted(o, start)
	t.missed = t.missed || !o.Ran
	r.Observe(o)
}

// noteFound notes a file that a language came to, unless only an event made by hand ever named it.
func (r *Run) noteFound(file string) {
	if r.foundTests != nil && r.Disk.Exists(file) {
		*r.foundTests = true
	}
}

// ifStarted makes an observation a run if the step started, and otherwise a miss that says why.
func (r *Run) ifStarted(o evidence.Observation, start shell.Certainty) evidence.Observation {
	switch {
	case start == shell.No:
		o.Reason = evidence.NotStarted
	case r.veto != "":
		o.Reason = r.veto
	case start == shell.Maybe:
		o.Reason = evidence.MaybeNotStarted
	default:
		o.Ran = true
		return o
	}
	o.Via, o.Calls = "", nil
	return o
}

// Walk returns a walk of imports whose entry points run for the given reason.
func (r *Run) Walk(why evidence.Reason) *imports.Walk {
	return &imports.Walk{
		Disk: r.Disk, Tokens: &r.Tokens, Failures: r.Failures(), Why: why, Done: r.Done, Loaded: r.Ran,
		Broken: func(file string) { r.Miss(file, evidence.FailedToLoad) },
	}
}
