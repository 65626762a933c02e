package php

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/evidence"
	"github.com/portao-gate/portao/core/internal/manifest"
	"github.com/portao-gate/portao/core/internal/scan"
	"github.com/portao-gate/portao/core/internal/symbols"
	"github.com/portao-gate/portao/core/internal/tool"
)

// The options of PHPUnit, and those that Pest and ParaTest add.
const (
	testOptions argv.Words = "-c --configuration --bootstrap -d --include-path --cache-directory --cache-result-file --extension --extensions " +
		"--filter --exclude-filter --group --exclude-group --covers --uses --testsuite --exclude-testsuite --test-suffix --test-directory " +
		"--order-by --random-order-seed --repeat --printer --loader --columns --default-time-limit --prepend -p --processes --runner " +
		"--log-junit --log-teamcity --log-events-text --log-events-verbose-text --testdox-html --testdox-text --testdox-xml " +
		"--coverage-clover --coverage-cobertura --coverage-crap4j --coverage-html --coverage-php --coverage-xml --coverage-filter " +
		"--coverage-cache --whitelist --generate-baseline --use-baseline --env"
	testsNothing = argv.Informational + " -h --list-tests --list-tests-xml --list-suites --list-groups --list-test-files --init --todos " +
		"--generate-configuration --migrate-configuration --warm-coverage-cache --check-version --atleast-version --type-coverage"
)

var testSigns = tool.Signs{
	Runner:  "phpunit",
	Summary: tool.Marks{"^OK (%d test", "^Tests: %d, Assertions", "^Tests: %s%d passed", "^Tests: %s%d failed"},
	Counted: tool.Marks{" / %d (%s%)"},
	Stopped: tool.Marks{"Parse error: ", "An error occurred inside PHPUnit", `PHPUnit\TextUI\RuntimeException`, "Error in bootstrap script"},
	Empty:   tool.Marks{"No tests executed", "No tests found"},
	Hints:   tool.Marks{"Failed asserting", "^PASS ", "^FAIL ", "^✔ ", "^✘ ", "^✓ ", "^FAILURES!", "^ERRORS!", "^Methods: %s Lines: "},
	Banner:  tool.Marks{"^Runtime: "},
}

func phpunit(c *tool.Call) {
	o := argv.Grammar{Valued: testOptions}.Parse(c.Arguments)
	if o.Has(testsNothing) {
		return
	}
	c.Tests()
	c.Measures(func() tool.Measure { return tool.Measure{Reports: readConfig(c.Disk, c.Dir, o).reports} })
	c.MustShow(&testSigns)
	c.Runs(func(r *tool.Run) {
		config := readConfig(r.Disk, c.Dir, o)
		if o.Has("--bootstrap") {
			config.bootstrap = c.Path(o.Value("--bootstrap"))
		}
		follow := func(tests []string) { followTests(r, c.Dir, config, tests, o) }
		if len(o.Operands) > 1 && r.Said("PHPUnit 8.", "PHPUnit 9.") {
			o.Operands = o.Operands[:1] // before version 10, it ignores the others
		}
		switch {
		case len(o.Operands) > 0:
			follow(r.Selected(c.Paths(c.Dir, o.Operands), hasSuffix(cmp.Or(o.Value("--test-suffix"), "Test.php"))))
		case o.Has("--testsuite --exclude-testsuite"):
			follow(config.tests(r))
		default:
			r.WholeSuite(r.ProjectDir(c.Dir), func() { follow(config.tests(r)) })
		}
	})
}

func hasSuffix(suffix string) func(string) bool {
	return func(file string) bool { return strings.HasSuffix(file, suffix) }
}

// config is what phpunit.xml says, and which of its suites the command selects.
type config struct {
	dir, bootstrap string
	reports        []string            // of coverage
	entries        []*manifest.Element // the directories, files and exclusions of those suites
}

func readConfig(view *disk.View, dir string, o argv.Options) config {
	file := view.Abs(dir, cmp.Or(o.Value("-c --configuration"), "."))
	c := config{dir: path.Dir(file)}
	if view.IsDir(file) {
		c.dir, file = file, view.First(file, "phpunit.xml", "phpunit.dist.xml", "phpunit.xml.dist")
	}
	if o.Has("--no-configuration") {
		return c
	}
	selected, excluded := strings.Join(o.Values("--testsuite"), ","), strings.Split(o.Value("--exclude-testsuite"), ",")
	for _, e := range manifest.XML(view, file) {
		if e.Name == "phpunit" {
			selected = cmp.Or(selected, e.Attribute("defaultTestSuite"))
			c.bootstrap = view.First(c.dir, e.Attribute("bootstrap"))
		}
		if e.Name == "clover" || e.Name == "cobertura" {
			c.reports = append(c.reports, view.Abs(c.dir, e.Attribute("outputFile")))
		}
		suite := e.Parent.Attribute("name")
		isSelected := selected == "" || slices.Contains(strings.Split(selected, ","), suite)
		if e.Parent.Name == "testsuite" && isSelected && (suite == "" || !slices.Contains(excluded, suite)) {
			c.entries = append(c.entries, e)
		}
	}
	return c
}

