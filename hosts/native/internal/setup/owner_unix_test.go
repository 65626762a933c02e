//go:build unix

package setup

import (
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"testing"
)

func TestRootLeavesAPersonsFilesTheirs(t *testing.T) {
	const person = 1234
	target := saved(t, named("claude"), "{}")
	walk := func(visit func(name string)) {
		check(filepath.WalkDir(target.base, func(name string, _ fs.DirEntry, err error) error {
			visit(name)
			return err
		}))
	}
	walk(func(name string) {
		if os.Chown(name, person, person) != nil {
			t.Skip("needs root")
		}
	})
	install(target, standard)
	install(named("copilot").InProject(target.base), standard)
	walk(func(name string) {
		if stat := must(os.Stat(name)).Sys().(*syscall.Stat_t); stat.Uid != person || stat.Gid != person {
			t.Errorf("%s belongs to %d:%d", name, stat.Uid, stat.Gid)
		}
	})
}
