package php

import (
	"path"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/substr"
)

// This file is Laravel's views, and the components that they use.

// view returns the template of a name such as "pages.home".
func (p *process) view(name string) []string {
	p.calls.Name(quoted + name)
	name = "resources/views/" + strings.ReplaceAll(name, ".", "/")
	return []string{p.run.Disk.First(p.project, name+".blade.php", name+".php", name+"/index.blade.php")}
}

// templates returns the views, components and classes that a Blade template uses. It names the words that are not prose.
func (p *process) templates(file, text string) (files []string) {
	if !strings.HasSuffix(file, ".blade.php") {
		return nil
	}
	rest := text
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return r != '\\' && !isInWord(r) }) {
		before, after, _ := strings.Cut(rest, word)
		rest = after
		if substr.HasAnySuffix(before, "->", "::", "'", `"`, "@") || strings.HasPrefix(after, "(") {
			p.calls.Name(word)
		}
		if class := className(word); class != "" {
			files = append(files, p.class(class)...)
		}
	}
	for _, rest := range strings.Split(text, "@")[1:] {
		directive, arguments, _ := strings.Cut(rest, "(")
		directive, name := strings.TrimSpace(directive), leadingName(strings.TrimLeft(arguments, `'" `))
		if argv.Words("extends include includeIf component each").Has(directive) {
			files = append(files, p.view(name)...)
		} else if directive == "livewire" {
			files = append(files, p.livewire(name)...)
		}
	}
	for _, rest := range strings.Split(text, "<x-")[1:] {
		name := leadingName(rest)
		files = append(append(files, p.view("components."+name)...), p.component("App/View/Components", name)...)
	}
	for _, rest := range strings.Split(text, "<livewire:")[1:] {
		files = append(files, p.livewire(leadingName(rest))...)
	}
	return files
}

// component returns the class of one such as "forms.text-input" in a namespace.
func (p *process) component(namespace, name string) []string {
	for part := range strings.SplitSeq(name, ".") {
		namespace = path.Join(namespace, studly(part))
	}
	return p.class(namespace)
}

// livewire returns the class and the view of one of Livewire's components.
func (p *process) livewire(name string) []string {
	return slices.Concat(p.component("App/Livewire", name), p.component("App/Http/Livewire", name), p.view("livewire."+name))
}

// leadingName returns the name of a view or a component at the start of a text.
func leadingName(text string) string {
	return strings.TrimSuffix(text[:strings.IndexAny(text+" ", " \t\r\n'\">")], "/")
}

// studly turns "app-layout" into "AppLayout".
func studly(name string) (class string) {
	for part := range strings.SplitSeq(name, "-") {
		if part != "" {
			class += strings.ToUpper(part[:1]) + part[1:]
		}
	}
	return class
}
