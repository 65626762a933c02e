package main

import (
	"github.com/portao-gate/portao/core/agent"
	"github.com/portao-gate/portao/core/agent/claude"
)

// pluginPackages returns the Claude Code plugin, which is also its own marketplace, as a folder and as an archive.
func (r release) pluginPackages() tree {
	plugin := r.plugin()
	folder := name + "-plugin-" + r.version
	return merge(plugin.under("plugin"), tree{folder + ".zip": plugin.under(folder).zip()})
}

func (r release) plugin() tree {
	files := merge(r.papers, tree{
		".claude-plugin/plugin.json": jsonFile(object{
			"name": name, "version": r.version, "description": description,
			"author": object{"name": authors}, "license": license, "homepage": homepage,
		}),
		".claude-plugin/marketplace.json": jsonFile(object{
			"name": name, "owner": object{"name": authors}, "metadata": object{"description": description},
			"plugins": []object{{"name": name, "source": "./", "description": description}},
		}),
		"hooks/hooks.json": jsonFile(object{"hooks": pluginHooks()}),
		"bin/portao":       script("plugin/portao.sh"),
		"README.md":        {data: read("README.md")},
	})
	// One command serves every system: Windows adds .exe to it, and elsewhere it is a script that chooses a binary.
	for _, b := range r.binaries {
		switch {
		case b.name == "windows-amd64": // Windows on Arm runs it too
			files["bin/portao.exe"] = file{data: b.data, executable: true}
		case !b.isWindows():
			files["libexec/"+b.name+"/portao"] = file{data: b.data, executable: true}
		}
	}
	return files
}

// pluginHooks subscribes to the events that `portao init` registers. With "args", Claude Code starts no shell.
func pluginHooks() object {
	events := object{}
	for _, event := range claude.Agent.Settings.Events {
		group := object{"hooks": []object{{
			"type": "command", "command": "${CLAUDE_PLUGIN_ROOT}/bin/portao",
			"args": []string{"plugin-hook", event.Name}, "timeout": agent.TimeoutSeconds,
		}}}
		if matcher := event.Matcher(); matcher != "" {
			group["matcher"] = matcher
		}
		events[event.Name] = []object{group}
	}
	return events
}
