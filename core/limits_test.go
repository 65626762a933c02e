package core_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/portao-gate/portao/hosts/hosttest"
)

// numbered joins n texts, each with its number in the place of #.
func numbered(n int, text string) string {
	var all strings.Builder
	for i := range n {
		all.WriteString(strings.ReplaceAll(text, "#", fmt.Sprint(i)))
	}
	return all.String()
}

// TestLimitsOnWhatARunClears tries limits of docs/limits.md from both sides. Within one, the turn clears calc.py; past it, not.
func TestLimitsOnWhatARunClears(t *testing.T) {
	for name, c := range map[string]struct {
		within, past int
		turn         func(c *client, n int)
	}{
		"scripts within each other": {23, 25, func(c *client, n int) {
			for i := range n - 1 {
				c.Write(fmt.Sprint(i, ".sh"), fmt.Sprint("sh ", i+1, ".sh"))
			}
			c.Write(fmt.Sprint(n-1, ".sh"), "python3 calc.py")
			c.bash("sh 0.sh")
		}},
		"bytes of output on each side of a summary": {1 << 20, 3 << 20, func(c *client, n int) {
			noise := strings.Repeat("an error of some kind\n", n/22)
			c.finish(c.start("pytest | cat"), noise+"1 passed in 0.1s\n"+noise)
		}},
		"tokens before an import": {390_000, 410_000, func(c *client, n int) {
			c.Write("main.py", strings.Repeat("a+", n/2)+"a\nimport calc\n")
			c.bash("python3 main.py")
		}},
		"bytes of a task file": {250 << 10, 260 << 10, func(c *client, n int) {
			c.Write("Makefile", "go:\n\tpython3 calc.py\n#"+strings.Repeat(" ", n))
			c.bash("make go")
		}},
		"lines of YAML": {3900, 4100, func(c *client, n int) {
			c.Write("Taskfile.yml", "tasks:\n  go:\n    cmds: [python3 calc.py]\n"+strings.Repeat("#\n", n))
			c.bash("task go")
		}},
		"requests in one call": {49, 51, func(c *client, n int) {
			c.Write("main.py", "app = FastAPI()\n\n@app.get('/sum')\ndef add():\n    import calc\n")
			c.launch("uvicorn main:app", "Uvicorn running on http://127.0.0.1:8000\n", true)
			c.finish(c.start("curl"+numbered(n, " localhost:8000/#")+" localhost:8000/sum"), "5")
		}},
		"servers started since": {15, 17, func(c *client, n int) {
			c.Write("main.py", "app = FastAPI()\n\n@app.get('/sum')\ndef add():\n    import calc\n")
			c.bash("uvicorn main:app &")
			for i := range n {
				c.bash(fmt.Sprint("uvicorn main:app --port ", 9000+i, " &"))
			}
			c.finish(c.start("curl localhost:8000/sum"), "5")
		}},
		"files that an image copies first": {999, 1001, func(c *client, n int) {
			c.Write("Dockerfile", "FROM python\nWORKDIR /app\n"+numbered(n, "COPY Dockerfile copy#\n")+"COPY calc.py .\n")
			c.bash("docker build -t app . && docker run app python calc.py")
		}},
	} {
		t.Run(name, func(t *testing.T) {
			for n, want := range map[int]string{c.within: "", c.past: "calc.py"} {
				client := newClient(hosttest.New(t, testedProject), "claude")
				client.write("calc.py", calc+"print(1)\n")
				c.turn(client, n)
				if held := client.Held(); held != want {
					t.Errorf("with %d, holds %q, want %q", n, held, want)
				}
			}
		})
	}
}

// TestLimitsOnWhatIsNoticed tries the limits past which an edit of z/calc.py, or an error in it, is not seen.
func TestLimitsOnWhatIsNoticed(t *testing.T) {
	for name, c := range map[string]struct {
		within, past int
		turn         func(c *client, n int)
	}{
		"entries in a folder": {4900, 5100, func(c *client, n int) {
			for i := range n {
				c.Write(fmt.Sprint(i, ".txt"), "")
			}
			c.bash("grep -rl add . | xargs sed -i s/a/b/", "z/calc.py", calcChanged)
		}},
		"values in an MCP tool's input": {9900, 10_100, func(c *client, n int) {
			c.mcp("write", fields{"a": make([]int, n), "then": fields{"path": "z/calc.py"}}, "z/calc.py", calcChanged)
		}},
		"logs before the one with the error": {7, 8, func(c *client, n int) {
			c.write("z/calc.py", calcChanged)
			c.bash(numbered(n, "python3 -c 1 > #.log; ")+"python3 z/calc.py > log 2>&1; true", "log", strings.Replace(syntaxError, "calc", "z/calc", 1))
		}},
	} {
		t.Run(name, func(t *testing.T) {
			for n, want := range map[int]string{c.within: "z/calc.py", c.past: ""} {
				client := newClient(hosttest.New(t, map[string]string{"z/calc.py": calc}), "claude")
				c.turn(client, n)
				if held := client.Held(); held != want {
					t.Errorf("with %d, holds %q, want %q", n, held, want)
				}
			}
		})
	}
}

func TestCMakeThatNeverEndsClearsNothing(t *testing.T) {
	for _, endless := range []string{
		"function(f)\nf()\nf()\nendfunction()\nf()\n",
		strings.Repeat("foreach(i 1 2 3 4 5 6 7 8 9)\n", 50) + "set(a b)\n" + strings.Repeat("endforeach()\n", 50),
	} {
		p := hosttest.New(t, map[string]string{"CMakeLists.txt": endless + "add_executable(app main.c)\n"})
		p.Edit("main.c")
		p.Ran("cmake --build build && build/app")
		p.Holds("main.c")
	}
}

func TestFunctionsPastTheFifthAreCounted(t *testing.T) {
	c := newClient(hosttest.New(t, testedProject), "claude")
	c.write("calc.py", calc+numbered(7, "def f#():\n    pass\n"))
	c.bash("python3 -c 'import calc'")
	contains(t, c.stop(), "f4 e mais 2")
}

func TestFaultLogStartsAfresh(t *testing.T) {
	p := hosttest.New(t, nil)
	p.Edit("calc.py")
	p.Write(".mentor/estado/faults.log", strings.Repeat("an old fault\n", 6000))
	p.Raw("not an event")
	expect(t, strings.Count(p.Faults(), "\n"), 1)
}
