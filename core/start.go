package core

import (
	"errors"
	"path"
	"slices"

	"github.com/portao-gate/portao/core/agent"
	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/shell"
	"github.com/portao-gate/portao/core/internal/tool"
)

// maxStarts bounds the subfolders tried as a command's start.
const maxStarts = 64

// findStart works out where a command started, when the event may name where it ended.
// It takes the folder from which every cd finds its target and the last one ends there.
func (g *Gate) findStart(ev *agent.Event, r commandRun, first *tool.Analysis) (*tool.Analysis, string) {
	end := r.dir
	if first.Trace.Dir == end || !first.Lost() || errors.Is(first.Trace.Err, shell.ErrLimit) {
		return first, end
	}
	starts := slices.Collect(disk.Up(path.Dir(end)))
	entries, _ := g.Disk.ReadDir(end)
	for _, e := range entries[:min(len(entries), maxStarts)] {
		if e.IsDir() && !disk.Foreign(e.Name()) {
			starts = append(starts, path.Join(end, e.Name()))
		}
	}
	for _, dir := range append(starts, g.Root) {
		if !g.Disk.Within(g.Root, g.Disk.Real(dir)) {
			continue
		}
		analysis := g.analyse(ev, dir, r.outcome)
		if analysis.Trace.Dir == end && !analysis.Lost() {
			return analysis, dir
		}
	}
	return first, end
}
