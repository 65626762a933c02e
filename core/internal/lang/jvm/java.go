package jvm

import (
	"cmp"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/evidence"
	"github.com/portao-gate/portao/core/internal/tool"
)

// classes is the name under which a Java build is recorded, wherever it writes.
const classes = "/(classes)"

const classPath argv.Words = "-cp -classpath --class-path"

func javac(c *tool.Call) {
	o := argv.Grammar{Valued: classPath + " -d -sourcepath --release -source -target -encoding"}.Parse(c.Arguments)
	c.Complains("error")
	c.Spares(evidence.OnlyCompiled)
	c.Builds(func(r *tool.Run) {
		files := r.Paths(c.Dir, slices.DeleteFunc(slices.Clone(o.Operands), func(name string) bool { return !isSource(name) }))
		if sources, compiled := closure(r, files); compiled {
			r.Built(classes, sources...)
		}
	})
}

func java(c *tool.Call) {
	o := argv.Grammar{Valued: classPath + " -jar -p --module-path --source --add-opens --add-modules", Final: "-jar", Leading: true}.Parse(c.Arguments)
	main := argv.At(o.Operands, 0)
	if o.Has(argv.Informational+" -version -h -help --dry-run") || main == "" && !o.Has("-jar") {
		return
	}
	searched := cmp.Or(o.Value(classPath), c.Getenv("CLASSPATH"), ".")
	if isJUnit(o.Value("-jar")) {
		junit(c, o.Operands, searched)
		return
	}
	if isJUnit(main) {
		junit(c, o.Operands[1:], searched)
		return
	}
	c.VetoIf(evidence.NotStarted, "Could not find or load main class", "Unable to access jarfile", "no main manifest attribute")
	c.VetoIf(evidence.FailedToLoad, "error: compilation failed")
	out := argv.At(c.SearchPath(searched), 0)
	c.Showed("java", c.LinesWith(`Exception in thread "main"`))
	c.Runs(func(r *tool.Run) {
		switch project := r.ProjectDir(c.Dir); {
		case o.Has("-jar"):
			runJar(r, c.Path(o.Value("-jar")), withArguments(o.Operands))
		case isSource(main):
			for _, file := range withArguments(o.Operands[1:]).reached(r, []string{c.Path(main)}) {
				r.Ran(file, evidence.BuiltInto, c.Path(main))
			}
		default:
			withArguments(o.Operands[1:]).ranClasses(r, javaClass(r, project, main), func(file string) string { return classFile(r, out, file) })
		}
	})
}

// runJar clears what a jar's program reaches. Where its main class cannot be told, that is all that was built into it.
func runJar(r *tool.Run, jar string, l launch) {
	module, _, isModules := strings.Cut(strings.Replace(jar, "/build/libs/", "/target/", 1), "/target/")
	built := r.BuiltInto(jar)
	if !isModules {
		module = r.ProjectDir(r.Step.Dir)
	}
	switch mains := javaMains(r, module); {
	case len(mains) != 1:
		r.RanArtefact(jar)
	case len(built) > 0:
		for _, file := range l.reached(r, mains) {
			r.RanBuilt(file, jar, "")
		}
	case isModules:
		l.ranClasses(r, mains, func(string) string { return jar })
	}
}

// ranClasses clears what a main class names, where that was compiled since its edit.
func (l launch) ranClasses(r *tool.Run, mains []string, onDisk func(source string) string) {
	if len(mains) != 1 {
		return
	}
	for _, file := range l.reached(r, mains) {
		if r.Tracked(file) != nil {
			r.RanBuilt(file, classes, onDisk(file))
		}
	}
}

// jar handles "jar cfe app.jar Main …" and its long form.
func jar(c *tool.Call) {
	o := argv.Grammar{Valued: "-f --file -e --main-class -C"}.Parse(c.Arguments)
	file, main := o.Value("-f --file"), o.Value("-e --main-class")
	if strings.Trim(argv.At(c.Arguments, 0), "-v") == "cfe" {
		file, main = argv.At(c.Arguments, 1), argv.At(c.Arguments, 2)
	}
	c.Complains("rror", "xception")
	c.Builds(func(r *tool.Run) {
		sources := launch{}.reached(r, javaClass(r, r.ProjectDir(c.Dir), main))
		r.Built(c.Path(file), slices.DeleteFunc(sources, func(file string) bool { return !slices.Contains(r.BuiltInto(classes), r.Disk.Real(file)) })...)
	})
}
