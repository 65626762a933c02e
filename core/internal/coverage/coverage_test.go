package coverage_test

import (
	"errors"
	"os"
	"path"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"github.com/spf13/afero"

	"github.com/portao-gate/portao/core/disk"
	. "github.com/portao-gate/portao/core/internal/coverage"
	"github.com/portao-gate/portao/hosts/aferofs"
)

// source is a file of testdata/sources.txtar, with its functions in order.
type source struct {
	file      string
	counting  Counting
	functions []Span
}

func span(first, body, last int) Span { return Span{First: first, Body: body, Last: last} }

var (
	compiled = []Span{span(1, 2, 3), span(5, 6, 7), span(9, 0, 9), span(10, 0, 10)}

	inC    = source{"calc.c", Compiled, compiled}
	inGo   = source{"calc/calc.go", Compiled, []Span{span(3, 4, 5), span(7, 8, 9), span(11, 0, 11), span(12, 0, 12)}}
	inJava = source{"src/main/java/shop/Calc.java", Compiled, []Span{span(4, 5, 6), span(8, 9, 10), span(12, 0, 12), span(13, 0, 13)}}
	inJS   = source{"src/calc.js", Enclosed, append(compiled[:4:4], span(13, 14, 15), span(17, 20, 23))}
	inPHP  = source{"src/calc.php", Enclosed, []Span{span(2, 3, 4), span(6, 7, 8), span(11, 12, 13), span(15, 16, 17)}}
	inPy   = source{"src/shop/calc.py", Indented, []Span{span(4, 5, 5), span(8, 9, 10), span(13, 0, 13), span(14, 0, 14), span(18, 19, 19), span(21, 26, 26)}}

	idleJS = source{"src/idle.js", Enclosed, []Span{span(1, 2, 3)}}
	idlePy = source{"src/shop/idle.py", Indented, []Span{span(1, 2, 2)}}
)

// recorded gives, for each function, + if the report shows it entered, - if not, and ? if it cannot tell.
var recorded = []struct {
	report string
	source source
	want   string
}{
	{"go.profile", inGo, "+-+-"},
	{"gcov.info", inC, "+-+-"},
	{"gcovr.xml", inC, "+-+-"},
	{"jacoco.xml", inJava, "+-+-"},
	{"phpunit.clover.xml", inPHP, "+-+-"},
	{"phpunit.cobertura.xml", inPHP, "+-+-"},
	{"coverage-py.xml", inPy, "+-??+-"},
	{"pytest.xml", inPy, "+-??+-"},
	{"pytest.info", inPy, "+-??+-"},
	{"pytest.json", inPy, "+-??+-"},
	{"pytest.xml", idlePy, "-"},
	{"node20.info", inJS, "+-+-+-"},
	{"bun.info", inJS, "+-??+-"},
	{"deno.info", inJS, "+-+-+-"},
	{"c8.json", inJS, "+-+-+-"},
	{"c8.info", inJS, "+-+-+-"},
	{"c8.cobertura.xml", inJS, "+-+-+-"},
	{"c8.clover.xml", inJS, "+-??+-"},
	{"c8.json", idleJS, "-"},
	{"jest.json", inJS, "+-+-+-"},
	{"jest.info", inJS, "+-+-+-"},
	{"jest.cobertura.xml", inJS, "+-+-+-"},
	{"jest.clover.xml", inJS, "+-??+-"},
	{"vitest3.json", inJS, "+-+-+-"},
	{"vitest3.info", inJS, "+-+-+-"},
	{"vitest3.info", idleJS, "-"},
	{"vitest4.json", inJS, "+-+-+-"},
	{"vitest4.info", inJS, "+-+-+-"},
}

func fixture(t testing.TB, name string) string {
	text, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// project returns a disk with the fixtures' sources under /project, and some more files.
func project(t testing.TB, style disk.Style, more ...string) *disk.View {
	files := afero.NewMemMapFs()
	for _, file := range txtar.Parse([]byte(fixture(t, "sources.txtar"))).Files {
		afero.WriteFile(files, "/project/"+file.Name, file.Data, 0o644)
	}
	for _, name := range more {
		afero.WriteFile(files, name, []byte("package shop;\n"), 0o644)
	}
	return disk.NewView(aferofs.Files{Fs: files}, style)
}

func (s source) answers(view *disk.View, report string) (string, error) {
	file := path.Join("/project", s.file)
	read, err := Read(strings.NewReader(report), int64(len(report)), NewLocator(view, "/project", "/project", "/project/coverage/report", []string{file}))
	if read[file] == nil {
		return "", err
	}
	answers := ""
	for _, function := range s.functions {
		answers += string("?-+"[read[file].Entered(function, s.counting)])
	}
	return answers, err
}

func TestRealReports(t *testing.T) {
	view := project(t, disk.Style{})
	for _, c := range recorded {
		text := fixture(t, c.report)
		asOnWindows := "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n")
		for _, report := range []string{text, asOnWindows} {
			got, err := c.source.answers(view, report)
			if got != c.want || err != nil {
				t.Errorf("%s of %s: %q, %v; want %q", c.report, c.source.file, got, err, c.want)
			}
		}
	}
}

