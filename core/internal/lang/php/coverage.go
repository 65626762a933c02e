package php

import (
	"github.com/portao-gate/portao/core/internal/tool"
)

// PHPUnit writes Clover and Cobertura where its arguments or its config say, and has no default place.
var clover = tool.Coverage{Advise: adviseCoverage}

func adviseCoverage(p *tool.Project, dir string) tool.Advice {
	advice := tool.Advice{Runner: "PHPUnit", Command: "vendor/bin/phpunit"}
	if p.Disk.IsFile(dir + "/tests/Pest.php") {
		advice = tool.Advice{Runner: "Pest", Command: "vendor/bin/pest"}
	}
	// The variable is for Xdebug, and PCOV ignores it. One of the two must be installed, which no file of the project shows.
	advice.Command = "XDEBUG_MODE=coverage " + advice.Command + " --coverage-clover coverage/clover.xml"
	return advice
}
