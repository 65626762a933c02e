package core_test

import (
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/spf13/afero"

	"github.com/portao-gate/portao/hosts/hosttest"
)

// inRealShell returns a session in a real folder, whose files are an hour old.
func inRealShell(t *testing.T, files ...string) *client {
	if _, err := exec.LookPath("bash"); err != nil || runtime.GOOS != "linux" {
		t.Skip("needs bash and GNU's utilities")
	}
	c := newClient(hosttest.OnDisk(t, afero.NewOsFs()), "claude")
	for _, name := range files {
		c.Write(name, "f(1)\n")
		old := time.Now().Add(-time.Hour)
		c.must(c.Fs.Chtimes(c.Path(name), old, old))
	}
	return c
}

// unheard runs a command without telling the gate.
func (c *client) unheard(command string) string {
	cmd := exec.Command("bash", "-c", command)
	cmd.Dir, cmd.Env = c.Root, []string{"PATH=/usr/bin:/bin", "HOME=" + c.Env["HOME"]}
	output, err := cmd.CombinedOutput()
	if c.T.Helper(); err != nil {
		c.T.Fatalf("%s: %v\n%s", command, err, output)
	}
	return string(output)
}

func (c *client) really(command string) {
	call := c.start(command)
	c.finish(call, c.unheard(command))
}

// tooLong puts what follows it past the limit on a command's steps.
const tooLong = "for i in {1..120}; do for j in {1..120}; do :; done; done; "

func TestMovesAndCopiesCarryStandings(t *testing.T) {
	for command, want := range map[string]string{
		"mv src/*.sh lib/":                                                "lib/a.sh",
		"mv -t lib src/?.sh":                                              "lib/a.sh",
		"mkdir new && mv src/a*.sh new":                                   "new/a.sh",
		"mv src lib":                                                      "lib/src/a.sh",
		"mv src/* lib && rmdir src && mv lib pkg":                         "pkg/a.sh",
		"mv src/*.sh lib/ && mv lib/a.sh z.sh":                            "z.sh",
		"cd src && for f in *.sh; do mv $f old_$f; done":                  "src/old_a.sh",
		"find src -name '*.sh' -exec mv {} lib \\;":                       "lib/a.sh",
		"find src -name '*.sh' | xargs mv -t lib":                         "lib/a.sh",
		"find src -size -9 -type f -exec mv -t lib {} +":                  "lib/a.sh",
		"ls src | while read f; do mv src/$f lib/$f; done":                "lib/a.sh",
		"mv src/a.sh src/$(echo A | tr A z).sh":                           "src/z.sh",
		"mv src/*.sh lib/ && sh lib/a.sh":                                 "",
		"sh src/a.sh && mv src/*.sh lib/":                                 "",
		"sh lib/c.sh && mv src/*.sh lib/":                                 "lib/a.sh",
		"mv src/a.sh b.sh && sh b.sh && mv b.sh src/a.sh":                 "",
		tooLong + "mv src new":                                            "new/a.sh",
		"mv src docs; mv docs new":                                        "new/a.sh new/b.sh",
		"mv -n src/a.sh src/b.sh || true":                                 "src/a.sh",
		"ln src/a.sh lib && rm src/a.sh":                                  "lib/a.sh",
		"mv lib/c.sh src/a.sh":                                            "",
		"cp -a src new && rm -r src":                                      "new/a.sh new/b.sh",
		"mkdir new && cp -r src new && rm -r src":                         "new/src/a.sh new/src/b.sh",
		"cp src/a*.sh lib && rm src/*.sh":                                 "lib/a.sh",
		"cd src; for f in a*.sh; do cp $f ${f%.sh}2.sh; done":             "src/a.sh src/a2.sh",
		"cp src/a.sh src/a.bak; echo : > src/a.sh; mv src/a.bak src/a.sh": "src/a.sh",
	} {
		t.Run(command, func(t *testing.T) {
			t.Parallel()
			c := inRealShell(t)
			c.unheard("mkdir src lib; for f in src/a src/b lib/c; do echo true > $f.sh; touch -d '1 hour ago' $f.sh; done")
			c.write("src/a.sh", "echo 1\n")
			c.really(command)
			c.Holds(want)
		})
	}
}

