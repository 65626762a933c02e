package php

import (
	"path"
	"strings"

	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/scan"
)

// This file is Laravel's routes and views.

// routesAt returns the file of routes that the path at a token names, as in base_path('routes/web.php').
func (p *process) routesAt(s *source, i int) []string {
	file, _ := p.value(s, i, 0)
	file = p.run.Disk.Abs(p.dir, file)
	if p.isRoutes(file) && p.run.Disk.IsFile(file) {
		return []string{file}
	}
	return nil
}

func (p *process) isRoutes(file string) bool { return p.run.Disk.Within(p.project+"/routes", file) }

// verbs register a route, whose path is their first argument.
const verbs argv.Words = "get post put patch delete options any view resource apiResource singleton"

// unrouted marks the routes that no test asks for. Registering one loads neither its controller nor its view.
func (p *process) unrouted(s *source) []bool {
	tokens, marked := s.tokens, make([]bool, len(s.tokens))
	if !p.isRoutes(s.file) {
		return marked
	}
	type group struct {
		prefix string
		end    int
	}
	groups := []group{{end: len(tokens)}}
	for i := 0; i < len(tokens); i++ {
		for i > groups[len(groups)-1].end {
			groups = groups[:len(groups)-1]
		}
		if !tokens.At(i+1).Is("(") || tokens.At(i+2).Kind != scan.Literal {
			continue
		}
		route := scan.Extend(groups[len(groups)-1].prefix, "/"+tokens[i+2].Text)
		if tokens[i].Is("prefix") && len(groups) < maxCallDepth {
			groups = append(groups, group{route, tokens.Find(i, ";")})
		} else if verbs.Has(tokens[i].Text) {
			end := tokens.Find(i, ";")
			isAsked := p.calls.Requests.MayUse(tokens[i].Text) && p.isAskedFor(route, tokens[i:end])
			if isAsked {
				p.nameActions(tokens[i].Text)
			}
			for ; i < end; i++ {
				marked[i] = !isAsked
			}
		}
	}
	return marked
}

// nameActions names those of a route for a whole resource, by the verbs that may have been used.
func (p *process) nameActions(routeVerb string) {
	if !argv.Words("resource apiResource singleton").Has(routeVerb) {
		return
	}
	for _, pair := range strings.Fields("get:index get:show get:create get:edit post:store put:update patch:update delete:destroy") {
		if verb, action, _ := strings.Cut(pair, ":"); p.calls.Requests.MayUse(verb) {
			p.calls.Name(action)
		}
	}
}

// isAskedFor reports whether a test asks for a route by its path, or by the name that its statement gives it.
func (p *process) isAskedFor(route string, statement scan.Tokens) bool {
	for i := range statement {
		if statement.Spells(i, ">", "name", "(") && p.calls.Requests.Reach(statement.At(i+3).Text) {
			return true
		}
	}
	return p.calls.Requests.Reach(route)
}

// view returns the template of a name such as "pages.home".
func (p *process) view(name string) []string {
	name = "resources/views/" + strings.ReplaceAll(name, ".", "/")
	return []string{p.run.Disk.First(p.project, name+".blade.php", name+".php", name+"/index.blade.php")}
}

// templates returns the views, components and classes that a Blade template uses. Any of its words may call a function.
func (p *process) templates(file, text string) (files []string) {
	if !strings.HasSuffix(file, ".blade.php") {
		return nil
	}
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return r != '\\' && !isInWord(r) }) {
		p.calls.Name(word)
		if class := className(word); class != "" {
			files = append(files, p.class(class)...)
		}
	}
	for _, rest := range strings.Split(text, "@")[1:] {
		directive, arguments, _ := strings.Cut(rest, "(")
		if argv.Words("extends include includeIf component each").Has(strings.TrimSpace(directive)) {
			files = append(files, p.view(leadingName(strings.TrimLeft(arguments, `'" `)))...)
		}
	}
	for _, rest := range strings.Split(text, "<x-")[1:] {
		name, class := leadingName(rest), "App/View/Components"
		for part := range strings.SplitSeq(name, ".") {
			class = path.Join(class, studly(part))
		}
		files = append(append(files, p.view("components."+name)...), p.class(class)...)
	}
	return files
}

// leadingName returns the name of a view or a component at the start of a text.
func leadingName(text string) string { return text[:strings.IndexAny(text+" ", " \t\n'\">")] }

// studly turns "app-layout" into "AppLayout".
func studly(name string) (class string) {
	for part := range strings.SplitSeq(name, "-") {
		if part != "" {
			class += strings.ToUpper(part[:1]) + part[1:]
		}
	}
	return class
}