// A report that is still being written may end anywhere. It may then say less, but nothing else.
func TestCutReportsSayNothingWrong(t *testing.T) {
	view := project(t, disk.Style{})
	for _, c := range recorded {
		text := strings.TrimSpace(fixture(t, c.report))
		for size := len(text) - 1; size > 0; size -= 7 {
			got, _ := c.source.answers(view, text[:size])
			endsAtRecord := strings.HasSuffix(strings.TrimSpace(text[:size]), "end_of_record") || strings.HasSuffix(text[:size], "\nTN:\n") ||
				c.report == "go.profile" && text[size-1] == '\n'
			if got != "" && !endsAtRecord {
				t.Fatalf("%s cut at %d says %q", c.report, size, got)
			}
		}
	}
}

// everything wants every file, under the name that the report gives it.
type everything struct{}

func (everything) File(name Name) string { return name.Path }

func read(text string) (Report, error) {
	return Read(strings.NewReader(text), int64(len(text)), everything{})
}

func TestRefusals(t *testing.T) {
	var manyLines strings.Builder
	for i := range MaxCounts + 1 {
		manyLines.WriteString("DA:" + strconv.Itoa(i) + ",1\n")
	}
	for _, c := range []struct {
		text string
		want error
	}{
		{"", ErrFormat},
		{"PASS\n", ErrFormat},
		{"<testsuites></testsuites>", ErrFormat},
		{"mode: set\na.go:x.1,2.2 1 1\n", ErrBroken},
		{"mode: set\npanic\n", ErrBroken},
		{"SF:a.js\nDA:1,many\nend_of_record\n", ErrBroken},
		{"SF:a.js\nDA:1,1\nSF:b.js\nend_of_record\n", ErrBroken},
		{"SF:" + strings.Repeat("a", MaxToken) + "\nend_of_record\n", ErrBroken},
		{"SF:a.js\n" + manyLines.String() + "end_of_record\n", ErrTooLarge},
		{`{"a.js": {"lines": {"total": 3}}}`, ErrFormat},
		{`{"a.js": {"statementMap": {"0": {"start": {"line": 1}}}, "s": {}, "fnMap": {}}}`, ErrBroken},
		{`{"meta": ` + strings.Repeat("[", 1<<20) + "}", ErrBroken},
		{`<coverage><class filename="a.py"><line number="1"/></class></coverage>`, ErrBroken},
	} {
		report, err := read(c.text)
		if report != nil || !errors.Is(err, c.want) {
			t.Errorf("%.60q: %v, want %v", c.text, err, c.want)
		}
	}
	if _, err := Read(nil, MaxSize+1, nil); err != ErrTooLarge {
		t.Errorf("past the size limit: %v", err)
	}
}

func TestEntered(t *testing.T) {
	for _, c := range []struct {
		why, records string
		function     Span
		want         Answer
	}{
		{"V8 counts the first and last lines of a callback at load", "DA:1,1 DA:2,0 DA:3,1", span(1, 2, 3), Missed},
		{"an inner function does not speak for the outer", "FN:2,inner FNDA:0,inner DA:2,1", span(1, 2, 4), Hit},
		{"nor does the next one", "FN:1,a FN:3,b FNDA:0,a FNDA:1,b", span(1, 2, 3), Missed},
		{"names repeat", "FN:1,new FN:5,new FNDA:1,new FNDA:0,new", span(5, 6, 7), Missed},
		{"runs add up", "DA:2,1 end_of_record SF:a DA:2,0", span(1, 2, 3), Hit},
		{"a hit on a shared line may be the other function's", "FN:1,a FN:1,b FNDA:1,a FNDA:0,b DA:1,1", Span{First: 1, Last: 1, Shared: true}, Unknown},
		{"the function is excluded", "DA:9,1", span(1, 2, 3), Unknown},
		{"a large count", "DA:2,1e+21", span(1, 2, 3), Hit},
	} {
		report, err := read("SF:a\n" + strings.ReplaceAll(c.records, " ", "\n") + "\nend_of_record")
		if err != nil || report["a"].Entered(c.function, Enclosed) != c.want {
			t.Errorf("%s: %v, want answer %d", c.why, err, c.want)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, c := range recorded {
		f.Add(fixture(f, c.report))
	}
	view := project(f, disk.Style{})
	f.Fuzz(func(t *testing.T, text string) {
		report, err := read(text)
		if (report == nil) == (err == nil) {
			t.Fatalf("report %v with error %v", report, err)
		}
		for _, s := range []source{inGo, inJS, inPy, inJava} {
			s.answers(view, text)
		}
	})
}

// BenchmarkRead reads about 10 MB in each format, none of which is wanted.
func BenchmarkRead(b *testing.B) {
	locator := NewLocator(project(b, disk.Style{}), "/project", "/project", "/project/report", []string{"/project/other.c"})
	for _, c := range [][3]string{{"go.profile", "\n", ""}, {"jest.info", "\n", ""}, {"pytest.xml", "<packages>", "</packages>"}, {"c8.json", "{", "\n}"}} {
		head, body, _ := strings.Cut(fixture(b, c[0]), c[1])
		tail := ""
		if c[2] != "" {
			body, tail, _ = strings.Cut(body, c[2])
		}
		text := head + c[1] + strings.Repeat(body, 10<<20/len(body)) + c[2] + tail
		b.Run(c[0], func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				if _, err := Read(strings.NewReader(text), int64(len(text)), locator); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
