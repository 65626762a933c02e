package python

import (
	"path"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/calls"
	"github.com/portao-gate/portao/core/internal/evidence"
	"github.com/portao-gate/portao/core/internal/scan"
	"github.com/portao-gate/portao/core/internal/substr"
)

// This file says where calls start: at the tests that ran, at a program's top, or at what a framework is given.

// inlineFile stands for code on the command line.
const inlineFile = "/<string>"

// loaded is told of each file whose top level runs.
func (p *Python) loaded(file string, why evidence.Reason, via string) {
	p.graph.Loaded(file)
	if file == p.main && why == evidence.RunDirectly {
		p.run.Ran(file, why, via)
	} else {
		p.run.Loaded(file, why, via)
	}
}

// start follows the calls of a program that begins in a file.
func (p *Python) start(file string) {
	p.run.Finally(func() {
		f := p.graph.File(file)
		if substr.ContainsAny(f.Source, "unittest.main(", "pytest.main(") {
			p.runTests(f)
		} else {
			p.graph.Start(p.graph.AsMain(file))
		}
	})
}

// Enter says that a framework calls the named functions of a file, or the methods of the named classes.
func (p *Python) Enter(file string, names ...string) {
	p.run.Finally(func() { p.graph.Enter(file, names...) })
}

// tested follows the tests of a file that loaded.
func (p *Python) tested(file string) {
	p.tests[p.Disk.Real(file)] = true
	if p.run.IsDirty(file) && p.run.AwaitsCall() {
		// The tests that changed, with the files that did, mostly settle all for a small part of the reading.
		f := p.graph.File(file)
		p.graph.Together(func() { p.runEach(f, p.run.ChangedAmong(f), p.run.IsChanged) })
		p.graph.RunDirty()
	}
	p.run.FollowLater(file, func() { p.runTests(p.graph.File(file)) })
}

// setUpNames are the functions that a runner calls around tests.
const setUpNames argv.Words = "setUp tearDown setUpClass tearDownClass setUpTestData setUpModule tearDownModule asyncSetUp asyncTearDown " +
	"setup_method teardown_method setup_class teardown_class setup_module teardown_module setup_function setup teardown"

func (p *Python) runTests(f *calls.File) {
	p.graph.Together(func() { p.runEach(f, p.run.ChangedFirst(f), func(*calls.Symbol) bool { return true }) })
	p.graph.RunLoaded()
}

// runEach follows the wanted tests among some symbols of a file, and among the methods of those that are classes.
func (p *Python) runEach(f *calls.File, symbols []*calls.Symbol, wanted func(test *calls.Symbol) bool) {
	if p.run.Said("during collection") && p.run.Said("Interrupted: ") {
		return
	}
	var around []*calls.Symbol
	for _, each := range append(p.serving(f), f) {
		for _, s := range each.Symbols {
			if s.Kind == calls.Function && s.Receiver == "" && runsAroundTests(s) {
				around = append(around, s)
			}
		}
	}
	for _, s := range symbols {
		switch {
		case s.Kind == calls.Type && (strings.Contains(s.Name, "Test") || s.ExtendsImport):
			methods := p.graph.MethodsOf(s)
			setUp := append(slices.Clip(around), s)
			for _, m := range methods {
				if runsAroundTests(m) {
					setUp = append(setUp, m)
				}
			}
			for _, m := range methods {
				if wanted(m) {
					p.runTest(m, setUp)
				}
			}
		case s.Kind == calls.Function && s.Receiver == "" && wanted(s):
			p.runTest(s, around)
		}
		if s.Kind == calls.Function && strings.Contains(f.Tokens[s.Body].Text, ">>>") && !isTestCode(f.Path) { // a doctest
			p.graph.Run(s)
		}
	}
}

func (p *Python) runTest(s *calls.Symbol, setUp []*calls.Symbol) {
	if strings.HasPrefix(s.Name, "test") && !p.run.Done() && p.selects(s) && !p.skips(s) {
		p.graph.Run(append(slices.Clip(setUp), s)...)
	}
}

// runsAroundTests reports whether a function is set-up, a hook of pytest's, or a fixture that no test need ask for.
func runsAroundTests(s *calls.Symbol) bool {
	header := s.File.Tokens[s.First:s.Body]
	isAutomatic := func(t scan.Token) bool { return t.Is("autouse") || t.Is("fixture") && s.Receiver != "" }
	isFixture := header.At(0).Is("@") && slices.ContainsFunc(header, isAutomatic)
	return isFixture || setUpNames.Has(s.Name) || strings.HasPrefix(s.Name, "pytest_")
}

// serving returns the conftest.py files above a file, nearest first, and then the plugins.
func (p *Python) serving(f *calls.File) []*calls.File {
	files, known := p.fixtureFiles[f]
	if known {
		return files
	}
	var names []string
	for dir := range disk.Up(path.Dir(f.Path)) {
		if p.run.InProject(dir) && p.Disk.IsFile(dir+"/conftest.py") {
			names = append(names, dir+"/conftest.py")
		}
	}
	for _, name := range append(names, p.plugins...) {
		if name != f.Path {
			files = append(files, p.graph.File(name))
		}
	}
	p.fixtureFiles[f] = files
	return files
}

// fixture finds a name that test code neither defines nor imports, in a conftest.py or a plugin.
func (p *Python) fixture(f *calls.File, name string) *calls.Symbol {
	if !f.IsTest {
		return nil
	}
	for _, each := range p.serving(f) {
		if s := each.Find(name); s != nil && s.Kind == calls.Function && s.File.Tokens[s.First].Is("@") {
			return s
		}
	}
	return nil
}
