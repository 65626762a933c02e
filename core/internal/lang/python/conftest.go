package python

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/evidence"
	"github.com/portao-gate/portao/core/internal/scan"
)

// This file loads what pytest does: plugins, conftest.py files, and then the tests.

// declared returns the strings that a file assigns, at its top level, to variables whose names start with a prefix.
func (s *session) declared(file, prefix string) (values []string) {
	key := file + " " + prefix
	if known, ok := s.config.declared[key]; ok {
		return known
	}
	if source, _ := s.r.Disk.Text(file); strings.Contains(source, prefix) {
		tokens := scan.Split(source, s.r.Lang.Dialect)
		for i, t := range tokens {
			if t.Column == 0 && t.Kind == scan.Word && strings.HasPrefix(t.Text, prefix) {
				values = append(values, literalsOfStatement(tokens[i:])...)
			}
		}
	}
	s.config.declared[key] = values
	return values
}

// literalsOfStatement returns the strings in the statement that the tokens start with.
func literalsOfStatement(tokens scan.Tokens) (texts []string) {
	depth := 0
	for i, t := range tokens {
		if depth <= 0 && i > 0 && t.Line > tokens[i-1].Line {
			break
		}
		depth += t.Nesting()
		if t.Kind == scan.Literal {
			texts = append(texts, t.Text)
		}
	}
	return texts
}

// load imports the plugins, and then each test file after the conftest.py files above it.
func (s *session) load() {
	r, tests := s.r, s.tests()
	if len(tests) == 0 {
		return
	}
	project := cmp.Or(s.config.dir, r.ProjectDir(path.Dir(tests[0])))
	searchPath := slices.Concat(r.Paths(project, s.config.words("pythonpath")), s.roots, []string{s.dir, project})
	p := newPython(r, r.Walk(evidence.TestSetup), s.dir, searchPath...)
	p.keywords, p.marks, p.last = s.Value("-k"), s.Value("-m"), s.lastTest(tests)
	for _, plugin := range append(s.Values("-p"), installedPlugins(r.Disk, project)...) {
		p.Plugin(plugin)
	}
	if s.djangoSettings != "" {
		site := setUpDjango(p, s.djangoSettings)
		site.serveTests(tests)
		makesDatabase := site.anyMentions(tests, "django_db", "(TestCase)", "APITestCase)", "TransactionTestCase)", "(db)", "(db,", " db)")
		if makesDatabase && !s.Has("--nomigrations --no-migrations --reuse-db") {
			site.applyMigrations(true)
		}
	}
	conftests := map[string]bool{} // whether each one loaded
	for test := range r.MostPromising(tests) {
		p.Why = evidence.TestSetup
		if s.loadConftests(p, path.Dir(r.Disk.Real(test)), conftests) {
			p.Why = evidence.NamedTest
			p.Test(test)
			s.loadPlugins(p, test)
		}
	}
}

// loadConftests loads those of a folder and the folders above it, outermost first, and reports whether all of them did.
func (s *session) loadConftests(p *Python, folder string, loaded map[string]bool) bool {
	top := cmp.Or(s.config.dir, s.r.WorkTree(folder))
	for _, dir := range slices.Backward(slices.Collect(disk.Up(folder))) {
		file := dir + "/conftest.py"
		if !s.r.Disk.Within(s.r.Disk.Real(top), dir) || !s.r.Disk.IsFile(file) {
			continue
		}
		if _, tried := loaded[file]; !tried {
			loaded[file] = p.Test(file)
			s.loadPlugins(p, file)
		}
		if !loaded[file] {
			return false
		}
	}
	return true
}

func (s *session) loadPlugins(p *Python, file string) {
	for _, plugin := range s.declared(file, "pytest_plugins") {
		p.Plugin(plugin)
	}
}
