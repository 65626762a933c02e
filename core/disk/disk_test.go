package disk_test

import (
	"fmt"
	"io/fs"
	"path"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/portao-gate/portao/core/disk"
)

// memory shows a map of files to a View, and counts what is asked of it.
type memory struct {
	files fstest.MapFS
	asked int
	fail  error // returned by every Open and ReadDir, if set
}

func (m *memory) name(p string) string {
	m.asked++
	return path.Clean("./" + p)
}

func (m *memory) Lstat(p string) (fs.FileInfo, error) { return m.files.Lstat(m.name(p)) }
func (m *memory) Readlink(p string) (string, error)   { return m.files.ReadLink(m.name(p)) }

func (m *memory) ReadDir(p string) ([]fs.DirEntry, error) {
	if m.fail != nil {
		return nil, m.fail
	}
	return m.files.ReadDir(m.name(p))
}

func (m *memory) Open(p string) (disk.File, error) {
	if m.fail != nil {
		return nil, m.fail
	}
	file, err := m.files.Open(m.name(p))
	if err != nil {
		return nil, err
	}
	return file.(disk.File), nil
}

// view returns a view of files given as "name", "name=text" or "name->target".
func view(files ...string) (*disk.View, *memory) {
	m := &memory{files: fstest.MapFS{}}
	for _, file := range files {
		if name, target, isLink := strings.Cut(file, "->"); isLink {
			m.files[name] = &fstest.MapFile{Data: []byte(target), Mode: fs.ModeSymlink}
		} else {
			name, text, _ := strings.Cut(file, "=")
			m.files[name] = &fstest.MapFile{Data: []byte(text)}
		}
	}
	return disk.NewView(m, disk.Style{}), m
}

func expect(t *testing.T, want string, got ...any) {
	t.Helper()
	if text := strings.TrimSpace(fmt.Sprintln(got...)); text != want {
		t.Errorf("got %q, want %q", text, want)
	}
}

func TestOneSpellingForEachPath(t *testing.T) {
	unix := disk.Style{Home: "/home/u"}
	for name, want := range map[string]string{"a": "/p/a", "../a/./b/": "/a/b", "~": "/home/u", "~/a": "/home/u/a", "~a": "/p/~a", `a\b`: `/p/a\b`} {
		expect(t, want, unix.Abs("/p", name))
	}
	windows := disk.Style{Windows: true, FoldCase: true, Temp: "/c/Temp"}
	for name, want := range map[string]string{
		`C:\P\a.py`: `C:\P\a.py`, "c:/P/a.py": `C:\P\a.py`, "/C/P/a.py": `C:\P\a.py`, "/cygdrive/c/P": `C:\P`, `\\?\C:\P`: `C:\P`,
		`\\host\share\a`: `\\host\share\a`, `\\?\UNC\host\share`: `\\host\share`, "/tmp/a": `C:\Temp\a`, `sub\a`: `D:\p\sub\a`,
	} {
		expect(t, want, windows.Native(windows.Abs("/d/p", name)))
	}
}

func TestWithin(t *testing.T) {
	var exact disk.Style
	expect(t, "true true true false false", exact.Within("/a", "/a"), exact.Within("/a/", "/a/b"), exact.Within("/", "/a"), exact.Within("/a", "/ab"), exact.Within("/a", "/A/b"))
	inside, ok := disk.Style{FoldCase: true}.Rel("/a", "/A/B")
	expect(t, "B true", inside, ok)
}

func TestLinks(t *testing.T) {
	v, _ := view("p/real/a=text", "p/link->real", "p/chain->link/a", "p/loop->loop", "p/dangling->nowhere")
	expect(t, "/p/real/a /p/real/a /p/real/new /p/nowhere", v.Real("/p/link/a"), v.Real("/p/chain"), v.Real("/p/link/new"), v.Real("/p/dangling"))
	// A loop cannot be read, which is not the same as being gone.
	expect(t, "false false true", v.Exists("/p/loop"), v.Gone("/p/loop"), v.Gone("/p/dangling"))
}

func TestEachPathIsLookedUpOnce(t *testing.T) {
	v, m := view("p/a")
	for range 2 {
		v.Exists("/p/a")
		v.Exists("/p/gone/x/y")
	}
	expect(t, "4", m.asked) // /, /p, /p/a and /p/gone
}

