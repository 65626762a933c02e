// Package ruby knows Ruby's interpreter, test runners and requires.
package ruby

import (
	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/evidence"
	"github.com/portao-gate/portao/core/internal/tool"
)

const extensions argv.Words = ".rb"

// Language is Ruby.
var Language = tool.Language{
	Name:          "Ruby",
	Extensions:    extensions,
	Manifests:     "Gemfile Rakefile .rspec",
	Dialect:       dialect,
	Failures:      readFailures,
	Outline:       outline,
	Interpreters:  "ruby",
	Versioned:     "ruby",
	ProjectCopies: "rspec rails rake bundle",
	Tests:         namedTests,
	Servers:       []*tool.Framework{&railsServer},
	UsualStarts:   usualStarts,
	Programs:      programs,
}

var programs = []tool.Program{
	{Names: "ruby irb", Tool: tool.Does(ruby)},
	{Names: "rspec", Tool: tool.Does(rspec)},
	{Names: "rake", Tool: tool.Does(rake)},
	{Names: "rails", Tool: tool.Does(rails)},
	{Names: "bundle bundler rbenv", Tool: tool.Wrapper{Needs: "exec", Launcher: tool.Launcher{
		Errors: tool.Marks{
			"Could not locate Gemfile", "^bundler: command not found", "Run `bundle install`", "Bundler::GemNotFound", "^Your Ruby version is",
			"There was an error parsing `Gemfile`", "/bundler/setup.rb:%d:in ",
		},
	}}},
	{Names: "rubocop standardrb", Tool: tool.Spares(evidence.OnlyChecked)},
	{Names: "gem", Tool: tool.Spares(evidence.OnlyRead)},
}

// isSource reports whether a file is in the language.
func isSource(file string) bool { return extensions.Has(disk.Ext(file)) }
