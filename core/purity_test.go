package core_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func TestCoreDoesNoIO(t *testing.T) {
	impure := regexp.MustCompile(`^"(os|net|syscall|path/filepath|io/ioutil|log|math/rand|crypto/rand|github.com/spf13/afero|.*/portao/hosts)["/]`)
	clock := regexp.MustCompile(`^time\.(Now|Since|Until|Sleep|After|AfterFunc|Tick|NewTimer|NewTicker)$|^fmt\.Print`)
	files := 0
	err := filepath.WalkDir(".", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") {
			return err
		}
		files++
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, 0)
		ast.Inspect(file, func(node ast.Node) bool {
			switch node := node.(type) {
			case *ast.ImportSpec:
				if impure.MatchString(node.Path.Value) {
					t.Errorf("%s imports %s", name, node.Path.Value)
				}
			case *ast.SelectorExpr:
				if pkg, ok := node.X.(*ast.Ident); ok && clock.MatchString(pkg.Name+"."+node.Sel.Name) {
					t.Errorf("%s uses %s.%s", name, pkg.Name, node.Sel.Name)
				}
			case *ast.GoStmt:
				t.Errorf("%s starts a goroutine, whose panic nothing would recover", name)
			}
			return true
		})
		return err
	})
	if err != nil || files == 0 {
		t.Fatalf("read %d files: %v", files, err)
	}
}
