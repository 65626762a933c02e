// Package jvm knows Java's compiler and launcher, Maven and Gradle, and the classes that a source names.
package jvm

import (
	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/evidence"
	"github.com/portao-gate/portao/core/internal/scan"
	"github.com/portao-gate/portao/core/internal/tool"
)

const extensions argv.Words = ".java .kt"

// Language is Java.
var Language = tool.Language{
	Name:          "Java",
	Extensions:    extensions,
	Manifests:     "pom.xml build.gradle build.gradle.kts settings.gradle settings.gradle.kts",
	Dialect:       scan.CLike,
	ProjectCopies: "gradlew mvnw",
	Coverage:      jacoco,
	Programs:      programs,
}

var programs = []tool.Program{
	{Names: "java", Tool: tool.Does(java)},
	{Names: "javac", Tool: tool.Does(javac)},
	{Names: "jar", Tool: tool.Does(jar)},
	{Names: "mvn mvnw", Tool: tool.Does(maven)},
	{Names: "gradle gradlew", Tool: tool.Does(gradle)},
	{Names: "checkstyle", Tool: tool.Spares(evidence.OnlyChecked)},
	{Names: "javap", Tool: tool.Spares(evidence.OnlyRead)},
}

// isSource reports whether a file is in the language.
func isSource(file string) bool { return extensions.Has(disk.Ext(file)) }
