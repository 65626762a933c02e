package php

import (
	"path"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/manifest"
	"github.com/portao-gate/portao/core/internal/shell"
	"github.com/portao-gate/portao/core/internal/tool"
)

func readComposer(view *disk.View, dir string) gjson.Result {
	text, _ := manifest.Text(view, dir+"/composer.json")
	return gjson.Parse(text)
}

// ownCommands are Composer's, which a script of the same name cannot replace.
const ownCommands argv.Words = "about archive audit browse bump check-platform-reqs clear-cache config create-project depends diagnose " +
	"dump-autoload dumpautoload fund global help home i info init install licenses list outdated prohibits r reinstall remove require " +
	"search self-update show status suggests u update upgrade validate why why-not"

func composer(c *tool.Call) {
	o := argv.Grammar{Valued: "-d --working-dir --timeout"}.Parse(c.Arguments)
	dir := path.Dir(c.Disk.Nearest(c.Folder(o.Value("-d --working-dir")), "composer.json"))
	name, args := argv.At(o.Operands, 0), argv.From(o.Operands, 1)
	if name == "run" || name == "run-script" {
		name, args = argv.At(args, 0), argv.From(args, 1)
	}
	if name == "" || ownCommands.Has(name) || o.Has(argv.Informational+" -h -V -l --list") {
		return
	}
	c.RefusesIf(`Command "`+name+`" is not defined`, `Script "`+name+`" is not defined`, "\" option does not exist")
	switch {
	case name == "exec":
		c.Exec(shell.Child{Args: args, Dir: dir})
	case dir == ".":
		c.JudgeByName(tool.Task{Name: name, Dir: c.Dir, Args: args})
	default:
		composerScript(c, tool.Task{Name: name, Dir: dir, Args: args})
	}
}

// composerScript follows one, which is a command or a list of them. Each gets the arguments, unless it says where they go.
func composerScript(c *tool.Call, task tool.Task) {
	body := readComposer(c.Disk, task.Dir).Get("scripts").Map()[task.Name]
	if !body.Exists() || !c.CountTask() {
		return
	}
	env := map[string]string{}
	c.Body(task.Dir+" composer "+task.Name, task, func() {
		for _, item := range body.Array() {
			command := withArguments(item.Str, task.Args)
			first, rest, _ := strings.Cut(command, " ")
			switch name, isOwn := strings.CutPrefix(first, "@"); {
			case first == "@putenv":
				variable, value, _ := strings.Cut(strings.TrimPrefix(item.Str, "@putenv "), "=")
				env[variable] = value
			case isOwn && name != "php" && name != "composer":
				composerScript(c, tool.Task{Name: name, Dir: task.Dir, Args: argv.SplitWords(rest)})
			case !strings.Contains(first, "::"): // a PHP callback
				c.Script(strings.TrimPrefix(command, "@"), shell.Child{Dir: task.Dir, Env: env, FromFile: true})
			}
		}
	})
}

func withArguments(command string, args []string) string {
	if strings.Contains(command, "@no_additional_args") {
		return strings.ReplaceAll(command, "@no_additional_args", "")
	}
	if strings.Contains(command, "@additional_args") {
		return strings.ReplaceAll(command, "@additional_args", shell.Join(args))
	}
	return strings.TrimSpace(command + " " + shell.Join(args))
}
