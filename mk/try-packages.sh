#!/bin/sh
# try-packages.sh DIST VERSION: installs each package outside the checkout, and demands a block and a pass of it.
set -eu
dist=$(cd "$1" && pwd)
version=$2
system=$(node -p 'process.platform + "-" + process.arch')
outside=$(mktemp -d)
trap 'rm -rf "$outside"' EXIT
cd "$outside"
mkdir "a project"
export CLAUDE_PROJECT_DIR="$outside/a project" CLAUDE_CONFIG_DIR="$outside/claude" XDG_STATE_HOME="$outside/state"

edit='{"session_id": "s", "hook_event_name": "PostToolUse", "tool_name": "Write", "tool_input": {"file_path": "a.py"}}'
run='{"session_id": "s", "hook_event_name": "PostToolUse", "tool_name": "Bash", "tool_input": {"command": "python3 a.py"}}'
stop='{"session_id": "s", "hook_event_name": "Stop"}'

fail() {
	echo "FAIL $*"
	exit 1
}

# gates HOOK...: the hook blocks on an unrun file, and passes once it has run.
gates() (
	cd "$CLAUDE_PROJECT_DIR"
	echo 'print(5)' >a.py
	echo "$edit" | "$@"
	echo "$stop" | "$@" | grep -q a.py || fail "$1 did not block"
	echo "$run" | "$@"
	echo "$stop" | "$@" | grep -q a.py && fail "$1 did not pass"
	echo "ok   ${1#"$outside/"}"
)

# native FILE: the command is the binary itself, with nothing that starts before it.
native() {
	cmp -s "$1" "$dist/../.cache/dist/$(go env GOHOSTOS)-$(go env GOHOSTARCH)" || fail "$1 is not the native binary"
	"$1" version | grep -q "portao $version " || fail "$1 has another version"
}

npm_install() { npm install --silent --offline --no-audit --no-fund "$@"; }
front=$dist/portao-$version.tgz
binary=$dist/portao-$system-$version.tgz

npm_install --global --prefix npm "$front" "$binary"
gates "$outside/npm/bin/portao" hook
native npm/bin/portao

npm_install --ignore-scripts --prefix no-scripts "$front" "$binary"
gates "$outside/no-scripts/node_modules/.bin/portao" hook
native no-scripts/node_modules/.bin/portao

npm_install --prefix library "$front"
gates "$outside/library/node_modules/.bin/portao-node" hook
NODE_PATH=$outside/library/node_modules \
	gates node -p 'require("portao").handle(fs.readFileSync(0)).reason ?? ""' | grep .

python3 -m venv venv
venv/bin/pip install --quiet --disable-pip-version-check --no-index --find-links "$dist" portao
gates "$outside/venv/bin/portao" hook
native venv/bin/portao
gates "$outside/venv/bin/portao-py" hook

cp -R "$dist/plugin" plugin
gates "$outside/plugin/bin/portao" plugin-hook Stop
