#!/bin/sh
# Starts the plugin's binary for this machine.
folder=${0%/*}
machine=$(uname -sm)
case $machine in
"Linux x86_64") binary=../libexec/linux-amd64/portao ;;
"Linux aarch64") binary=../libexec/linux-arm64/portao ;;
"Darwin x86_64") binary=../libexec/darwin-amd64/portao ;;
"Darwin arm64") binary=../libexec/darwin-arm64/portao ;;
MINGW* | MSYS* | CYGWIN*) binary=portao.exe ;;
*)
	echo "portao: the plugin has no binary for $machine; build one with \`go install\`" >&2
	exit 1 # Claude Code shows the line, and goes on
	;;
esac
exec "$folder/$binary" "$@"
