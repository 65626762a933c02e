package javascript

import (
	"path"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/evidence"
	"github.com/portao-gate/portao/core/internal/serve"
	"github.com/portao-gate/portao/core/internal/shell"
	"github.com/portao-gate/portao/core/internal/substr"
	"github.com/portao-gate/portao/core/internal/tool"
)

// A tool's config file is a program, which only that tool runs.

// configured is the tools that load NAME.config.js, or the like with another extension.
const configured argv.Words = "vite vitest jest playwright cypress eslint prettier stylelint next nuxt astro webpack " +
	"rollup tsup tsdown ava commitlint knip drizzle-kit postcss tailwindcss svelte-check"

// findConfig returns a tool's config file in dir, or "".
func findConfig(view *disk.View, dir, program string) string {
	stem := strings.NewReplacer("drizzle-kit", "drizzle", "tailwindcss", "tailwind", "svelte-check", "svelte").Replace(program)
	for _, name := range []string{stem + ".config", "." + stem + "rc"} {
		if file := view.First(dir, name+".js", name+".mjs", name+".cjs", name+".ts", name+".mts", name+".cts"); file != "" {
			return file
		}
	}
	return ""
}

// namedConfig returns the config file that a call's options name, or "".
func namedConfig(c *tool.Call) string {
	const options argv.Words = "--config --config-file -c"
	name := argv.Grammar{Valued: options}.Parse(c.Arguments).Value(options)
	if isSource(name) && (c.Name != "prettier" || strings.Contains(name, c.Name)) {
		return c.Path(name)
	}
	return ""
}

// afterCall adds what a tool runs beside its own work: its config, and the pages that browser tests open.
func afterCall(c *tool.Call) {
	if !configured.Has(c.Name) || c.IsServer() || argv.AnyIn(c.Arguments, argv.Informational+" -h -v install telemetry info --no-config") {
		return
	}
	if verb := argv.At(c.Arguments, 0); c.Name == "playwright" && verb != "test" {
		if verb == "screenshot" || verb == "pdf" {
			serve.Browser(c)
		}
		return
	}
	if c.Name == "playwright" || c.Name == "cypress" {
		browserTests(c)
	}
	c.Then(func(r *tool.Run) {
		if r.Done() {
			return
		}
		file, dir := configOf(c), c.Dir
		if !gotPastConfig(r, c.Name, file) {
			return
		}
		early := r.Unvetoed()
		if file != "" {
			runConfig(early, file)
			dir = path.Dir(file)
		}
		if argv.At(c.Arguments, 0) == "build" && !r.Said(buildErrors...) {
			runStyleConfigs(early, dir)
		}
		if babel := findConfig(r.Disk, dir, "babel"); babel != "" && c.Name == "jest" && r.Said("Tests:") {
			runConfig(early, babel)
		}
		early.Finish()
	})
}

// configOf returns the config file that a call loads, or "".
func configOf(c *tool.Call) string {
	if argv.AnyIn(c.Arguments, "--config --config-file") || namedConfig(c) != "" {
		return namedConfig(c)
	}
	for dir := range disk.Up(c.Dir) {
		file := findConfig(c.Disk, dir, c.Name)
		if file == "" && c.Name == "vitest" {
			file = findConfig(c.Disk, dir, "vite")
		}
		looksUp := argv.Words("eslint prettier stylelint vitest").Has(c.Name) || c.Name == "jest" && !c.Disk.IsFile(dir+"/package.json")
		if file != "" || !looksUp || dir == c.Root {
			return file
		}
	}
	return ""
}

// workDone is in the output of a tool that accepted its config, and then found fault with something else.
var workDone = tool.Marks{
	"%d problem", "Code style issues", "Test Files", "Test Suites:", "%d failed", "%d passed", "No tests found", "No test files found",
	"building for", "building client", "Creating an optimized", "ERROR in ", "compiled with", "svelte-check found",
}

// gotPastConfig reports whether a tool succeeded, showed that it got to work, or ended without a complaint.
func gotPastConfig(r *tool.Run, program, file string) bool {
	succeeded := r.Trace.ProvenSuccess(r.Step)
	switch {
	case succeeded == shell.Yes:
		return true
	case r.Failures().Broke(file), r.Said("failed to load config", "Failed to load "+program+".config"):
		r.Miss(file, evidence.FailedToLoad)
		return false
	case r.Shows(workDone):
		return true
	}
	return succeeded == shell.Maybe && r.Outcome.Ending == shell.Exited && !r.Said("rror", "ERR", "Oops", "nvalid", "not found", "Usage")
}

// runConfig loads a config file, and calls what it exports if that is a function.
func runConfig(r *tool.Run, file string) {
	j := newJavaScript(r, evidence.ToolConfig)
	if j.Script(file) {
		r.Ran(file, evidence.ToolConfig, "") // as with a file that is run directly, no other run could do more
		j.Enter(file, "default")
	}
}

// runStyleConfigs loads the config files that a bundler's plugins read once they compile a page.
func runStyleConfigs(r *tool.Run, dir string) {
	for _, program := range []string{"postcss", "tailwindcss", "svelte-check"} {
		if file := findConfig(r.Disk, dir, program); file != "" {
			runConfig(r, file)
		}
	}
}

// browserTests describes the pages that Playwright's or Cypress's tests open, on a server that Playwright may start itself.
func browserTests(c *tool.Call) {
	if argv.AnyIn(c.Arguments, argv.Listing+" open") {
		return
	}
	config := configOf(c)
	if command := setting(c.Project, config, "webServer", "command"); command != "" {
		c.Script(command, shell.Child{Dir: path.Dir(config), FromFile: true, Unchecked: true, Detached: true})
		for _, s := range c.InnerServers() {
			s.Brief = true
		}
	}
	serve.Script(c, func() (text, base string) {
		files, _ := c.Disk.Walk(c.ProjectDir(c.Dir), tool.MaxSearched)
		named := slices.DeleteFunc(slices.Clone(c.Arguments), func(arg string) bool { return !isJSTest(arg) && !strings.Contains(arg, ".cy.") })
		var sources []string
		for _, file := range files {
			namesFile := func(name string) bool { return strings.HasSuffix(file, path.Base(strings.Split(name, ":")[0])) }
			chosen := len(named) == 0 || slices.ContainsFunc(named, namesFile)
			if !chosen || !isJSTest(file) && !strings.Contains(file, ".cy.") {
				continue
			}
			if source, _ := c.Disk.Text(file); substr.ContainsAny(source, "playwright", "cy.") {
				sources = append(sources, source)
			}
		}
		base = setting(c.Project, config, "baseURL") + setting(c.Project, config, "baseUrl")
		if port := setting(c.Project, config, "webServer", "port"); base == "" {
			base = "localhost:" + port
		}
		return strings.Join(sources, "\n"), base
	})
}
