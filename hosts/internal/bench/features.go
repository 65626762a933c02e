//go:build unix

package main

import (
	"fmt"
	"os"
	"strings"
	"time"
)

// source is how a language spells a project of numbered parts, each of which uses the next, and a test that uses the first.
// In file, start and function, %[1]d is the part's number and %[2]d the next one's; %[3]d numbers a function within the part.
type source struct {
	language             string
	others               map[string]string // the manifest and the test
	file                 string
	start, function, end string
	suite, passed        string // the command that runs the tests, and its output
	byCalls              bool   // the gate follows its calls, which it trusts for only so many steps
}

var python = source{
	language: "Python", byCalls: true, suite: "pytest -q", passed: "1 passed in 0.01s",
	others: map[string]string{"pyproject.toml": "", "test_parts.py": "import part0\n\ndef test_first():\n    part0.step0_0()\n"},
	file:   "part%[1]d.py", start: "import part%[2]d\n",
	function: "def step%[1]d_%[3]d():\n    return part%[2]d.step%[2]d_%[3]d() + 100\n",
}

var sources = []source{python, {
	language: "TypeScript", byCalls: true, suite: "npx vitest run", passed: "Tests  1 passed (1)",
	others: map[string]string{"package.json": "{}", "parts.test.ts": "import { step0_0 } from './part0'\ntest('first', () => { step0_0() })\n"},
	file:   "part%[1]d.ts", start: "import * as next from './part%[2]d'\n",
	function: "export function step%[1]d_%[3]d(): number { return next.step%[2]d_%[3]d() + 100 }\n",
}, {
	language: "Go", byCalls: true, suite: "go test ./...", passed: "ok  \tparts\t0.01s",
	others: map[string]string{
		"go.mod":        "module parts\n",
		"parts_test.go": "package parts\nimport \"testing\"\nfunc TestFirst(t *testing.T) { step0_0() }\n",
	},
	file: "part%[1]d.go", start: "package parts\n",
	function: "func step%[1]d_%[3]d() int { return step%[2]d_%[3]d() + 100 }\n",
}, {
	language: "PHP", suite: "vendor/bin/phpunit", passed: "OK (1 test, 1 assertion)",
	others: map[string]string{
		"composer.json":       `{"autoload": {"psr-4": {"App\\": "src/"}}}`,
		"tests/PartsTest.php": "<?php\nuse App\\Part0;\nclass PartsTest extends TestCase { function testFirst() { Part0::step0(); } }\n",
	},
	file: "src/Part%[1]d.php", start: "<?php\nnamespace App;\nclass Part%[1]d {\n", end: "}\n",
	function: "static function step%[3]d() { return Part%[2]d::step%[3]d() + 100; }\n",
}, {
	language: "C#", suite: "dotnet test", passed: "Passed!  - Failed:     0, Passed:     1, Skipped:     0, Total:     1",
	others: map[string]string{
		"Parts.csproj":  `<Project Sdk="Microsoft.NET.Sdk"><ItemGroup><PackageReference Include="Microsoft.NET.Test.Sdk" /></ItemGroup></Project>`,
		"PartsTests.cs": "public class PartsTests { [Fact] public void First() { Part0.Step0(); } }\n",
	},
	file: "Part%[1]d.cs", start: "public class Part%[1]d {\n", end: "}\n",
	function: "public static int Step%[3]d() { return Part%[2]d.Step%[3]d() + 100; }\n",
}, {
	language: "Kotlin", suite: "gradle test", passed: "> Task :test\nBUILD SUCCESSFUL in 1s",
	others: map[string]string{"build.gradle.kts": "", "src/test/kotlin/PartsTest.kt": "class PartsTest { @Test fun first() { Part0.step0() } }\n"},
	file:   "src/main/kotlin/Part%[1]d.kt", start: "object Part%[1]d {\n", end: "}\n",
	function: "fun step%[3]d(): Int { return Part%[2]d.step%[3]d() + 100 }\n",
}, {
	language: "Dart", suite: "dart test", passed: "00:00 +1: All tests passed!",
	others: map[string]string{
		"pubspec.yaml":         "name: parts\n",
		"test/parts_test.dart": "import 'package:parts/part0.dart';\nvoid main() { test('first', () { step0_0(); }); }\n",
	},
	file: "lib/part%[1]d.dart", start: "import 'part%[2]d.dart';\n",
	function: "int step%[1]d_%[3]d() { return step%[2]d_%[3]d() + 100; }\n",
}}

// The usual size of a project that a feature is timed on.
const usualParts, functionsInPart = 20, 20

// scene is a project in which the agent has changed the first function of one part: the last, or the
// second where calls are followed.
type scene struct {
	*project
	claude        dialect
	parts         int
	changed       string // the file
	before, after string // its text
}

// fill is Sprintf for a format that need not use every number.
func fill(format string, numbers ...any) string {
	if !strings.Contains(format, "%") {
		return format
	}
	return fmt.Sprintf(format, numbers...)
}

