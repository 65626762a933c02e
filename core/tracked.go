package core

import (
	"fmt"
	"path"
	"strings"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/lang"
	"github.com/portao-gate/portao/core/internal/substr"
	"github.com/portao-gate/portao/core/internal/tool"
)

// Skips says why edits of a file are not tracked, or returns "" if they are.
func (g *Gate) Skips(file string) string {
	config := g.Config()
	name := strings.ToLower(file)
	listed := substr.HasAnySuffix(name, config.Extensions...)
	if !listed && !g.isScript(file) {
		return "its extension is not in extensoes_codigo"
	}
	return g.Ignores(file)
}

// Ignores says which ignored folder or pattern has a file, or returns "" if none does.
func (g *Gate) Ignores(file string) string {
	root := tool.Checkout(g.Disk.Style, g.Root, file)
	for _, entry := range g.Config().Ignored {
		if g.inFolder(path.Join(root, entry), file) {
			return fmt.Sprintf("the folder %q is in pastas_ignoradas", entry)
		}
		if g.matchesPattern(root, entry, file) {
			return fmt.Sprintf("the pattern %q is in pastas_ignoradas", entry)
		}
	}
	return ""
}

func (g *Gate) isCode(file string) bool { return g.Skips(file) == "" }

// isScript reports whether a file has no extension, and a #! line that names a known language.
// Such files count by default, and not with a list of the person's own.
func (g *Gate) isScript(file string) bool {
	if path.Ext(file) != "" || g.Config().typedExtensions {
		return false
	}
	head, _ := g.Disk.Head(file, tool.ShebangSize)
	return lang.Catalog.ScriptLanguage(head) != nil
}

// configFile returns the path of the project's config.
func (g *Gate) configFile() string { return g.Disk.Real(path.Join(g.Root, ConfigName)) }

func (g *Gate) isConfig(file string) bool { return g.Disk.Key(file) == g.Disk.Key(g.configFile()) }

// inFolder takes a folder that the person typed in another letter case for that folder, unless both exist.
func (g *Gate) inFolder(dir, file string) bool {
	if g.Disk.Within(dir, file) {
		return true
	}
	anyCase := disk.Style{FoldCase: true}
	return g.Config().typedIgnored && anyCase.Within(dir, file) && !g.Disk.Exists(dir)
}

// matchesPattern reports whether a pattern, in any letter case, names a file or a folder above it.
func (g *Gate) matchesPattern(root, pattern, file string) bool {
	if !disk.IsPattern(pattern) || g.Disk.Exists(path.Join(root, pattern)) { // as app/[id] may
		return false
	}
	name, inside := g.Disk.Rel(root, file)
	if !inside {
		return false
	}
	pattern = strings.ToLower(pattern)
	for name = strings.ToLower(name); name != "."; name = path.Dir(name) {
		if disk.Match(pattern, name) {
			return true
		}
	}
	return false
}
