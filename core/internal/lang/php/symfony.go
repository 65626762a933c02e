package php

import (
	"path"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/scan"
	"github.com/portao-gate/portao/core/internal/substr"
)

// This file is what Symfony's kernel loads by convention.

// symfony returns that, given what has been loaded so far.
func (p *process) symfony() []string {
	isFound := func(file string) bool {
		return p.isCommand(file) && p.isCalledCommand(file) || p.calls.Requests.Any() && (p.isRequestedController(file) || p.isCalledOnRequests(file))
	}
	kernel := []string{p.run.Disk.First(p.project, "src/Kernel.php"), p.run.Disk.First(p.project, "config/bundles.php")}
	return slices.Concat(kernel, p.under("src", isFound), p.autowired())
}

func (p *process) isCommand(file string) bool {
	text, _ := p.run.Disk.Text(file)
	return strings.Contains(file, "/src/Command/") || substr.ContainsAny(text, `Console\Command`, "AsCommand")
}

// autowired returns the class that stands for each of the project's interfaces that is a parameter's type:
// the only one that implements it, or else those that services.yaml names.
func (p *process) autowired() (files []string) {
	implementers := map[string][]string{}
	for _, file := range p.run.TestFiles(p.project+"/src", p.run.Lang.Has) {
		text, _ := p.run.Disk.Text(file)
		_, list, _ := strings.Cut(text, " implements ")
		list, _, _ = strings.Cut(list, "{")
		for name := range strings.FieldsFuncSeq(list, func(r rune) bool { return !isInWord(r) }) {
			implementers[name] = append(implementers[name], file)
		}
	}
	services, _ := p.run.Disk.Text(p.project + "/config/services.yaml")
	for _, class := range p.injected {
		all := implementers[path.Base(class)]
		for _, file := range all {
			if p.autoloader.find(class) != "" && (len(all) == 1 || strings.Contains(services, `\`+disk.Stem(file))) {
				files = append(files, file)
			}
		}
	}
	return files
}

// isRequestedController reports whether a request may be for one of a file's #[Route('/path')]. The class's own is a prefix.
func (p *process) isRequestedController(file string) bool {
	if text, _ := p.run.Disk.Text(file); !strings.Contains(text, "Route(") {
		return false
	}
	inClass := false
	return p.anyToken(file, func(tokens scan.Tokens, i int) bool {
		inClass = inClass || tokens[i].Is("class") && !tokens.At(i-1).Is(":")
		isRoute := tokens.Spells(i-2, "Route", "(") || tokens.Spells(i-4, "Route", "(", "path", ":")
		if !isRoute || tokens[i].Kind != scan.Literal {
			return false
		}
		return p.calls.Requests.ReachEnd(tokens[i].Text) || !inClass && p.calls.Requests.Reach(tokens[i].Text)
	})
}

// isCalledOnRequests reports whether a file is one of the services that Symfony finds by their types: a listener to the kernel
// or to an event that has been named, a voter, or an extension of Twig.
func (p *process) isCalledOnRequests(file string) bool {
	text, _ := p.run.Disk.Text(file)
	if !substr.ContainsAny(text, "EventSubscriberInterface", "AsEventListener") {
		isVoter := strings.Contains(text, "extends Voter") && p.namesAny("IsGranted isGranted denyAccessUnlessGranted")
		return isVoter || substr.ContainsAny(text, "extends AbstractExtension", "#[AsTwigF") && p.calls.Named("render")
	}
	return strings.Contains(text, `HttpKernel\`) || p.anyToken(file, func(tokens scan.Tokens, i int) bool {
		return strings.HasSuffix(tokens[i].Text, "Event") && p.calls.Named(tokens[i].Text)
	})
}
