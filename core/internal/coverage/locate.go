package coverage

import (
	"path"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/portao-gate/portao/core/disk"
)

// Locator finds which of some files a report's names stand for.
// It looks at the disk only for a name that ends like one of the files.
type Locator struct {
	disk   *disk.View
	report string
	bases  []string            // where a relative name may start, the likeliest first
	byBase map[string][]string // the files, by the key of their last element
}

// NewLocator returns a locator for a report that a tool wrote while it ran in dir. The files have their links resolved.
func NewLocator(view *disk.View, root, dir, report string, files []string) *Locator {
	l := &Locator{disk: view, report: view.Real(report), byBase: map[string][]string{}}
	// Tools name files from their project's folder, which is most often the one that holds coverage/ or the report itself.
	for _, start := range []string{path.Dir(l.report), view.Real(dir)} {
		for folder := range disk.Up(start) {
			if view.Within(root, folder) && !slices.Contains(l.bases, folder) {
				l.bases = append(l.bases, folder)
			}
		}
	}
	if !view.Within(dir, l.report) {
		l.bases = slices.Insert(l.bases, 0, dir)
	}
	for _, file := range files {
		key := view.Key(path.Base(file))
		l.byBase[key] = append(l.byBase[key], file)
	}
	return l
}

// File implements [Wanted].
func (l *Locator) File(name Name) string {
	spelt := strings.ReplaceAll(name.Path, `\`, "/")
	address, isURL := strings.CutPrefix(spelt, "file://")
	if isURL {
		spelt = disk.UnescapeURL(address)
		if l.disk.Windows {
			spelt = strings.TrimPrefix(spelt, "/") // before the drive
		}
	}
	candidates := l.byBase[l.disk.Key(path.Base(spelt))]
	if len(candidates) == 0 {
		return ""
	}
	var matches func(file string) bool
	switch {
	case name.Kind == JVMPackage, name.Kind == JVMAnyModule:
		matches = func(file string) bool { return l.inJVMPackage(file, path.Dir(spelt), name.Kind) }
	case name.Kind == GoImportPath && !l.disk.IsAbs(spelt):
		matches = func(file string) bool { return l.goImportPath(path.Dir(file)) == path.Dir(spelt) }
	default:
		found := l.disk.Key(l.disk.Real(l.onDisk(spelt, name.Sources)))
		matches = func(file string) bool { return l.disk.Key(file) == found }
	}
	return only(candidates, matches)
}

// only returns the one file that matches, or "" if none or several do.
func only(files []string, matches func(string) bool) string {
	found := ""
	for _, file := range files {
		if !matches(file) || file == found {
			continue
		}
		if found != "" {
			return ""
		}
		found = file
	}
	return found
}

// onDisk returns the file that a path names, or "".
func (l *Locator) onDisk(name string, sources []string) string {
	if l.disk.IsAbs(name) || len(sources) == 0 || len(l.bases) == 0 {
		return l.fromBases(name)
	}
	// A name that exists under two sources stands for either: coverage.py even joins their counts.
	var files []string
	for _, source := range sources {
		files = append(files, l.fromBases(path.Join(strings.ReplaceAll(source, `\`, "/"), name)))
	}
	if slices.Max(files) == "" {
		return l.fromBases(name)
	}
	return only(files, func(file string) bool { return file != "" })
}

// fromBases resolves a name against the first base under which it exists.
func (l *Locator) fromBases(name string) string {
	if l.disk.IsAbs(name) {
		return l.absolute(name)
	}
	for _, base := range l.bases {
		file := l.disk.Abs(base, name)
		if l.disk.IsFile(file) {
			return file
		}
	}
	return ""
}

// maxMountDepth is how deep a container may mount the project, as in /usr/src/app.
const maxMountDepth = 4

// absolute resolves an absolute path. One whose folder is not on this machine comes from a container, and loses its mount point.
func (l *Locator) absolute(name string) string {
	file := l.disk.Abs("/", name)
	if l.disk.IsFile(file) {
		return file
	}
	parts := strings.Split(strings.TrimPrefix(file, "/"), "/")
	isLocal := !path.IsAbs(name) || l.disk.Exists(path.Dir(file))
	if isLocal || slices.ContainsFunc(parts, disk.Foreign) {
		return ""
	}
	for depth := 1; depth <= maxMountDepth && depth < len(parts); depth++ {
		found := l.fromBases(path.Join(parts[depth:]...))
		if found != "" {
			return found
		}
	}
	return ""
}

// goImportPath returns the import path of the package in dir, or "".
func (l *Locator) goImportPath(dir string) string {
	manifest := l.disk.Nearest(dir, "go.mod")
	text, _ := l.disk.Text(manifest)
	module := modfile.ModulePath([]byte(text))
	inside, _ := l.disk.Rel(path.Dir(manifest), dir)
	if module == "" {
		return ""
	}
	return path.Join(module, inside)
}

// inJVMPackage reports whether a file declares a package, given with slashes. Kotlin's folders need not follow it.
func (l *Locator) inJVMPackage(file, name string, kind NameKind) bool {
	if kind == JVMPackage && !l.disk.Within(l.jvmModule(), file) {
		return false
	}
	text, _ := l.disk.Text(file)
	for line := range strings.Lines(text) {
		declared, found := strings.CutPrefix(strings.TrimSpace(line), "package ")
		if found {
			declared, _, _ = strings.Cut(declared, ";")
			return strings.ReplaceAll(strings.TrimSpace(declared), ".", "/") == name
		}
	}
	return name == "."
}

// jvmModule returns the folder whose build output holds the report.
func (l *Locator) jvmModule() string {
	for _, folder := range l.bases {
		if l.disk.First(folder, "pom.xml", "build.gradle", "build.gradle.kts") != "" {
			return folder
		}
	}
	return "/"
}
