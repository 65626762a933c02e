package csharp

import (
	"path"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/manifest"
	"github.com/portao-gate/portao/core/internal/shell"
	"github.com/portao-gate/portao/core/internal/tool"
)

// project is a .csproj file, or a single source that is run as a program.
type project struct {
	file, dir string
	assembly  string
	hasTests  bool

	references        []string // project files
	usings            []string // namespaces that every source sees
	staticUsings      []string // classes whose members every source sees
	included, removed []string // patterns of sources, beyond those in its folder
	onlyIncluded      bool

	files  []string            // its sources, once they have been listed
	others map[string]*project // those that have been read with it, by file. Projects of tests share most of their references
}

// implicitUsings are those of the SDKs. Projects put their own extension methods there, so that callers need no "using".
const implicitUsings argv.Words = "System System.Collections.Generic System.IO System.Linq System.Net.Http System.Threading.Tasks " +
	"Microsoft.AspNetCore.Builder Microsoft.AspNetCore.Hosting Microsoft.AspNetCore.Http Microsoft.AspNetCore.Routing " +
	"Microsoft.Extensions.Configuration Microsoft.Extensions.DependencyInjection Microsoft.Extensions.Hosting Microsoft.Extensions.Logging"

// readProject reads a project with the files that MSBuild adds to it.
func readProject(view *disk.View, file string) *project {
	p := &project{file: file, dir: path.Dir(file), assembly: disk.Stem(file), usings: implicitUsings.List(), others: map[string]*project{}}
	if isProgramFile(view, file) {
		p.readDirectives(view)
	} else {
		p.evaluate(view)
	}
	return p
}

// isProgramFile reports whether dotnet would take a file for a whole program: a source, or a script with no extension.
func isProgramFile(view *disk.View, file string) bool {
	if disk.Ext(file) != "" {
		return disk.Ext(file) == ".cs"
	}
	head, _ := view.Head(file, 2)
	return head == "#!"
}

// readDirectives reads the "#:project" lines of a program that is one file.
func (p *project) readDirectives(view *disk.View) {
	text, _ := view.Text(p.file)
	for line := range strings.Lines(text) {
		if name, ok := strings.CutPrefix(line, "#:project "); ok {
			p.references = append(p.references, projectFiles(view, resolve(view, p.dir, strings.TrimSpace(name)))...)
		}
	}
}

// resolve reads a path as MSBuild does, which takes either kind of slash on every system.
func resolve(view *disk.View, dir, name string) string {
	return shell.Resolve(view, dir, strings.ReplaceAll(name, `\`, "/"))
}

// sources returns the files that a project compiles.
func (p *project) sources(r *tool.Run) []string {
	if isProgramFile(r.Disk, p.file) {
		return []string{p.file}
	}
	var files []string
	if !p.onlyIncluded {
		files = r.Excluding(r.TestFiles(p.dir, func(string) bool { return true }), []string{p.dir + "/bin", p.dir + "/obj"})
	}
	for _, pattern := range p.removed {
		files = r.Excluding(files, []string{strings.TrimSuffix(strings.TrimSuffix(pattern, "/*.cs"), "/**")})
	}
	for _, pattern := range p.included {
		files = append(files, r.Selected([]string{pattern}, r.Lang.Has)...)
	}
	return files
}

// maxProjects bounds the projects that one refers to, directly or not.
const maxProjects = 500

// withReferences returns a project, and then all that it refers to.
func (p *project) withReferences(view *disk.View) []*project {
	all, seen := []*project{p}, map[string]bool{p.file: true}
	for i := 0; i < len(all); i++ {
		for _, file := range all[i].references {
			if p.others[file] == nil {
				p.others[file] = readProject(view, file)
			}
			if !seen[file] && len(all) < maxProjects {
				seen[file], all = true, append(all, p.others[file])
			}
		}
	}
	return all
}

const solutions argv.Words = ".sln .slnx"

// filesWith returns the files of a folder that have one of some extensions.
func filesWith(view *disk.View, dir string, extensions argv.Words) []string {
	return slices.DeleteFunc(view.Files(dir), func(file string) bool { return !extensions.Has(disk.Ext(file)) })
}

// projectFiles returns the projects that a project, a solution or a folder stands for.
func projectFiles(view *disk.View, target string) (files []string) {
	if view.IsDir(target) {
		target = argv.At(append(filesWith(view, target, ".csproj"), filesWith(view, target, solutions)...), 0)
	}
	if disk.Ext(target) == ".csproj" || isProgramFile(view, target) {
		return []string{view.Real(target)}
	}
	// Each kind of solution puts its projects' paths between quotes.
	text, _ := manifest.Text(view, target)
	for name := range strings.SplitSeq(text, `"`) {
		if disk.Ext(name) == ".csproj" {
			files = append(files, view.Real(resolve(view, path.Dir(target), name)))
		}
	}
	return files
}

// readProjects reads those that a target stands for.
func readProjects(view *disk.View, target string) (projects []*project) {
	for _, file := range projectFiles(view, target) {
		p := readProject(view, file)
		projects = append(projects, p)
		p.others, projects[0].others[file] = projects[0].others, p
	}
	return projects
}

// projectOf returns the project whose assembly a built program is, or nil.
// Output lies below the project's folder, or else anywhere in the working tree.
func projectOf(r *tool.Run, program string) *project {
	assembly := strings.TrimSuffix(strings.TrimSuffix(path.Base(program), ".dll"), ".exe")
	var candidates []string
	for dir := range disk.Up(path.Dir(program)) {
		if r.InProject(dir) {
			candidates = append(candidates, filesWith(r.Disk, dir, ".csproj")...)
		}
	}
	if len(candidates) == 0 {
		candidates, _ = r.Disk.Walk(r.WorkTree(r.Step.Dir), tool.MaxListed)
	}
	for _, file := range candidates {
		if disk.Ext(file) != ".csproj" {
			continue
		}
		if p := readProject(r.Disk, r.Disk.Real(file)); p.assembly == assembly {
			return p
		}
	}
	return nil
}
