package core_test

import (
	"strings"
	"testing"

	"github.com/portao-gate/portao/hosts/hosttest"
)

const (
	calc          = "def add(a, b):\n    return a + b\n\n\ndef half(a):\n    return a / 2\n"
	calcCommented = "# Sums.\n" + calc
	calcChanged   = calc + "\n\ndef twice(a):\n    return a * 2\n"
)

var calcProject = map[string]string{"calc.py": calc}

func TestOnlyAChangeOfCodeCounts(t *testing.T) {
	for name, turn := range map[string]func(c *client){
		"a comment": func(c *client) {
			c.write("calc.py", calcCommented)
			c.Holds("")
		},
		"a comment by sed": func(c *client) {
			c.bash("sed -i '1i # Sums.' calc.py", "calc.py", calcCommented)
			c.Holds("")
		},
		"a comment by redirection": func(c *client) {
			c.bash("echo '# end' >> calc.py", "calc.py", calc+"# end\n")
			c.Holds("")
		},
		"a comment by an MCP tool": func(c *client) {
			c.mcp("edit_file", fields{"path": "calc.py"}, "calc.py", calcCommented)
			c.Holds("")
		},
		"a new file with no code": func(c *client) {
			c.write("pkg/__init__.py", "")
			c.bash("echo '# Tools.' > tools.py", "tools.py", "# Tools.\n")
			c.Holds("")
		},
		"an emptied file": func(c *client) {
			c.write("calc.py", "")
			c.Holds("calc.py")
		},
		"a comment after unrun code": func(c *client) {
			c.write("calc.py", calcChanged)
			c.write("calc.py", "# Sums.\n"+calcChanged)
			c.names("calc.py")
		},
		"undone by another means": func(c *client) {
			c.write("calc.py", calcChanged)
			c.bash("cp /tmp/calc.bak calc.py", "calc.py", calcCommented)
			c.Holds("")
		},
		"undone after it ran": func(c *client) {
			c.write("calc.py", calcChanged)
			c.bash("python3 calc.py")
			c.write("calc.py", calc)
			c.names("calc.py")
		},
		"undone unseen, and then back": func(c *client) {
			c.write("calc.py", calcChanged)
			c.Write("calc.py", calc)
			c.names("")
			c.Write("calc.py", calcChanged)
			c.names("calc.py")
		},
		"a comment in a warned file": func(c *client) {
			c.write("calc.py", calcChanged)
			c.warn("calc.py")
			c.write("calc.py", "# Sums.\n"+calcChanged)
			c.names("")
			c.Holds("calc.py")
		},
		"a comment during a run": func(c *client) {
			c.write("calc.py", calcChanged)
			call := c.start("python3 calc.py")
			c.write("calc.py", "# Sums.\n"+calcChanged)
			c.finish(call, "")
			c.Holds("")
		},
		"code during a run": func(c *client) {
			c.write("calc.py", calcChanged)
			call := c.start("python3 calc.py")
			c.write("calc.py", calcChanged+"print(1)\n")
			c.finish(call, "")
			contains(c.T.(*testing.T), c.names("calc.py"), "editado depois")
		},
		"a mutant of clean code": func(c *client) {
			c.bash("sed -i s/+/-/ calc.py; python3 calc.py; sed -i s/-/+/ calc.py", "calc.py", calc)
			c.Holds("")
		},
		"a mutant of unrun code": func(c *client) {
			c.write("calc.py", calcChanged)
			c.bash("sed -i s/+/-/ calc.py; python3 calc.py; sed -i s/-/+/ calc.py", "calc.py", calcChanged)
			c.Holds("calc.py")
		},
		"stashed in the same command": func(c *client) {
			c.bash("echo 'print(1)' >> calc.py && git stash", "calc.py", calc)
			c.bash("git stash pop", "calc.py", calc+"print(1)\n")
			c.names("calc.py")
		},
		"undone, and brought back by git": func(c *client) {
			c.write("calc.py", calcChanged)
			c.bash("git add calc.py")
			c.write("calc.py", calc)
			c.names("")
			c.bash("git checkout calc.py", "calc.py", calcChanged)
			c.names("calc.py")
			c.bash("python3 calc.py")
			c.Holds("")
		},
		"run on another branch": func(c *client) {
			c.write("calc.py", calcChanged)
			c.bash("git commit -am x && git switch main", "calc.py", calc)
			c.bash("python3 calc.py")
			c.bash("git switch -", "calc.py", calcChanged)
			c.names("calc.py")
		},
		"a copy outside by cat": func(c *client) {
			c.bash("cat calc.py > /tmp/clean.py", "/tmp/clean.py", calc)
			c.Holds("")
			c.bash("cat calc.py >> /tmp/clean.py", "/tmp/clean.py", calc+calc+"f()\n")
			c.Holds("/tmp/clean.py")
		},
		"a copy outside": func(c *client) {
			c.bash("cp calc.py /tmp/clean.py", "/tmp/clean.py", calc)
			c.write("calc.py", calcChanged)
			c.bash("cp -r . /tmp/work", "/tmp/work/calc.py", calcChanged)
			c.Holds("calc.py /tmp/work/calc.py")
			c.bash("python3 /tmp/work/calc.py")
			c.Holds("calc.py")
		},
		"a move, and then a comment": func(c *client) {
			c.bash("mv calc.py sums.py && sed -i '1i # Sums.' sums.py", "calc.py", "-", "sums.py", calcCommented)
			c.Holds("")
		},
		"a copy inside": func(c *client) {
			c.bash("cp calc.py second.py", "second.py", calc)
			c.Holds("second.py")
		},
	} {
		t.Run(name, func(t *testing.T) { forEachAgent(t, calcProject, func(_ *testing.T, c *client) { turn(c) }) })
	}
}

