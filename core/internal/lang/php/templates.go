package php

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/scan"
	"github.com/portao-gate/portao/core/internal/substr"
)

// This file finds the files that code includes by a path which it works out: templates by their names, and the files of a listing.

// computedPaths is what a process knows of those.
type computedPaths struct {
	byName bool     // running code includes a file whose name it is given
	byList bool     // it includes a variable, which may come from a listing
	fixed  []string // the folders that such a path names itself, in which any string may be a file's name

	templateNames map[string]bool // those that running code has, as paths with no extension
	folders       map[string]bool // the last parts of all its strings
	listings      []string        // the patterns that it lists

	plain []string // the project's files that declare no class and have not been included; nil until they are needed
}

// noteComputedInclude reads an include whose path is not known.
func (p *process) noteComputedInclude(path scan.Tokens) {
	p.byName = true
	if at := slices.IndexFunc(path, scan.Token.IsString); at >= 0 {
		start, _, _ := strings.Cut(path[at].Text, "$")
		if dir := strings.Trim(start[:max(strings.LastIndexByte(start, '/'), 0)], "./"); dir != "" && !slices.Contains(p.fixed, dir) {
			p.fixed = append(p.fixed, dir)
		}
	}
	p.byList = p.byList || !slices.ContainsFunc(path, scan.Token.IsString)
}

// noteName reads the string at a token, which may name a folder or, as an argument or a property, a template.
func (p *process) noteName(s *source, i int) {
	const renderers argv.Words = "render view page template partial include layout insert extend display fetch component show html"
	tokens, text := s.tokens, s.tokens[i].Text
	if text == "" || strings.Contains(text, " ") || tokens.Spells(i+1, "=", ">") {
		return
	}
	p.folders[path.Base(text)] = true
	user := tokens.At(enclosingCall(tokens, i)).Text // the function, or else the key or variable, that is given it
	if !tokens.At(i - 1).IsMark("(,") {
		user = tokens.At(i-2).Text + "_" + tokens.At(i-3).Text
	}
	if strings.Contains(text, "/") && text[0] != '/' || argv.AnyIn(substr.Words(strings.Trim(user, "$")), renderers) && !tokens.At(i-1).Is("[") {
		name := strings.TrimSuffix(strings.TrimSuffix(text, ".php"), ".phtml")
		p.templateNames[strings.ReplaceAll(strings.Trim(name, "/"), ".", "/")] = true
	}
}

// noteGlob reads the pattern of "glob(…)" at a token. Where its folder is a variable, only its end is known.
func (p *process) noteGlob(s *source, i int) {
	pattern, _ := p.value(s, i+2, 0)
	if last := s.tokens.At(s.tokens.Closer(i+1) - 1); pattern == "" && last.IsString() {
		pattern = last.Text[max(strings.LastIndexByte(last.Text, '/'), 0):]
		pattern = strings.TrimPrefix(pattern, "/")
	}
	if strings.HasSuffix(pattern, ".php") && !slices.Contains(p.listings, pattern) {
		p.listings = append(p.listings, pattern)
	}
}

// computedIncludes returns the files that such includes have been given.
func (p *process) computedIncludes() (files []string) {
	if !p.byName || p.isLaravel {
		return nil
	}
	if p.plain == nil {
		p.plain = append([]string{}, p.under("", func(file string) bool { return !p.run.InTestFolder(file) && p.isIncludable(file) })...)
	}
	p.plain = slices.DeleteFunc(p.plain, func(file string) bool {
		isIncluded := (p.isNamedTemplate(file) || p.isNamedInFolder(file)) && !p.isUnusedErrorPage(file) || p.byList && p.isListed(file)
		if isIncluded {
			files = append(files, file)
		}
		return isIncluded
	})
	return files
}

// isIncludable reports whether a file is neither a class that an autoloader finds nor a program of its own.
func (p *process) isIncludable(file string) bool {
	text, _ := p.run.Disk.Head(file, 4<<10)
	isClass := strings.Contains(text, "class "+disk.Stem(file)) && strings.Contains(text, "namespace ")
	return !isClass && !strings.HasPrefix(text, "#!") && !strings.Contains(text, "autoload.php") && !strings.Contains(text, "$argv")
}

// isNamedTemplate reports whether running code has the end of a file's path below a folder that it also names, as in render('orders/list').
func (p *process) isNamedTemplate(file string) bool {
	stem := strings.TrimSuffix(file, disk.Ext(file))
	for dir := path.Dir(stem); len(dir) > len(p.project); dir = path.Dir(dir) {
		if p.templateNames[stem[len(dir)+1:]] && p.folders[path.Base(dir)] {
			return true
		}
	}
	return false
}

// isNamedInFolder reports whether a file is in a folder from which code includes any, and the run has the rest of its path.
func (p *process) isNamedInFolder(file string) bool {
	return slices.ContainsFunc(p.fixed, func(dir string) bool {
		_, name, isInside := strings.Cut(strings.TrimSuffix(file, disk.Ext(file)), "/"+dir+"/")
		isNumber := name < ":" && p.calls.Named(name)
		return isInside && (isNumber || p.calls.Named(quoted+name) || p.calls.Named(quoted+strings.ReplaceAll(name, "/", ".")) || p.calls.IsTyped(name))
	})
}

func (p *process) isListed(file string) bool {
	return slices.ContainsFunc(p.listings, func(pattern string) bool {
		if strings.Contains(pattern, "/") {
			return disk.Match(p.run.Disk.Abs(p.dir, pattern), file)
		}
		// The folder is one that running code names, and templates are not loaded so.
		text, _ := p.run.Disk.Text(file)
		return disk.Match(pattern, path.Base(file)) && p.folders[path.Base(path.Dir(file))] && !strings.Contains(text, "?>")
	})
}

// isUnusedErrorPage reports whether a template is named after an error of which the run shows no sign.
func (p *process) isUnusedErrorPage(file string) bool {
	name := strings.ToLower(disk.Stem(file))
	status, _ := strconv.Atoi(name)
	if (status < 400 || status > 599) && !substr.ContainsAny(name, "error", "found", "forbidden") {
		return false
	}
	isExpected := slices.Contains(p.expected, name) || status == 0 && len(p.expected) > 0
	hasFailed := p.served >= 400 || p.tests == nil && p.run.Outcome.Code != 0 || p.run.Said("404", "ot found", "ot Found")
	return !isExpected && !hasFailed
}