func TestText(t *testing.T) {
	large := strings.Repeat("x", disk.MaxFileSize) + "end"
	v, _ := view("saved=\ufeffa\r\nb\r\n", "large=start"+large, "dir/a")
	text, ok := v.Text("/saved")
	expect(t, "a\nb\n true", text, ok)
	for _, name := range []string{"/large", "/dir", "/gone"} {
		_, ok := v.Text(name)
		expect(t, name+" false", name, ok)
	}

	ends, whole, err := v.Ends("/large", 5)
	expect(t, "start\nxxend false <nil>", ends, whole, err)
	var all strings.Builder
	err = v.Copy(&all, "/large")
	expect(t, "true <nil>", all.String() == "start"+large, err)
}

func TestImaginedFiles(t *testing.T) {
	v, _ := view("p/a=real")
	v.Imagine("/p/a", "imagined")
	v.Imagine("/p/b", "new")
	text, _ := v.Text("/p/a")
	onDisk, _, _ := v.Ends("/p/a", 100)
	expect(t, "imagined real true false [/p/a /p/b]", text, onDisk, v.IsFile("/p/b"), v.Exists("/p/b"), v.Files("/p"))
	v.Forget("/p/a")
	text, _ = v.Text("/p/a")
	expect(t, "real", text)
}

func TestWalk(t *testing.T) {
	v, _ := view("p/a", "p/src/b", "p/src/vendor/c", "p/.github/d", "p/node_modules/e", "p/.git/f", "p/vendor/node_modules/g")
	files, complete := v.Walk("/p", 100)
	expect(t, "[/p/a /p/src/b] true", files, complete)
	files, complete = v.Walk("/p/.github", 100)
	expect(t, "[/p/.github/d] true", files, complete)
	files, complete = v.Walk("/p", 6)
	expect(t, "[/p/a] false", files, complete)
	files, complete = v.WalkAll("/p", 100)
	expect(t, "[/p/a /p/src/b /p/.github/d /p/src/vendor/c /p/node_modules/e /p/vendor/node_modules/g] true", files, complete)
	files, complete = v.WalkAll("/p", 9)
	expect(t, "[/p/a /p/src/b /p/.github/d] true", files, complete)
}

func TestGlob(t *testing.T) {
	v, _ := view("p/a.js", "p/b.ts", "p/src/x/c.ts", "p/dist/d.ts", "p/app/[id]/e.ts", "p/app/i/f.ts")
	for pattern, want := range map[string]string{
		"*.{js,ts}": "[/p/a.js /p/b.ts]", "[!a].?s": "[/p/b.ts]", "src/**/*.ts": "[/p/src/x/c.ts]", "*/d.ts": "[/p/dist/d.ts]",
		"**/d.ts": "[]", "app/[id]/*": "[/p/app/[id]/e.ts]", "[a": "[]", "gone/*": "[]",
	} {
		expect(t, want, v.Glob("/p/"+pattern))
	}
}

func TestReadingStopsWhenTimeIsUp(t *testing.T) {
	for failure, exhausted := range map[error]string{disk.ErrLimit: "true", fs.ErrPermission: "false"} {
		v, m := view("p/a=text")
		m.fail = failure
		_, readable := v.Text("/p/a")
		_, _, err := v.Ends("/p/a", 1)
		expect(t, "false true "+exhausted, readable, err == failure, v.Exhausted())
	}
}

func TestListingAnswersAsLookupsDo(t *testing.T) {
	files := []string{"p/a.py=1", "p/Upper.py", "p/é.py", "p/dir/b.py", "p/link->dir", "p/broken->nowhere"}
	describe := func(v *disk.View, name string) string {
		info, err := v.Stat(name)
		return fmt.Sprint(v.IsFile(name), v.IsDir(name), v.Gone(name), v.Real(name), err == nil && info.Size() == 1)
	}
	for _, name := range strings.Fields("a.py Upper.py upper.py é.py dir dir/b.py link link/b.py broken absent absent/c.py a.py/d") {
		plain, _ := view(files...)
		listed, _ := view(files...)
		if _, err := listed.ReadDir("/p"); err != nil {
			t.Fatal(err)
		}
		if got, want := describe(listed, "/p/"+name), describe(plain, "/p/"+name); got != want {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
	}
}

func TestManyMissingNamesCostOneListing(t *testing.T) {
	v, m := view("p/a.py")
	for i := range 100 {
		v.Exists(fmt.Sprintf("/p/%d.py", i))
	}
	if m.asked > 10 {
		t.Errorf("asked the filesystem %d times", m.asked)
	}
	asked := m.asked
	if v.Exists("/p/A.py"); m.asked == asked {
		t.Error("a name in another letter case was not left to the filesystem")
	}
}
