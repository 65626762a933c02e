package tool

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/tool/imports"
)

// classes is the name under which a Java build is recorded, wherever it writes.
const classes = "/(classes)"

const classPath words = "-cp -classpath --class-path"

func javac(c *call) {
	o := grammar{valued: classPath + " -d -sourcepath --release -source -target -encoding"}.parse(c.args)
	c.Complains("error")
	c.spares(OnlyCompiled)
	c.builds(javaLang, func(r *resolver) {
		files := r.paths(c.Dir, slices.DeleteFunc(slices.Clone(o.operands), func(name string) bool { return !javaLang.has(name) }))
		if sources, compiled := r.javaClosure(files); compiled {
			r.built(classes, sources...)
		}
	})
}

// javaClosure returns the sources that some name, in their own module and in the tree's others.
func (r *resolver) javaClosure(files []string) (sources []string, compiled bool) {
	var roots []string
	for _, file := range append(r.candidates(javaLang), files...) {
		if module, _, ok := strings.Cut(file, "/src/"); ok && !slices.Contains(roots, module+"/src/main/java") {
			roots = append(roots, module+"/src/main/java", module+"/src/test/java")
		}
	}
	return r.sources(func(w *imports.Walk) {
		for _, file := range files {
			w.Java(file, roots...)
		}
	})
}

// javaClass returns the sources of a dotted class name below a folder.
func (r *resolver) javaClass(dir, name string) []string {
	suffix := "/" + strings.ReplaceAll(name, ".", "/") + ".java"
	return r.testFiles(dir, func(file string) bool { return strings.HasSuffix(file, suffix) })
}

func java(c *call) {
	o := grammar{valued: classPath + " -jar -p --module-path --source --add-opens --add-modules", final: "-jar", leading: true}.parse(c.args)
	main := at(o.operands, 0)
	if o.has(informational+" -version -h -help --dry-run") || main == "" && !o.has("-jar") {
		return
	}
	c.vetoIf(NotStarted, "Could not find or load main class", "Unable to access jarfile", "no main manifest attribute")
	c.vetoIf(FailedToLoad, "error: compilation failed")
	out := at(c.searchPath(cmp.Or(o.value(classPath), c.Getenv("CLASSPATH"), ".")), 0)
	c.Showed("java", c.linesWith(`Exception in thread "main"`))
	c.runs(javaLang, func(r *resolver) {
		switch project := r.projectDir(c.Dir, javaLang); {
		case o.has("-jar"):
			r.ranArtefact(c.Path(o.value("-jar")))
			if module, _, built := strings.Cut(strings.Replace(c.Path(o.value("-jar")), "/build/libs/", "/target/", 1), "/target/"); built {
				r.ranClasses(r.javaMains(module), func(string) string { return c.Path(o.value("-jar")) })
			}
		case javaLang.has(main):
			sources, _ := r.javaClosure([]string{c.Path(main)})
			for _, file := range sources {
				r.ran(file, BuiltInto, c.Path(main))
			}
		default:
			r.ranClasses(r.javaClass(project, main), func(file string) string {
				return cmp.Or(at(r.Disk.Glob(out+"/**/"+disk.Stem(file)+".class"), 0), out)
			})
		}
	})
}

// ranClasses clears what a main class names, where that was compiled since its edit.
func (r *resolver) ranClasses(mains []string, onDisk func(source string) string) {
	if len(mains) != 1 {
		return
	}
	sources, _ := r.javaClosure(mains)
	for _, file := range sources {
		if r.dirty(file) != nil {
			r.ranBuilt(file, classes, onDisk(file))
		}
	}
}

// javaMains returns a module's sources that have a main method.
func (r *resolver) javaMains(module string) []string {
	return r.testFiles(module, func(file string) bool {
		source, _ := r.Disk.Text(file)
		return strings.Contains(source, "void main(") && !strings.Contains(file, "/src/test/")
	})
}

// jar handles "jar cfe app.jar Main …" and its long form.
func jar(c *call) {
	o := grammar{valued: "-f --file -e --main-class -C"}.parse(c.args)
	file, main := o.value("-f --file"), o.value("-e --main-class")
	if strings.Trim(at(c.args, 0), "-v") == "cfe" {
		file, main = at(c.args, 1), at(c.args, 2)
	}
	c.Complains("rror", "xception")
	c.builds(javaLang, func(r *resolver) {
		sources, _ := r.javaClosure(r.javaClass(r.projectDir(c.Dir, javaLang), main))
		r.built(c.Path(file), slices.DeleteFunc(sources, func(file string) bool { return !slices.Contains(r.builtInto(classes), r.Disk.Real(file)) })...)
	})
}

