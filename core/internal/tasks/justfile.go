package tasks

import (
	"cmp"
	"maps"
	"path"
	"strings"

	"github.com/mattn/go-shellwords"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/manifest"
	"github.com/portao-gate/portao/core/internal/shell"
	"github.com/portao-gate/portao/core/internal/substr"
)

// Limits on a justfile: the files that it imports, the length of a value, and the operands of an expression.
const (
	maxJustfiles = 32
	maxJustValue = 4096
	maxOperands  = 16
)

type justRecipe struct {
	params     []string
	depends    string
	attributes string
	lines      []string
}

type justfile struct {
	dir, cwd   string
	vars       map[string]string
	exported   []string
	recipes    map[string]*justRecipe
	aliases    map[string]string
	first      string // the default recipe
	positional bool   // recipes get their arguments as $1 and on
	open       bool   // it has modules, whose recipes are not read
	files      int    // read so far
	getenv     func(string) string
}

// readJustfile reads a justfile for a command that runs in cwd, and overrides some of its variables.
func readJustfile(view *disk.View, file, cwd string, overrides map[string]string, getenv func(string) string) Tasks {
	j := &justfile{
		dir: path.Dir(file), cwd: cwd, vars: maps.Clone(overrides),
		recipes: map[string]*justRecipe{}, aliases: map[string]string{}, getenv: getenv,
	}
	j.read(view, file, overrides)
	return j
}

func (j *justfile) read(view *disk.View, file string, overrides map[string]string) {
	j.files++
	if j.files > maxJustfiles {
		return
	}
	text, _ := manifest.Text(view, file)
	var recipe *justRecipe
	attributes := ""
	for line := range strings.SplitSeq(strings.ReplaceAll(text, "\\\n", " "), "\n") {
		trimmed := strings.TrimSpace(line)
		left, right, assigns := strings.Cut(trimmed, ":=")
		names := strings.Fields(left)
		switch {
		case trimmed == "":
		case line[0] == ' ' || line[0] == '\t':
			if recipe != nil {
				recipe.lines = append(recipe.lines, line)
			}
		case line[0] == '#':
		case line[0] == '[':
			attributes = attributes[:min(len(attributes), maxJustValue)] + trimmed
		case strings.HasPrefix(line, "set working-directory"):
			j.dir = path.Join(j.dir, j.evaluate(right, nil))
		case strings.HasPrefix(line, "set "):
			j.positional = j.positional || strings.Contains(line, "positional-arguments") && !strings.Contains(line, "false")
		case len(names) == 2 && !assigns && strings.TrimSuffix(names[0], "?") == "import":
			name, _ := unquote(names[1])
			defer j.read(view, view.Abs(path.Dir(file), name), overrides) // later, since the first recipe is this file's
		case strings.HasPrefix(line, "mod "):
			j.open = true
		case assigns && len(names) == 2 && names[0] == "alias":
			j.aliases[names[1]] = strings.TrimSpace(right)
		case assigns && len(names) > 0:
			name := names[len(names)-1]
			if _, given := overrides[name]; !given {
				j.vars[name] = j.evaluate(right, j.vars)
			}
			if names[0] == "export" {
				j.exported = append(j.exported, name)
			}
		default:
			recipe, attributes = j.declare(trimmed, attributes), ""
		}
	}
}

func (j *justfile) declare(header, attributes string) *justRecipe {
	header, _, _ = strings.Cut(header, " #")
	colon := substr.IndexUnquoted(header, ':')
	words, err := (&shellwords.Parser{}).Parse(strings.TrimPrefix(header[:max(colon, 0)], "@"))
	if err != nil || len(words) == 0 {
		return nil
	}
	recipe := &justRecipe{params: words[1:], depends: header[colon+1:], attributes: attributes}
	if !strings.Contains(attributes, "windows") {
		j.recipes[words[0]], j.first = recipe, cmp.Or(j.first, words[0])
	}
	return recipe
}

