package rust

import (
	"github.com/portao-gate/portao/core/internal/coverage"
	"github.com/portao-gate/portao/core/internal/tool"
)

var llvmCov = tool.Coverage{Counting: coverage.Compiled, Advise: adviseCoverage}

func adviseCoverage(p *tool.Project, _ string) tool.Advice {
	advice := tool.Advice{Runner: "cargo", Command: "cargo llvm-cov --lcov --output-path lcov.info --ignore-run-fail"}
	if p.Disk.First(p.Disk.Home+"/.cargo/bin", "cargo-llvm-cov", "cargo-llvm-cov.exe") == "" {
		advice.Missing = "cargo-llvm-cov"
	}
	return advice
}
