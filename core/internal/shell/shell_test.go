package shell_test

import (
	"errors"
	"io/fs"
	"path"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/shell"
)

// files is a disk with no text in it.
type files struct{ fstest.MapFS }

func (f files) Lstat(p string) (fs.FileInfo, error)     { return f.MapFS.Lstat(path.Clean("./" + p)) }
func (f files) ReadDir(p string) ([]fs.DirEntry, error) { return f.MapFS.ReadDir(path.Clean("./" + p)) }
func (files) Readlink(string) (string, error)           { return "", fs.ErrInvalid }
func (files) Open(string) (disk.File, error)            { return nil, fs.ErrPermission }

// tools knows one program, "serve", which runs for ever. It records redirections.
type tools struct{ written []string }

func (*tools) Run(c *shell.Call) {
	if c.Args[0] == "serve" {
		c.Slow()
	}
}

func (t *tools) Redirected(_ *shell.Step, file, text string) {
	t.written = append(t.written, file+"="+text)
}

func follow(command string, outcome shell.Outcome) (*shell.Trace, *tools) {
	project := files{fstest.MapFS{"p/a.py": {}, "p/b.py": {}, "p/sub/c.py": {}, "p/app/[id]/d.py": {}, "p/app/i/e.py": {}}}
	t := &tools{}
	outcome.Whole = outcome.Ending == shell.Exited
	return shell.Follow(shell.Command{Text: command, Dir: "/p", Outcome: outcome, Disk: disk.NewView(project, disk.Style{})}, t), t
}

// started lists the programs that started, with a "?" after those that may have.
func started(trace *shell.Trace) string {
	var names []string
	for _, step := range trace.Steps {
		if step.Builtin || len(step.Args) == 0 || step.Refused {
			continue
		}
		switch trace.Started(step) {
		case shell.Yes:
			names = append(names, step.Args[0])
		case shell.Maybe:
			names = append(names, step.Args[0]+"?")
		}
	}
	return strings.Join(names, " ")
}

func exited(code int, output string) shell.Outcome {
	return shell.Outcome{Ending: shell.Exited, Code: code, Output: output}
}

func TestWhichStepsStarted(t *testing.T) {
	for _, c := range []struct {
		command string
		outcome shell.Outcome
		want    string
	}{
		{"a && b", exited(0, ""), "a b"},
		{"a && b", exited(1, ""), "a b?"},
		{"a || b", exited(1, ""), "a b"},
		{"a && b; c", exited(0, ""), "a b? c"},
		{"a && b | c", exited(0, ""), "a b c"},
		{"a && echo passed && b; c", exited(0, "passed\n"), "a b c"},
		{"true || a; false && b; c", exited(0, ""), "c"},
		{"set -e; a; b", exited(1, ""), "a b?"},
		{"a; exit; b", exited(0, ""), "a"},
		{"f() { a; }; b", exited(0, ""), "b"},
		{"if [ -f a.py ]; then a; else b; fi", exited(0, ""), "a"},
		{"cd gone && a; b", exited(0, ""), "b"},
		{"case x in x) a;; *) b;; esac", exited(0, ""), "a"},
		{"echo 'a' # b\ncat <<'E'\n$(c)\nE", exited(0, ""), "cat"},
		{"x=$(a); (b)", exited(0, ""), "a b"},
		{"a; b", exited(0, "bash: a: command not found\n"), "b"},
		{"a; serve; b", shell.Outcome{Ending: shell.Background}, "a serve b?"},
		{"a; b", shell.Outcome{Ending: shell.Killed}, "a b?"},
		{"a", shell.Outcome{Ending: shell.Unsure}, "a?"},
	} {
		if trace, _ := follow(c.command, c.outcome); started(trace) != c.want {
			t.Errorf("%q with %+v: started %q, want %q", c.command, c.outcome, started(trace), c.want)
		}
	}
}

func TestWordsAndFolders(t *testing.T) {
	for command, want := range map[string]string{
		`x='1 2'; run $x "$x" {a,b}.c`:        "/p run|1|2|1 2|a.c|b.c",
		"run *.py '*.py' *.none":              "/p run|a.py|b.py|*.py|*.none",
		`run "app/[id]/"*.py app/\[id\]/*.py`: "/p run|app/[id]/d.py|app/[id]/d.py",
		"run /p/app/i/*.py /p/none/*.py":      "/p run|/p/app/i/e.py|/p/none/*.py",
		"run app/[id]/*.py":                   "/p run|app/i/e.py",
		`run 's/\[a\]/b/'`:                    `/p run|s/\[a\]/b/`,
		"cd sub; (cd ..); run *":              "/p/sub run|c.py",
		"f=a.py; run ${f%.py}.go $(other)":    "/p run|a.go|" + shell.Unknown,
	} {
		trace, _ := follow(command, exited(0, ""))
		last := trace.Steps[len(trace.Steps)-1]
		if got := last.Dir + " " + strings.Join(last.Args, "|"); got != want {
			t.Errorf("%s: got %q, want %q", command, got, want)
		}
	}
}

func TestRedirections(t *testing.T) {
	_, tools := follow("echo 1 > a; cd sub; other >> b 2>&1; other < c", exited(0, ""))
	if got, want := strings.Join(tools.written, " "), "/p/a=1\n /p/sub/b="+shell.Unknown; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestPastALimitNoStepIsKnownToHaveStarted(t *testing.T) {
	for _, monster := range []string{
		strings.Repeat("(", 5000) + strings.Repeat(")", 5000), strings.Repeat("x;", shell.MaxSteps), "f() { f; f; }; f", strings.Repeat(" ", shell.MaxSize),
	} {
		trace, _ := follow("a\n"+monster, exited(0, ""))
		if !errors.Is(trace.Err, shell.ErrLimit) || !strings.HasPrefix(started(trace), "a?") {
			t.Errorf("%.20q: error %v, started %.20q", monster, trace.Err, started(trace))
		}
	}
}

func TestComments(t *testing.T) {
	for command, want := range map[string]string{
		"# one\na # two": " one| two", "a '# no' b#no": "", "cat <<E\n# no\nE": "", "# one\nif (": " one",
	} {
		if got := strings.Join(shell.Comments(command, false), "|"); got != want {
			t.Errorf("%q: got %q, want %q", command, got, want)
		}
	}
}
