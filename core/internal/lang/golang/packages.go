package golang

import (
	"go/build/constraint"
	"maps"
	"path"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/scan"
	"github.com/portao-gate/portao/core/internal/substr"
)

// Go is one invocation of the go command.
type Go struct {
	Disk     *disk.View
	OS, Arch string
	Tags     []string
	// Module is the folder of the main module, or "" if there is none.
	Module string
	// Workspace lists the folders of the modules in go.work, or else just Module.
	Workspace []string

	modules  map[string]string // folders by module path
	dirs     map[string]string // folders by import path, as they are asked for
	packages map[string]*GoPackage
}

// GoPackage is the files of a folder that the build constraints select.
type GoPackage struct {
	Dir          string
	Files, Tests []string
	IsMain       bool

	name                 string
	imports, testImports []string
	unread               []string // tests
}

// Load reads go.mod and go.work for a command that runs in dir.
func (g *Go) Load(dir string, useWorkspace bool) {
	g.modules, g.dirs, g.packages = map[string]string{}, map[string]string{}, map[string]*GoPackage{}
	if file := g.Disk.Nearest(dir, "go.mod"); file != "" {
		g.Module = path.Dir(file)
		g.Workspace = []string{g.Module}
	}
	if file := g.Disk.Nearest(dir, "go.work"); file != "" && useWorkspace {
		text, _ := g.Disk.Text(file)
		if work, err := modfile.ParseWork(file, []byte(text), nil); err == nil {
			g.Workspace = nil
			for _, use := range work.Use {
				g.Workspace = append(g.Workspace, g.Disk.Abs(path.Dir(file), use.Path))
			}
			g.replace(path.Dir(file), work.Replace)
		}
	}
	for _, dir := range g.Workspace {
		text, _ := g.Disk.Text(dir + "/go.mod")
		if name := modfile.ModulePath([]byte(text)); name == "std" {
			g.modules[""] = dir
		} else if name != "" {
			g.modules[name] = dir
		}
		if strings.Contains(text, "=>") {
			if mod, err := modfile.Parse("go.mod", []byte(text), nil); err == nil {
				g.replace(dir, mod.Replace)
			}
		}
	}
}

func (g *Go) replace(dir string, replaces []*modfile.Replace) {
	for _, r := range replaces {
		if _, taken := g.modules[r.Old.Path]; !taken && r.New.Version == "" {
			g.modules[r.Old.Path] = g.Disk.Abs(dir, r.New.Path)
		}
	}
}

// requires reports whether the build takes a module from this folder.
func (g *Go) requires(dir string) bool {
	return slices.Contains(slices.Collect(maps.Values(g.modules)), dir)
}

// Dir returns the folder of a local import path, or "".
func (g *Go) Dir(importPath string) string {
	dir, known := g.dirs[importPath]
	if !known {
		dir = g.findDir(importPath)
		g.dirs[importPath] = dir
	}
	return dir
}

func (g *Go) findDir(importPath string) string {
	for prefix := range disk.Up("/" + importPath) {
		if dir, ok := g.modules[prefix[1:]]; ok {
			return path.Join(dir, importPath[len(prefix)-1:])
		}
	}
	return ""
}

// ImportPath returns the name by which the go command reports a folder's package.
func (g *Go) ImportPath(dir string) string {
	best, name := "", ""
	for module, root := range g.modules {
		if inside, ok := g.Disk.Rel(root, dir); ok && len(root) > len(best) {
			best, name = root, path.Join(module, inside)
		}
	}
	return name
}

// Package reads a folder, leaving its tests for Tested.
func (g *Go) Package(dir string) *GoPackage {
	if g.packages[dir] == nil {
		pkg := &GoPackage{Dir: dir}
		var files []string
		for _, file := range g.Disk.Files(dir) {
			if fits := g.nameFits(path.Base(file)); fits && strings.HasSuffix(file, "_test.go") {
				pkg.unread = append(pkg.unread, file)
			} else if fits {
				files = append(files, file)
			}
		}
		g.packages[dir] = g.read(pkg, files, true)
	}
	return g.packages[dir]
}

// Tested reads a folder with its tests.
func (g *Go) Tested(dir string) *GoPackage {
	pkg := g.Package(dir)
	g.read(pkg, pkg.unread, true).unread = nil
	return pkg
}

// Named returns the package made of files named on the command line, whatever their constraints.
func (g *Go) Named(files []string) *GoPackage {
	return g.read(&GoPackage{Dir: path.Dir(files[0])}, files, false)
}

