# install.cjs puts the native binary in this file's place. Where the package manager
# ran no scripts, this does so on its first run. It has no shebang on purpose: see mk/packages/npm.go.
self=$(readlink -f "$0")
package=${self%/bin/*}
for binary in "$package"/node_modules/@portao/*/bin/portao "$package"/../@portao/*/bin/portao; do
	if [ -x "$binary" ]; then
		ln -f "$binary" "$self" 2>/dev/null
		exec "$binary" "$@"
	fi
done
echo "portao: its binary is missing; install the package for this system too, such as @portao/linux-x64, or use portao-node" >&2
exit 1
