// Package jvm knows the compilers and launchers of Java and Kotlin, Maven and Gradle, and the classes that a source names.
package jvm

import (
	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/change"
	"github.com/portao-gate/portao/core/internal/evidence"
	"github.com/portao-gate/portao/core/internal/scan"
	"github.com/portao-gate/portao/core/internal/symbols"
	"github.com/portao-gate/portao/core/internal/tool"
)

const extensions argv.Words = ".java .kt"

// Language is Java and Kotlin, which are built together and name each other's classes.
var Language = tool.Language{
	Name:          "Java and Kotlin",
	Extensions:    extensions + " .kts",
	Failures:      readFailures,
	Outline:       outline,
	Interpreters:  "kotlin",
	Manifests:     "pom.xml build.gradle build.gradle.kts settings.gradle settings.gradle.kts",
	Dialect:       &scan.CLike,
	ProjectCopies: "gradlew mvnw",
	Coverage:      jacoco,
	Servers:       []*tool.Framework{&buildServer},
	Programs:      programs,
	Command:       installedProgram,
}

var programs = []tool.Program{
	{Names: "java", Tool: tool.Does(java)},
	{Names: "javac", Tool: tool.Does(javac)},
	{Names: "jar", Tool: tool.Does(jar)},
	{Names: "mvn mvnw", Tool: tool.Does(maven)},
	{Names: "gradle gradlew", Tool: tool.Does(gradle)},
	{Names: "kotlinc kotlinc-jvm", Tool: tool.Does(kotlinc)},
	{Names: "kotlin", Tool: tool.Does(kotlin)},
	{Names: "checkstyle ktlint ktfmt detekt", Tool: tool.Spares(evidence.OnlyChecked)},
	{Names: "javap", Tool: tool.Spares(evidence.OnlyRead)},
}

func outline(file, source string) change.Outline {
	if !isJava(file) {
		return kotlinOutline(source)
	}
	return change.Read(source, &scan.CLike, javaSyntax.Functions, nil)
}

// isSource reports whether a file is compiled into classes, as a script is not.
func isSource(file string) bool { return extensions.Has(disk.Ext(file)) }

func isJava(file string) bool { return disk.Ext(file) == ".java" }

func syntaxOf(file string) *symbols.Syntax {
	if isJava(file) {
		return &javaSyntax
	}
	return &kotlinSyntax
}
