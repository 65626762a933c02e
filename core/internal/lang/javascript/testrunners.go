package javascript

import (
	"strings"

	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/tool"
)

// testRunner is what sets one test runner apart from the others.
type testRunner struct {
	tool.Signs
	grammar argv.Grammar
	// renamed pairs its options, and the keys of its config, with the usual keys that they stand for.
	renamed [][2]string
	// partial options choose tests by git or by earlier runs, so that only the output tells which ran.
	partial argv.Words
	// bail options make it stop at a failure.
	bail argv.Words

	configs   string     // a pattern for the names of its config file
	configDir string     // where that is, if not in the project's own folder
	include   argv.Words // patterns of test files, if the config has none
	exclude   argv.Words // patterns of files that are never tests
	operands  operandKind
	// runsAnyNamed is set if it runs a file that the command names, even one that its search would leave out.
	runsAnyNamed bool

	fileLines tool.Marks // name a file whose tests ran
	fileTotal string     // marks the line that ends with how many files ran
	// If the summary has failedFiles and no failedTests, some file did not load.
	failedFiles, failedTests tool.Marks
}

// key returns the usual name of one of the runner's options or settings.
func (t *testRunner) key(name string) string {
	for _, pair := range t.renamed {
		if pair[0] == name {
			return pair[1]
		}
	}
	return strings.TrimPrefix(name, "--")
}

// operandKind is how a runner reads the words that select tests.
type operandKind int

const (
	asPaths      operandKind = iota // files, folders and patterns
	asSubstrings                    // parts of a path
	asRegexps
)

const (
	scriptConfig             = ".{ts,js,mts,mjs,cts,cjs,json}"
	testsAndSpecs argv.Words = "**/*.{test,spec}.*"
	usualTests    argv.Words = "**/*[._-]{test,spec}.* **/__tests__/** **/{test,tests}/**/test[._-]*"
)