func TestEditWithNoEarlierTextChangesEverything(t *testing.T) {
	p := hosttest.New(t, calcProject)
	p.Write("calc.py", calcCommented)
	p.Edited("calc.py")
	c := newClient(p, "codex")
	c.write("calc.py", calc)
	c.Holds("calc.py")
}

func TestEventArrivingTwiceDoesNotRedoAnUndoneEdit(t *testing.T) {
	c := newClient(hosttest.New(t, calcProject), "claude")
	c.write("calc.py", calcChanged)
	c.Write("calc.py", calc)
	for range 2 {
		c.send("PostToolUse", fields{"tool_name": "Edit", "tool_use_id": "undo", "tool_input": fields{"file_path": "calc.py"}, "tool_response": fields{"originalFile": calcChanged}})
	}
	expect(t, strings.Contains(c.Read(stateFile), "calc.py"), false)
}

func TestPatchThatOnlyMovesAFileKeepsItsStanding(t *testing.T) {
	c := newClient(hosttest.New(t, calcProject), "codex")
	call := c.announce("apply_patch", fields{"command": "*** Begin Patch\n*** Update File: calc.py\n*** Move to: sums.py\n*** End Patch\n"})
	c.change("calc.py", "-", "sums.py", calcCommented)
	c.send("PostToolUse", call)
	c.Holds("")
}

func TestPatchTypedInCodexsShellKeepsAMovedMark(t *testing.T) {
	const patch = "*** Begin Patch\n*** Update File: calc.py\n*** Move to: sums.py\n*** End Patch\n"
	c := newClient(hosttest.New(t, calcProject), "codex")
	c.write("calc.py", calcChanged)
	c.start("apply_patch <<E\n" + patch + "E") // whose end is never reported
	call := c.announce("apply_patch", fields{"command": patch})
	c.change("calc.py", "-", "sums.py", calcChanged)
	c.send("PostToolUse", call)
	c.Holds("sums.py")
}

func TestBlockNamesChangedFunctionsThatTheStateDoesNotHold(t *testing.T) {
	c := newClient(hosttest.New(t, calcProject), "claude")
	c.write("calc.py", calcChanged)
	expect(t, strings.Contains(c.Read(stateFile), "twice"), false)
	c.Write(stateFile, strings.Replace(c.Read(stateFile), `"edited"`, `"why": "not-called", "edited"`, 1))
	contains(t, c.names("calc.py"), "função alterada: twice)", "relatório de cobertura")
}

func TestEveryFileHeldAfterARunHasAReason(t *testing.T) {
	forEachAgent(t, calcProject, func(t *testing.T, c *client) {
		for _, name := range strings.Fields("a.go b.go c.rb d.rb e.sh f.js g.js") {
			c.write(name, "f()\n")
		}
		expect(t, strings.Contains(c.stop(), "não contou"), false)
		c.stop(continued)
		c.write("a.go", "g()\n")
		c.write("g.js", "g()\n")
		c.bash("python3 calc.py")
		contains(t, c.stop(), "a.go, g.js (o que rodou")
	})
}

func TestScriptsWithNoExtension(t *testing.T) {
	forEachAgent(t, nil, func(_ *testing.T, c *client) {
		c.write("bin/rotate", "#!/usr/bin/env bash\necho 1\n")
		c.bash("cat > bin/sum <<E\n#!/usr/bin/python3\nprint(1)\nE", "bin/sum", "#!/usr/bin/python3\nprint(1)\n")
		c.write("bin/other", "#!/usr/bin/tclsh\nputs 1\n")
		c.write("NOTICE", "text\n")
		c.Holds("bin/rotate bin/sum")
		c.bash("mv bin/sum bin/add && bin/rotate", "bin/sum", "-", "bin/add", "#!/usr/bin/python3\nprint(1)\n")
		c.Holds("bin/add")
	})
	p := configured(t, `{"extensoes_codigo": [".sh"]}`)
	p.Write("bin/rotate", "#!/bin/sh\necho 1\n")
	p.Edited("bin/rotate")
	p.Holds("")
}

func TestChangedFunctionsAreThoseOfTheTextThatRan(t *testing.T) {
	for call, held := range map[string]string{"twice(1)": "", "half(1)": "calc.py"} {
		c := newClient(hosttest.New(t, calcProject), "claude")
		c.write("calc.py", calcChanged)
		// A formatter moves the functions, so that what the edit noted of their order no longer holds.
		c.Write("calc.py", strings.TrimPrefix(calcChanged, calc)+calc)
		c.bash("python3 -c 'import calc; calc." + call + "'")
		c.Holds(held)
	}
}

func TestPytestConfigIsSoughtUpToTheTopOfTheRepository(t *testing.T) {
	for repository, held := range map[string]string{"../.git/HEAD": "calc.py", ".git/HEAD": ""} {
		c := newClient(hosttest.New(t, map[string]string{
			"calc.py": calc, "test_calc.py": "import calc\ndef test_twice():\n    calc.twice(1)\n",
			repository: "", "../pytest.ini": "[pytest]\naddopts = --collect-only\n",
		}), "claude")
		c.write("calc.py", calcChanged)
		c.finish(c.start("pytest"), "1 passed in 0.01s")
		c.Holds(held)
	}
}
