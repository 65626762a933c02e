//go:build unix

package hosts_test

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

// Opening a pipe would hang this test.
func TestPipesAndHugeFilesAreNotRead(t *testing.T) {
	plant := map[string]func(string){
		"pipe": func(name string) { syscall.Mkfifo(name, 0o666) },
		"huge": func(name string) {
			os.WriteFile(name, nil, 0o666)
			os.Truncate(name, 1<<36)
		},
	}
	for kind, create := range plant {
		for _, name := range []string{"mentor.config.json", "Makefile", "a.py", ".mentor/estado/s.json", ".mentor/estado/.gitignore", ".mentor/estado/faults.log"} {
			p := onDisk(t)
			os.MkdirAll(filepath.Dir(p.Path(name)), 0o777)
			create(p.Path(name))
			p.Host.Hook(nil, strings.NewReader("bad"), io.Discard, io.Discard)
			p.Edit("b.py")
			if p.Ran("make run; python3 a.py"); p.Stop() == "" {
				t.Errorf("a %s at %s switched the gate off", kind, name)
			}
		}
	}
}
