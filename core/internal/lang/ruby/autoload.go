package ruby

import (
	"path"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/scan"
	"github.com/portao-gate/portao/core/internal/substr"
	"github.com/portao-gate/portao/core/internal/tool"
)

// This file finds what loads with no require of its own: by Zeitwerk, by ActiveSupport's autoload, or by Bundler.

// Names that are mentioned besides those of constants.
const (
	bySpelling = "string "    // a test has the name in a string
	byLookUp   = "const_get " // code looks for a constant whose name it works out
)

// noteLoaders reads a statement that may set up a loader. That may well be in a method or a block.
func (p *process) noteLoaders(file string, st scan.Tokens) {
	for i, t := range st {
		switch {
		case t.Kind != scan.Word:
		case t.Is("const_get") || t.Is("constantize") || t.Is("safe_constantize"):
			p.mention(byLookUp)
		case st.Spells(i, "Zeitwerk", ":", ":", "Loader"):
			if at := strings.LastIndex(file, "/lib/"); at >= 0 {
				p.manage(file[:at] + "/lib")
			}
		case t.Is("push_dir"):
			if dir, _ := p.pathIn(file, st[i:]); dir != "" {
				p.manage(p.Disk.Abs(p.dir, dir))
			}
		case st.Spells(i, "Rails", ":", ":", "Engine") && st[0].Is("class"):
			root := p.run.ProjectDir(path.Dir(file))
			p.awaitApplication(root, p.sourcesIn(root+"/app"))
		}
	}
}

// manage has each file below one of Zeitwerk's folders wait for its constant, and for that of its namespace.
func (p *process) manage(root string) {
	if _, isManaged := p.managed[root]; isManaged || !p.run.InProject(root) {
		return
	}
	p.managed[root] = p.sourcesIn(root)
	for _, file := range p.managed[root] {
		name, namespace := plain(disk.Stem(file)), ""
		if dir := path.Dir(file); dir != root {
			namespace = byConstant + plain(path.Base(dir))
		}
		p.once(namespace, func() {
			p.loadOn(byConstant+name, file)
			p.once(byLookUp, func() { p.loadOn(bySpelling+name, file) })
		})
	}
}

func (p *process) sourcesIn(dir string) []string { return p.run.TestFiles(dir, isSource) }

// loadEagerly follows Zeitwerk's `loader.eager_load`, and `loader.eager_load_namespace(Shop::Commands)`.
// Active Record's `Order.eager_load(:items)` is another matter.
func (p *process) loadEagerly(st scan.Tokens) {
	if substr.IsCapitalised(st[0].Text) && len(st) > 3 && st[2].Is("eager_load") {
		return
	}
	folder := "/"
	if st.At(2).Is("eager_load_namespace") {
		folder += plain(st.At(st.Find(4, ")")-1).Text) + "/"
	}
	for root, files := range p.managed {
		for _, file := range files {
			if strings.Contains(plain(strings.TrimPrefix(file, root)), folder) {
				p.due = append(p.due, file)
			}
		}
	}
}

// isAutoload reports whether a statement gives a constant and the path of its file, as autoload does and its wrappers do.
func isAutoload(st scan.Tokens) bool {
	return st.At(1).Is(":") && substr.IsCapitalised(st.At(2).Text) && st.At(3).Is(",") && st.At(4).IsString()
}

// autoloadByName follows ActiveSupport's `autoload :Cart`, whose file is in the folder named after the one in hand.
func (p *process) autoloadByName(file, constant string) {
	dir := strings.TrimSuffix(file, ".rb")
	if p.byStem[dir] == nil {
		p.byStem[dir] = map[string][]string{}
		for _, source := range p.sourcesIn(dir) {
			p.byStem[dir][plain(disk.Stem(source))] = append(p.byStem[dir][plain(disk.Stem(source))], source)
		}
	}
	for _, source := range p.byStem[dir][plain(constant)] {
		p.loadOn(constant, source)
	}
}

// ownGem returns the file that Bundler.require loads for a Gemfile with "gemspec", or "".
func (p *process) ownGem() string {
	gemfile := p.Disk.Nearest(p.dir, "Gemfile")
	text, _ := p.Disk.Text(gemfile)
	specs := p.Disk.Glob(path.Dir(gemfile) + "/*.gemspec")
	if len(specs) == 0 || !slices.ContainsFunc(strings.Split(text, "\n"), tool.Marks{"^gemspec"}.Match) {
		return ""
	}
	name := disk.Stem(specs[0]) + ".rb"
	return p.Disk.First(path.Dir(gemfile)+"/lib", name, strings.ReplaceAll(name, "-", "/"))
}