func TestShellEditsThatAreEasyToMiss(t *testing.T) {
	for command, want := range map[string]string{
		`sed -i s/1/2/ "app/[id]/"*.js`:                                          "app/[id]/a.js",
		`sed -i s/1/2/ app/\[id\]/*.js`:                                          "app/[id]/a.js",
		`cd 'app/[id]' && sed -i s/1/2/ *.js`:                                    "app/[id]/a.js",
		`d='app/[id]'; for f in "$d"/*; do echo g >> "$f"; done`:                 "app/[id]/a.js",
		"find . -name 'v*.py' -exec sed -i s/1/2/ {} +":                          ".github/v.py dist/v.py node_modules/m/v.py vendor/v.py",
		"grep -rl 'f(1)' --include=v.py . | grep -v node_ | xargs sed -i s/1/2/": ".github/v.py dist/v.py vendor/v.py",
		`perl -e 'open(F, ">>a.py"); print F "g()"'`:                             "a.py",
		tooLong + "echo 'g()' > new.py; cat a.py":                                "new.py",
		tooLong + `for n in x y; do echo "g()" > dist/$n.sh; done`:               "dist/x.sh dist/y.sh",
		tooLong + "cd dist; sed -i s/1/2/ *.py":                                  "dist/v.py",
	} {
		t.Run(command, func(t *testing.T) {
			t.Parallel()
			c := inRealShell(t, "a.py", "app/[id]/a.js", "app/i/a.js", "vendor/v.py", "dist/v.py", ".github/v.py", "node_modules/m/v.py")
			c.really(command)
			c.Holds(want)
		})
	}
}

func TestEditsOfFilesThatOnlyTheShellCanName(t *testing.T) {
	const diff = "sed s/1/2/ a.py | diff -u --label a/a.py --label b/a.py a.py -"
	for command, want := range map[string]string{
		"xargs sed -i s/1/2/ < list":                                                           "src/b.py",
		"while read f; do sed -i s/1/2/ $f; done < list":                                       "src/b.py",
		"for f in $(grep -rl f src); do echo 'g()' >> $f; done":                                "src/b.py src/deep/c.py",
		"for f in $(grep -rl f src); do rev $f > $f.tmp; mv $f.tmp $f; done":                   "src/b.py src/deep/c.py",
		"echo 'g()' > src/$(echo N | tr N n).py":                                               "src/n.py",
		"echo 'g()' > $(echo N | tr N n).log":                                                  "",
		"echo 'g()' | tee src/$(echo N | tr N n).py":                                           "src/n.py",
		"cp a.py src/$(echo N | tr N n).py":                                                    "src/n.py",
		"cd $(echo SRC | tr A-Z a-z) && echo 'g()' >> b.py && sed -i s/1/2/ deep/c.py":         "src/b.py src/deep/c.py",
		"rev a.py | diff -u --label x/y/a.py --label x/y/a.py a.py - | cat > p; patch -p2 < p": "a.py",
		"shopt -s globstar; sed -i s/1/2/ src/**/*.py":                                         "src/b.py src/deep/c.py",
		"sed -i s/1/2/ src/**/*.py":                                                            "src/deep/c.py",
		diff + " | patch -p1":                                                                  "a.py",
		"f=$(cat list); echo 'g()' >> $f":                                                      "src/b.py",
		`read f < list; rev "$f" > /dev/null; echo 'g()' > "$f"`:                               "src/b.py",
		"echo 'g()' > src/$(echo N.PY | tr A-Z a-z)":                                           "src/n.py",
		"echo 'g()' | tee -a $(cat list)":                                                      "src/b.py",
		"echo 'g()' > x; cp x $(cat list)":                                                     "src/b.py",
		"echo 'g()' > x; mv x $(cat list)":                                                     "src/b.py",
		"echo 'g()' > $(echo LOG | tr A-Z a-z)":                                                "",
		"sed -n 's/1/2/gw src/b.py' a.py":                                                      "src/b.py",
		"sed -n -e '/f/w new.py' a.py":                                                         "new.py",
		"sed 's/f/new a.py/' a.py":                                                             "",
		"rev a.py | diff -c a.py - > p; patch -p0 < p":                                         "a.py",
	} {
		t.Run(command, func(t *testing.T) {
			t.Parallel()
			c := inRealShell(t, "a.py", "src/b.py", "src/deep/c.py")
			c.Write("list", "src/b.py\n")
			c.really(command)
			c.Holds(want)
		})
	}
}

