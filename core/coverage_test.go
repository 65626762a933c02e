package core_test

import (
	"maps"
	"strings"
	"testing"
	"time"

	"github.com/portao-gate/portao/core/internal/coverage"
	"github.com/portao-gate/portao/hosts/hosttest"
)

// In each source the tests call add, which may call half. Nothing calls square, as far as names tell.
var measuredSources = map[string]string{
	"go.mod":            "module m\n\ngo 1.22\n",
	"calc/calc.go":      "package calc\n\nfunc Add(a int) int {\n\treturn Half(a)\n}\n\nfunc Half(a int) int {\n\treturn a / 2\n}\n\nfunc Square(a int) int {\n\treturn a * a\n}\n",
	"calc/calc_test.go": "package calc\n\nimport \"testing\"\n\nfunc TestAdd(t *testing.T) {\n\tAdd(7)\n}\n",
	"pyproject.toml":    "[project]\ndependencies = [\"pytest\", \"pytest-cov\"]\n",
	"calc.py":           "def add(a):\n    return half(a)\n\ndef half(a):\n    return a / 2\n\ndef square(a):\n    return a * a\n\ndef one(a): return add(a + 1)\n",
	"test_calc.py":      "import calc\n\ndef test_add():\n    calc.one(7)\n",
	"package.json":      `{"scripts": {"test": "jest"}}`,
	"calc.js":           "function add(a) {\n  return half(a)\n}\nfunction half(a) {\n  return a / 2\n}\nfunction square(a) {\n  return a * a\n}\nmodule.exports = { add, square }\n",
	"calc.test.js":      "const { add } = require('./calc')\ntest('add', () => { add(7) })\n",
}

// Reports that contradict inference: square was entered, and half was not.
const (
	goReport = "mode: set\nm/calc/calc.go:3.21,5.2 1 1\nm/calc/calc.go:7.22,9.2 1 0\nm/calc/calc.go:11.24,13.2 1 1\n"
	pyReport = `<coverage><class filename="calc.py"><line number="1" hits="1"/><line number="2" hits="1"/><line number="4" hits="1"/>` +
		`<line number="5" hits="0"/><line number="7" hits="1"/><line number="8" hits="1"/><line number="10" hits="1"/></class></coverage>`
	jsReport = "SF:calc.js\nFN:4,half\nFN:7,square\nFNDA:0,half\nFNDA:1,square\nend_of_record\n"
)

var reportFor = map[string]string{"calc/calc.go": goReport, "calc.py": pyReport, "calc.js": jsReport}

func measuredProject(t *testing.T, more map[string]string) *hosttest.Project {
	files := maps.Clone(measuredSources)
	maps.Copy(files, more)
	return hosttest.New(t, files)
}

// rewrite replaces part of a file, and reports the edit with the earlier text.
func rewrite(p *hosttest.Project, name, old string) {
	before := p.Read(name)
	p.Write(name, strings.Replace(before, old, old+" + 1", 1))
	p.Edited(name, hosttest.Fields{"tool_response": hosttest.Fields{"originalFile": before}})
}

func runWriting(p *hosttest.Project, command, report, text string) {
	p.Run(hosttest.Run{Command: command, During: func() { p.Write(report, text) }})
}

