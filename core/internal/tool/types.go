package tool

import (
	"github.com/portao-gate/portao/core/internal/evidence"
	"github.com/portao-gate/portao/core/internal/shell"
)

// TypeChecker is how a type checker shows that it did its work.
type TypeChecker struct {
	Checked    Marks    // it got as far as the types, whatever it found
	Complaints []string // one of these is in every failure that it prints
}

// ChecksTypes says that the call checks the types of its language's files for which covers reports true.
// That is all the run that a file of types alone can get.
func (c *Call) ChecksTypes(checker TypeChecker, covers func(r *Run, file string) bool) {
	noComplaint := !c.OutputHidden() && !c.ErrorsHidden() && !c.Said(checker.Complaints...)
	c.Then(func(r *Run) {
		succeeded := r.Trace.ProvenSuccess(r.Step)
		checked := succeeded == shell.Yes || r.Shows(checker.Checked) || succeeded == shell.Maybe && noComplaint
		for _, file := range r.Unsettled() {
			text, _ := r.Disk.Text(file)
			switch {
			case !r.Lang.TypesOnly(file, text) || !covers(r, file):
			case checked:
				r.Ran(file, evidence.TypesChecked, "")
			default:
				r.Miss(file, evidence.FailedToLoad)
			}
		}
	})
}

// whyUnreached returns the reason for a file that a run did not come to. No run comes to a file of types alone.
func (r *Run) whyUnreached(file string) evidence.Reason {
	if r.Lang.TypesOnly != nil {
		if text, _ := r.Disk.Text(file); r.Lang.TypesOnly(file, text) {
			return evidence.OnlyTypes
		}
	}
	return evidence.NotReached
}
