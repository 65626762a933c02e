package tool

import (
	"path"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/shell"
	"github.com/portao-gate/portao/core/internal/tool/manifest"
)

// A language is the files that one family of tools can run.
type language struct {
	extensions words
	manifests  words // files that mark the folder of a project
}

var (
	pythonLang = &language{".py", "pyproject.toml setup.py setup.cfg pytest.ini tox.ini Pipfile manage.py"}
	jsLang     = &language{".js .mjs .cjs .jsx .ts .tsx .mts .cts .vue .svelte", "package.json deno.json deno.jsonc"}
	goLang     = &language{".go", "go.mod go.work"}
	rustLang   = &language{".rs", "Cargo.toml"}
	rubyLang   = &language{".rb", "Gemfile Rakefile .rspec"}
	javaLang   = &language{".java .kt", "pom.xml build.gradle build.gradle.kts settings.gradle settings.gradle.kts"}
	cLang      = &language{".c .cpp .cc .cxx .h .hpp", "CMakeLists.txt meson.build"}
	shellLang  = &language{".sh .bash .bats", ""}

	anyManifest = &language{manifests: "pyproject.toml setup.py package.json go.mod go.work Cargo.toml Gemfile pom.xml build.gradle build.gradle.kts CMakeLists.txt"}

	languages = []*language{pythonLang, jsLang, goLang, rustLang, rubyLang, javaLang, cLang, shellLang}
)

// has reports whether a file is in the language. The nil language has them all.
func (l *language) has(file string) bool { return l == nil || l.extensions.has(disk.Ext(file)) }

func languageOf(file string) *language {
	if i := slices.IndexFunc(languages, func(l *language) bool { return l.has(file) }); i >= 0 {
		return languages[i]
	}
	return nil
}

// projectDir returns the folder of the nearest manifest, or else the root of the working tree.
func (a *Analysis) projectDir(dir string, lang *language) string {
	dir = a.Disk.Real(dir)
	top := Checkout(a.Disk.Style, a.Root, dir)
	for at := range disk.Up(dir) {
		if at == top || lang != nil && a.Disk.First(at, lang.manifests.list()...) != "" || a.Disk.Exists(at+"/.git") {
			return at
		}
	}
	return dir
}

// owns reports whether a file is below dir, and not in a worktree or repository of its own.
func (a *Analysis) owns(dir, file string) bool {
	if !a.Disk.Within(dir, file) || Checkout(a.Disk.Style, dir, file) != dir {
		return false
	}
	for at := path.Dir(file); len(at) > len(dir); at = path.Dir(at) {
		if a.Disk.Exists(at + "/.git") {
			return false
		}
	}
	return true
}

// wholeSuite clears every file of the step's language in a project, and then what its tests reach outside it.
// In strict mode only the tests count. They may be nil.
func (r *resolver) wholeSuite(project string, tests func()) {
	if !shell.Known(project) {
		return
	}
	project = r.Disk.Real(project)
	if !r.Strict && r.reporting {
		e := Effect{Kind: Ran, File: project, Reason: InSuite, Extensions: []string{"*"}}
		if r.lang != nil {
			e.Extensions = r.lang.extensions.list()
		}
		if r.start == shell.No {
			e.Kind, e.Reason = Missed, NotStarted
		} else if r.start == shell.Maybe {
			e.Kind, e.Reason = Missed, MaybeNotStarted
		}
		r.emit(e)
		return
	}
	outside := r.Strict
	for _, file := range r.candidates(r.lang) {
		switch {
		case r.Strict:
		case !r.owns(project, file), r.lang == rustLang && r.projectDir(path.Dir(file), rustLang) != project && r.ownCrate(project):
			outside = outside || r.Disk.Within(r.Root, file)
		case r.failed().Broke(file):
			r.reach(file)
			r.miss(file, FailedToLoad)
		default:
			r.ran(file, InSuite, "")
		}
	}
	if outside && tests != nil && !r.done() {
		tests()
	}
}

// ownCrate reports whether a folder is a crate, whose suite leaves the crates below it alone.
func (a *Analysis) ownCrate(dir string) bool { return manifest.ReadCrate(a.Disk, dir).Name != "" }

// maxListed bounds the entries of a folder that is searched for tests.
const maxListed = 100_000

