package ruby

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/scan"
	"github.com/portao-gate/portao/core/internal/substr"
	"github.com/portao-gate/portao/core/internal/tool"
)

// Rails loads a file when its constant is first used. The constants' names are kept in lower case and
// without underscores, behind one of these leads, which also tell how the file may be asked for.
const (
	byConstant = "constant "
	byRecord   = "record " // a model, which a factory, a fixture or an association may name
	byRequest  = "route "  // a controller
)

func plain(name string) string { return strings.ToLower(strings.ReplaceAll(name, "_", "")) }

// bootRails loads what an application does at its start, and lets the rest wait for its names.
func (p *process) bootRails(root string) {
	application, isRails := p.Disk.Text(root + "/config/application.rb")
	if !isRails {
		return
	}
	p.rails = root
	p.due = append(p.due, p.Disk.Glob(root+"/config/initializers/**/*.rb")...)
	environment := p.Disk.First(root, "config/environments/"+cmp.Or(p.environment, "development")+".rb")
	p.due = append(p.due, p.Disk.First(root, "config/routes.rb"), environment)
	settings, _ := p.Disk.Text(environment)
	eager := slices.ContainsFunc(strings.Split(settings, "\n"), tool.Marks{"config.eager_load = true$"}.Match)
	files := p.sourcesIn(root + "/app")
	if substr.ContainsAny(application, "autoload_lib", "load_paths") {
		files = append(files, p.sourcesIn(root+"/lib")...)
	}
	if eager {
		p.due = append(p.due, files...)
	}
	p.awaitApplication(root, files)
	p.readRoutes(root)
}

// awaitApplication has the files of an application or an engine wait for their names.
func (p *process) awaitApplication(root string, files []string) {
	for _, file := range files {
		name := plain(disk.Stem(file))
		p.loadOn(byConstant+name, file)
		switch inside := strings.TrimPrefix(file, root+"/app/"); {
		case strings.HasPrefix(inside, "models/") && !strings.HasPrefix(inside, "models/concerns/"):
			p.loadOn(byRecord+singular(name), file)
		case strings.HasPrefix(inside, "controllers/") && strings.HasSuffix(name, "controller"):
			p.loadOn(byRequest+singular(strings.TrimSuffix(name, "controller")), file)
		case strings.HasPrefix(inside, "helpers/"):
			p.loadOn("ActionController", file) // every controller has every helper
		}
	}
}

// readRoutes lets a route such as `get "/about", to: "pages#about"` lead to its controller, whose name its address need not have.
func (p *process) readRoutes(root string) {
	routes, _ := p.Disk.Text(root + "/config/routes.rb")
	for line := range strings.Lines(routes) {
		texts := scan.Strings(line, dialect)
		controller, _, isRoute := strings.Cut(argv.At(texts, len(texts)-1), "#")
		if !isRoute {
			continue
		}
		address, _, _ := strings.Cut(strings.TrimPrefix(texts[0], "/"), "/")
		file := p.Disk.First(root, "app/controllers/"+controller+"_controller.rb")
		if strings.HasPrefix(strings.TrimSpace(line), "root") {
			address = "root"
		}
		if file != "" && address != "" {
			p.loadOn(byRequest+singular(plain(address)), file)
		}
	}
}

// mentionForRails notes the constants, records and addresses that a statement names.
func (p *process) mentionForRails(st scan.Tokens, inTests bool) {
	for i, t := range st {
		name := plain(t.Text)
		switch {
		case t.Kind == scan.Word && substr.IsCapitalised(t.Text):
			p.mention(byConstant + name)
			p.mention(byConstant + strings.TrimSuffix(name, "test")) // a test case finds its subject by its own name
		case t.Kind == scan.Word && (isSymbol(st, i) || inTests && st.Spells(i+1, "(", ":")):
			p.mention(byRecord + singular(name))
		case !inTests:
		case t.Kind == scan.Word && (strings.HasSuffix(t.Text, "_path") || strings.HasSuffix(t.Text, "_url")):
			// Any of its last words may be the resource, as in edit_admin_line_item_path.
			words := strings.Split(t.Text, "_")
			for from := range len(words) - 1 {
				p.mention(byRequest + singular(strings.Join(words[from:len(words)-1], "")))
			}
		case t.IsString() && strings.HasPrefix(t.Text, "/"):
			address, _, _ := strings.Cut(name, "?")
			if address == "/" && t.Kind == scan.Literal {
				address = "root"
			}
			for segment := range strings.SplitSeq(strings.TrimSuffix(address, path.Ext(address)), "/") {
				p.mention(byRequest + singular(segment))
			}
		}
	}
}

// singular gives a regular noun and its plural one form.
func singular(noun string) string {
	if stem, found := strings.CutSuffix(noun, "ies"); found {
		return stem + "y"
	}
	return strings.TrimRight(noun, "es")
}

// isSymbol reports whether the word at i is written as :name, and not as Scope::name.
func isSymbol(st scan.Tokens, i int) bool {
	return st.At(i-1).Is(":") && st[i].Glued && !st.At(i-2).Is(":")
}