func TestReportsOverruleInference(t *testing.T) {
	for _, c := range []struct {
		file, command, report string
		config                map[string]string
	}{
		{"calc/calc.go", "go test -coverprofile=p ./...", "p", nil},
		{"calc/calc.go", "cd calc && GOFLAGS=-coverprofile=p go test", "calc/p", nil},
		{"calc/calc.go", "gotestsum -- -outputdir /tmp -coverprofile p ./...", "/tmp/p", nil},
		{"calc/calc.go", "go test -coverprofile=cover.out ./calc; go test -coverprofile=other.out ./other", "cover.out", nil},
		{"calc/calc.go", "make test", "out/p", map[string]string{"Makefile": "test:\n\tgo test -coverprofile=out/p ./...\n"}},
		{"calc.py", "python -m pytest --cov=. --cov-report=xml", "coverage.xml", nil},
		{"calc.py", "uv run pytest --cov=. --cov-report=xml", "coverage.xml", nil},
		{"calc.py", ".venv/bin/coverage run -m pytest; .venv/bin/coverage xml", "coverage.xml", nil},
		{"calc.py", "poetry run coverage run -m pytest; poetry run coverage xml", "coverage.xml", nil},
		{"calc.py", "coverage run -m pytest --no-cov; coverage combine; coverage xml", "coverage.xml", map[string]string{"pytest.ini": "[pytest]\naddopts = --cov --cov-append\n"}},
		{"calc.js", "npm test -- --coverageReporters=json --coverage calc.test.js", "coverage/lcov.info", nil},
		{"calc.py", "pytest --cov --cov-report 'xml:my out/c.xml'", "my out/c.xml", nil},
		{"calc.py", "pytest", "out/c.xml", map[string]string{"pytest.ini": "[pytest]\naddopts = --cov --cov-report=xml:out/c.xml\n"}},
		{"calc.py", "coverage run -m unittest; coverage xml -o c.xml", "c.xml", nil},
		{"calc.py", "coverage run -m pytest && coverage xml", "out/c.xml", map[string]string{".coveragerc": "[xml]\noutput = out/c.xml\n"}},
		{"calc.py", "pytest --cov --cov-report=xml; npx jest --coverage", "coverage.xml", nil},
		{"calc.js", "npm test", "coverage/lcov.info", nil},
		{"calc.js", "npx jest --coverage --coverageDirectory out", "out/lcov.info", nil},
		{"calc.js", "npx vitest run", "out/lcov.info", map[string]string{"vitest.config.ts": "export default {test: {coverage: {reportsDirectory: './out'}}}"}},
		{"calc.js", "npx c8 -o out node --test", "out/lcov.info", nil},
		{"calc.js", "nyc mocha calc.test.js && nyc report -r lcov", "coverage/lcov.info", nil},
		{"calc.js", "node --test --experimental-test-coverage --test-reporter=lcov --test-reporter-destination=report", "report", nil},
	} {
		t.Run(c.command, func(t *testing.T) {
			p := measuredProject(t, c.config)
			rewrite(p, c.file, "a * a")
			runWriting(p, c.command, c.report, reportFor[c.file])
			p.Holds("")
			rewrite(p, c.file, "a / 2")
			runWriting(p, c.command, c.report, reportFor[c.file])
			p.Holds(c.file)
		})
	}
}

// In each of these a run leads to half, and a zero for it must not hold the file.
func TestZerosThatShowNothing(t *testing.T) {
	otherTests := map[string]string{"shop/shop_test.go": "package shop\n\nimport \"m/calc\"\n\nfunc TestHalf(t *testing.T) { calc.Half(2) }\n"}
	for _, c := range []struct {
		why, file, command, report, output string
		more                               map[string]string
	}{
		{"another package's tests", "calc/calc.go", "go test -coverprofile=p ./...", "p", "", otherTests},
		{"a panic loses counts", "calc/calc.go", "go test -coverprofile=p ./calc", "p", "panic: oops\nFAIL\tm/calc\t0.1s\n", nil},
		{"a later run overwrote it", "calc.py", "pytest --cov --cov-report=xml; pytest --cov --cov-report=xml other", "coverage.xml", "", nil},
		{"it is another run's", "calc.py", "pytest --cov --cov-report=xml other; pytest", "coverage.xml", "", nil},
		{"it is made from old data", "calc.py", "pytest; coverage xml", "coverage.xml", "", nil},
		{"a direct run", "calc.py", "coverage run calc.py; coverage xml", "coverage.xml", "", nil},
	} {
		t.Run(c.why, func(t *testing.T) {
			p := measuredProject(t, c.more)
			rewrite(p, c.file, "a / 2")
			p.Run(hosttest.Run{Command: c.command, Output: c.output, During: func() { p.Write(c.report, reportFor[c.file]) }})
			p.Holds("")
		})
	}
}

const proofConfig = `{"portao": {"cobertura": true, "idioma": "en"}}`

func TestHitsThatShowNothing(t *testing.T) {
	const measured = "pytest --cov --cov-report=xml"
	for why, play := range map[string]func(p *hosttest.Project){
		"no report": func(p *hosttest.Project) { p.Ran("pytest") },
		"stale": func(p *hosttest.Project) {
			p.Write("coverage.xml", pyReport)
			p.Ran(measured)
		},
		"cut short": func(p *hosttest.Project) { runWriting(p, measured, "coverage.xml", pyReport[:len(pyReport)-5]) },
		"appended":  func(p *hosttest.Project) { runWriting(p, measured+" --cov-append", "coverage.xml", pyReport) },
		"old data":  func(p *hosttest.Project) { runWriting(p, "pytest; coverage xml", "coverage.xml", pyReport) },
		"formatted before the counts were written out": func(p *hosttest.Project) {
			p.Run(hosttest.Run{Command: "coverage run -m pytest; black .; coverage xml", During: func() {
				p.Write("calc.py", p.Read("calc.py")+"\n")
				p.Wait(time.Second)
				p.Write("coverage.xml", pyReport)
			}})
		},
	} {
		t.Run(why, func(t *testing.T) {
			p := measuredProject(t, map[string]string{"mentor.config.json": proofConfig})
			rewrite(p, "calc.py", "half(a)")
			play(p)
			p.Holds("calc.py")
			runWriting(p, measured, "coverage.xml", pyReport)
			p.Holds("")
		})
	}
}

