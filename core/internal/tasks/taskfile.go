package tasks

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/manifest"
	"github.com/portao-gate/portao/core/internal/shell"
)

// TaskfileNames are the names of a Taskfile, in the order that Task tries them.
var TaskfileNames = []string{"Taskfile.yml", "taskfile.yml", "Taskfile.yaml", "taskfile.yaml", "Taskfile.dist.yml", "Taskfile.dist.yaml"}

type taskfileConfig struct {
	manifest.Value
	view      *disk.View
	file, dir string
	given     map[string]string // variables from the command line
	getenv    func(string) string
}

// readTaskfile reads a Taskfile. The variables are those of the command line, CLI_ARGS included.
func readTaskfile(view *disk.View, file string, vars map[string]string, getenv func(string) string) Tasks {
	root, _ := manifest.YAML(view, file)
	return &taskfileConfig{root, view, file, path.Dir(file), vars, getenv}
}

func (f *taskfileConfig) Open() bool { return false }

// Task takes arguments of the form NAME=value, as one task passes them to another.
func (f *taskfileConfig) Task(name string, args []string) (*Task, []string) {
	name = cmp.Or(name, "default")
	t := f.find(name)
	if !t.Exists() {
		return f.included(name, args), nil
	}
	expand := f.expander(t, args)
	task := &Task{Dir: f.view.Abs(f.dir, expand(t.Get("dir").Str())), Env: f.Get("env").Table(), Options: []string{"-e"}}
	maps.Copy(task.Env, t.Get("env").Table())
	task.Doubtful = t.Get("status").Exists() || t.Get("preconditions").Exists() || t.Get("platforms").Exists() || t.Get("if").Exists()
	call := func(v manifest.Value) []string {
		words := []string{cmp.Or(v.Str(), v.Get("task").Str())}
		for _, name := range v.Get("vars").Keys() {
			words = append(words, name+"="+expand(lookup(v.Get("vars").Table(), name)))
		}
		return words
	}
	for _, dependency := range t.Get("deps").List() {
		task.Steps = append(task.Steps, Step{Call: call(dependency), Parallel: true})
	}
	commands := append(t.Get("cmds").List(), t.Get("cmd").List()...)
	if len(t.Keys()) == 0 {
		commands = t.List()
	}
	for _, command := range commands {
		step := Step{Unchecked: command.Get("ignore_error").Is(true) || t.Get("ignore_error").Is(true)}
		if command.Get("task").Exists() {
			step.Call = call(command)
		} else if !command.Get("platforms").Exists() {
			step.Script = expand(cmp.Or(command.Str(), command.Get("cmd").Str()))
		}
		task.Steps = append(task.Steps, step)
	}
	return task, nil
}

// find returns the task with a name or an alias.
func (f *taskfileConfig) find(name string) manifest.Value {
	t := f.Get("tasks", name)
	for _, other := range f.Get("tasks").Keys() {
		if !t.Exists() && slices.Contains(f.Get("tasks", other, "aliases").Strings(), name) {
			t = f.Get("tasks", other)
		}
	}
	return t
}

// expander returns a function that fills in templates with a task's variables.
func (f *taskfileConfig) expander(t manifest.Value, args []string) func(text string) string {
	vars := map[string]string{"ROOT_DIR": f.dir, "TASKFILE_DIR": path.Dir(f.file), "exeExt": ""}
	expand := func(text string) string {
		return manifest.Substitute(text, "{{", "}}", func(expression string) string { return f.template(expression, vars) })
	}
	declare := func(table manifest.Value) {
		for range 2 { // the table's order is lost, and one variable may use another
			for _, name := range table.Keys() {
				vars[name] = expand(lookup(table.Table(), name))
			}
		}
	}
	declare(f.Get("vars"))
	maps.Copy(vars, f.given)
	for _, arg := range args {
		name, value, _ := strings.Cut(arg, "=")
		vars[name] = value
	}
	declare(t.Get("vars"))
	return expand
}

// included finds "name:task" in an included file.
func (f *taskfileConfig) included(name string, args []string) *Task {
	space, inner, nested := strings.Cut(name, ":")
	include := f.Get("includes", space)
	if !include.Exists() || !nested {
		return nil
	}
	file := f.view.Abs(path.Dir(f.file), cmp.Or(include.Str(), include.Get("taskfile").Str()))
	root, _ := manifest.YAML(f.view, cmp.Or(f.view.First(file, TaskfileNames...), file))
	task, _ := (&taskfileConfig{root, f.view, file, f.view.Abs(f.dir, include.Get("dir").Str()), f.given, f.getenv}).Task(inner, args)
	if task != nil {
		for _, step := range task.Steps {
			if len(step.Call) > 0 && strings.HasPrefix(step.Call[0], ":") {
				step.Call[0] = step.Call[0][1:]
			} else if len(step.Call) > 0 {
				step.Call[0] = space + ":" + step.Call[0]
			}
		}
	}
	return task
}

// template evaluates `.NAME`, `.NAME | default "x"` and `default "x" .NAME`.
func (f *taskfileConfig) template(expression string, vars map[string]string) string {
	name, fallback, piped := strings.Cut(expression, "|")
	if i := strings.LastIndex(expression, " ."); !piped && strings.HasPrefix(expression, "default ") && i > 0 {
		name, fallback = expression[i:], expression[:i]
	}
	name = strings.TrimSpace(name)
	value, known := vars[strings.TrimPrefix(name, ".")]
	if !known {
		value = f.getenv(strings.TrimPrefix(name, "."))
	}
	if fallback == "" && (known || strings.HasPrefix(name, ".") && !strings.Contains(name, " ")) {
		return value
	}
	if text, ok := unquote(strings.TrimPrefix(strings.TrimSpace(fallback), "default ")); ok {
		return cmp.Or(value, text)
	}
	return shell.Unknown
}
