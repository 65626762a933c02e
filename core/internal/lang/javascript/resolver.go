package javascript

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/imports"
	"github.com/portao-gate/portao/core/internal/substr"
)

// Resolver finds the local file that a JavaScript or TypeScript import names.
type Resolver struct {
	View *disk.View
	// Aliases are a bundler's or test runner's own, as pairs of a prefix and its folder.
	Aliases [][2]string

	// needsNoBuild is set if tests loaded all that they import. Where a build's folder is missing, they then found the sources.
	needsNoBuild bool

	built      map[string]string // by the source that stands in for it
	scripts    map[string]string
	configs    map[string]*TSConfig
	workspaces map[string][]Package
	// earlier, if set, is what the suites before this one in a command have found.
	earlier *earlierSuites
}

var scriptSuffixes = []string{".ts", ".tsx", ".js", ".jsx", ".mjs", ".cjs", ".mts"}

// File finds the script that a path means, with or without its extension, or a folder's entry point.
func (r *Resolver) File(base string) string {
	file, known := r.scripts[base]
	if !known {
		if r.scripts == nil {
			r.scripts = map[string]string{}
		}
		file = r.script(base)
		r.scripts[base] = file
	}
	if file != "" || !r.View.IsDir(base) {
		return file
	}
	if main := ReadPackage(r.View, base).Get("main").Str; main != "" {
		if file := r.script(path.Join(base, main)); file != "" {
			return file
		}
	}
	return r.script(base + "/index")
}

func (r *Resolver) script(base string) string {
	ext := path.Ext(base)
	if source, out := r.source(base); source != "" {
		if !r.needsNoBuild || r.View.IsDir(out) {
			r.standIn(source, base)
		}
		return source
	}
	if ext != "" && r.View.IsFile(base) {
		return base
	}
	if ext == ".js" || ext == ".jsx" || ext == ".mjs" || ext == ".cjs" {
		return imports.WithSuffix(r.View, strings.TrimSuffix(base, ext), strings.Replace(ext, "j", "t", 1), ".tsx")
	}
	return imports.WithSuffix(r.View, base, scriptSuffixes...)
}

// source returns the TypeScript file from which a compiler makes a script, if there is one, and the folder of that build.
func (r *Resolver) source(built string) (file, out string) {
	ext := path.Ext(built)
	isScript := ext == "" || argv.Words(".js .mjs .cjs").Has(ext)
	if !isScript || !path.IsAbs(built) {
		return "", ""
	}
	config := r.Config(built[:max(strings.LastIndexByte(built, '/'), 1)])
	if config == nil {
		return "", ""
	}
	stem := strings.TrimSuffix(built, path.Ext(built))
	for _, out := range []string{config.OutDir, config.Dir + "/dist", config.Dir + "/build"} {
		if inside, ok := r.View.Rel(out, stem); ok && out != "" && inside != "" {
			for _, root := range []string{config.RootDir, config.Dir + "/src", config.Dir} {
				if file := imports.WithSuffix(r.View, path.Join(cmp.Or(root, config.Dir+"/src"), inside), ".ts", ".tsx", ".mts"); file != "" {
					return file, out
				}
			}
		}
	}
	return "", ""
}

func (r *Resolver) standIn(source, built string) {
	if r.built == nil {
		r.built = map[string]string{}
	}
	r.built[r.View.Real(source)] = cmp.Or(imports.WithSuffix(r.View, built, "", ".js"), built)
}

// Built returns the compiled file for which a source stands in, or "" if the source itself is loaded.
func (r *Resolver) Built(source string) string { return r.built[source] }

// Resolve returns the file that an import in another file names, or "".
func (r *Resolver) Resolve(from, name string) string {
	file := r.resolve(from, name)
	if r.earlier.explored(r.View.Real(file)) {
		return ""
	}
	// What a compiled file imports from its own project is compiled too, into the same layout.
	if built := r.built[from]; built != "" && isTypeScript(file) && r.built[r.View.Real(file)] == "" {
		for source := range disk.Up(path.Dir(from)) {
			built = path.Dir(built)
			if inside, ok := r.View.Rel(source, file); ok {
				r.standIn(file, path.Join(built, strings.TrimSuffix(inside, path.Ext(inside))+".js"))
				break
			}
		}
	}
	return file
}