// evaluate handles strings, variables, + and /, and the commonest functions.
func (j *justfile) evaluate(expression string, vars map[string]string) string {
	expression = strings.TrimSpace(expression)
	if text, ok := unquote(expression); ok {
		return text
	}
	for _, op := range [][2]string{{" + ", ""}, {" / ", "/"}} {
		if parts := strings.Split(expression, op[0]); len(parts) > 1 && len(parts) < maxOperands {
			for i, part := range parts {
				parts[i] = j.evaluate(part, vars)
			}
			if joined := strings.Join(parts, op[1]); len(joined) < maxJustValue {
				return joined
			}
			return shell.Unknown
		}
	}
	switch function, args, _ := strings.Cut(expression, "("); function {
	case "justfile_directory", "justfile_dir":
		return j.dir
	case "env", "env_var_or_default":
		name, fallback, _ := strings.Cut(strings.TrimSuffix(args, ")"), ",")
		if text, ok := unquote(strings.TrimSpace(fallback)); ok {
			return cmp.Or(j.getenv(strings.Trim(name, `"' `)), text)
		}
	}
	return lookup(vars, expression)
}

func (j *justfile) Open() bool { return j.open }

func (j *justfile) Task(name string, args []string) (*Task, []string) {
	recipe := j.recipes[cmp.Or(j.aliases[name], name, j.first)]
	if recipe == nil {
		return nil, nil
	}
	task, vars := &Task{Dir: j.dir, Env: map[string]string{}, Args: []string{name}}, maps.Clone(j.vars)
	for _, name := range j.exported {
		task.Env[name] = vars[name]
	}
	for _, param := range recipe.params {
		param, value, _ := strings.Cut(param, "=")
		taken := min(len(args), 1)
		if strings.HasPrefix(param, "*") || strings.HasPrefix(param, "+") {
			taken = len(args)
		}
		if taken > 0 {
			value = strings.Join(args[:taken], " ")
			task.Args = append(task.Args, args[:taken]...)
		}
		param, args = strings.TrimLeft(param, "*+$"), args[taken:]
		vars[param], task.Env[param] = value, value
	}
	if !j.positional && !strings.Contains(recipe.attributes, "positional-arguments") {
		task.Args = nil
	}
	if strings.Contains(recipe.attributes, "no-cd") {
		task.Dir = j.cwd
	} else if _, rest, ok := strings.Cut(recipe.attributes, "working-directory"); ok {
		rest, _, _ = strings.Cut(rest, "]")
		task.Dir = path.Join(j.dir, strings.Trim(rest, `:()"' `))
	}
	before, after, _ := strings.Cut(recipe.depends, "&&")
	task.Steps = append(append(j.calls(before, vars), j.body(recipe, vars)...), j.calls(after, vars)...)
	return task, args
}

// calls reads dependencies, as in `lint (test "unit")`.
func (j *justfile) calls(list string, vars map[string]string) (steps []Step) {
	for i, part := range strings.Split(strings.ReplaceAll(list, ")", "("), "(") {
		words := strings.Fields(part)
		if i%2 == 1 && len(words) > 0 {
			for n, word := range words[1:] {
				words[n+1] = j.evaluate(word, vars)
			}
			steps = append(steps, Step{Call: words})
			continue
		}
		for _, word := range words {
			steps = append(steps, Step{Call: []string{word}})
		}
	}
	return steps
}

func (j *justfile) body(recipe *justRecipe, vars map[string]string) (steps []Step) {
	expand := func(text string) string {
		return manifest.Substitute(text, "{{", "}}", func(expression string) string { return j.evaluate(expression, vars) })
	}
	for i, line := range recipe.lines {
		line = strings.TrimSpace(line)
		if i == 0 && strings.HasPrefix(line, "#!") {
			if !strings.Contains(line+" ", "sh ") {
				return []Step{{Script: shell.Unknown}}
			}
			return []Step{{Script: expand(strings.Join(recipe.lines, "\n"))}}
		}
		script := strings.TrimLeft(line, "@-")
		steps = append(steps, Step{Script: expand(script), Unchecked: strings.Contains(line[:len(line)-len(script)], "-")})
	}
	return steps
}
