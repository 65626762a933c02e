package php

import (
	"path"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/internal/scan"
)

// This file finds the classes whose names code puts together, as in `$class = 'App\\Export\\' . ucfirst($format) . 'Exporter'`.

// computedNames is what a process knows of those.
type computedNames struct {
	patterns   []classPattern // that have not been matched against the project's classes yet
	candidates []candidate
}

// classPattern is the fixed start and end of such a name.
type classPattern struct{ start, end string }

// noteClassPattern reads the value that a variable is given at a token, if the file makes an object of that variable or calls it.
func (p *process) noteClassPattern(s *source, variable int) {
	if !s.classVariables[s.tokens[variable].Text] {
		return
	}
	value := s.tokens[variable+2 : s.tokens.Find(variable, ";")]
	first := slices.IndexFunc(value, scan.Token.IsString)
	if first < 0 || len(value) == 1 && !strings.Contains(value[0].Text, "$") {
		return
	}
	var pattern classPattern
	if first <= 2 { // it may follow __NAMESPACE__
		pattern.start, _, _ = strings.Cut(strings.ReplaceAll(strings.ReplaceAll(value[first].Text, `\\`, "/"), `\`, "/"), "$")
		pattern.start = strings.TrimPrefix(pattern.start, "/")
	}
	if last := value[len(value)-1]; last.IsString() && len(value) > first+1 {
		pattern.end = last.Text
	}
	if value[0].Is("__NAMESPACE__") {
		pattern.start = s.namespace + "/" + pattern.start
	}
	if pattern != (classPattern{}) {
		p.patterns = append(p.patterns, pattern)
	}
}

// computedClasses returns the files of the classes that fit a pattern, and whose missing part is a text that the run handles.
func (p *process) computedClasses() (files []string) {
	for _, pattern := range p.patterns {
		// Only a file that has the end of the name, or the last part of its start, need be read.
		mayFit := func(file string) bool {
			text, _ := p.run.Disk.Text(file)
			return !p.run.InTestFolder(file) && strings.Contains(text, pattern.end) && strings.Contains(text, strings.TrimPrefix(path.Base(pattern.start), "."))
		}
		for _, file := range p.under("", mayFit) {
			for _, class := range declaredClasses(p.run.Disk, file) {
				rest, starts := strings.CutPrefix(class, pattern.start)
				if part, ends := strings.CutSuffix(rest, pattern.end); starts && ends && part != "" {
					p.candidates = append(p.candidates, candidate{class, p.calls.Meets(path.Base(part))})
				}
			}
		}
	}
	p.patterns = nil
	p.candidates = slices.DeleteFunc(p.candidates, func(c candidate) bool {
		isMet := c.isMet()
		if isMet {
			files = append(files, p.class(c.class)...)
		}
		return isMet
	})
	return files
}

// candidate is a class that fits a pattern.
type candidate struct {
	class string
	isMet func() bool
}