func newScene(dir string, size int, s source) *scene {
	sc := &scene{project: emptyProject(dir, size), parts: usualParts * size}
	sc.claude = sc.dialects()[0]
	for name, text := range s.others {
		write(sc.root+"/"+name, text)
	}
	for i := range sc.parts {
		next := (i + 1) % sc.parts
		file, text := sc.root+"/"+fill(s.file, i), fill(s.start, i, next)
		for j := range functionsInPart {
			text += fill(s.function, i, next, j)
		}
		text += s.end
		write(file, text)
		if !s.byCalls || i == 1 {
			sc.changed, sc.before = file, text
		}
	}
	sc.after = strings.Replace(sc.before, "100", "200", 1)
	write(sc.changed, sc.after)
	sc.play(sc.edit(sc.before, sc.after))
	return sc
}

func (sc *scene) edit(before, after string) object {
	return merge(sc.claude.edit(sc.changed, after), object{"tool_response": object{"originalFile": before}})
}

// play has the native hook handle an event, which brings the state to where a row starts.
func (sc *scene) play(event object) {
	sc.run(nativeHook(), sc.row("", event, true))
}

// row makes an event into a row that starts from the present state. The changed file must then be held, or not.
func (sc *scene) row(name string, event object, held bool) row {
	state, _ := os.ReadFile(sc.state) // there is none before the edit
	event = merge(object{"session_id": "bench", "cwd": sc.root}, event)
	return row{sc.project, "claude", name, encode(event), string(state), holds(sc.changed, held)}
}

// featureRows returns a row for each way in which the gate judges a change. Each has a project of its own.
func featureRows(dir string, size int) (rows []row) {
	next := func(s source) *scene { return newScene(fmt.Sprint(dir, "/feature", len(rows)), size, s) }
	for _, s := range sources {
		sc := next(s)
		rows = append(rows, sc.row("suite: "+s.language, sc.claude.after(s.suite, sc.root, s.passed), false))
	}
	for _, feature := range []func(*scene) row{undoneEdit, uncalledFunction, coverageReport, request, container} {
		rows = append(rows, feature(next(python)))
	}
	return rows
}

// undoneEdit puts the code back, under more comments.
func undoneEdit(sc *scene) row {
	commented := strings.Repeat("# a line about the code below\n", 200*sc.size) + sc.before
	write(sc.changed, commented)
	return sc.row("change: undone", sc.edit(sc.after, commented), false)
}

// callAnotherFunction makes the test load every part, and never call the function that changed.
func (sc *scene) callAnotherFunction() {
	write(sc.root+"/test_parts.py", strings.Replace(python.others["test_parts.py"], "step0_0", "step0_1", 1))
}

func uncalledFunction(sc *scene) row {
	sc.callAnotherFunction()
	return sc.row("calls: not entered", sc.claude.after(python.suite, sc.root, python.passed), true)
}

// coverageReport clears the file by a report alone.
func coverageReport(sc *scene) row {
	sc.callAnotherFunction()
	const command = "pytest --cov=. --cov-report=lcov"
	call := object{"tool_use_id": "call"}
	sc.play(merge(sc.claude.before(command, sc.root), call))
	time.Sleep(50 * time.Millisecond) // so that the report is plainly newer than the call
	var report strings.Builder
	for part := range sc.parts {
		fmt.Fprintf(&report, "SF:part%d.py\n", part)
		for line := range 2*functionsInPart + 1 {
			fmt.Fprintf(&report, "DA:%d,1\n", line+1)
		}
		report.WriteString("end_of_record\n")
	}
	write(sc.root+"/coverage.lcov", report.String())
	return sc.row("coverage: lcov", merge(sc.claude.after(command, sc.root, python.passed), call), false)
}

func request(sc *scene) row {
	app := "from fastapi import FastAPI\nimport part0\napp = FastAPI()\n"
	for route := range sc.parts {
		app += fmt.Sprintf("@app.get('/route%[1]d')\ndef route%[1]d():\n    return part0.step0_%d()\n", route, route%functionsInPart)
	}
	write(sc.root+"/main.py", app)
	start := sc.claude.after("uvicorn main:app --reload", sc.root, "")
	sc.play(merge(start, object{"tool_use_id": "server", "tool_response": object{"backgroundTaskId": "task"}}))
	return sc.row("server: a request", sc.claude.after("curl -s localhost:8000/route0", sc.root, "300"), false)
}

func container(sc *scene) row {
	compose := "services:\n"
	for service := range 3 * sc.size {
		compose += fmt.Sprintf("  app%d:\n    image: python\n    working_dir: /app\n    volumes:\n      - .:/app\n", service)
	}
	write(sc.root+"/compose.yaml", compose)
	return sc.row("container: compose run", sc.claude.after("docker compose run --rm app0 pytest -q", sc.root, python.passed), false)
}
