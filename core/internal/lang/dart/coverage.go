package dart

import (
	"slices"

	"github.com/portao-gate/portao/core/internal/coverage"
	"github.com/portao-gate/portao/core/internal/manifest"
	"github.com/portao-gate/portao/core/internal/tool"
)

// Both runners write coverage/lcov.info, which counts only the package in hand.
var lcov = tool.Coverage{Counting: coverage.Compiled, OwnTestsOnly: true, Advise: adviseCoverage}

func adviseCoverage(p *tool.Project, dir string) tool.Advice {
	spec, _ := manifest.YAML(p.Disk, dir+"/pubspec.yaml")
	if spec.Get("dependencies", "flutter").Exists() {
		return tool.Advice{Runner: "Flutter", Command: "flutter test --coverage"}
	}
	advice := tool.Advice{Runner: "dart test", Command: "dart run coverage:test_with_coverage"}
	if !slices.Contains(spec.Get("dev_dependencies").Keys(), "coverage") {
		advice.Missing = "coverage"
	}
	return advice
}
