package jvm

import (
	"path"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/evidence"
	"github.com/portao-gate/portao/core/internal/tool"
)

const mavenValued argv.Words = "-b --builder --color -D --define -f --file -gs --global-settings -gt --global-toolchains -l --log-file " +
	"-P --activate-profiles -pl --projects -rf --resume-from -s --settings -t --toolchains -T --threads"

var mavenSigns = tool.Signs{
	Runner:  "maven",
	Counted: tool.Marks{"Tests run: %d", "There are test failures", "There were test failures"},
	Stopped: tool.Marks{
		"COMPILATION ERROR", "Compilation failure", "Failed to execute goal",
		"Unable to parse command line", "Produce execution debug output", noJava,
	},
	Empty: tool.Marks{"No tests to run", "Tests are skipped", "Tests run: 0", "No tests were executed"},
	Hints: tool.Marks{"BUILD SUCCESS", "] Finished at: ", "<<< FAILURE", "<<< ERROR", "surefire-reports"},
}

func maven(c *tool.Call) {
	o := argv.Grammar{Valued: mavenValued}.Parse(append(argv.SplitWords(c.Getenv("MAVEN_ARGS")), c.Arguments...))
	if o.Has(argv.Informational + " -v -h") {
		return
	}
	dir := c.Dir
	if o.Has("-f --file") {
		dir = strings.TrimSuffix(c.Path(o.Value("-f --file")), "/pom.xml")
	}
	c.Complains("BUILD FAILURE", "[ERROR]")
	c.VetoIf(evidence.FailedToLoad, "there is no POM", "Unknown lifecycle phase")
	properties := mavenProperties(o)
	skipped := slices.ContainsFunc([]string{"skipTests", "maven.test.skip"}, func(name string) bool {
		value, given := properties[name]
		return given && value != "false"
	})
	goals := buildGoals{
		runs: argv.AnyIn(o.Operands, "exec:java spring-boot:run"), main: properties["exec.mainClass"],
		compiles: argv.AnyIn(o.Operands, "compile test-compile test package verify install spring-boot:run"),
	}
	if arguments, given := properties["exec.args"]; given {
		goals.launch = withArguments(argv.SplitWords(arguments))
	}
	tests := argv.AnyIn(o.Operands, "test surefire:test package verify install integration-test") && !skipped
	modules := func(view *disk.View) []mavenModule {
		return selectModules(readReactor(view, dir, map[string]bool{}), dir, o)
	}
	if !tests {
		c.VetoIf(evidence.FailedToLoad, "COMPILATION ERROR", "Compilation failure", "Could not resolve dependencies", "could not be resolved")
	}
	goals.describe(c, func(view *disk.View) (dirs []string) {
		for _, m := range modules(view) {
			dirs = append(dirs, m.dir)
		}
		return dirs
	})
	if tests {
		describeSurefire(c, o, dir, modules)
	}
}

// describeSurefire says what a build that tests must show, and which tests it runs in the selected modules.
func describeSurefire(c *tool.Call, o argv.Options, dir string, modules func(*disk.View) []mavenModule) {
	signs := mavenSigns
	signs.Quiet = o.Has("-q --quiet")
	c.MustShow(&signs)
	// Surefire also speaks of test failures when its JVM did not start.
	if c.Said("The forked VM terminated") && !c.Shows(tool.Marks{"Tests run: %d", "Crashed tests:"}) {
		c.Veto(evidence.NotStarted)
	}
	properties := mavenProperties(o)
	run := surefire{
		filter: strings.Trim(properties["test"]+","+properties["it.test"], ","), allHeard: c.AllHeard(),
		integration: argv.AnyIn(o.Operands, "verify install integration-test"), goesOn: o.Has("-fae --fail-at-end -fn --fail-never"),
	}
	c.Runs(func(r *tool.Run) {
		selected := modules(r.Disk)
		if !r.Shows(mavenSigns.Counted) {
			selected = slices.DeleteFunc(selected, func(m mavenModule) bool { return m.skipsTests })
		}
		follow := func() { testLaunch(run.filter, nil).ranTests(r, run.tests(r, selected)) }
		if run.filter != "" || len(selected) == 0 {
			follow()
			return
		}
		r.WholeSuiteOf(r.ProjectDir(dir), func(file string) bool {
			holdsFile := func(m mavenModule) bool { return r.ProjectDir(path.Dir(file)) == r.Disk.Real(m.dir) }
			return !o.Has("-pl --projects") || slices.ContainsFunc(selected, holdsFile)
		}, follow)
	})
}

// mavenProperties returns those given as -Dname=value or as -D name=value.
func mavenProperties(o argv.Options) map[string]string {
	properties := map[string]string{}
	for _, flag := range o.Flags {
		if flag.Name == "-D" || flag.Name == "--define" {
			name, value, _ := strings.Cut(flag.Value, "=")
			properties[name] = value
		} else if name, found := strings.CutPrefix(flag.Name, "-D"); found {
			properties[name] = flag.Value
		}
	}
	return properties
}

// surefire is how one run of Maven chooses its test classes.
type surefire struct {
	filter      string
	integration bool // it gets as far as Failsafe's tests
	goesOn      bool // after a module fails
	allHeard    bool
}

func (s surefire) tests(r *tool.Run, modules []mavenModule) (tests []string) {
	listed := map[string]bool{}
	for line := range r.Lines("] Running ") {
		class, _, _ := strings.Cut(line[strings.LastIndexAny(line, ". ")+1:], "$")
		listed[class] = true
	}
	// A class may give itself another name to be listed by, so the list is believed only where all of it is understood.
	understood := 0
	var named []string
	for _, m := range modules {
		failed := r.Said("on project " + m.artifact + ":")
		if failed && !r.Shows(tool.Marks{"surefire%s on project " + m.artifact + ":", "failsafe%s on project " + m.artifact + ":"}) {
			break
		}
		folder := m.dir + "/src/test"
		if len(modules) == 1 && !r.Disk.IsDir(m.dir+"/src") { // its modules are not where they can be read
			folder = m.dir
		}
		for _, file := range classSources(r, folder, func(file string) bool { return strings.Contains(file, "/src/test/") }) {
			if listed[disk.Stem(file)] {
				named, understood = append(named, file), understood+1
			} else if s.selects(r.Disk, m, file) {
				tests = append(tests, file)
			}
		}
		if failed && !s.goesOn {
			break
		}
	}
	return tool.Believe(named, tests, s.allHeard && understood >= max(len(listed), 1))
}

func (s surefire) selects(view *disk.View, m mavenModule, file string) bool {
	if s.filter != "" {
		return selects(view, s.filter, file)
	}
	matches := func(pattern string) bool {
		return disk.Match("**/"+strings.TrimSuffix(pattern, path.Ext(pattern)), strings.TrimSuffix(file[1:], path.Ext(file)))
	}
	patterns := m.includes
	if len(patterns) == 0 {
		patterns = []string{"Test*", "*Test", "*Tests", "*TestCase"}
	}
	if s.integration && m.hasFailsafe && disk.Match("{IT*,*IT,*ITCase}", disk.Stem(file)) {
		return true
	}
	return slices.ContainsFunc(patterns, matches) && !slices.ContainsFunc(m.excludes, matches)
}