// These keep the time of their source, so only a file's earlier content or absence shows the change.
func TestCopiesAndArchives(t *testing.T) {
	const pack = "tar czf a.tgz -C docs/new . && python3 -m zipfile -c a.zip docs/new/* && "
	for command, want := range map[string]string{
		`python3 -c "import shutil; shutil.copytree('docs/new', 'lib')"`:                     "lib/a.py lib/b.py lib/same.py",
		`python3 -c "from shutil import *; copytree('docs/new', 'src', dirs_exist_ok=True)"`: "src/a.py src/b.py",
		`python3 -c "import shutil; shutil.copy2('docs/new/b.py', 'src')"`:                   "src/b.py",
		pack + "tar xzf a.tgz -C src":                                                        "src/a.py",
		pack + "cd src && tar -xmf ../a.tgz":                                                 "src/a.py",
		pack + "mkdir lib && tar xf a.tgz -C lib":                                            "",
		pack + "tar tf a.tgz":                                                                "",
		pack + `python3 -c "import zipfile; zipfile.ZipFile('a.zip').extractall('src')"`:     "src/a.py",
	} {
		t.Run(command, func(t *testing.T) {
			t.Parallel()
			if _, err := os.Stat("/usr/bin/python3"); err != nil {
				t.Skip("needs Python")
			}
			c := inRealShell(t, "src/a.py", "src/same.py", "docs/new/same.py")
			c.unheard("cd docs/new; echo 'g()' | tee a.py > b.py; touch -d '1 hour ago' *")
			c.really(command)
			c.Holds(want)
		})
	}
}

func TestOtherProgramsThatWrite(t *testing.T) {
	for _, command := range []string{
		"sed s/a/b/ src/calc.py | sponge src/calc.py", "sort -o src/calc.py x", "uniq x src/calc.py", "truncate -s 9 src/calc.py",
		"iconv -f latin1 x -o src/calc.py", `awk '{print > "src/calc.py"}' x`, "vim -es -c %s/a/b/ -c wq src/calc.py", "ln -f x src/calc.py",
		"ast-grep -p a -r b -U src", "cp --parents src/calc.py .", "git apply x p.diff", "echo x 1<> src/calc.py",
		"unzip -o a.zip", "curl -sSo src/calc.py example.com/x", "cd src; curl -O example.com/calc.py", "wget -O src/calc.py example.com/x",
		`python3 -c "os.system('sed -i s/a/b/ src/calc.py')"`, `F=src/calc.py python3 -c "open(os.environ['F'], 'w')"`,
		`python3 -c "for p in Path('src').iterdir(): p.write_text('')"`, "echo 'sed -i s/a/b/ src/calc.py' > /tmp/e; sh /tmp/e",
	} {
		t.Run(command, func(t *testing.T) {
			c := newClient(hosttest.New(t, map[string]string{"src/calc.py": calc, "x": "x", "p.diff": "--- a/src/calc.py\n+++ b/src/calc.py\n"}), "claude")
			c.bash(command, "src/calc.py", calcChanged)
			c.Holds("src/calc.py")
		})
	}
}

func TestEditByAStepThatTheShellDoesNotWaitFor(t *testing.T) {
	forEachAgent(t, calcProject, func(_ *testing.T, c *client) {
		c.bash("(sleep 5; sed -i s/a/b/ calc.py) &")
		c.Holds("")
		c.change("calc.py", calcChanged)
		c.warn("calc.py")
	})
}

func TestInlineAppends(t *testing.T) {
	for _, command := range []string{
		`node -e "require('fs').appendFileSync('calc.py', 'g()')"`, `python3 -c "import json; json.dump(1, open('calc.py', 'a'))"`,
		`ruby -e 'File.open("calc.py", "a") { |f| f << "g()" }'`,
	} {
		forEachAgent(t, calcProject, func(_ *testing.T, c *client) {
			c.bash(command, "calc.py", calc+"g()\n")
			c.Holds("calc.py")
		})
	}
}

func TestInlineMoves(t *testing.T) {
	for _, command := range []string{`python3 -c "import shutil; shutil.move('src/a.py', 'lib/')"`, `node -e "fs.renameSync('src', 'lib')"`} {
		forEachAgent(t, nil, func(_ *testing.T, c *client) {
			c.write("src/a.py", calc)
			c.bash(command, "src", "-", "lib/a.py", calc)
			c.Holds("lib/a.py")
		})
	}
}

