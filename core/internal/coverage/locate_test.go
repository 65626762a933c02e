package coverage_test

import (
	"testing"

	"github.com/portao-gate/portao/core/disk"
	. "github.com/portao-gate/portao/core/internal/coverage"
)

func TestLocator(t *testing.T) {
	view := project(t, disk.Style{}, "/project/web/src/calc.js", "/project/lib/calc.py", "/project/my app/a.js", "/elsewhere/src/calc.js",
		"/project/api/pom.xml", "/project/api/src/Calc.kt", "/project/cli/pom.xml")
	for _, c := range []struct {
		report string
		name   Name
		file   string
		want   bool
	}{
		{"coverage/lcov.info", Name{Path: "src/calc.js"}, "src/calc.js", true},
		{"coverage/lcov.info", Name{Path: `.\src\calc.js`}, "src/calc.js", true},
		{"coverage/lcov.info", Name{Path: "src/calc.js"}, "web/src/calc.js", false},
		{"web/coverage/lcov.info", Name{Path: "src/calc.js"}, "web/src/calc.js", true},
		{"web/coverage/lcov.info", Name{Path: "src/calc.js"}, "src/calc.js", false},
		{"../tmp/lcov.info", Name{Path: "src/calc.js"}, "src/calc.js", true},
		{"lcov.info", Name{Path: "file:///project/my%20app/a.js"}, "my app/a.js", true},
		{"lcov.info", Name{Path: "/elsewhere/src/calc.js"}, "src/calc.js", false},
		{"lcov.info", Name{Path: "/usr/src/app/src/calc.js"}, "src/calc.js", true},
		{"lcov.info", Name{Path: "/app/node_modules/x/src/calc.js"}, "src/calc.js", false},
		{"coverage.xml", Name{Path: "calc.py", Sources: []string{"/project/calc", "/project/src/shop"}}, "src/shop/calc.py", true},
		{"coverage.xml", Name{Path: "calc.py", Sources: []string{"src/shop"}}, "src/shop/calc.py", true},
		{"coverage.xml", Name{Path: "calc.py", Sources: []string{"/project/lib", "/project/src/shop"}}, "src/shop/calc.py", false},
		{"cover.out", Name{Path: "example.com/shop/calc/calc.go", Kind: GoImportPath}, "calc/calc.go", true},
		{"cover.out", Name{Path: "/project/calc/calc.go", Kind: GoImportPath}, "calc/calc.go", true},
		{"cover.out", Name{Path: "example.com/other/calc/calc.go", Kind: GoImportPath}, "calc/calc.go", false},
		{"api/target/site/jacoco.xml", Name{Path: "shop/Calc.kt", Kind: JVMPackage}, "api/src/Calc.kt", true},
		{"api/target/site/jacoco.xml", Name{Path: "other/Calc.kt", Kind: JVMPackage}, "api/src/Calc.kt", false},
		{"cli/target/site/jacoco.xml", Name{Path: "shop/Calc.kt", Kind: JVMPackage}, "api/src/Calc.kt", false},
		{"cli/target/site/jacoco.xml", Name{Path: "shop/Calc.kt", Kind: JVMAnyModule}, "api/src/Calc.kt", true},
	} {
		locator := NewLocator(view, "/project", "/project", view.Abs("/project", c.report), []string{"/project/" + c.file})
		if got := locator.File(c.name) != ""; got != c.want {
			t.Errorf("%v in %s stands for %s: %v", c.name, c.report, c.file, got)
		}
	}
}

func TestLocatorOnWindows(t *testing.T) {
	view := project(t, disk.Style{Windows: true, FoldCase: true})
	view.Imagine("/c/P/src/a.js", "")
	locator := NewLocator(view, "/c/P", "/c/P", "/c/P/lcov.info", []string{"/c/P/src/a.js"})
	for _, name := range []string{`C:\P\src\a.js`, `c:/P/src/a.js`, `src\a.js`, "file:///C:/P/src/a.js"} {
		if locator.File(Name{Path: name}) == "" {
			t.Errorf("%s is not found", name)
		}
	}
}