// opening returns enough of a file to hold its imports. A small file is read whole, since its calls may be followed next.
func (g *Go) opening(file string) string {
	const smallFile, usualHeader = 16 << 10, 4 << 10
	if info, err := g.Disk.Stat(file); err == nil && info.Size() > smallFile {
		if source, _ := g.Disk.Head(file, usualHeader); substr.ContainsAny(source, "\nfunc ", "\ntype ", "\nvar ", "\nconst ") {
			return source
		}
	}
	source, _ := g.Disk.Text(file)
	return source
}

func (g *Go) read(pkg *GoPackage, files []string, constrained bool) *GoPackage {
	for _, file := range files {
		source := g.opening(file)
		if constrained && !g.satisfies(source) {
			continue
		}
		files, imports := &pkg.Files, &pkg.imports
		if strings.HasSuffix(file, "_test.go") {
			files, imports = &pkg.Tests, &pkg.testImports
		}
		*files = append(*files, file)
		name, imported := goHeader(source)
		if files == &pkg.Files {
			pkg.name = name
		}
		pkg.IsMain, *imports = pkg.IsMain || name == "main", append(*imports, imported...)
	}
	slices.Sort(pkg.imports)
	pkg.imports = slices.Compact(pkg.imports)
	return pkg
}

// goHeader reads a file's package name and imports.
func goHeader(source string) (name string, imports []string) {
	source = strings.TrimPrefix(source, "\ufeff")
	scanner := scan.Borrow()
	defer scanner.Release()
	// The header ends at the first declaration, which is nearly always near the top.
	for end := 1 << 9; ; end *= 4 {
		tokens := scanner.Head(source, folded, min(end, len(source)))
		size := slices.IndexFunc(tokens, func(t scan.Token) bool { return t.Is("func") || t.Is("type") || t.Is("var") || t.Is("const") })
		if size < 0 && end < len(source) {
			continue
		} else if size >= 0 {
			tokens = tokens[:size]
		}
		clause := slices.IndexFunc(tokens, func(t scan.Token) bool { return t.Is("package") })
		if clause < 0 {
			return "", nil
		}
		for _, spec := range readImports(tokens) {
			imports = append(imports, spec.path)
		}
		return tokens.At(clause + 1).Text, imports
	}
}

const (
	goSystems = " aix android darwin dragonfly freebsd illumos ios js linux netbsd openbsd plan9 solaris wasip1 windows "
	goArchs   = " 386 amd64 arm arm64 loong64 mips mips64 mips64le mipsle ppc64 ppc64le riscv64 s390x wasm "
)

func (g *Go) nameFits(name string) bool {
	stem, ok := strings.CutSuffix(name, ".go")
	if !ok || name[0] == '_' || name[0] == '.' {
		return false
	}
	parts := strings.Split(strings.TrimSuffix(stem, "_test"), "_")[1:]
	for _, suffix := range [][2]string{{goArchs, g.Arch}, {goSystems, g.OS}} {
		if n := len(parts) - 1; n >= 0 && strings.Contains(suffix[0], " "+parts[n]+" ") {
			if parts[n] != suffix[1] {
				return false
			}
			parts = parts[:n]
		}
	}
	return true
}

func (g *Go) satisfies(source string) bool {
	for line := range strings.Lines(strings.TrimPrefix(source, "\ufeff")) {
		if strings.HasPrefix(line, "package ") {
			break
		}
		line = strings.TrimSpace(line)
		if constraint.IsGoBuild(line) {
			expr, err := constraint.Parse(line)
			return err == nil && expr.Eval(func(tag string) bool {
				namesTarget := tag == g.OS || tag == g.Arch || tag == "unix" && g.OS != "windows"
				namesCompiler := tag == "gc" || strings.HasPrefix(tag, "go1.")
				return namesTarget || namesCompiler || slices.Contains(g.Tags, tag)
			})
		}
	}
	return true
}

// Closure calls visit for a package and each local one that it is built from, skipping those in seen.
// The second argument is the importer. It stops when visit returns false.
func (g *Go) Closure(root *GoPackage, withTests bool, seen map[string]bool, visit func(pkg, via *GoPackage) bool) {
	type link struct{ pkg, via *GoPackage }
	for queue := []link{{root, nil}}; len(queue) > 0 && visit(queue[0].pkg, queue[0].via); queue = queue[1:] {
		pkg := queue[0].pkg
		names := pkg.imports
		if withTests && queue[0].via == nil {
			names = slices.Concat(names, pkg.testImports)
		}
		for _, name := range names {
			if dir := g.Dir(name); dir != "" && !seen[dir] {
				seen[dir] = true
				queue = append(queue, link{g.Package(dir), pkg})
			}
		}
	}
}