func TestChangePastTheSizeOfASource(t *testing.T) {
	large := strings.Repeat("x = 1\n", 1<<20)
	c := newClient(hosttest.New(t, map[string]string{"large.py": large + "a()\n", "same.py": large, "calc.py": calc}), "claude")
	c.bash("sed -i s/a/b/ large.py same.py", "large.py", large+"b()\n", "same.py", large)
	c.Write("p.diff", large+"--- a/calc.py\n+++ b/calc.py\n")
	c.bash("git apply p.diff", "calc.py", calcChanged)
	c.Holds("calc.py large.py")
}

func TestWithRealGit(t *testing.T) {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("needs git")
	}
	const commit = "git add -A && git -c user.name=a -c user.email=a commit -qm a"
	c := inRealShell(t, "lição.py", "tab\t.py", "old.py", "kept.py")
	c.unheard("git init -q && " + commit + " && sed -i s/1/2/ li*.py tab*.py && git mv old.py new.py && git diff HEAD > p.diff && git reset -q --hard")
	c.write("old.py", "f(1)\ng()\n")
	c.really("git apply p.diff")
	c.Holds(`lição.py new.py tab\t.py`)

	c.write("kept.py", "g()\n")
	c.really("git stash -q && git clean -qfdx -e new.py")
	c.Holds("new.py")
	c.really("git stash pop -q")
	c.Holds(`kept.py lição.py new.py tab\t.py`)
}

func TestThousandsOfDirtyFilesAreMovedAndCommitted(t *testing.T) {
	const count = 8000
	c := newClient(hosttest.New(t, nil), "claude")
	var names []string
	for i := range count {
		names = append(names, fmt.Sprintf("src/m%04d.py", i))
		c.Write("lib/"+names[i][len("src/"):], "")
	}
	c.Write(stateFile, `{"sujos": ["`+strings.Join(names, `", "`)+`"], "avisados": []}`)
	c.bash("mv " + strings.Join(names, " ") + " lib/ && git add lib/*.py && git commit -am x")
	expect(t, strings.Count(c.Read(stateFile), `"committed": true`), count)
	expect(t, strings.Count(c.Held(), "lib/"), count)
	expect(t, c.Faults(), "")
}

func TestStashedEditOutlivesAReset(t *testing.T) {
	c := newClient(hosttest.New(t, calcProject), "claude")
	c.write("calc.py", calcChanged)
	c.bash("git stash", "calc.py", calc)
	c.bash("git reset --hard origin/main", "calc.py", calc+"g()\n")
	c.bash("git stash pop", "calc.py", calcChanged+"g()\n")
	c.names("calc.py")
}

func TestRunWhileThePersonHasTheEditStashed(t *testing.T) {
	c := newClient(hosttest.New(t, calcProject), "claude")
	c.write("calc.py", calcChanged)
	c.Wait(time.Second)
	c.change("calc.py", calc)
	c.bash("python3 calc.py")
	c.change("calc.py", calcChanged)
	c.names("calc.py")
}

func TestErrorThatWentToAFile(t *testing.T) {
	c := newClient(hosttest.New(t, nil), "claude")
	c.write("calc.py", "print((\n")
	c.bash("python3 calc.py > log 2>&1; echo done", "log", "  File \"/project/calc.py\", line 1\n    print((\n          ^\nSyntaxError: '(' was never closed\n")
	c.Holds("calc.py")
	c.write("calc.py", calc)
	c.bash("python3 calc.py > log 2>&1; echo done", "log", "5\n")
	c.Holds("")
}

func TestEditThatIsPutBackAfterARunOfTheOldCode(t *testing.T) {
	c := newClient(hosttest.New(t, calcProject), "claude")
	c.write("calc.py", calcChanged)
	c.bash("cp calc.py /tmp/kept; git checkout calc.py; python3 calc.py; cp /tmp/kept calc.py", "calc.py", calcChanged)
	c.Holds("calc.py")
}

func TestTaskCarriesStandingsWhenItMoves(t *testing.T) {
	c := newClient(hosttest.New(t, map[string]string{"Makefile": "tidy:\n\tmv src lib\n", "src/b.py": calc}), "claude")
	c.write("src/a.py", calc)
	c.bash("make tidy", "src", "-", "lib/a.py", calc, "lib/b.py", calc)
	c.Holds("lib/a.py")
}
