package php

import (
	"path"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/manifest"
	"github.com/portao-gate/portao/core/internal/symbols"
	"github.com/portao-gate/portao/core/internal/tool"
)

// autoloader finds the file of a class. Names have slashes in place of backslashes.
type autoloader struct {
	run      *tool.Run
	prefixes []prefix
	unread   []string          // folders and files to search for classes, once a prefix finds none
	classes  map[string]string // those found so, by name in lower case
	projects map[string]bool   // whose composer.json has been added
}

// prefix is a rule of PSR-4 or PSR-0.
type prefix struct {
	namespace, dir string
	isWhole        bool // PSR-0: the path spells the whole name
}

// addComposer adds the rules of a project and of its path repositories, and returns the files that they always load.
func (a *autoloader) addComposer(dir string) (files []string) {
	if a.projects[dir] {
		return nil
	}
	a.projects[dir] = true
	own := readComposer(a.run.Disk, dir)
	var patterns []string
	own.Get("repositories").ForEach(func(_, repository gjson.Result) bool {
		if repository.Get("type").Str == "path" {
			patterns = append(patterns, repository.Get("url").Str)
		}
		return true
	})
	for _, local := range manifest.MemberDirs(a.run.Disk, dir, patterns, "composer.json") {
		files = append(files, a.addRules(local, readComposer(a.run.Disk, local).Get("autoload"))...)
	}
	files = append(files, a.addRules(dir, own.Get("autoload"))...)
	return append(files, a.addRules(dir, own.Get("autoload-dev"))...)
}

func (a *autoloader) addRules(dir string, rules gjson.Result) (files []string) {
	for _, standard := range []string{"psr-4", "psr-0"} {
		rules.Get(standard).ForEach(func(namespace, folders gjson.Result) bool {
			for _, folder := range folders.Array() {
				a.prefixes = append(a.prefixes, prefix{strings.ReplaceAll(namespace.Str, `\`, "/"), path.Join(dir, folder.Str), standard == "psr-0"})
			}
			return true
		})
	}
	for _, entry := range rules.Get("classmap").Array() {
		a.unread = append(a.unread, path.Join(dir, entry.Str))
	}
	for _, entry := range rules.Get("files").Array() {
		files = append(files, path.Join(dir, entry.Str))
	}
	return files
}

// find returns the file that declares a class, or "".
func (a *autoloader) find(class string) string {
	for _, p := range a.prefixes {
		rest, inside := strings.CutPrefix(class, p.namespace)
		if p.isWhole {
			rest = path.Join(path.Dir(class), strings.ReplaceAll(path.Base(class), "_", "/"))
		}
		if file := path.Join(p.dir, rest+".php"); inside && a.run.Disk.IsFile(file) {
			return file
		}
	}
	for _, file := range a.run.Selected(a.unread, func(string) bool { return true }) {
		for _, name := range declaredClasses(a.run.Disk, file) {
			a.classes[strings.ToLower(name)] = file
		}
	}
	a.unread = nil
	return a.classes[strings.ToLower(class)]
}

// inNamespace returns the files in a namespace's folder, and below it.
func (a *autoloader) inNamespace(namespace string) (files []string) {
	for _, p := range a.prefixes {
		if rest, inside := strings.CutPrefix(namespace+"/", p.namespace); inside && !p.isWhole && rest != "" {
			files = append(files, a.run.TestFiles(path.Join(p.dir, rest), a.run.Lang.Has)...)
		}
	}
	return files
}

func declaredClasses(view *disk.View, file string) (names []string) {
	text, _ := view.Text(file)
	s := readSource(file, text)
	for _, d := range syntax.Declarations(s.tokens) {
		if d.Kind == symbols.Namespace {
			s.namespace, _ = s.name(d.First + 1)
		} else if d.Kind == symbols.Type {
			names = append(names, path.Join(s.namespace, d.Name))
		}
	}
	return names
}
