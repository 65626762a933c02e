package jvm

import (
	"path"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/coverage"
	"github.com/portao-gate/portao/core/internal/manifest"
	"github.com/portao-gate/portao/core/internal/tool"
)

// JaCoCo adds each run to its old data. It knows a class by a checksum, though, so a hit is one of the present code.
var jacoco = tool.Coverage{
	Counting:     coverage.Compiled,
	Places:       "target/site/jacoco*/jacoco.xml build/reports/jacoco/*/*.xml build/reports/kover/report.xml",
	OwnTestsOnly: true,
	Describe:     describeCoverage,
	Advise:       adviseCoverage,
}

// testGoals run tests, besides the Gradle tasks whose names say so.
const testGoals argv.Words = "test package verify install integration-test check build"

func describeCoverage(c *tool.Call) {
	runsTests := slices.ContainsFunc(c.Arguments, func(arg string) bool {
		return testGoals.Has(arg[strings.LastIndexByte(arg, ':')+1:]) || strings.HasSuffix(arg, "Test")
	})
	if !argv.Words("mvn mvnw gradle gradlew").Has(c.Name) || !runsTests {
		return
	}
	c.Tests()
	// A module's report does not count the tests of other modules.
	isOnlyModule := func(r *tool.Run, file string) bool { return c.ProjectDir(path.Dir(file)) == c.ProjectDir(c.Dir) }
	c.Measures(func() tool.Measure { return tool.Measure{Sees: isOnlyModule} })
}

func adviseCoverage(p *tool.Project, dir string) tool.Advice {
	launcher := func(wrapper, program string) string {
		if p.Disk.IsFile(dir + "/" + wrapper) {
			return "./" + wrapper
		}
		return program
	}
	if p.Disk.IsFile(dir + "/pom.xml") {
		const plugin = " org.jacoco:jacoco-maven-plugin"
		return tool.Advice{Runner: "Maven", Command: launcher("mvnw", "mvn") + plugin + ":prepare-agent test" + plugin + ":report"}
	}
	advice := tool.Advice{Runner: "Gradle", Command: launcher("gradlew", "gradle") + " test jacocoTestReport"}
	script, _ := manifest.Text(p.Disk, p.Disk.First(dir, "build.gradle.kts", "build.gradle"))
	if !strings.Contains(script, "jacoco") || !strings.Contains(script, "xml.") {
		advice.Missing = "jacoco (xml.required = true)"
	}
	return advice
}
