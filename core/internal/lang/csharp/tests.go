package csharp

import (
	"path"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/evidence"
	"github.com/portao-gate/portao/core/internal/symbols"
	"github.com/portao-gate/portao/core/internal/tool"
)

// testOptions take a value, in VSTest or in Microsoft.Testing.Platform.
const (
	filterOptions argv.Words = "--filter --filter-class --filter-method --filter-namespace"
	testOptions              = buildOptions + " " + filterOptions + " -l --logger -s --settings -d --diag --results-directory --collect" +
		" --test-adapter-path --blame-hang-timeout --blame-crash-dump-type --blame-hang-dump-type --filter-trait --filter-not-trait" +
		" --coverage-output --coverage-output-format --timeout --minimum-expected-tests"
)

var testSigns = tool.Signs{
	Runner: "dotnet test",
	Counted: tool.Marks{
		"! %s- Failed:%sPassed:%s %d, Skipped", "! %s- Failed:%s %d, Passed", "^Passed: %d", "^Failed: %d", // VSTest, at each verbosity
		"Test summary:%ssucceeded: %d", "Test summary:%sfailed: %d", "^succeeded: %d", "^failed: %d", // the terminal logger, and the newer platform
		"^Passed %s [%ss]", "^Failed %s [%ss]",
	},
	Stopped: buildErrors,
	Empty:   tool.Marks{"No test is available", "No test matches", "Zero tests ran"},
	Hints:   tool.Marks{"^Error Message:$", "^Assert.%s() Failure"},
	Banner:  tool.Marks{"Starting test execution"},
	Idle:    "8",
}

func test(c *tool.Call, args []string) {
	o := argv.Grammar{Valued: testOptions}.Parse(args)
	if o.Has(helpOptions + " -t --list-tests") {
		return
	}
	c.Tests()
	c.Measures(func() tool.Measure {
		dirs := c.Paths(c.Dir, o.Values("--results-directory"))
		for _, file := range projectFiles(c.Disk, target(c, o)) {
			dirs = append(dirs, path.Dir(file))
		}
		return tool.Measure{Reports: reports(c.Disk, dirs)}
	})
	c.MustShow(&testSigns)
	c.Runs(func(r *tool.Run) {
		named, filter := target(c, o), nameFilter(o.Values(filterOptions))
		if disk.Ext(named) == ".dll" {
			if p := projectOf(r, named); p != nil {
				a := readAssemblies(r, p)
				a.test(outputHolding(r.Disk, p, named).walk(a), filter)
			}
			return
		}
		projects := readProjects(r.Disk, named)
		// On a project with no tests the command succeeds and runs nothing, so only a count shows that some are out of sight.
		testsUnseen := r.Shows(testSigns.Counted) && !slices.ContainsFunc(projects, func(p *project) bool { return p.hasTests })
		if r.Disk.IsDir(named) && (len(projects) == 0 || testsUnseen && !o.Has("--no-build")) {
			r.WholeSuite(named, func() { followProjects(c, r, o, projects) })
		} else {
			followProjects(c, r, o, projects)
		}
	})
}

// followProjects follows the tests of those that ran.
func followProjects(c *tool.Call, r *tool.Run, o argv.Options, projects []*project) {
	known, filter := sourceFiles{}, nameFilter(o.Values(filterOptions))
	for _, p := range known.selected(r, thatRan(r, projects), filter) {
		if !r.Strict && p.hasTests && !o.Has("--no-build") {
			for _, part := range p.withReferences(r.Disk) {
				r.WholeSuite(part.dir, func() {})
			}
		}
		if !r.Done() && (!p.hasTests || mayReachDirty(r, p)) {
			a := known.assemblies(r, p)
			a.test(buildAndWalk(c, o, a, evidence.NamedTest), filter)
		}
	}
}

// selected returns those of some projects in which a filter selects a test. If there is none, it was not understood, and all are returned.
func (known sourceFiles) selected(r *tool.Run, projects []*project, filter string) []*project {
	if filter == "" || len(projects) < 2 {
		return projects
	}
	chosen := slices.DeleteFunc(slices.Clone(projects), func(p *project) bool {
		a := known.assemblies(r, p)
		_, selectsAny := a.newProcess(r.Walk(evidence.NamedTest)).Select(a.paths(p, isTest), symbols.Filter{filter})
		return !selectsAny
	})
	if len(chosen) == 0 {
		return projects
	}
	return chosen
}

// mayReachDirty reports whether a project, or one that it refers to, may compile a file that is still of interest.
func mayReachDirty(r *tool.Run, p *project) bool {
	dirty := r.Unsettled()
	return r.Explaining || slices.ContainsFunc(p.withReferences(r.Disk), func(part *project) bool {
		return len(part.included) > 0 || slices.ContainsFunc(dirty, func(file string) bool { return r.Disk.Within(part.dir, file) })
	})
}

// thatRan returns the projects of tests, less those that the output shows not to have run.
// One project may fail to build, or match no filter, while the others go on.
func thatRan(r *tool.Run, projects []*project) []*project {
	return slices.DeleteFunc(projects, func(p *project) bool {
		assembly := p.assembly + ".dll"
		if r.LinesWith("Duration: ", " - "+assembly) > 0 {
			return false
		}
		idle := r.LinesWith("No test ", "/"+assembly) > 0 || r.LinesWith("No test ", `\`+assembly) > 0
		if idle || !p.hasTests && len(projects) > 1 {
			return true
		}
		return r.Shows(buildErrors) && !r.Said("/"+assembly+" (", `\`+assembly+" (")
	})
}

// nameFilter turns filters such as "FullyQualifiedName~Cart&Category!=Slow" into a clause of a [symbols.Filter].
func nameFilter(filters []string) string {
	var clause strings.Builder
	for rest := strings.Join(filters, "|"); rest != ""; {
		end := min(strings.IndexAny(rest+"|", "|&")+1, len(rest))
		condition, value := rest[:end], strings.LastIndexAny(rest[:end], "=~")+1
		if strings.Contains(condition[:value], "!") {
			clause.WriteString("!")
		}
		if value > 0 && !strings.Contains(condition[:value], "Name") {
			clause.WriteString("#")
		}
		clause.WriteString(condition[value:])
		rest = rest[end:]
	}
	return clause.String()
}

// anyTests runs the tests of the projects that some folders or files belong to.
func anyTests(r *tool.Run, dir string, names []string) {
	for _, named := range r.TestTargets(dir, names) {
		for _, p := range readProjects(r.Disk, named) {
			if p.hasTests {
				readAssemblies(r, p).test(r.Walk(evidence.NamedTest), "")
			}
		}
	}
}
