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
func (r *Ruby) bootRails(root string) {
	application, isRails := r.Disk.Text(root + "/config/application.rb")
	if !isRails {
		return
	}
	r.rails = root
	r.due = append(r.due, r.Disk.Glob(root+"/config/initializers/**/*.rb")...)
	environment := r.Disk.First(root, "config/environments/"+cmp.Or(r.environment, "development")+".rb")
	r.due = append(r.due, r.Disk.First(root, "config/routes.rb"), environment)
	settings, _ := r.Disk.Text(environment)
	eager := slices.ContainsFunc(strings.Split(settings, "\n"), tool.Marks{"config.eager_load = true$"}.Match)
	files, _ := r.Disk.Walk(root+"/app", tool.MaxListed)
	if substr.ContainsAny(application, "autoload_lib", "load_paths") {
		inLib, _ := r.Disk.Walk(root+"/lib", tool.MaxListed)
		files = append(files, inLib...)
	}
	for _, file := range files {
		if !isSource(file) {
			continue
		}
		if eager {
			r.due = append(r.due, file)
		}
		name := plain(disk.Stem(file))
		r.loadOn(byConstant+name, file)
		switch inside := strings.TrimPrefix(file, root+"/app/"); {
		case strings.HasPrefix(inside, "models/") && !strings.HasPrefix(inside, "models/concerns/"):
			r.loadOn(byRecord+singular(name), file)
		case strings.HasPrefix(inside, "controllers/") && strings.HasSuffix(name, "controller"):
			r.loadOn(byRequest+singular(strings.TrimSuffix(name, "controller")), file)
		case strings.HasPrefix(inside, "helpers/"):
			r.loadOn("ActionController", file) // every controller has every helper
		}
	}
	r.readRoutes(root)
}

// readRoutes lets a route such as `get "/about", to: "pages#about"` lead to its controller, whose name its address need not have.
func (r *Ruby) readRoutes(root string) {
	routes, _ := r.Disk.Text(root + "/config/routes.rb")
	for line := range strings.Lines(routes) {
		texts := scan.Strings(line, dialect)
		controller, _, isRoute := strings.Cut(argv.At(texts, len(texts)-1), "#")
		if !isRoute {
			continue
		}
		address, _, _ := strings.Cut(strings.TrimPrefix(texts[0], "/"), "/")
		file := r.Disk.First(root, "app/controllers/"+controller+"_controller.rb")
		if strings.HasPrefix(strings.TrimSpace(line), "root") {
			address = "root"
		}
		if file != "" && address != "" {
			r.loadOn(byRequest+singular(plain(address)), file)
		}
	}
}

// mentionForRails notes the constants, records and addresses that a statement names.
func (r *Ruby) mentionForRails(st scan.Tokens, inTests bool) {
	for i, t := range st {
		name := plain(t.Text)
		switch {
		case t.Kind == scan.Word && 'A' <= t.Text[0] && t.Text[0] <= 'Z':
			r.mention(byConstant + name)
			r.mention(byConstant + strings.TrimSuffix(name, "test")) // a test case finds its subject by its own name
		case t.Kind == scan.Word && (isSymbol(st, i) || inTests && st.Spells(i+1, "(", ":")):
			r.mention(byRecord + singular(name))
		case !inTests:
		case t.Kind == scan.Word && (strings.HasSuffix(t.Text, "_path") || strings.HasSuffix(t.Text, "_url")):
			// Any of its last words may be the resource, as in edit_admin_line_item_path.
			words := strings.Split(t.Text, "_")
			for from := range len(words) - 1 {
				r.mention(byRequest + singular(strings.Join(words[from:len(words)-1], "")))
			}
		case (t.Kind == scan.Literal || t.Kind == scan.Template) && strings.HasPrefix(t.Text, "/"):
			address, _, _ := strings.Cut(name, "?")
			if address == "/" && t.Kind == scan.Literal {
				address = "root"
			}
			for segment := range strings.SplitSeq(strings.TrimSuffix(address, path.Ext(address)), "/") {
				r.mention(byRequest + singular(segment))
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