// The tests do call Half, so the block must not say otherwise.
func TestTheBlockSaysWhyNoReportCounted(t *testing.T) {
	for want, report := range map[string]string{
		"no coverage report shows a changed function entered: Half": "",
		"past a limit": goReport + strings.Repeat("\n", coverage.MaxSize),
	} {
		p := measuredProject(t, map[string]string{"mentor.config.json": proofConfig})
		p.Env["AI_AGENT"] = "claude-code_2-1-358_harness"
		rewrite(p, "calc/calc.go", "a / 2")
		runWriting(p, "go test -coverprofile=p ./...", "p", report)
		block := p.Stop(hosttest.Fields{"transcript_path": "/t.jsonl"})
		if !strings.Contains(block, want) {
			t.Errorf("want %q in: %s", want, block)
		}
	}
}

func TestAReportOfAnEditInTheSameCommand(t *testing.T) {
	p := measuredProject(t, map[string]string{"mentor.config.json": proofConfig})
	p.Run(hosttest.Run{Command: "sed -i 's/a \\* a/a ** 2/' calc.py && pytest --cov --cov-report=xml", During: func() {
		p.Write("calc.py", strings.Replace(p.Read("calc.py"), "a * a", "a ** 2", 1))
		p.Write("coverage.xml", pyReport)
	}})
	p.Holds("")
}

// Asking for reports must not hold what no report can show.
func TestWhatNeedsNoProof(t *testing.T) {
	for _, c := range []struct{ why, file, old, command string }{
		{"a test", "calc/calc_test.go", "Add(7", "go test ./..."},
		{"a direct run", "calc.py", "a / 2", "python calc.py"},
		{"a direct call", "calc.py", "a / 2", "python -c 'import calc; calc.half(1)'"},
		{"top-level code", "calc.js", "{ add, square }", "npm test"},
		{"a function on one line", "calc.py", "a + 1", "pytest --cov --cov-report=xml"},
	} {
		t.Run(c.why, func(t *testing.T) {
			p := measuredProject(t, map[string]string{"mentor.config.json": proofConfig})
			rewrite(p, c.file, c.old)
			runWriting(p, c.command, "coverage.xml", pyReport)
			p.Holds("")
		})
	}
}

func TestTheAgentIsToldHowToGetAReport(t *testing.T) {
	for _, c := range []struct{ source, manifest, text, want string }{
		{"a.go", "go.mod", "module m\n", "`go test -coverpkg=./... -coverprofile=cover.out ./...`."},
		{"a.py", "pyproject.toml", `dev = ["pytest-cov"]`, "`pytest --cov=. --cov-report=xml`."},
		{"a.py", "requirements-dev.txt", "pytest\n", "`pytest --cov=. --cov-report=xml` (needs pytest-cov)."},
		{"a.py", "uv.lock", `name = "pytest-cov"`, "`uv run pytest --cov=. --cov-report=xml`."},
		{"a.py", ".venv/bin/activate", "", "`.venv/bin/coverage run -m unittest; .venv/bin/coverage xml` (needs coverage)."},
		{"a.py", "pytest.ini", "[pytest]\naddopts = --cov --no-cov-on-fail\n", "`coverage run -m pytest --no-cov; coverage xml`."},
		{"a.py", "setup.cfg", "[coverage:run]\nparallel = True\n", "`coverage run -m unittest; coverage combine; coverage xml`."},
		{"a.py", "manage.py", "", "`coverage run manage.py test; coverage xml` (needs coverage)."},
		{"web/a.js", "web/package.json", `{"scripts": {"test": "jest"}}`, "`npm test -- --coverageReporters=json --coverage` in the folder web."},
		{"a.js", "package.json", `{"scripts": {"test": "node --experimental-vm-modules node_modules/jest/bin/jest.js"}}`, "`npm test -- --coverageReporters=json --coverage`."},
		{"a.ts", "package.json", `{"devDependencies": {"vitest": "4"}}`, "--coverage.reportOnFailure` (needs @vitest/coverage-v8)."},
		{"a.js", "package.json", `{"scripts": {"test": "mocha"}, "devDependencies": {"nyc": "17"}}`, "`npx nyc --reporter=json npm test`."},
		{"a.js", "package.json", `{"bin": "a.js", "scripts": {"test": "vitest"}}`, "`npx c8 -o coverage/programs -r json npm test -- --coverage "},
		{"a.js", "package.json", `{}`, "--test-reporter-destination=lcov.info`."},
		{"A.java", "pom.xml", "", "jacoco-maven-plugin:report`."},
	} {
		p := hosttest.New(t, map[string]string{"mentor.config.json": proofConfig, c.manifest: c.text, c.source: "", "test/a.test.js": "require('child_process')"})
		p.Env["AI_AGENT"] = "claude-code_2-1-358_harness"
		opening := p.Send("SessionStart", hosttest.Fields{"source": "startup"}).Get("hookSpecificOutput.additionalContext").Str
		p.Write(c.source, "x = 1\n")
		p.Edited(c.source)
		block := p.Stop(hosttest.Fields{"transcript_path": "/t.jsonl"})
		if !strings.Contains(opening, c.want) || !strings.Contains(block, c.want) {
			t.Errorf("%s: want %s in both of\n%s\n%s", c.manifest, c.want, opening, block)
		}
	}
}

