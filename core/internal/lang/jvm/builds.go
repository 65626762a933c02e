package jvm

import (
	"path"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/evidence"
	"github.com/portao-gate/portao/core/internal/tool"
)

func maven(c *tool.Call) {
	o := argv.Grammar{Valued: "-f --file -pl --projects -P -T -s"}.Parse(c.Arguments)
	dir := c.Dir
	if o.Has("-f --file") {
		dir = strings.TrimSuffix(c.Path(o.Value("-f --file")), "/pom.xml")
	}
	modules := []string{dir}
	if o.Has("-pl --projects") {
		modules = c.Paths(dir, strings.Split(strings.ReplaceAll(o.Value("-pl --projects"), ":", ""), ","))
	}
	c.Complains("BUILD FAILURE", "[ERROR]")
	c.Showed("maven", min(c.LinesWith("Tests run: "), 1))
	c.VetoIf(evidence.FailedToLoad, "COMPILATION ERROR", "Compilation failure", "Could not resolve dependencies", "there is no POM", "could not be resolved")
	skipped := o.Has("-DskipTests -Dmaven.test.skip") && o.Value("-DskipTests -Dmaven.test.skip") != "false" || c.Said("No tests to run") && !c.Said("Tests run: ")
	if !o.Has(argv.Informational + " -v -h") {
		javaBuild(c, modules, javaGoals{
			tests: argv.AnyIn(o.Operands, "test package verify install integration-test") && !skipped, filter: o.Value("-Dtest"),
			runs: argv.AnyIn(o.Operands, "exec:java spring-boot:run"), main: o.Value("-Dexec.mainClass"),
			compiles: argv.AnyIn(o.Operands, "compile test-compile test package verify install spring-boot:run"),
		})
	}
}

func gradle(c *tool.Call) {
	o := argv.Grammar{Valued: "--tests -x --exclude-task -p --project-dir --args --console"}.Parse(c.Arguments)
	c.Complains("BUILD FAILED")
	c.VetoIf(evidence.FailedToLoad, "Compilation failed", "Compilation error", "Script compilation error", "not found in root project", "No tests found for given includes", "Could not resolve")
	if o.Has(argv.Informational + " -v -h -m --dry-run") {
		return
	}
	ranBuildScripts(c, c.Folder(o.Value("-p --project-dir")))
	for _, name := range o.Operands {
		split := strings.LastIndex(name, ":")
		module, name := c.Disk.Abs(c.Folder(o.Value("-p --project-dir")), strings.Trim(strings.ReplaceAll(name[:split+1], ":", "/"), "/")), name[split+1:]
		tests := tool.IsTestTask(name) && name != "testClasses" || strings.HasSuffix(name, "Test") || argv.Words("check build").Has(name)
		javaBuild(c, []string{module}, javaGoals{
			tests: tests && !argv.AnyIn(o.Values("-x --exclude-task"), "test"), filter: strings.Join(o.Values("--tests"), ","),
			runs: argv.Words("run bootRun").Has(name), compiles: tests || argv.Words("run bootRun compileJava classes jar bootJar assemble").Has(name),
		})
	}
}

type javaGoals struct {
	compiles, tests, runs bool
	filter, main          string
}

func javaBuild(c *tool.Call, modules []string, goals javaGoals) {
	for _, module := range modules {
		if goals.compiles {
			c.Builds(func(r *tool.Run) {
				r.Built(classes, slices.DeleteFunc(r.Unsettled(), func(file string) bool { return !r.Owns(r.Disk.Real(module), file) })...)
			})
		}
		if goals.tests {
			c.Runs(func(r *tool.Run) { javaTests(r, r.ProjectDir(module), goals.filter) })
		}
		if goals.runs {
			c.Runs(func(r *tool.Run) {
				mains := javaClass(r, module, goals.main)
				if goals.main == "" {
					mains = javaMains(r, module)
				}
				if sources, _ := javaClosure(r, mains); goals.compiles && len(mains) == 1 {
					r.Built(classes, sources...)
				}
				ranClasses(r, mains, func(string) string { return module })
			})
		}
	}
}

// javaTests runs a module's tests, or the classes that a filter such as "CartTest#total" or "*.CartTest" names.
func javaTests(r *tool.Run, module, filter string) {
	tests := func() {
		sources, _ := javaClosure(r, r.TestFiles(module, func(file string) bool {
			return strings.Contains(file, "/src/test/") && (filter == "" || slices.ContainsFunc(strings.FieldsFunc(filter, func(r rune) bool { return strings.ContainsRune(",.#", r) }),
				func(part string) bool {
					matched, _ := path.Match(part, disk.Stem(file))
					return matched && (part != "*" || filter == "*")
				}))
		}))
		for _, file := range sources {
			r.Ran(file, evidence.NamedTest, "")
		}
	}
	if filter == "" {
		r.WholeSuite(module, tests)
	} else {
		tests()
	}
}
