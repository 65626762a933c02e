package php

import (
	"strings"

	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/scan"
	"github.com/portao-gate/portao/core/internal/substr"
)

// survey is what a whole file shows, for those who follow one of its statements.
type survey struct {
	classVariables        map[string]bool // those that hold a class, as in "new $class"
	constructorParameters map[string]bool
	dataProviders         map[string]bool
	namesAutoloader       bool
	hasLoop               bool
	startsPrograms        bool
	listsFiles            bool
}

// launchers start another program.
const launchers argv.Words = "exec shell_exec system passthru proc_open popen Process fromShellCommandline"

// listers give the files of a folder.
const listers argv.Words = "glob scandir Finder allFiles DirectoryIterator FilesystemIterator RecursiveDirectoryIterator"

func surveyOf(tokens scan.Tokens) survey {
	s := survey{classVariables: map[string]bool{}, constructorParameters: map[string]bool{}, dataProviders: map[string]bool{}}
	parametersEnd := -1
	for i, t := range tokens {
		switch {
		case t.Kind == scan.Directive:
			for _, rest := range strings.Split(t.Text, "@dataProvider ")[1:] {
				s.dataProviders[argv.At(strings.Fields(rest), 0)] = true
			}
		case t.IsString():
			s.namesAutoloader = s.namesAutoloader || substr.ContainsAny(t.Text, "autoload.php", "_composer_autoload_path")
		case t.Kind != scan.Word:
		case t.Text[0] == '$':
			s.namesAutoloader = s.namesAutoloader || t.Text == "$_composer_autoload_path"
			if tokens.At(i-1).Is("new") || tokens.Spells(i+1, ":", ":") {
				s.classVariables[t.Text] = true
			}
			if i < parametersEnd {
				s.constructorParameters[t.Text] = true
			}
		case t.Is("__construct") && tokens.At(i-1).Is("function"):
			parametersEnd = tokens.Closer(i + 1)
		case t.Is("foreach"):
			s.hasLoop = true
		case t.Is("DataProvider"):
			s.dataProviders[tokens.At(i+2).Text] = true
		case tokens.At(i+1).IsMark("(:") && launchers.Has(t.Text):
			s.startsPrograms = true
		case tokens.At(i+1).IsMark("(:") && listers.Has(t.Text):
			s.listsFiles = true
		}
	}
	return s
}
