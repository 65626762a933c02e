// Package tasks knows the task runners that belong to no language, and reads their task files.
package tasks

import "github.com/portao-gate/portao/core/internal/tool"

// Programs is the package's table.
var Programs = []tool.Program{
	{Names: "make gmake", Tool: tool.Does(gnuMake)},
	{Names: "just", Tool: tool.Does(just)},
	{Names: "mise", Tool: tool.Does(mise)},
	{Names: "task go-task", Tool: tool.Does(taskfile)},
}
