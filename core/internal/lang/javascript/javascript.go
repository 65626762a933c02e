// Package javascript knows the runtimes, package managers, test runners and imports of JavaScript and TypeScript.
package javascript

import (
	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/evidence"
	"github.com/portao-gate/portao/core/internal/serve"
	"github.com/portao-gate/portao/core/internal/tool"
)

const extensions argv.Words = ".js .mjs .cjs .jsx .ts .tsx .mts .cts .vue .svelte .astro"

// Language is JavaScript and TypeScript.
var Language = tool.Language{
	Name:         "JavaScript and TypeScript",
	Extensions:   extensions,
	Manifests:    "package.json deno.json deno.jsonc",
	Dialect:      dialect,
	Outline:      outline,
	Functions:    functions,
	TypesOnly:    typesOnly,
	Failures:     readFailures,
	Interpreters: "node tsx ts-node bun deno npx",
	Versioned:    "node",
	Tests:        namedTests,
	Servers:      servers,
	UsualStarts:  usualStarts,
	AfterCall:    afterCall,
	Command:      installedCommand,
	Programs:     programs,
	Coverage:     istanbul,
}

var programs = []tool.Program{
	{Names: "node nodejs tsx ts-node ts-node-esm vite-node esno jiti babel-node nodemon ts-node-dev", Tool: tool.Does(node)},
	{Names: "deno", Tool: tool.Does(deno)},
	{Names: "jest", Tool: &jest},
	{Names: "vitest", Tool: &vitest},
	{Names: "mocha", Tool: &mocha},
	{Names: "playwright", Tool: &playwright},
	{Names: "ava", Tool: &ava},
	{Names: "jasmine", Tool: &jasmine},
	{Names: "tap", Tool: &tap},
	{Names: "vite", Tool: tool.Does(vite)},
	{Names: "next nuxt nuxi astro", Tool: tool.Does(pagedFramework)},
	{Names: "electron", Tool: tool.Does(electron)},
	{Names: "knex sequelize sequelize-cli", Tool: tool.Does(migrator)},
	{Names: "prisma", Tool: tool.Does(prisma)},
	{Names: "http-server live-server", Tool: tool.Does(fileServer)},
	{Names: "playwright-cli agent-browser", Tool: tool.Does(serve.Browser)},
	{Names: "rollup postcss tailwindcss drizzle-kit commitlint", Tool: tool.Spares(evidence.OnlyCompiled)},
	{Names: "remix react-scripts webpack wrangler nest ng cypress", Tool: tool.Does(jsFramework)},
	{Names: "tsc tsgo vue-tsc", Tool: tool.Does(tsc)},
	{Names: "esbuild tsup tsdown", Tool: tool.Does(bundler)},
	{Names: "npm pnpm yarn bun", Tool: tool.Does(packageManager)},
	{Names: "npx pnpx bunx", Tool: tool.Does(npx)},
	{Names: "turbo nx lerna", Tool: tool.Does(monorepoRunner)},
	{Names: "npm-run-all run-s run-p", Tool: tool.Does(runAll)},
	{Names: "fnm", Tool: tool.Wrapper{Needs: "exec", Valued: "--using"}},
	{Names: "volta", Tool: tool.Wrapper{Needs: "run", Valued: "--node --npm --pnpm --yarn --env"}},
	{Names: "corepack", Tool: tool.Wrapper{}},
	{Names: "c8 nyc", Tool: tool.Wrapper{Valued: coverageToolValued}},
	{Names: "eslint prettier biome oxlint stylelint dprint knip tsd standard xo", Tool: tool.Spares(evidence.OnlyChecked)},
	{Names: "svelte-check", Tool: tool.Does(svelteCheck)},
	{Names: "rimraf", Tool: tool.Spares(evidence.OnlyRead)},
}

const coverageToolValued argv.Words = "-r --reporter -x --exclude -n --include -e --extension -o --reports-dir --report-dir --require --src " +
	"--branches --functions --lines --statements -c --config --temp-directory --temp-dir --resolve --wrapper-length"

// isSource reports whether a file is in the language.
func isSource(file string) bool { return extensions.Has(disk.Ext(file)) }
