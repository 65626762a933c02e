#!/bin/sh
# Sends the hook the events that an agent would, in a scratch project: a block, and then a pass.
set -eu
portao=$(cd "$(dirname "$1")" && pwd)/$(basename "$1")
project=$(mktemp -d)
trap 'rm -rf "$project"' EXIT
cd "$project"

send() {
	echo "{\"session_id\": \"demo\", $1}" | CLAUDE_PROJECT_DIR=$project PORTAO='' XDG_STATE_HOME=$project/.state "$portao" hook --lang en
}
agent_runs() {
	printf '\nThe agent runs: %s\n' "$1"
	sh -c "$1" | sed 's/^/  /'
	send '"hook_event_name": "PostToolUse", "tool_name": "Bash", "tool_input": {"command": "'"$1"'"}'
}
agent_stops() {
	answer=$(send '"hook_event_name": "Stop"')
	printf 'The agent tries to end its turn.\n  %s\n' "${answer:-The gate lets it.}"
}

echo 'The agent writes calc.sh.'
echo 'echo $((2 + 3))' >calc.sh
send '"hook_event_name": "PostToolUse", "tool_name": "Write", "tool_input": {"file_path": "calc.sh"}'
agent_runs 'sh -n calc.sh && echo syntax ok'
agent_stops
test -n "$answer"
agent_runs 'sh calc.sh'
agent_stops
test -z "$answer"
