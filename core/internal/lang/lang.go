// Package lang lists the languages. Each is a folder below it, and none imports another's.
package lang

import (
	"github.com/portao-gate/portao/core/internal/containers"
	"github.com/portao-gate/portao/core/internal/lang/c"
	"github.com/portao-gate/portao/core/internal/lang/csharp"
	"github.com/portao-gate/portao/core/internal/lang/dart"
	"github.com/portao-gate/portao/core/internal/lang/golang"
	"github.com/portao-gate/portao/core/internal/lang/javascript"
	"github.com/portao-gate/portao/core/internal/lang/jvm"
	"github.com/portao-gate/portao/core/internal/lang/php"
	"github.com/portao-gate/portao/core/internal/lang/python"
	"github.com/portao-gate/portao/core/internal/lang/ruby"
	"github.com/portao-gate/portao/core/internal/lang/rust"
	"github.com/portao-gate/portao/core/internal/lang/sh"
	"github.com/portao-gate/portao/core/internal/serve"
	"github.com/portao-gate/portao/core/internal/tasks"
	"github.com/portao-gate/portao/core/internal/tool"
	"github.com/portao-gate/portao/core/internal/unix"
)

// Catalog is every language and program that portao knows.
var Catalog = &tool.Catalog{
	Languages: []*tool.Language{
		&python.Language,
		&javascript.Language,
		&golang.Language,
		&rust.Language,
		&ruby.Language,
		&jvm.Language,
		&csharp.Language,
		&php.Language,
		&dart.Language,
		&c.Language,
		&sh.Language,
	},
	General: [][]tool.Program{unix.Programs, tasks.Programs, serve.Programs, containers.Programs},
}
