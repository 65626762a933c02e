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
	// Starts returns the names that a file puts in use by being part of the program: those that its code outside
	// functions uses, and those of the functions that nobody has to name. Its tokens lack the functions' bodies.
	Starts func(file string, outside scan.Tokens) []string
}

// NamesIn returns the names that a token uses. One that ends in "*" is the start of a name whose rest is computed.
func NamesIn(t scan.Token) []string {
	if t.Kind == scan.Word {
		return []string{t.Text}
	}
	names := strings.FieldsFunc(t.Text, func(r rune) bool { return r < 0x80 && !scan.IsWordByte(byte(r)) })
	if last := len(names) - 1; t.Kind == scan.Template && last >= 0 && strings.HasSuffix(t.Text, "_") {
		names[last] += "*"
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
			r.Built(r.artefactName(artefact)+uncalledSuffix, file)
		} else {
			r.Built(artefact, file)
		}
	}
}

// splitByCalls sets apart the dirty files whose changed functions a program does not lead to.
func (r *Run) splitByCalls(program []string, n ByName) (called, uncalled []string) {
	var used map[string]bool // worked out only if some function changed
	for _, file := range program {
		var changed []change.Function
		if t := r.Tracked(file); t != nil && !t.cleared {
			changed = r.ChangedIn(t)
		}
		if len(changed) > 0 && used == nil {
			used = r.namesUsed(program, n)
		}
		if len(changed) == 0 || slices.ContainsFunc(changed, func(f change.Function) bool { return used[f.Name] }) {
			called = append(called, file)
		} else {
			uncalled = append(uncalled, file)
		}
	}
	return called, uncalled
}

// namesUsed returns the names that a program's running code has.
func (r *Run) namesUsed(program []string, n ByName) map[string]bool {
	bodies := map[string][]scan.Tokens{}
	var pending []string
	for _, file := range program {
		source, _ := r.Disk.Text(file)
		tokens := r.Tokens.Split(source, n.Dialect)
		var outside scan.Tokens
		from := 0
		for _, f := range n.Functions(tokens) {
			bodies[f.Name] = append(bodies[f.Name], tokens[f.First:f.Last+1])
			outside, from = append(outside, tokens[from:max(from, min(f.Body, f.Last))]...), f.Last
			if f.Name == "" || !scan.IsWordByte(f.Name[0]) { // an operator
				pending = append(pending, f.Name)
			}
		}
		pending = append(pending, n.Starts(file, append(outside, tokens[from:]...))...)
	}
	used := map[string]bool{}
	for len(pending) > 0 {
		name := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		if used[name] {
			continue
		}
		used[name] = true
		if start, isComputed := strings.CutSuffix(name, "*"); isComputed && start != "" {
			r.compared += len(bodies)
			for other := range bodies {
				if r.compared <= maxCompared && strings.HasPrefix(other, start) {
					pending = append(pending, other)
				}
			}
		}
		for _, body := range bodies[name] {
			for _, t := range body {
				pending = append(pending, NamesIn(t)...)
			}
		}
	}
	return used
}
