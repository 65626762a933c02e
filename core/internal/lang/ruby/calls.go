package ruby

import (
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/scan"
	"github.com/portao-gate/portao/core/internal/substr"
	"github.com/portao-gate/portao/core/internal/tool"
)

// implicitMethods are called by Ruby, its standard library, a test runner or Rails, with no code of the project's naming them.
const implicitMethods argv.Words = "initialize* to_* as_json inspect pretty_print* hash eql each succ coerce call read write close " +
	"method_missing respond_to* const_missing included extended prepended inherited method_added marshal_* encode_with init_with deconstruct* " +
	"test* setup teardown before_* after_* matches does_not_match failure_message* description perform table_name* validate*"

// dispatchers call a method by a name that they are given.
const dispatchers argv.Words = "send __send__ public_send method instance_method public_method"

// templateExtensions are those of files that call methods, and that no require leads to.
const templateExtensions argv.Words = ".erb .haml .slim .jbuilder .builder"

// byName follows the methods of what the process has loaded.
func (p *process) byName() tool.ByName {
	implicit, own := implicitMethods.List(), map[string]bool{}
	for _, t := range scan.Split(p.inline, dialect) {
		implicit = append(implicit, tool.NamesIn(t)...)
	}
	files, _ := p.Disk.Walk(p.run.ProjectDir(p.dir), tool.MaxSearched)
	for _, file := range files {
		if templateExtensions.Has(disk.Ext(file)) {
			text, _ := p.Disk.Text(file)
			implicit = append(implicit, tool.NamesIn(scan.Invented(scan.Literal, text, 0))...)
		}
	}
	for _, file := range p.loaded {
		own[plain(disk.Stem(file))] = true
	}
	return tool.ByName{Dialect: dialect, Functions: methods, Implicit: implicit, Starts: func(file string, outside scan.Tokens) (names []string) {
		callsAll := p.mayCallAll(file, own)
		for i, t := range outside {
			if callsAll || !isDefined(outside, i) {
				names = append(names, tool.NamesIn(t)...)
			}
		}
		return names
	}}
}

// mayCallAll reports whether any method of a file may be called without being named: by Rails, by a base class
// that is not among the project's own, or by a computed name.
func (p *process) mayCallAll(file string, own map[string]bool) bool {
	inside, inApp := strings.CutPrefix(file, p.rails+"/app/")
	if inApp && p.rails != "" && !substr.HasAnyPrefix(inside, "models/", "services/", "helpers/") {
		return true
	}
	source, _ := p.Disk.Text(file)
	tokens := p.Tokens.Split(source, dialect)
	for i, t := range tokens {
		if t.Is("class") && !tokens.At(i-1).Is(".") && !tokens.At(i+1).Is("<") {
			header := tokens[i:statementEnd(tokens, i)]
			inherits := slices.ContainsFunc(header, func(t scan.Token) bool { return t.Is("<") })
			if inherits && !own[plain(header[len(header)-1].Text)] {
				return true
			}
		}
		if t.Kind == scan.Word && dispatchers.Has(t.Text) && tokens.At(i+1).Is("(") && tokens.At(i+2).Kind == scan.Word {
			return true
		}
	}
	return false
}

// isDefined reports whether the word at i is the name in a "def".
func isDefined(tokens scan.Tokens, i int) bool {
	return tokens.At(i-1).Is("def") || tokens.Spells(i-3, "def", "self", ".")
}
