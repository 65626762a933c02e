package tool

// A program is one row of the table.
type program struct {
	names words
	tool  tool
}

// A tool describes a call of a program.
type tool interface{ describe(*call) }

// does is a tool that needs code of its own.
type does func(*call)

func (d does) describe(c *call) { d(c) }

// programs is every program that portao knows. Any other one runs nothing.
var programs = []program{
	// Utilities and editors.
	{"cat head tail tee sort uniq wc nl cut tr ls seq dirname basename realpath readlink which uname mktemp find " +
		"grep egrep rg mkdir rm touch chmod sleep", does(utility)},
	{"less more bat diff cmp file stat du df xxd od hexdump strings sha256sum sha1sum md5sum shasum jq yq tree " +
		"column comm paste fold rev tac date whoami id type ps pgrep kill pkill lsof tar zip unzip gzip " +
		"curl wget gh ln rmdir printenv nproc clear javap objdump nm ldd", spares(OnlyRead)},
	{"sed gsed perl awk gawk ed ex sd", does(streamEditor)},
	{"cp install rsync mv", does(copyOrMove)},
	{"dd", does(dd)},
	{"patch apply_patch", does(patch)},
	{"git", does(git)},

	// Checkers and installers.
	{"ruff black isort flake8 pylint mypy pyright basedpyright ty pyflakes pycodestyle bandit autopep8 yapf " +
		"eslint prettier biome oxlint stylelint dprint knip tsd vue-tsc svelte-check standard xo markdownlint " +
		"gofmt goimports gofumpt golangci-lint staticcheck govulncheck gosec revive rustfmt " +
		"shellcheck shfmt rubocop standardrb clang-format clang-tidy cppcheck checkstyle " +
		"pre-commit codespell actionlint hadolint yamllint", spares(OnlyChecked)},
	{"pip pip3 apt apt-get brew gem rustup rimraf", spares(OnlyRead)},

	// Wrappers.
	{"env cross-env", does(env)},
	{"timeout gtimeout", wrapper{valued: "-s --signal -k --kill-after", skip: 1, timed: true}},
	{"nice ionice", wrapper{valued: "-n --adjustment -c"}},
	{"nohup setsid unbuffer caffeinate chronic corepack winpty valgrind", wrapper{}},
	{"rtk", wrapper{optional: "proxy err test summary"}},
	{"watch", wrapper{valued: "-n --interval"}},
	{"stdbuf", wrapper{valued: "-i -o -e"}},
	{"time", wrapper{valued: "-f -o --format --output"}},
	{"sudo doas", wrapper{valued: "-u -g -p -D --user --group --chdir", chdir: "-D --chdir", inert: "-l -v -e"}},
	{"flock", wrapper{valued: "-w -E --timeout", skip: 1}},
	{"taskset", wrapper{skip: 1}},
	{"strace ltrace", wrapper{valued: "-o -e -s -p -E -u -P"}},
	{"xvfb-run", wrapper{valued: "-s -n -e -f -w --server-args"}},
	{"dotenv dotenvx", wrapper{valued: "-e -f -v -c", optional: "run"}},
	{"c8 nyc", wrapper{valued: "-r --reporter -x --exclude -n --include -o --reports-dir --require"}},
	{"uv", does(uv)},
	{"uvx", wrapper{valued: uvValued}},
	{"poetry pipenv pdm hatch rye pixi pipx", wrapper{needs: "run", valued: "-C --directory -P --project -e --environment --spec", chdir: "-C --directory", python: true}},
	{"conda mamba micromamba", wrapper{needs: "run", valued: "-n --name -p --prefix --cwd", chdir: "--cwd", python: true}},
	{"bundle bundler rbenv pyenv asdf", wrapper{needs: "exec"}},
	{"direnv", wrapper{needs: "exec", skip: 1}},
	{"nix nix-shell", does(nix)},
	{"xargs", does(xargs)},
	{"hyperfine concurrently", does(commandStrings)},

	// Shells and other interpreters, and their test runners.
	{"bash sh zsh dash ksh", does(posixShell)},
	{"source .", does(source)},
	{"bats", does(bats)},
	{"lua luajit php Rscript julia elixir swift kotlin pwsh papermill", does(otherInterpreter)},
	{"jupyter", does(jupyter)},
	{"python py pypy ipython", does(python)},
	{"pytest py.test", does(pytest)},
	{"coverage", does(coverage)},
	{"tox nox", does(tox)},
	{"django-admin", does(djangoAdmin)},
	{"uvicorn gunicorn hypercorn daphne flask streamlit fastapi", does(pythonServer)},
	{"node nodejs tsx ts-node ts-node-esm vite-node esno jiti babel-node nodemon ts-node-dev", does(node)},
	{"deno", does(deno)},
	{"jest vitest mocha ava tap jasmine playwright", does(jsTests)},
	{"vite next nuxt astro remix react-scripts webpack wrangler nest ng cypress", does(jsFramework)},
	{"ruby", does(ruby)},
	{"rspec", does(rspec)},
	{"rake rails", does(rake)},

	// Compilers and their runners.
	{"go richgo", does(goCommand)},
	{"gotestsum", does(gotestsum)},
	{"cargo", does(cargo)},
	{"rustc", does(rustc)},
	{"java", does(java)},
	{"javac", does(javac)},
	{"jar", does(jar)},
	{"mvn mvnw", does(maven)},
	{"gradle gradlew", does(gradle)},
	{"cc gcc g++ c++ clang clang++ ar", does(cc)},
	{"cmake", does(cmake)},
	{"ctest", does(ctest)},
	{"tsc tsgo", does(tsc)},
	{"esbuild tsup tsdown", does(bundler)},

	// Task runners.
	{"npm pnpm yarn bun", does(packageManager)},
	{"npx pnpx bunx", does(npx)},
	{"turbo nx lerna", does(monorepoRunner)},
	{"npm-run-all run-s run-p", does(runAll)},
	{"make gmake", does(gnuMake)},
	{"just", does(just)},
	{"mise", does(mise)},
	{"task go-task", does(taskfile)},
}

// spares is a tool that runs none of the files that it is given.
type spares Reason

func (s spares) describe(c *call) { c.spares(Reason(s)) }