// testFiles returns the files below dir that a runner would take for tests.
func (r *resolver) testFiles(dir string, isTest func(file string) bool) []string {
	files, _ := r.Disk.Walk(dir, maxListed)
	for _, file := range r.candidates(r.lang) {
		if !r.Disk.Exists(file) && r.Disk.Within(r.Disk.Real(dir), file) {
			files = append(files, file)
		}
	}
	return slices.DeleteFunc(files, func(file string) bool { return !r.lang.has(file) || !isTest(file) })
}

// selected expands files and folders into test files.
func (r *resolver) selected(targets []string, isTest func(file string) bool) (files []string) {
	for _, target := range targets {
		switch {
		case !shell.Known(target):
		case strings.Contains(target, "*"):
			files = append(files, r.Disk.Glob(target)...)
		case r.lang.has(target) && !r.Disk.IsDir(target):
			files = append(files, target)
		default:
			files = append(files, r.testFiles(target, isTest)...)
		}
	}
	return files
}

// excluding removes the files at or below any of the paths.
func (a *Analysis) excluding(files, excluded []string) []string {
	return slices.DeleteFunc(files, func(file string) bool {
		return slices.ContainsFunc(excluded, func(dir string) bool {
			matched, _ := path.Match(dir, file)
			return matched || a.Disk.Within(dir, file)
		})
	})
}

// isTestTask reports whether a task's name says that it runs tests.
func isTestTask(name string) bool { return strings.HasPrefix(strings.ToLower(name), "test") }

// guessedSuite gives an action the effect of a test task whose body tells nothing: a whole
// suite of the language, or of those whose manifests are in dir, narrowed by file arguments.
func (c *call) guessedSuite(act *action, dir string, args []string, lang *language) {
	act.executes = true
	c.Slow()
	langs := []*language{lang}
	if lang == nil {
		langs = slices.DeleteFunc(slices.Clone(languages), func(l *language) bool {
			return c.Disk.First(c.projectDir(dir, anyManifest), l.manifests.list()...) == ""
		})
	}
	if len(langs) == 0 {
		langs = []*language{nil}
	}
	named := slices.DeleteFunc(slices.Clone(args), func(arg string) bool {
		return strings.HasPrefix(arg, "-") || strings.Contains(arg, "config") || arg == "./..." || shell.Known(arg) && languageOf(arg) == nil && !strings.HasSuffix(arg, "/...") &&
			!c.IsCode(c.Disk.Abs(dir, arg)) && !(strings.Contains(arg, "/") && c.Disk.IsDir(c.Disk.Abs(dir, arg))) && !strings.Contains(arg, "::")
	})
	for _, lang := range langs {
		act.effects = append(act.effects, func(r *resolver) {
			r.within(lang, func(r *resolver) {
				if len(named) == 0 {
					r.wholeSuite(r.projectDir(dir, lang), func() { r.anyTests(dir, []string{"./..."}) })
				} else {
					r.anyTests(dir, named)
				}
			})
		})
	}
}

// anyTests runs named tests with the usual runner of each language.
func (r *resolver) anyTests(dir string, names []string) {
	targets := r.paths(dir, names)
	for i, target := range targets {
		targets[i], _, _ = strings.Cut(strings.TrimSuffix(target, "/..."), "::")
		if r.lang.has(targets[i]) && !r.Disk.IsDir(targets[i]) && path.Ext(targets[i]) != "" {
			r.ran(targets[i], NamedTest, "")
		}
	}
	outer := r.lang
	for _, lang := range []*language{pythonLang, jsLang, goLang, rubyLang} {
		if r.lang = lang; outer != nil && !outer.extensions.has(lang.extensions.list()[0]) || !r.wants() {
			continue
		}
		switch lang {
		case pythonLang:
			r.pytestFiles(dir, nil, r.selected(targets, isPythonTest))
		case jsLang:
			r.jsTestFiles(dir, "", nil, r.selected(targets, isJSTest))
		case goLang:
			r.goTest(r.newGo(dir, nil, true), dir, names, true)
		case rubyLang:
			r.rubyTestFiles(dir, nil, r.selected(targets, isRubyTest))
		}
	}
	r.lang = outer
}
