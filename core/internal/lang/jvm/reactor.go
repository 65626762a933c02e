package jvm

import (
	"path"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/manifest"
)

// This file reads the modules of a Maven build, and chooses among them.

// mavenModule is a pom.xml.
type mavenModule struct {
	dir, artifact      string
	dependencies       []string
	includes, excludes []string // Surefire's patterns, its parent's included
	hasFailsafe        bool
	skipsTests         bool
}

// readReactor returns the module in a folder, and then those that it lists.
func readReactor(view *disk.View, dir string, seen map[string]bool) []mavenModule {
	seen[dir] = true
	own, plugin := mavenModule{dir: dir}, ""
	var children []mavenModule
	for _, e := range manifest.XML(view, dir+"/pom.xml") {
		switch place := e.Parent.Name + "/" + e.Name; {
		case place == "project/artifactId":
			own.artifact = e.Text
		case place == "dependency/artifactId":
			own.dependencies = append(own.dependencies, e.Text)
		case place == "plugin/artifactId":
			plugin, own.hasFailsafe = e.Text, own.hasFailsafe || e.Text == "maven-failsafe-plugin"
		case place == "includes/include" && plugin == "maven-surefire-plugin":
			own.includes = append(own.includes, e.Text)
		case place == "excludes/exclude" && plugin == "maven-surefire-plugin":
			own.excludes = append(own.excludes, e.Text)
		case place == "properties/skipTests", place == "properties/maven.test.skip":
			own.skipsTests = e.Text == "true" && e.Parent.Parent.Name == "project"
		case place == "modules/module" && !seen[view.Abs(dir, e.Text)]:
			children = append(children, readReactor(view, view.Abs(dir, e.Text), seen)...)
		}
	}
	for i := range children {
		child := &children[i]
		child.includes, child.excludes = append(child.includes, own.includes...), append(child.excludes, own.excludes...)
		child.hasFailsafe = child.hasFailsafe || own.hasFailsafe
		child.skipsTests = child.skipsTests || own.skipsTests
	}
	return append([]mavenModule{own}, children...)
}

// selectModules applies -pl and -am, and puts each module after those that it depends on.
func selectModules(reactor []mavenModule, dir string, o argv.Options) (ordered []mavenModule) {
	var wanted, unwanted []string
	for name := range strings.SplitSeq(strings.Join(o.Values("-pl --projects"), ","), ",") {
		if strings.HasPrefix(name, "!") || strings.HasPrefix(name, "-") {
			unwanted = append(unwanted, name[1:])
		} else if name != "" {
			wanted = append(wanted, name)
		}
	}
	among := func(names []string, m mavenModule) bool {
		return slices.ContainsFunc(names, func(name string) bool {
			return path.Join(dir, name) == m.dir || strings.HasSuffix(name, ":"+m.artifact)
		})
	}
	byArtifact, placed := map[string]mavenModule{}, map[string]bool{}
	for _, m := range reactor {
		byArtifact[m.artifact] = m
	}
	var place func(m mavenModule, needed bool)
	place = func(m mavenModule, needed bool) {
		if m.dir == "" || placed[m.dir] {
			return
		}
		isWanted := needed || len(wanted) == 0 || among(wanted, m)
		if !isWanted || among(unwanted, m) {
			return
		}
		placed[m.dir] = true
		for _, name := range m.dependencies {
			place(byArtifact[name], o.Has("-am --also-make"))
		}
		ordered = append(ordered, m)
	}
	for _, m := range reactor {
		place(m, false)
	}
	// A module that no pom lists, as one in a profile's own file, is taken at its word.
	for _, name := range wanted {
		if !slices.ContainsFunc(reactor, func(m mavenModule) bool { return among([]string{name}, m) }) {
			ordered = append(ordered, mavenModule{dir: path.Join(dir, strings.TrimPrefix(name, ":"))})
		}
	}
	return ordered
}