// In these rows, a frame in a test file is a sign that the file ran.
var (
	jest = testRunner{
		Signs: tool.Signs{
			Runner:  "jest",
			Summary: tool.Marks{"Tests:%s %d passed", "Tests:%s %d failed", `"numPassedTests":%d`, `"numFailedTests":%d`},
			Banner:  tool.Marks{"^PASS %s.test.", "^FAIL %s.test."},
			Stopped: tool.Marks{"Tests:%s 0 total"},
			Empty:   tool.Marks{"No tests found", "Tests:%s total", "No failed test found"},
			Hints:   tool.Marks{"^PASS ", "^FAIL ", "Test Suites:%s %d passed", "^Ran all test suites", "^✓ ", "^✕ ", "expect(", "^All files%s|"},
		},
		grammar: argv.Grammar{
			Valued: "-c --config -t --testNamePattern -w --maxWorkers --cacheDirectory --changedSince --collectCoverageFrom " +
				"--coverageDirectory --coverageProvider --coverageThreshold --env --filter --globalSetup --globalTeardown --globals --haste " +
				"--maxConcurrency --moduleNameMapper --openHandlesTimeout --outputFile --preset --prettierPath --resolver --rootDir --runner " +
				"--seed --shard --testEnvironment --testEnvironmentOptions --testFailureExitCode --testResultsProcessor --testRunner " +
				"--testSequencer --testTimeout --transform --workerGracefulExitTimeout",
			Lists: "--coveragePathIgnorePatterns --coverageReporters --ignoreProjects --moduleDirectories --moduleFileExtensions " +
				"--modulePathIgnorePatterns --modulePaths --projects --reporters --roots --selectProjects --setupFiles --setupFilesAfterEnv " +
				"--snapshotSerializers --testMatch --testPathIgnorePatterns --testPathPattern --testPathPatterns --testRegex " +
				"--transformIgnorePatterns --unmockedModulePathPatterns --watchPathIgnorePatterns",
		},
		partial:     "-o --onlyChanged -f --onlyFailures --lastCommit --changedSince --changedFilesWithAncestor --shard --watch --filter --ignoreProjects",
		bail:        "-b --bail",
		configs:     "jest.config" + scriptConfig,
		include:     "**/{*.,}{test,spec}.* **/__tests__/**",
		operands:    asRegexps,
		fileLines:   tool.Marks{"^PASS ", "^FAIL "},
		fileTotal:   "Test Suites: ",
		failedFiles: tool.Marks{"Test Suites: %d failed"},
		failedTests: tool.Marks{"Tests:%s %d failed"},
	}

	vitest = testRunner{
		Signs: tool.Signs{
			Runner:  "vitest",
			Summary: tool.Marks{"^Tests %s%d passed", "^Tests %s%d failed", `"numPassedTests":%d`, `"numFailedTests":%d`},
			Stopped: tool.Marks{"Startup Error", "MISSING DEPENDENCY"},
			Empty:   tool.Marks{"No test files found", "^Tests %sno tests", "^Tests %s skipped (", "^Tests %s todo (", `"numPassedTests":0`},
			Hints: tool.Marks{
				"^✓ ", "^× ", "^❯ %s(%d test", "^FAIL %s > ", "Test Files %s%d passed", "^Duration %stests %d", "AssertionError",
				"^ok %d", "^not ok %d", "<testcase ", "^All files%s|", "^stdout | ", "^stderr | ",
			},
		},
		grammar: argv.Grammar{Valued: "-r --root -c --config -t --testNamePattern --dir --reporter --outputFile --mode --pool --execArgv " +
			"--maxWorkers --minWorkers --environment --shard --testTimeout --hookTimeout --bail --retry --exclude --project --diff " +
			"--slowTestThreshold --teardownTimeout --maxConcurrency --configLoader --tagsFilter --workspace --browser.name --sequence.seed " +
			"--coverage.provider --coverage.include --coverage.exclude --coverage.reportsDirectory --coverage.reporter"},
		partial:     "--changed --shard",
		bail:        "--bail",
		configs:     "{vitest.workspace,vitest.config,vite.config}" + scriptConfig,
		include:     testsAndSpecs,
		operands:    asSubstrings,
		fileLines:   tool.Marks{"^✓ ", "^× ", "^❯ %s test", "^FAIL "},
		fileTotal:   "Test Files ",
		failedFiles: tool.Marks{"^Test Files %s%d failed"},
		failedTests: tool.Marks{"^Tests %s%d failed"},
	}

	mocha = testRunner{
		Signs: tool.Signs{
			Runner:  "mocha",
			Summary: tool.Marks{"%d passing", "%d failing", `"passes": %d`, `"failures": %d`},
			Empty:   tool.Marks{"^0 passing", "No test files found", `"passes": 0`, "^1..0"},
			Hints:   tool.Marks{"^✔ ", "^✓ ", "at Context.", "AssertionError", "^ok %d", "^not ok %d", "<testcase "},
		},
		grammar: argv.Grammar{Valued: "--extension --file --global --globals --ignore --exclude -n --node-option -O --reporter-option " +
			"--reporter-options -r --require --import --loader --watch-files --watch-ignore --retries -j --jobs --config -f --fgrep " +
			"-g --grep --package -R --reporter -u --ui -s --slow -t --timeout --timeouts --spec"},
		renamed: [][2]string{{"-r", "require"}},
		configs: ".mocharc.{cjs,js,mjs,yaml,yml,jsonc,json}",
		include: "**",
	}

	nodeTest = testRunner{
		Signs: tool.Signs{
			Runner:  "node",
			Summary: tool.Marks{"^# pass %d", "^# fail %d", "^ℹ pass %d", "^ℹ fail %d"},
			Empty:   tool.Marks{"^# tests 0", "^ℹ tests 0", "^# skipped %d", "^ℹ skipped %d", "^Could not find '"},
			Hints: tool.Marks{
				"^ok %d", "^not ok %d", "^✔ ", "^✖ ", " duration_ms", "^# tests %d", "^ℹ tests %d",
				"AssertionError", "^operator: ", "<testcase ",
			},
			Banner: tool.Marks{"^TAP version"},
		},
		grammar:     argv.Grammar{Valued: nodeValued},
		renamed:     [][2]string{{"-r", "require"}},
		partial:     "--test-shard --test-rerun-failures",
		include:     "**/*[._-]test.* **/test{-*,}.* **/test/**",
		failedFiles: tool.Marks{"^'test failed'$"},
	}

	bunTest = testRunner{
		runsAnyNamed: true,
		Signs: tool.Signs{
			Runner:  "bun",
			Summary: tool.Marks{"^%d pass$", "^%d expect() calls"},
			Counted: tool.Marks{"^(pass) ", "^(fail) "},
			Stopped: tool.Marks{"^%d error"},
			Empty:   tool.Marks{"did not match any test files", "No tests found", "matched 0 tests", "^Ran 0 tests"},
			Hints:   tool.Marks{"^%d fail$", "^Ran %d test", "^✓ ", "^✗ ", "error: expect("},
		},
		grammar: argv.Grammar{Valued: "--timeout --rerun-each --retry --seed --coverage-reporter --coverage-dir -t --test-name-pattern " +
			"--reporter --reporter-outfile --max-concurrency --path-ignore-patterns --shard -r --preload --env-file --environment"},
		renamed:     [][2]string{{"-r", "preload"}, {"--path-ignore-patterns", "ignore"}},
		partial:     "--changed --shard",
		bail:        "--bail",
		configs:     "bunfig.toml",
		include:     "**/*[._]{test,spec}.*",
		operands:    asSubstrings,
		fileLines:   tool.Marks{"s:$", "sx:$"},
		failedFiles: tool.Marks{"^%d error$", "^%d errors$"},
	}

	denoTest = testRunner{
		Signs: tool.Signs{
			Runner:  "deno",
			Summary: tool.Marks{"| %d passed", "| %d failed"},
			Empty:   tool.Marks{"| 0 passed", "No test modules found", "No bench modules found"},
			Hints:   tool.Marks{" ... ok", " ... FAILED", "^running %d test", "error: Test failed", "time/iter", "^ok %d", "<testcase "},
		},
		grammar:   argv.Grammar{Valued: denoValued},
		bail:      "--fail-fast",
		configs:   "deno.{json,jsonc}",
		include:   "**/{*_,*.,}test.* **/__tests__/**",
		fileLines: tool.Marks{"^running %d test%s from "},
	}

	playwright = testRunner{
		Signs: tool.Signs{
			Runner:  "playwright",
			Summary: tool.Marks{"^%d passed (", "^%d failed$", "^%d flaky", `"expected": %d`, `"unexpected": %d`},
			Empty:   tool.Marks{"No tests found", "^%d skipped"},
			Hints:   tool.Marks{":%d:%d › ", "Error: expect(", "<testcase "},
			Banner:  tool.Marks{"^Running %d test"},
		},
		grammar: argv.Grammar{
			Valued: "--add-reporter --browser -c --config -g --grep -G --grep-invert --global-timeout -j --workers --max-failures --output " +
				"--repeat-each --reporter --retries --shard --test-list --test-list-invert --timeout --trace --tsconfig --ui-host --ui-port",
			Lists: "--project",
		},
		partial:   "--only-changed --last-failed --shard --test-list --test-list-invert",
		configs:   "playwright.config" + scriptConfig,
		include:   testsAndSpecs,
		operands:  asRegexps,
		fileLines: tool.Marks{":%d:%d › "},
	}

	ava = testRunner{
		Signs: tool.Signs{
			Runner:  "ava",
			Summary: tool.Marks{"%d test%s passed", "%d test%s failed", "^# pass %d", "^# fail %d"},
			Empty:   tool.Marks{"find any files to test", "find any matching tests", "No tests found"},
			Hints:   tool.Marks{"^✔ ", "^ok %d", "^not ok %d"},
		},
		grammar:      argv.Grammar{Valued: "-m --match -c --concurrency -T --timeout --config --node-arguments"},
		renamed:      [][2]string{{"files", "include"}},
		configs:      "ava.config" + scriptConfig,
		include:      "**/test{-*,}.* **/*.{test,spec}.* **/{test,tests,__tests__}/**",
		exclude:      "**/_[!_]* **/{helper,helpers,fixture,fixtures}/**",
		failedFiles:  tool.Marks{"^%d uncaught exception"},
		runsAnyNamed: true,
	}

	jasmine = testRunner{
		Signs: tool.Signs{
			Runner:  "jasmine",
			Summary: tool.Marks{"^%d spec%s failure"},
			Empty:   tool.Marks{"No specs found", "^0 specs"},
			Hints:   tool.Marks{"^Failures:$"},
		},
		renamed:   [][2]string{{"spec_dir", "testDir"}, {"spec_files", "include"}, {"requires", "require"}},
		configs:   "jasmine" + scriptConfig,
		configDir: "spec/support",
		include:   "**/spec/**/*[sS]pec.*",
	}

	tap = testRunner{
		Signs: tool.Signs{
			Runner:  "tap",
			Summary: tool.Marks{"^# %spass: %d"},
			Empty:   tool.Marks{"No valid test files found", "^# %spass: 0"},
			Hints:   tool.Marks{"^ok %d", "^not ok %d", "^PASS ", "^FAIL ", "AssertionError"},
		},
		grammar: argv.Grammar{Valued: "-R --reporter -g --grep -t --timeout -j --jobs --reporter-file --coverage-report"},
		include: "**/{test,tests,__test__,__tests__}/** **/{*.,}{test,tests}.* **/*.spec.*",
		exclude: "**/{fixture,fixtures,dist}/**",
	}

	// unknownRunner is for a task whose body does not say.
	unknownRunner = testRunner{configs: "{vitest,jest}.config" + scriptConfig, include: usualTests}
)