func TestTheRootsCoverageCommandComesFirst(t *testing.T) {
	p := hosttest.New(t, map[string]string{"mentor.config.json": proofConfig, "go.mod": "module m\n", "docs/package.json": "{}"})
	p.Env["AI_AGENT"] = "claude-code_2-1-358_harness"
	opening := p.Send("SessionStart", hosttest.Fields{"source": "startup"}).Get("hookSpecificOutput.additionalContext").Str
	if !strings.Contains(opening, "entered: `go test") {
		t.Errorf("the opening is: %s", opening)
	}
}

// One function that a report cannot show must not let inference speak for the others.
func TestInferenceIsLeftOnlyWhatAReportCannotShow(t *testing.T) {
	p := measuredProject(t, map[string]string{"test_calc.py": "import calc\n\ndef test_add():\n    calc.add(7)\n"})
	rewrite(p, "calc.py", "a / 2")
	rewrite(p, "calc.py", "add(a + 1")
	runWriting(p, "pytest --cov --cov-report=xml", "coverage.xml", pyReport)
	p.Holds("calc.py")
}

func TestAFunctionEndsWithItsLastString(t *testing.T) {
	p := measuredProject(t, map[string]string{"calc.py": "def one(a):\n    return f\"\"\"\n{a / 2}\n\"\"\"\ndef add(a):\n    return a\n"})
	rewrite(p, "calc.py", "a / 2")
	runWriting(p, "pytest --cov --cov-report=xml", "coverage.xml", `<coverage><class filename="calc.py">`+
		`<line number="1" hits="1"/><line number="2" hits="0"/><line number="5" hits="1"/></class></coverage>`)
	p.Holds("calc.py")
}

func TestAProgramThatATestStarts(t *testing.T) {
	p := measuredProject(t, map[string]string{
		"cli.js":       "require('./calc').add(7)\n",
		"calc.test.js": "const { execSync } = require('child_process')\ntest('cli', () => { execSync('node cli.js') })\n",
	})
	rewrite(p, "calc.js", "a / 2")
	runWriting(p, "npx jest --coverage", "coverage/lcov.info", jsReport)
	p.Holds("")

	p.Write("mentor.config.json", proofConfig)
	rewrite(p, "calc.js", "a / 2")
	runWriting(p, "npx vitest run --coverage", "coverage/lcov.info", jsReport)
	p.Holds("calc.js")
	p.Run(hosttest.Run{Command: "npx c8 -o coverage/programs npx vitest run --coverage", During: func() {
		p.Write("coverage/lcov.info", jsReport)
		p.Write("coverage/programs/lcov.info", strings.Replace(jsReport, "0,half", "1,half", 1))
	}})
	p.Holds("")
}

func TestReportCountsWhenTheRunFollowsTheEditAtOnce(t *testing.T) {
	p := measuredProject(t, nil)
	rewrite(p, "calc.py", "a * a")
	call := hosttest.Fields{"tool_name": "Bash", "tool_use_id": "next", "tool_input": hosttest.Fields{"command": "pytest --cov --cov-report=xml"}}
	p.Send("PreToolUse", call)
	p.Wait(time.Second)
	p.Write("coverage.xml", pyReport)
	p.Send("PostToolUse", call)
	p.Holds("")
}
