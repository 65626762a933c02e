package calls

import (
	"strings"

	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/scan"
	"github.com/portao-gate/portao/core/internal/substr"
)

// This file handles functions that wait for an event, and have no label: those given to subscribe(), or to onClick in markup.

// listenerWords are in the name of a function that keeps its argument for an event.
var listenerWords = []string{"subscribe", "register", "listener", "set_defaults"}

// triggers are the methods that usually call what has been kept so.
const triggers argv.Words = "emit publish notify trigger fire dispatch broadcast send run execute Emit Publish Notify Dispatch Run Execute"

// isListener reports whether a function within the bracket at open is kept for an event.
func (r *Reader) isListener(open int) bool {
	if !r.Tokens.At(open).Is("(") {
		return false
	}
	if attribute := r.Tokens.At(open - 2); attribute.Kind == scan.Other {
		event, isEvent := strings.CutPrefix(attribute.Text, "on")
		return isEvent && substr.IsCapitalised(event)
	}
	callee := strings.ToLower(r.Tokens.At(open - 1).Text)
	return substr.ContainsAny(callee, listenerWords...)
}

// personsEvents start the attributes whose listeners only a click or a key sets off.
var personsEvents = []string{"onClick", "onDoubleClick", "onSubmit", "onInput", "onKey", "onMouse", "onPointer", "onTouch", "onDrag", "onDrop"}

// waitsForPerson reports whether the bracket at open holds such a listener.
func (r *Reader) waitsForPerson(open int) bool {
	return substr.HasAnyPrefix(r.Tokens.At(open-2).Text, personsEvents...)
}

// linkListener links to the listener at i, for when something may have set it off.
func (r *Reader) linkListener(i int, listener *Symbol) {
	r.LinkIf(r.dispatched(), listener, whenLabelled)
	for _, name := range triggers.List() {
		r.LinkIf(r.word(memberName, name), listener, whenLabelled)
	}
	if r.Tokens.At(i - 1).Is("=") { // set_defaults(func=f), and later args.func()
		r.LinkIf(r.word(memberName, r.Tokens.At(i-2).Text), listener, whenLabelled)
	}
	r.Link(listener, whenUnlabelled)
}