func (r *Resolver) resolve(from, name string) string {
	dir := path.Dir(from)
	name = strings.TrimPrefix(name, "file://")
	if name == "." || name == ".." || substr.HasAnyPrefix(name, "./", "../") || r.View.IsAbs(name) {
		file := r.File(r.View.Abs(dir, name))
		if file == "" && strings.Contains(name, "%") { // an ES module is named by a URL
			return r.File(r.View.Abs(dir, disk.UnescapeURL(name)))
		}
		return file
	}
	if name == "" || substr.HasAnyPrefix(name, "node:", "bun:") {
		return ""
	}
	for _, base := range r.aliased(dir, name) {
		if file := r.File(base); file != "" {
			return file
		}
	}
	return r.inPackage(dir, name)
}

func (r *Resolver) aliased(dir, name string) (bases []string) {
	for _, alias := range r.Aliases {
		if rest, ok := strings.CutPrefix(name, alias[0]); ok && (rest == "" || rest[0] == '/' || strings.HasSuffix(alias[0], "/")) {
			bases = append(bases, path.Join(alias[1], rest))
		}
	}
	if config := r.Config(dir); config != nil {
		for _, target := range mapped(config.paths, name) {
			bases = append(bases, path.Join(cmp.Or(config.baseURL, config.pathsDir), target))
		}
		if config.baseURL != "" {
			bases = append(bases, path.Join(config.baseURL, name))
		}
	}
	if rest, ok := strings.CutPrefix(name+"/", "$lib/"); ok { // SvelteKit's, which only a generated config declares
		if project := r.View.Nearest(dir, "package.json"); project != "" {
			bases = append(bases, path.Join(path.Dir(project), "src/lib", rest))
		}
	}
	return bases
}

// mapped looks a name up in tsconfig's "paths", or package.json's "exports" or "imports".
func mapped(table gjson.Result, name string) (targets []string) {
	best := -1
	table.ForEach(func(key, value gjson.Result) bool {
		prefix, suffix, wild := strings.Cut(key.Str, "*")
		rest, starts := strings.CutPrefix(name, prefix)
		middle, ends := strings.CutSuffix(rest, suffix)
		matches := starts && ends && (wild || rest == "")
		if matches && len(prefix) > best {
			best, targets = len(prefix), nil
			for _, target := range conditional(value, 0) {
				targets = append(targets, strings.ReplaceAll(target, "*", middle))
			}
		}
		return true
	})
	return targets
}

// conditional flattens a target, a list of them, or an object of them by condition.
func conditional(value gjson.Result, depth int) (targets []string) {
	if value.Type == gjson.String {
		return []string{value.Str}
	}
	if depth < 4 && value.Type == gjson.JSON {
		value.ForEach(func(key, inner gjson.Result) bool {
			if value.IsArray() || slices.Contains([]string{"import", "require", "node", "default", "bun", "module"}, key.Str) {
				targets = append(targets, conditional(inner, depth+1)...)
			}
			return true
		})
	}
	return targets
}

// inPackage resolves "#name", or a name in a package of the same workspace.
func (r *Resolver) inPackage(dir, name string) string {
	parts := strings.SplitN(name, "/", 3)
	owner := parts[0]
	if owner != "" && owner[0] == '@' && len(parts) > 1 {
		owner += "/" + parts[1]
	}
	packages := r.packages(dir)
	i := slices.IndexFunc(packages, func(p Package) bool { return p.Name == owner || name[0] == '#' })
	if i < 0 {
		return ""
	}
	pkg, inside := packages[i], "."+name[len(owner):]
	var targets []string
	switch exports := pkg.Get("exports"); {
	case name[0] == '#':
		targets = mapped(pkg.Get("imports"), name)
	case !exports.Exists():
		targets = []string{inside}
	case inside == ".":
		targets = append(mapped(exports, inside), conditional(exports, 0)...)
	default:
		targets = mapped(exports, inside)
	}
	for _, target := range targets {
		if file := r.File(path.Join(pkg.Dir, target)); file != "" {
			return file
		}
	}
	return ""
}

// packages returns the package that holds dir, and then those that it can import locally.
func (r *Resolver) packages(dir string) []Package {
	own := r.View.Nearest(dir, "package.json")
	if own == "" {
		return nil
	}
	if r.workspaces == nil {
		r.workspaces = map[string][]Package{}
	}
	if r.workspaces[own] == nil {
		pkg := ReadPackage(r.View, path.Dir(own))
		members := r.earlier.members(r.View, pkg.Dir)
		r.workspaces[own] = slices.Concat([]Package{pkg}, pkg.Linked(r.View), members)
	}
	return r.workspaces[own]
}
