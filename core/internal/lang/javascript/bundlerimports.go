package javascript

import (
	"path"

	"github.com/portao-gate/portao/core/internal/imports"
	"github.com/portao-gate/portao/core/internal/scan"
)

// bundlerImports returns the workers that a module starts when it loads, and the files of its eager globs.
func (j *JavaScript) bundlerImports(file string, tokens scan.Tokens) (edges []imports.Edge) {
	for i := 0; i < len(tokens); i = max(passOver(tokens, i), i+1) {
		name := tokens.At(i + 6) // in both forms
		switch {
		case tokens.Spells(i, "new", "Worker", "(", "new", "URL", "(") && name.Kind == scan.Literal:
			edges = append(edges, imports.Edge{File: j.Resolve(file, name.Text), Name: name.Text, Line: name.Line})
		case tokens.Spells(i, "import", ".", "meta", ".", "glob", "(") && tokens.Spells(i+7, ",", "{", "eager", ":", "true", "}"):
			for _, match := range j.Disk.Glob(path.Join(path.Dir(file), name.Text)) {
				if isSource(match) {
					edges = append(edges, imports.Edge{File: match, Name: name.Text, Line: name.Line})
				}
			}
		}
	}
	return edges
}