func maven(c *call) {
	o := grammar{valued: "-f --file -pl --projects -P -T -s"}.parse(c.args)
	dir := c.Dir
	if o.has("-f --file") {
		dir = strings.TrimSuffix(c.Path(o.value("-f --file")), "/pom.xml")
	}
	modules := []string{dir}
	if o.has("-pl --projects") {
		modules = c.paths(dir, strings.Split(strings.ReplaceAll(o.value("-pl --projects"), ":", ""), ","))
	}
	c.Complains("BUILD FAILURE", "[ERROR]")
	c.Showed("maven", min(c.linesWith("Tests run: "), 1))
	c.vetoIf(FailedToLoad, "COMPILATION ERROR", "Compilation failure", "Could not resolve dependencies", "there is no POM", "could not be resolved")
	skipped := o.has("-DskipTests -Dmaven.test.skip") && o.value("-DskipTests -Dmaven.test.skip") != "false" || c.said("No tests to run") && !c.said("Tests run: ")
	if !o.has(informational + " -v -h") {
		c.javaBuild(modules, javaGoals{
			tests: anyIn(o.operands, "test package verify install integration-test") && !skipped, filter: o.value("-Dtest"),
			runs: anyIn(o.operands, "exec:java spring-boot:run"), main: o.value("-Dexec.mainClass"),
			compiles: anyIn(o.operands, "compile test-compile test package verify install spring-boot:run"),
		})
	}
}

func gradle(c *call) {
	o := grammar{valued: "--tests -x --exclude-task -p --project-dir --args --console"}.parse(c.args)
	c.Complains("BUILD FAILED")
	c.vetoIf(FailedToLoad, "Compilation failed", "not found in root project", "No tests found for given includes", "Could not resolve")
	if o.has(informational + " -v -h -m --dry-run") {
		return
	}
	for _, name := range o.operands {
		split := strings.LastIndex(name, ":")
		module, name := c.Disk.Abs(c.in(o.value("-p --project-dir")), strings.Trim(strings.ReplaceAll(name[:split+1], ":", "/"), "/")), name[split+1:]
		tests := isTestTask(name) && name != "testClasses" || strings.HasSuffix(name, "Test") || words("check build").has(name)
		c.javaBuild([]string{module}, javaGoals{
			tests: tests && !anyIn(o.values("-x --exclude-task"), "test"), filter: strings.Join(o.values("--tests"), ","),
			runs: words("run bootRun").has(name), compiles: tests || words("run bootRun compileJava classes jar bootJar assemble").has(name),
		})
	}
}

type javaGoals struct {
	compiles, tests, runs bool
	filter, main          string
}

func (c *call) javaBuild(modules []string, goals javaGoals) {
	for _, module := range modules {
		if goals.compiles {
			c.builds(javaLang, func(r *resolver) {
				r.built(classes, slices.DeleteFunc(r.candidates(javaLang), func(file string) bool { return !r.owns(r.Disk.Real(module), file) })...)
			})
		}
		if goals.tests {
			c.runs(javaLang, func(r *resolver) { r.javaTests(r.projectDir(module, javaLang), goals.filter) })
		}
		if goals.runs {
			c.runs(javaLang, func(r *resolver) {
				mains := r.javaClass(module, goals.main)
				if goals.main == "" {
					mains = r.javaMains(module)
				}
				if sources, _ := r.javaClosure(mains); goals.compiles && len(mains) == 1 {
					r.built(classes, sources...)
				}
				r.ranClasses(mains, func(string) string { return module })
			})
		}
	}
}

// javaTests runs a module's tests, or the classes that a filter such as "CartTest#total" or "*.CartTest" names.
func (r *resolver) javaTests(module, filter string) {
	tests := func() {
		sources, _ := r.javaClosure(r.testFiles(module, func(file string) bool {
			return strings.Contains(file, "/src/test/") && (filter == "" || slices.ContainsFunc(strings.FieldsFunc(filter, func(r rune) bool { return strings.ContainsRune(",.#", r) }),
				func(part string) bool {
					matched, _ := path.Match(part, disk.Stem(file))
					return matched && (part != "*" || filter == "*")
				}))
		}))
		for _, file := range sources {
			r.ran(file, NamedTest, "")
		}
	}
	if filter == "" {
		r.wholeSuite(module, tests)
	} else {
		tests()
	}
}
