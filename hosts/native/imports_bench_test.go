package native_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/portao-gate/portao/hosts/hosttest"
	"github.com/portao-gate/portao/hosts/native"
)

// BenchmarkImports clears the file that is reached last, in a project of which every file is imported.
func BenchmarkImports(b *testing.B) {
	for _, lang := range []struct {
		name, command, file, header, imports, body string
	}{
		{"python", "python3 -m p0.m0", "p%d/m%d.py", "import os\n", "from p%d.m%d import f\n", "def f(a, b):\n    return {'sum': a + b}\n\n"},
		{"typescript", "tsx p0/m0.ts", "p%d/m%d.ts", "", "import { f as f%[2]d } from '../p%[1]d/m%[2]d'; run( f%[2]d(1))\n", "export function f(a: number) { return { a } }\n"},
		{"go", "go run ./p0", "p%d/m%d.go", "package p\n", "import _ \"m/p%d\" // %d\n", "func f(a, b int) int { return a + b }\n"},
	} {
		for _, files := range []int{2_000, 20_000} {
			b.Run(fmt.Sprint(lang.name, "/", files), func(b *testing.B) {
				p := hosttest.OnDisk(b, native.Fs())
				p.Write("go.mod", "module m\n")
				for i := range files {
					source := lang.header
					for _, child := range []int{i + 1, i / 2, i / 3} {
						source += fmt.Sprintf(lang.imports, min(child, files-1)/20, min(child, files-1))
					}
					p.Write(fmt.Sprintf(lang.file, i/20, i), source+strings.Repeat(lang.body, 40))
				}
				for b.Loop() {
					p.Edited(fmt.Sprintf(lang.file, (files-1)/20, files-1))
					p.Send("PostToolUse", hosttest.Fields{"tool_name": "Bash", "tool_input": hosttest.Fields{"command": lang.command}})
					p.Holds("")
				}
			})
		}
	}
}