// tests returns the files of the selected suites. With none, Pest runs the folder "tests".
func (c config) tests(r *tool.Run) (files []string) {
	if len(c.entries) == 0 {
		return r.TestFiles(c.dir+"/tests", hasSuffix("Test.php"))
	}
	excluded := map[*manifest.Element][]string{} // by suite
	for _, e := range c.entries {
		if e.Name == "exclude" {
			excluded[e.Parent] = append(excluded[e.Parent], r.Disk.Abs(c.dir, e.Text))
		}
	}
	for _, e := range c.entries {
		if e.Name == "directory" || e.Name == "file" {
			found := r.Selected(r.Disk.Glob(r.Disk.Abs(c.dir, e.Text)), hasSuffix(cmp.Or(e.Attribute("suffix"), "Test.php")))
			files = append(files, r.Excluding(found, excluded[e.Parent])...)
		}
	}
	return files
}

// followTests loads the autoloader, as the runner's own launcher does, then the set-up, and then the tests.
func followTests(r *tool.Run, dir string, c config, tests []string, o argv.Options) {
	if len(tests) == 0 {
		return
	}
	p := newProcess(r, dir, evidence.TestSetup)
	if p.failedToBoot() {
		p.loadOnly(tests...)
		return
	}
	filter := append(symbols.Tagged(o.Values("--group"), o.Values("--exclude-group")), withoutDataSet(o.Value("--filter")))
	if o.Has("--exclude-filter") {
		filter = append(filter, "!"+strings.ReplaceAll(o.Value("--exclude-filter"), "|", "&!"))
	}
	p.tests = append([]string{}, p.calls.Test(tests, filter)...)
	if o.Has("--stop-on-failure --stop-on-error --stop-on-defect --bail") && r.Said("FAILURES!", "ERRORS!", " failed") {
		if failed := slices.IndexFunc(p.tests, func(file string) bool { return r.Said(path.Base(file) + ":") }); failed >= 0 {
			p.tests = p.tests[:failed+1]
		}
	}
	setUp := append(p.autoloader.addComposer(p.project), c.bootstrap, r.Disk.First(p.project, "tests/Pest.php"))
	if r.Disk.IsFile(p.project + "/tests/Pest.php") {
		setUp = append(setUp, r.Disk.First(p.project, "tests/Helpers.php"), r.Disk.First(p.project, "tests/Datasets.php"))
		setUp = append(setUp, r.TestFiles(p.project+"/tests/Datasets", r.Lang.Has)...)
	}
	p.calls.Load(p.compiled(setUp)...)
	p.walk.Why = evidence.NamedTest
	p.load(p.tests...)
	for _, program := range p.started {
		child := newProcess(r, p.project, evidence.ByConvention)
		child.calls.StartedBy(p.calls)
		child.load(program)
	}
	// A filter is applied once all are loaded.
	if len(p.tests) < len(tests) {
		newProcess(r, dir, evidence.ByConvention).loadOnly(tests...)
	}
}

// withoutDataSet cuts "@name" or "#2" from a filter, which only chooses among the runs of one test.
func withoutDataSet(filter string) string {
	return filter[:strings.IndexAny(filter+"@", "@#")]
}

// notePrograms notes a program of the project that the string at a token names, in tests that start other programs.
func (p *process) notePrograms(s *source, i int) {
	if !s.startsPrograms || !s.isTest || !strings.ContainsAny(s.tokens[i].Text, "/.") {
		return
	}
	for word := range strings.FieldsSeq(s.tokens[i].Text) {
		file := p.run.Disk.Nearest(path.Dir(s.file), strings.TrimLeft(word, "./"))
		head, isFile := p.run.Disk.Head(file, 128)
		isPHP := isFile && (p.run.Lang.Has(file) || p.run.ScriptLanguage(head) == p.run.Lang)
		if isPHP && !strings.Contains(file, "/vendor/") && !p.run.InTestFolder(file) && !slices.Contains(p.started, file) {
			p.started = append(p.started, file)
		}
	}
}

// loadOnly loads files for what they declare.
func (p *process) loadOnly(files ...string) {
	p.callsNothing = true
	p.autoloader.addComposer(p.project)
	p.load(files...)
}

// isForOtherTests reports whether the statement at a token is Pest's `uses(…)->in('Feature')`, for folders that have no test that runs.
func (p *process) isForOtherTests(s *source, i int) bool {
	if !s.tokens.Spells(i, "uses", "(") && !s.tokens.Spells(i, "pest", "(") {
		return false
	}
	end := s.tokens.Find(i, ";") - 1
	open := s.tokens.Opener(end)
	mayHoldTest := func(t scan.Token) bool {
		holds := func(test string) bool { return p.run.Disk.Within(path.Join(path.Dir(s.file), t.Text), test) }
		return t.Kind == scan.Word || t.Kind == scan.Literal && (strings.Contains(t.Text, "*") || slices.ContainsFunc(p.tests, holds))
	}
	return open > i && s.tokens[open-1].Is("in") && !slices.ContainsFunc(s.tokens[open:end], mayHoldTest)
}

func anyTests(r *tool.Run, dir string, names []string) {
	config := readConfig(r.Disk, r.ProjectDir(dir), argv.Options{})
	followTests(r, dir, config, r.Selected(r.TestTargets(dir, names), hasSuffix("Test.php")), argv.Options{})
}
