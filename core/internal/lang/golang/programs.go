package golang

import (
	"path"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/calls"
	"github.com/portao-gate/portao/core/internal/evidence"
	"github.com/portao-gate/portao/core/internal/scan"
)

// This file follows the programs that tests build or run with the go command.

// program finds the program that the string at i in a test names.
func (p *process) program(r *calls.Reader, i int) (load func(), main []*calls.Symbol) {
	pkg := p.namedProgram(r.File.Path, r.Tokens, i)
	if pkg == nil || p.scope(pkg.Dir)["main"] == nil {
		return nil, nil
	}
	return func() { p.link(pkg, false, evidence.StartedByTest) }, []*calls.Symbol{p.scope(pkg.Dir)["main"]}
}

// maxSetUp is how many tokens before a command may prepare its folder.
const maxSetUp = 200

// namedProgram returns the package that the string at i in a file gives to "go run", "go build" or "go install", or nil.
func (p *process) namedProgram(file string, tokens scan.Tokens, i int) *GoPackage {
	const verbs, lookBack = argv.Words("run build install"), 12
	isVerb := func(t scan.Token) bool { return t.Kind == scan.Literal && verbs.Has(t.Text) }
	if tokens[i].Kind != scan.Literal {
		return nil
	}
	// Arguments may be added long after the verb, but then only a whole import path is plain enough.
	isAdded := strings.Contains(tokens[i].Text, "/") && !strings.HasPrefix(tokens[i].Text, ".") && tokens.At(i-2).Is("Args")
	if !isAdded && !slices.ContainsFunc(tokens[max(i-lookBack, 0):i], isVerb) {
		return nil
	}
	if slices.ContainsFunc(tokens[max(i-maxSetUp, 0):i], func(t scan.Token) bool { return t.Kind == scan.Literal && t.Text == "go.mod" }) {
		return nil // the test makes a module of its own
	}
	name := tokens[i].Text
	dirs := []string{p.Dir(name)}
	if strings.HasPrefix(name, ".") || isSource(name) {
		name = strings.TrimSuffix(name, "main.go")
		dirs = []string{path.Join(path.Dir(file), name), path.Join(p.Module, name)}
	}
	for _, dir := range dirs {
		if dir != "" && p.Package(dir).IsMain {
			return p.Package(dir)
		}
	}
	return nil
}

// buildsUnsettled reports whether a package's tests name a program that is built from a dirty file.
// It is much quicker than following them.
func (p *process) buildsUnsettled(tested *GoPackage) bool {
	if !slices.Contains(tested.testImports, "os/exec") {
		return false
	}
	for _, file := range tested.Tests {
		source, _ := p.Disk.Text(file)
		if !strings.Contains(source, `"os/exec"`) {
			continue
		}
		tokens := scan.Split(source, dialect)
		for i := range tokens {
			if root := p.namedProgram(file, tokens, i); root != nil && p.linksUnsettled(root, false) {
				return true
			}
		}
	}
	return false
}
