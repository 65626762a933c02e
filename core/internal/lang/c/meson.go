package c

import (
	"cmp"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/evidence"
	"github.com/portao-gate/portao/core/internal/manifest"
	"github.com/portao-gate/portao/core/internal/scan"
	"github.com/portao-gate/portao/core/internal/tool"
)

const mesonValued argv.Words = "-C -D -j --jobs --num-processes -l --load-average --ninja-args --exclude --logbase --max-lines --maxfail " +
	"--suite --no-suite --repeat --setup --slice --test-args -t --timeout-multiplier --wrapper --buildtype --backend --prefix " +
	"--cross-file --native-file --wrap-mode --default-library --warnlevel"

var mesonSigns = tool.Signs{
	Runner:  "meson",
	Counted: tool.Marks{"^Ok: %s%d$", "^Fail: %s%d$", "^Timeout: %s%d$", "%d/%d %s OK ", "%d/%d %s FAIL "},
	Stopped: tool.Marks{"Could not rebuild", "ninja: build stopped"},
	Empty:   tool.Marks{"No tests defined", "No suitable tests defined"},
}

func meson(c *tool.Call) {
	o := argv.Grammar{Valued: mesonValued}.Parse(c.Arguments)
	c.Complains("ERROR", "error", "ninja: build stopped")
	verb, names := argv.At(o.Operands, 0), argv.From(o.Operands, 1)
	dir := c.Folder(o.Value("-C"))
	b := buildFolder{dir, cmp.Or(findBuildFolder(c.Analysis, dir).source, c.ProjectDir(c.Dir)), true}
	switch {
	case o.Has(argv.Informational + " -h --list --clean"):
	case verb == "setup" && len(names) > 0:
		noteSetUp(c, c.Path(names[0]), c.Folder(argv.At(names, 1)))
	case verb == "compile":
		b.build(c, names)
	case verb == "test":
		c.MustShow(&mesonSigns)
		c.Runs(func(r *tool.Run) { mesonTests(r, b, o) })
	}
}

// mesonTests follows the selected tests, each of which Meson builds first.
func mesonTests(r *tool.Run, b buildFolder, o argv.Options) {
	p, names := b.read(r.Disk), o.Operands[1:]
	for _, t := range p.tests {
		selected := len(names) == 0 || slices.ContainsFunc(names, func(name string) bool {
			return disk.Match(name[strings.LastIndexByte(name, ':')+1:], t.name)
		})
		// Suites are not read, so only the output tells what they hold.
		if o.Has("--suite --no-suite --exclude --slice") {
			selected = r.Shows(tool.Marks{"%d/%d %s" + t.name + " "})
		}
		switch {
		case !selected:
		case o.Has("--no-rebuild"):
			p.ranTest(r, t, b.dir)
		default:
			for _, file := range called(r, withHeaders(r, p.sources(t.target), p.settings)) {
				r.Ran(file, evidence.BuiltInto, t.target)
			}
		}
	}
}

// mesonReader reads the meson.build files of one project. It keeps of each value only the sources and the targets in it.
type mesonReader struct {
	*project
	view *disk.View
	vars map[string]target
}

const mesonLibraries argv.Words = "library static_library shared_library both_libraries"

// maxMesonDepth bounds targets that are declared within each other's arguments.
const maxMesonDepth = 8

// readMeson reads the meson.build in a folder, and those that it adds.
func readMeson(view *disk.View, dir string) *project {
	m := mesonReader{project: newProject(dir), view: view, vars: map[string]target{}}
	m.read(dir)
	return m.project
}

func (m *mesonReader) read(dir string) {
	text, _ := manifest.Text(m.view, dir+"/meson.build")
	m.spend(workPerFile)
	for tokens := scan.Split(text, &scan.HashComments); len(tokens) > 0 && m.work < maxWords; {
		end := tokens.Closer(0) + 1
		for end < len(tokens) && tokens[end].Line == tokens[end-1].Line {
			end = tokens.Closer(end) + 1
		}
		m.statement(tokens[:end], dir)
		tokens = tokens[end:]
	}
}

func (m *mesonReader) statement(st scan.Tokens, dir string) {
	switch {
	case st.Spells(0, "subdir", "("):
		m.read(m.view.Abs(dir, st.At(2).Text))
	case st.Spells(0, "test", "("):
		if program := argv.At(m.value(st[2:], dir, 0).links, 0); program != "" {
			m.tests = append(m.tests, test{name: st.At(2).Text, target: program})
		}
	case st.Spells(1, "="):
		m.vars[st[0].Text] = m.value(st[2:], dir, 0)
	case st.Spells(1, "+", "="):
		m.vars[st[0].Text] = m.value(st, dir, 0)
	default:
		m.value(st, dir, 0)
	}
}

// value returns the sources and the targets in an expression, and declares the targets that it makes.
func (m *mesonReader) value(expr scan.Tokens, dir string, depth int) (v target) {
	for i := 0; i < len(expr) && m.work < maxWords; i++ {
		t := expr[i]
		makesTarget := t.Kind == scan.Word && expr.At(i+1).Is("(") && (t.Is("executable") || mesonLibraries.Has(t.Text))
		switch {
		case makesTarget && depth < maxMesonDepth:
			end := expr.Closer(i + 1)
			made := m.value(expr[i+1:end+1], dir, depth+1)
			name := expr.At(i + 2).Text
			made.executable = t.Is("executable")
			if !made.executable {
				name = "lib" + name // a library may share a program's name
			}
			m.targets[name], v.links, i = &made, append(v.links, name), end
		case t.Kind == scan.Literal && isSource(t.Text):
			v.sources = append(v.sources, m.view.Abs(dir, t.Text))
		case t.Kind == scan.Literal && listsIncludeDirs(expr[:i]):
			m.addIncludeDir(m.view, m.view.Abs(dir, t.Text))
		case t.Kind == scan.Word && !expr.At(i+1).Is(":"):
			known := m.vars[t.Text]
			v.sources, v.links = append(v.sources, known.sources...), append(v.links, known.links...)
			m.spend(1 + len(known.sources) + len(known.links))
		}
	}
	return v
}

// listsIncludeDirs reports whether some tokens end in a call of include_directories, or in the first few of its arguments.
func listsIncludeDirs(before scan.Tokens) bool {
	const near = 8
	return slices.ContainsFunc(before[max(len(before)-near, 0):], func(t scan.Token) bool { return t.Is("include_directories") })
}
