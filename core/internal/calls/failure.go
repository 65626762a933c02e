package calls

import (
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/scan"
)

// This file finds where a program that failed came to its end, so that the calls after that place do not count.

// Failure is what the output of a program that may have failed shows.
type Failure struct {
	// Frames returns the lines of a file that are in the stack trace of the error that ended it.
	Frames func(file string) []int
	// Printed reports whether it printed a text.
	Printed func(text string) bool
}

// ending is where some code was left for good, and how.
type ending struct {
	how     way
	last    int  // the last token that may have run
	repeats bool // what is called there may have been called before, and have run to its end
}

type way int

const (
	goesOn       way = iota
	crashes          // the stack trace shows where its callers were
	exits            // it ends the program, and so its callers too
	returnsError     // its callers end if they give up at an error
)

// endOfFailure returns the last token from first on that ran before the program failed.
func (r *Reader) endOfFailure(first, last int) int {
	if r.failure == nil || r.File.IsTest {
		return last
	}
	end := r.findEnding(first, last)
	if end.how == goesOn {
		return last
	}
	if end.repeats { // callers are read first, so what is left to read is further in
		r.failure = nil
	}
	return min(end.last, last)
}

// findEnding returns the last place that shows signs of the failure. Closures and guarded blocks are left out.
func (r *Reader) findEnding(first, last int) (end ending) {
	frames := r.failure.Frames(r.File.Path)
	var failed ending // of a call whose error the next condition may test
	for i := first; i <= last && i < len(r.Tokens); i++ {
		t, found := r.Tokens[i], ending{}
		switch {
		case t.Kind == scan.Word && governors.Has(t.Text) && r.governs(i):
			found, i = r.endingOfStatement(i, failed)
			failed = ending{}
		case t.Nesting() > 0 && !t.IsMark("([") && i > first:
			i = r.Tokens.Closer(i)
		case t.Kind == scan.Word && slices.Contains(frames, t.Line):
			found, i = r.endingOfLine(i)
		case t.Kind == scan.Word && r.Tokens.At(i+1).Is("("):
			if found = r.endingOfCall(i); found.how == returnsError && !r.Tokens.At(r.chainStart(i)-1).Is("return") {
				failed, found = found, ending{}
			}
		}
		if found.how != goesOn {
			end = found
		}
	}
	if end.how == goesOn && r.Tokens.At(last+1).Is("{") { // the header of an "if", which then tests the error
		return failed
	}
	return end
}

// governors are the keywords whose blocks are searched.
const governors argv.Words = "if elif else for while with"

func (r *Reader) governs(keyword int) bool {
	first, last := r.Block(r.Tokens, keyword)
	return first > keyword && last >= first && !r.Tokens.Spells(keyword, "else", "if")
}

// endingOfStatement reads a keyword with its header and block, and returns its last token too. Failed is a call just before it.
func (r *Reader) endingOfStatement(keyword int, failed ending) (ending, int) {
	var block region
	block.first, block.last = r.Block(r.Tokens, keyword)
	header, end := r.findEnding(keyword+1, block.first-1), r.findEnding(block.first, block.last)
	if header.how == returnsError {
		failed, header = header, ending{}
	}
	switch t := r.Tokens[keyword]; {
	case t.Is("for") || t.Is("while"):
		end = ending{max(end.how, header.how), block.last, true}
	case end.how != goesOn:
	case header.how != goesOn:
		end = header
	case failed.how != goesOn && r.testsForError(keyword, block.first), r.printsMessage(block):
		end = ending{r.wayOut(block), block.last, failed.repeats}
	}
	return end, block.last
}

// printsMessage reports whether the output has a message that a block's own statements give, and no later ones.
func (r *Reader) printsMessage(block region) bool {
	for i := block.first + 1; i <= block.last; i++ {
		if t := r.Tokens[i]; t.Is("{") && t.Kind == scan.Layout || t.Is("if") {
			return false
		} else if t.IsMessage() && r.failure.Printed(t.FixedText()) {
			return !slices.ContainsFunc(r.Tokens[block.last:], func(later scan.Token) bool { return later.Text == t.Text })
		}
	}
	return false
}

// wayOut returns how a block gives up. An error that is raised may be caught, so only its stack trace tells.
func (r *Reader) wayOut(block region) way {
	switch exit := r.exit(block); {
	case exit == "" || exit == "continue" || exit == "raise" || exit == "throw":
	case exit != "return" || r.function.Name == "main":
		return exits
	case r.Exact && !r.Tokens.At(block.last-2).Is("nil") && !r.Tokens.At(block.last-1).Is("nil"):
		return returnsError
	}
	return goesOn
}

// repeaters call something for each item.
const repeaters argv.Words = "for map flatMap filter forEach reduce starmap"

// endingOfLine reads the line of a frame from i on, and returns its last token too.
func (r *Reader) endingOfLine(i int) (ending, int) {
	end, mayGoOn := ending{how: crashes, last: i}, false
	for line := r.Tokens[i].Line; r.Tokens.At(i).Line == line && r.Tokens[i].Kind != scan.Layout; i++ {
		t, callee := r.Tokens[i], r.calleeAt(i)
		end.repeats = end.repeats || t.Kind == scan.Word && repeaters.Has(t.Text) || r.isCalledElsewhere(callee)
		_, isClosure := r.Closure(r.Tokens, i) // the frame may be its own, from a later time
		isUnawaited := callee != nil && isAsync(callee) && !r.Tokens.At(r.chainStart(i)-1).Is("await")
		mayGoOn = mayGoOn || isClosure && !end.repeats || isUnawaited
		if i > end.last {
			end.last = r.Tokens.Closer(i)
		}
	}
	if mayGoOn {
		return ending{}, end.last
	}
	return end, end.last
}

func isAsync(f *Symbol) bool {
	return slices.ContainsFunc(f.File.Tokens[f.First:f.Body], func(t scan.Token) bool { return t.Is("async") })
}

// endingOfCall reads a call of a function of the project's that gave up. Its strings must be in the output too, as the name in need("PORT").
func (r *Reader) endingOfCall(i int) ending {
	callee := r.calleeAt(i)
	if callee == nil {
		return ending{}
	}
	if _, known := r.endings[callee]; !known {
		r.endings[callee] = goesOn // it may call itself
		body := r.inBodyOf(callee)
		r.endings[callee] = body.findEnding(0, len(body.Tokens)-1).how
	}
	last := r.Tokens.Closer(i + 1)
	isUnprinted := func(t scan.Token) bool { return t.Kind == scan.Literal && !r.failure.Printed(t.Text) }
	if how := r.endings[callee]; how > crashes && !slices.ContainsFunc(r.Tokens[i:last], isUnprinted) {
		return ending{how, last, r.isCalledElsewhere(callee)}
	}
	return ending{}
}

// isCalledElsewhere reports whether the file in hand has more than one call of a function, which may be nil.
func (r *Reader) isCalledElsewhere(f *Symbol) bool {
	if f == nil {
		return false
	}
	calls := strings.Count(r.File.Source, f.Name+"(")
	return calls > 2 || calls == 2 && f.File != r.File
}
