package tool

import (
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/internal/change"
	"github.com/portao-gate/portao/core/internal/evidence"
	"github.com/portao-gate/portao/core/internal/scan"
	"github.com/portao-gate/portao/core/internal/shell"
)

// ByName is the plainest way to follow calls: a function runs once running code has its name, in a string or out of one.
// It tells no namesakes apart, so it holds only a change that nothing in the program leads to.
type ByName struct {
	Dialect   *scan.Dialect
	Functions func(scan.Tokens) []change.Span
	// Implicit is names that are in use whatever the sources say. One that ends in "*" stands for all that start so.
	Implicit []string
	// Starts is given a file's tokens, less its functions' bodies. Of the names in those, it returns the ones that are
	// in use: all but those that are only declared, unless they are of functions that nobody has to name.
	Starts func(file string, outside scan.Tokens) []string
}

// NamesIn returns the names that a token uses. One that ends in "*" is the start of a name that a string or a macro completes.
func NamesIn(t scan.Token) []string {
	if t.Kind == scan.Word {
		return []string{t.Text}
	}
	names := strings.FieldsFunc(t.Text, func(r rune) bool { return r < 0x80 && !scan.IsWordByte(byte(r)) })
	for _, name := range names {
		if (t.Kind == scan.Template || t.Kind == scan.Directive) && len(name) > 1 && strings.HasSuffix(name, "_") {
			names = append(names, name+"*")
		}
	}
	return names
}

// Called returns a program's files, less the dirty ones in which it leads to no changed function. Those are told why.
func (r *Run) Called(program []string, n ByName) []string {
	if r.Start == shell.No || r.veto != "" {
		return program
	}
	called, uncalled := r.splitByCalls(program, n)
	for _, file := range uncalled {
		r.Miss(file, evidence.NotCalled)
	}
	return called
}

// uncalledSuffix ends an artefact's name in the record of a file that it holds, and whose change it never calls.
const uncalledSuffix = " (not called)"

// BuiltProgram is [Run.Built] for a program whose sources are all known now, and will not be when it runs.
func (r *Run) BuiltProgram(artefact string, built, program []string, n ByName) {
	_, uncalled := r.splitByCalls(program, n)
	for _, file := range built {
		if slices.Contains(uncalled, file) {
			r.built(artefact, uncalledSuffix, []string{file})
		} else {
			r.Built(artefact, file)
		}
	}
}

// splitByCalls sets apart the dirty files whose changed functions a program does not lead to.
func (r *Run) splitByCalls(program []string, n ByName) (called, uncalled []string) {
	var search *nameSearch // made only if some function changed
	for _, file := range program {
		var changed []string
		if t := r.Tracked(file); t != nil && !t.cleared {
			for _, f := range r.ChangedIn(t) {
				changed = append(changed, f.Name)
			}
		}
		if len(changed) > 0 && search == nil {
			search = r.newNameSearch(program, n)
		}
		if len(changed) == 0 || search.leadsTo(changed) {
			called = append(called, file)
		} else {
			uncalled = append(uncalled, file)
		}
	}
	return called, uncalled
}
