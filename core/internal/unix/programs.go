// Package unix knows the programs that belong to no language: utilities, editors, git and wrappers.
package unix

import (
	"github.com/portao-gate/portao/core/internal/evidence"
	"github.com/portao-gate/portao/core/internal/tool"
)

// Programs is the package's table.
var Programs = []tool.Program{
	{Names: "cat head tail tee sort uniq wc nl cut tr ls seq dirname basename realpath readlink uname mktemp " +
		"mkdir rm touch chmod sleep", Tool: tool.Does(utility)},
	{Names: "which", Tool: tool.Does(which)},
	{Names: "find", Tool: tool.Does(find)},
	{Names: "grep egrep rg", Tool: tool.Does(grep)},
	{Names: "less more bat diff cmp file stat du df xxd od hexdump strings sha256sum sha1sum md5sum shasum jq yq tree " +
		"column comm paste fold rev tac date whoami id type ps pgrep kill pkill lsof zip gzip " +
		"gh rmdir printenv nproc clear objdump nm ldd apt apt-get brew", Tool: tool.Spares(evidence.OnlyRead)},
	{Names: "sed gsed", Tool: tool.Does(sed)},
	{Names: "awk gawk", Tool: tool.Does(awk)},
	{Names: "perl", Tool: tool.Does(perl)},
	{Names: "ed ex vi vim nvim sd", Tool: tool.Does(editor)},
	{Names: "sponge truncate iconv", Tool: tool.Does(outputFile)},
	{Names: "ast-grep comby fastmod", Tool: tool.Does(codemod)},
	{Names: "tar gtar bsdtar", Tool: tool.Does(tar)},
	{Names: "unzip", Tool: tool.Does(unzip)},
	{Names: "ln", Tool: tool.Does(link)},
	{Names: "cp install rsync mv", Tool: tool.Does(copyOrMove)},
	{Names: "rename file-rename perl-rename mmv", Tool: tool.Does(rename)},
	{Names: "dd", Tool: tool.Does(dd)},
	{Names: "patch apply_patch", Tool: tool.Does(patch)},
	{Names: "git", Tool: tool.Does(git)},
	{Names: "markdownlint pre-commit codespell actionlint hadolint yamllint", Tool: tool.Spares(evidence.OnlyChecked)},
	{Names: "lua luajit Rscript julia elixir swift pwsh papermill", Tool: tool.Does(tool.PlainInterpreter)},

	// Wrappers.
	{Names: "env cross-env", Tool: tool.Does(env)},
	{Names: "timeout gtimeout", Tool: tool.Wrapper{Valued: "-s --signal -k --kill-after", Skip: 1, Timed: true}},
	{Names: "nice ionice", Tool: tool.Wrapper{Valued: "-n --adjustment -c"}},
	{Names: "nohup setsid unbuffer caffeinate chronic winpty valgrind", Tool: tool.Wrapper{}},
	{Names: "rtk", Tool: tool.Wrapper{Optional: "proxy err test summary"}},
	{Names: "watch", Tool: tool.Wrapper{Valued: "-n --interval"}},
	{Names: "stdbuf", Tool: tool.Wrapper{Valued: "-i -o -e"}},
	{Names: "time", Tool: tool.Wrapper{Valued: "-f -o --format --output"}},
	{Names: "sudo doas", Tool: tool.Wrapper{Valued: "-u -g -p -D --user --group --chdir", Chdir: "-D --chdir", Inert: "-l -v -e"}},
	{Names: "flock", Tool: tool.Wrapper{Valued: "-w -E --timeout", Skip: 1, Adjust: commandOption}},
	{Names: "taskset", Tool: tool.Wrapper{Skip: 1}},
	{Names: "strace ltrace", Tool: tool.Wrapper{Valued: "-o -e -s -p -E -u -P"}},
	{Names: "xvfb-run", Tool: tool.Wrapper{Valued: "-s -n -e -f -w --server-args"}},
	{Names: "dotenv dotenvx", Tool: tool.Wrapper{Valued: "-e -f -v -c", Optional: "run"}},
	{Names: "asdf", Tool: tool.Wrapper{Needs: "exec"}},
	{Names: "direnv", Tool: tool.Wrapper{Needs: "exec", Skip: 1}},
	{Names: "nix nix-shell", Tool: tool.Does(nix)},
	{Names: "xargs", Tool: tool.Does(xargs)},
	{Names: "hyperfine concurrently", Tool: tool.Does(commandStrings)},
}
