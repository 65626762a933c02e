package csharp

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/manifest"
	"github.com/portao-gate/portao/core/internal/substr"
)

// This file reads a project's XML as MSBuild does. Conditions are not worked out: what stands under one may add to a project, and takes nothing away.

// maxImports bounds the files that are read for one project.
const maxImports = 50

// evaluation is a project that is being read.
type evaluation struct {
	*project
	view       *disk.View
	properties map[string]string // by name in lower case
	read       []string
}

func (p *project) evaluate(view *disk.View) {
	e := evaluation{project: p, view: view, properties: map[string]string{
		"msbuildprojectname": disk.Stem(p.file), "msbuildprojectdirectory": p.dir,
	}}
	p.hasTests = substr.HasAnySuffix(p.assembly, "Tests", ".Test")
	e.readFile(view.Nearest(p.dir, "Directory.Build.props"))
	e.readFile(p.file)
	e.readFile(view.Nearest(p.dir, "Directory.Build.targets"))

	p.assembly = cmp.Or(e.properties["assemblyname"], p.assembly)
}

func (e *evaluation) readFile(file string) {
	if file == "" || len(e.read) >= maxImports || slices.Contains(e.read, file) {
		return
	}
	e.read = append(e.read, file)
	for _, element := range manifest.XML(e.view, file) {
		switch folder := path.Dir(file); {
		case element.Name == "Project":
			e.hasTests = e.hasTests || isTestPackage(element.Attribute("Sdk"))
		case element.Name == "Import":
			e.readFile(e.imported(element.Attribute("Project"), folder))
		case element.Parent.Name == "PropertyGroup":
			e.setProperty(element, folder)
		default:
			e.addItem(element, folder)
		}
	}
}

// imported returns the file that an import in some folder names. It may ask for the next of a name above, as nested Directory.Build.props do.
func (e *evaluation) imported(name, folder string) string {
	if _, arguments, asksAbove := strings.Cut(name, "GetPathOfFileAbove("); asksAbove {
		return e.view.Nearest(path.Dir(folder), strings.Trim(arguments[:strings.IndexAny(arguments+",", ",)")], `'" `))
	}
	if strings.Contains(name, "GetDirectoryNameOfFileAbove(") {
		folder = path.Dir(folder)
	}
	return e.locate(folder, e.expand(name, folder))
}

// locate returns a path from some folder. One that starts with something unknown, as $(RepoRoot) may be, is looked for there and above.
func (e *evaluation) locate(folder, name string) string {
	if strings.HasPrefix(name, "$(") {
		return e.view.Nearest(folder, strings.ReplaceAll(name[strings.LastIndexByte(name, ')')+1:], `\`, "/"))
	}
	return resolve(e.view, folder, name)
}

// expand fills in the properties that are known, in a text of a file in some folder.
func (e *evaluation) expand(text, folder string) string {
	const maxLength = 4096
	text = manifest.Substitute(text, "$(", ")", func(name string) string {
		if strings.EqualFold(name, "MSBuildThisFileDirectory") {
			return folder + "/"
		}
		return cmp.Or(e.properties[strings.ToLower(name)], "$("+name+")")
	})
	return text[:min(len(text), maxLength)]
}

func (e *evaluation) setProperty(element *manifest.Element, folder string) {
	name, value := strings.ToLower(element.Name), e.expand(element.Text, folder)
	isOff := strings.EqualFold(value, "false")
	if isConditional(element) && (isOff || e.properties[name] != "") {
		return
	}
	e.properties[name] = value
	switch name {
	case "istestproject":
		e.hasTests = !isOff
	case "enabledefaultcompileitems", "enabledefaultitems":
		e.onlyIncluded = isOff
	}
}

func (e *evaluation) addItem(element *manifest.Element, folder string) {
	paths := func(attribute string) (files []string) {
		for name := range strings.SplitSeq(e.expand(element.Attribute(attribute), folder), ";") {
			if name = strings.TrimSpace(name); name != "" {
				files = append(files, e.locate(e.dir, name))
			}
		}
		return slices.DeleteFunc(files, func(file string) bool { return file == "" })
	}
	switch element.Name {
	case "PackageReference":
		e.hasTests = e.hasTests || isTestPackage(element.Attribute("Include"))
	case "ProjectReference":
		// One without its output, such as an analyser, is only built.
		if !strings.EqualFold(element.Attribute("ReferenceOutputAssembly"), "false") {
			e.references = append(e.references, paths("Include")...)
		}
	case "Using":
		if name := e.expand(element.Attribute("Include"), folder); strings.EqualFold(element.Attribute("Static"), "true") {
			e.staticUsings = append(e.staticUsings, name)
		} else {
			e.usings = append(e.usings, name)
		}
	case "Compile":
		e.included = append(e.included, paths("Include")...)
		if !isConditional(element) {
			e.removed = append(e.removed, paths("Remove")...)
		}
	}
}

// isConditional reports whether an element has a condition, or its group or the choice around that does.
func isConditional(element *manifest.Element) bool {
	group := element.Parent
	return element.Attribute("Condition") != "" || group.Attribute("Condition") != "" || group.Parent != nil && group.Parent.Name != "Project"
}

// isTestPackage reports whether a package or an SDK makes a project one of tests.
func isTestPackage(name string) bool {
	return substr.HasAnyPrefix(strings.ToLower(name), "microsoft.net.test.sdk", "xunit", "nunit", "mstest", "tunit")
}
