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
	"github.com/portao-gate/portao/core/internal/substr"
)

var (
	miseConfigs = []string{
		"mise.local.toml", "mise.toml", ".mise.toml", "mise/config.toml", ".mise/config.toml",
		".config/mise.toml", ".config/mise/config.toml",
	}
	miseTaskDirs = []string{"mise-tasks", ".mise-tasks", "mise/tasks", ".mise/tasks", ".config/mise/tasks"}
)

// maxTaskFiles bounds the entries of a folder of tasks.
const maxTaskFiles = 1000

// miseTask is a task's table, or else its file. Root and config are those of the project that defines it.
type miseTask struct {
	manifest.Value
	root   string
	config manifest.Value
	file   string
}

type miseConfig struct {
	view   *disk.View
	cwd    string
	tasks  map[string]miseTask
	broken bool
}

// readMise reads the tasks that mise sees from a folder: in its configs and as files, at or above it.
func readMise(view *disk.View, dir string) Tasks {
	m := &miseConfig{view: view, cwd: dir, tasks: map[string]miseTask{}}
	for root := range disk.Up(dir) {
		var config manifest.Value
		for _, name := range miseConfigs {
			if file := view.First(root, name); file != "" {
				var ok bool
				config, ok = manifest.TOML(view, file)
				m.broken = m.broken || !ok
				for _, name := range config.Get("tasks").Keys() {
					m.add(name, miseTask{Value: config.Get("tasks", name), root: root, config: config})
				}
			}
		}
		for _, folder := range slices.Concat(config.Get("task_config", "includes").Strings(), miseTaskDirs) {
			files, _ := view.Walk(path.Join(root, folder), maxTaskFiles)
			for _, file := range files {
				name, _ := view.Rel(path.Join(root, folder), strings.TrimSuffix(file, path.Ext(file)))
				m.add(strings.TrimSuffix(strings.ReplaceAll(name, "/", ":"), ":_default"), miseTask{root: root, config: config, file: file})
			}
		}
	}
	return m
}

func (m *miseConfig) add(name string, task miseTask) {
	for _, name := range append(task.Get("alias").Strings(), name) {
		if _, nearer := m.tasks[name]; !nearer {
			m.tasks[name] = task
		}
	}
}

func (m *miseConfig) Open() bool { return !m.broken && len(m.tasks) == 0 }

func (m *miseConfig) Task(name string, args []string) (*Task, []string) {
	if strings.Contains(name, "*") {
		all := &Task{}
		for _, other := range slices.Sorted(maps.Keys(m.tasks)) {
			if disk.Match(name, other) && !strings.Contains(other, "*") {
				all.Steps = append(all.Steps, Step{Call: []string{other}, Parallel: true})
			}
		}
		return all, nil
	}
	t, ok := m.tasks[cmp.Or(name, "default")]
	if !ok || m.broken {
		return nil, nil
	}
	if t.file != "" {
		t.Value = m.header(t.file)
	}
	return m.build(t, name, args), nil
}

// expand fills in a task's templates, and reports whether one of them takes its arguments.
func (m *miseConfig) expand(t miseTask, text string, args []string) (expanded string, usesArgs bool) {
	expanded = manifest.Substitute(text, "{{", "}}", func(expression string) string {
		usesArgs = usesArgs || substr.HasAnyPrefix(expression, "arg(", "usage.")
		if name, ok := strings.CutPrefix(expression, "vars."); ok {
			return lookup(t.config.Get("vars").Table(), name)
		}
		if strings.HasPrefix(expression, "arg(") && len(args) > 0 {
			return shell.Join(args)
		}
		return lookup(map[string]string{"config_root": t.root, "cwd": m.cwd}, expression)
	})
	return expanded, usesArgs
}

// build returns a task's steps. Unless a template takes the arguments, they go to its last script.
func (m *miseConfig) build(t miseTask, name string, args []string) *Task {
	dir, argsTaken := m.expand(t, t.Get("dir").Str(), args)
	task := &Task{Dir: m.view.Abs(t.root, dir), Options: []string{"-e"}, Env: t.config.Get("env").Table()}
	maps.Copy(task.Env, t.Get("env").Table())
	task.Env["MISE_PROJECT_ROOT"], task.Env["MISE_CONFIG_ROOT"] = t.root, t.root
	depends, scripts := t.Get("depends").Strings(), t.Get("run").List()
	if !t.Get("run").Exists() && len(t.Keys()) == 0 {
		scripts = t.List()
	}
	if file := cmp.Or(t.file, m.view.First(t.root, t.Get("file").Str())); file != "" {
		scripts = []manifest.Value{manifest.ValueOf(shell.Quote(file))}
	}
	for _, other := range depends {
		task.Steps = append(task.Steps, Step{Call: strings.Fields(other), Parallel: true})
	}
	for i, script := range scripts {
		text, usesArgs := m.expand(t, script.Str(), args)
		argsTaken = argsTaken || usesArgs
		step := Step{Script: text, Call: script.Get("task").Strings()}
		if first, _, _ := strings.Cut(strings.TrimSpace(step.Script), "\n"); strings.HasPrefix(first, "#!") {
			task.Args = append([]string{name}, args...)
			if !strings.HasSuffix(first, "sh") {
				step.Script = shell.Unknown
			}
		} else if i == len(scripts)-1 && !argsTaken && step.Script != "" && !t.Get("usage").Exists() {
			step.Script = strings.TrimSpace(step.Script) + " " + shell.Join(args)
		}
		task.Steps = append(task.Steps, step)
	}
	for _, other := range t.Get("depends_post").Strings() {
		task.Steps = append(task.Steps, Step{Call: strings.Fields(other)})
	}
	return task
}

// header reads a file task's settings, which are TOML behind "#MISE ".
func (m *miseConfig) header(file string) manifest.Value {
	text, _ := manifest.Text(m.view, file)
	var settings strings.Builder
	for line := range strings.Lines(text) {
		if _, setting, ok := strings.Cut(strings.Replace(line, "[MISE]", "MISE", 1), "MISE "); ok && line[0] == '#' {
			settings.WriteString(setting)
		}
	}
	header, _ := manifest.ParseTOML(settings.String())
	return header
}
