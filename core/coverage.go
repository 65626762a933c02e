package core

import (
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/tool"
)

// CoverageCommand is how the tests of one project get a coverage report that the gate reads.
type CoverageCommand struct {
	Language string
	Runner   string
	Dir      string // relative to the root; "" for the root itself
	Command  string
	Missing  string // a package that Command needs, and that the project does not seem to have
}

// Limits on the search for projects, and on those that a message names.
const (
	maxProjectFolders = 200
	maxCommands       = 5
)

// CoverageCommands returns a command for each language with a manifest in the root.
// A language that has none there gets one for each folder directly below that has one. The root's come first.
func (g *Gate) CoverageCommands() (commands []CoverageCommand) {
	project := g.project()
	entries, _ := g.Disk.ReadDir(g.Root)
	for _, lang := range project.Languages {
		if lang.Coverage.Advise == nil {
			continue
		}
		manifests := lang.Manifests.List()
		inRoot := slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return lang.Manifests.Has(e.Name()) })
		if inRoot {
			commands = g.addCommand(commands, project, lang, g.Root)
			continue
		}
		for _, e := range entries[:min(len(entries), maxProjectFolders)] {
			dir := path.Join(g.Root, e.Name())
			if e.IsDir() && !disk.Foreign(e.Name()) && g.Disk.First(dir, manifests...) != "" {
				commands = g.addCommand(commands, project, lang, dir)
			}
		}
		// Small projects, in Python above all, have sources and no manifest.
		hasSources := slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return lang.Has(e.Name()) })
		if hasSources {
			commands = g.addCommand(commands, project, lang, g.Root)
		}
	}
	slices.SortStableFunc(commands, func(a, b CoverageCommand) int { return strings.Compare(a.Dir, b.Dir) })
	return commands
}

// addCommand adds the command of the project that holds dir, unless it is in the list.
func (g *Gate) addCommand(commands []CoverageCommand, project *tool.Project, lang *tool.Language, dir string) []CoverageCommand {
	dir, advice := project.Advise(lang, dir)
	inside, _ := g.Disk.Rel(g.Root, dir)
	command := CoverageCommand{Language: lang.Name, Runner: advice.Runner, Dir: inside, Command: advice.Command, Missing: advice.Missing}
	if slices.Contains(commands, command) {
		return commands
	}
	return append(commands, command)
}

// coverageOpening tells an agent, when a session starts, that the project asks for reports.
func (g *Gate) coverageOpening() string {
	if !g.Config().Coverage {
		return ""
	}
	return g.coverageRule(g.CoverageCommands())
}

// coverageReminder is for a block: it gives the commands for the held files that only a report can clear.
func (g *Gate) coverageReminder(marks []*Mark) string {
	if !g.Config().Coverage {
		return ""
	}
	var commands []CoverageCommand
	project := g.project()
	for _, m := range marks[:min(len(marks), maxNamed)] {
		if project.CanShow(m.File) {
			commands = g.addCommand(commands, project, project.LanguageOf(m.File), path.Dir(m.File))
		}
	}
	if len(commands) == 0 {
		return ""
	}
	return g.coverageRule(commands)
}

func (g *Gate) coverageRule(commands []CoverageCommand) string {
	rule := g.say(
		"Neste projeto, os testes só valem para uma função alterada se o mesmo comando gravar um relatório de cobertura que a mostre executada",
		"In this project, tests count for a changed function only if the same command writes a coverage report that shows it entered")
	var ways []string
	for _, c := range commands[:min(len(commands), maxCommands)] {
		way := "`" + c.Command + "`"
		if c.Dir != "" {
			way += g.say(" na pasta ", " in the folder ") + Printable(c.Dir)
		}
		if c.Missing != "" {
			way += fmt.Sprintf(g.say(" (requer %s)", " (needs %s)"), c.Missing)
		}
		ways = append(ways, way)
	}
	if len(ways) == 0 {
		return rule + "."
	}
	return rule + ": " + strings.Join(ways, "; ") + "."
}
