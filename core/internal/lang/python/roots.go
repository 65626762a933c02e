package python

import (
	"path"
	"slices"
	"strings"
	"sync"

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
		source, _ := p.Disk.Text(file)
		switch {
		case substr.ContainsAny(source, "unittest.main(", "pytest.main("):
			p.runTests(p.graph.File(file))
		case p.graph.AwaitsCall() || p.loadsLater || p.isTest(file): // otherwise its calls could settle nothing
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
	skim := sync.OnceFunc(func() {
		p.graph.Skim(func() { p.runEach(p.graph.File(file), p.run.IsPromising) })
	})
	if p.run.IsDirty(file) && p.run.AwaitsCall() {
		skim()
	}
	p.run.FollowLater(file, func() {
		skim()
		p.runTests(p.graph.File(file))
	})
}

// setUpNames are the functions that a runner calls around tests.
const setUpNames argv.Words = "setUp tearDown setUpClass tearDownClass setUpTestData setUpModule tearDownModule asyncSetUp asyncTearDown " +
	"setup_method teardown_method setup_class teardown_class setup_module teardown_module setup_function setup teardown"

func (p *Python) runTests(f *calls.File) {
	p.graph.Together(func() { p.runEach(f, calls.Every) })
	p.graph.RunLoaded()
}

// runEach follows the wanted tests of a file.
func (p *Python) runEach(f *calls.File, wanted func(test *calls.Symbol) bool) {
	cutoff := p.last.cutoff(f)
	if p.run.Done() || cutoff < 0 || p.run.Said("during collection") && p.run.Said("Interrupted: ") {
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
	if strings.Contains(f.Source, "pytest_bdd") && wanted(f.Top) {
		p.runScenarios(f, around)
	}
	for _, s := range f.Symbols {
		switch {
		case s.First > cutoff:
		case s.Kind == calls.Type && (strings.Contains(s.Name, "Test") || s.ExtendsImport):
			methods := p.graph.MethodsOf(s)
			setUp := append(slices.Clip(around), s)
			for _, m := range methods {
				if runsAroundTests(m) {
					setUp = append(setUp, m)
				}
			}
			for _, m := range methods {
				if m.File != f || m.First <= cutoff {
					p.runTest(m, setUp, wanted)
				}
			}
		case s.Kind == calls.Function && s.Receiver == "":
			p.runTest(s, around, wanted)
		}
		if s.Kind == calls.Function && strings.Contains(f.Tokens[s.Body].Text, ">>>") && !isTestCode(f.Path) { // a doctest
			p.graph.Run(s)
		}
	}
}

// runScenarios follows the steps that a file's pytest-bdd scenarios may take.
func (p *Python) runScenarios(f *calls.File, setUp []*calls.Symbol) {
	const stepDecorators argv.Words = "given when then step"
	var steps []*calls.Symbol
	for _, each := range append(p.serving(f), f) {
		for _, s := range each.Symbols {
			if s.Kind == calls.Function && each.Tokens[s.First].Is("@") && stepDecorators.Has(each.Tokens.At(s.First+1).Text) {
				steps = append(steps, s)
			}
		}
	}
	p.graph.RunOverData(slices.Concat(setUp, steps, []*calls.Symbol{f.Top})...)
}

func (p *Python) runTest(s *calls.Symbol, setUp []*calls.Symbol, wanted func(*calls.Symbol) bool) {
	if strings.HasPrefix(s.Name, "test") && !p.run.Done() && wanted(s) && p.selects(s) && !p.skips(s) {
		p.graph.Run(append(slices.Clip(setUp), s)...)
	}
}

// runsAroundTests reports whether a function is set-up, a hook of pytest's, or a fixture that no test need ask for.
func runsAroundTests(s *calls.Symbol) bool {
	header := s.File.Tokens[s.First:s.Body]
	isAutomatic := func(t scan.Token) bool { return t.Is("autouse") || t.Is("fixture") && s.Receiver != "" }
	isFixture := header.At(0).Is("@") && slices.ContainsFunc(header, isAutomatic)
	return isFixture || !strings.HasPrefix(s.Name, "test") && setUpNames.Has(s.Name) || strings.HasPrefix(s.Name, "pytest_")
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
