package rust

import (
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/internal/scan"
	"github.com/portao-gate/portao/core/internal/tool"
)

// cfg is what #[cfg] can ask about a build, each fact as "unix" or "feature=json".
type cfg []string

// systemCfg returns the facts about the agent's system.
func systemCfg(r *tool.Run) cfg {
	family := "unix"
	if r.Disk.Windows {
		family = "windows"
	}
	inRust := strings.NewReplacer("darwin", "macos", "amd64", "x86_64", "arm64", "aarch64")
	return cfg{
		family, "target_family=" + family, "target_os=" + inRust.Replace(r.OS), "target_arch=" + inRust.Replace(r.Arch),
		"target_pointer_width=64", "target_endian=little", "debug_assertions",
	}
}

// with adds a crate's features and, for its tests, "test".
func (c cfg) with(features []string, testing bool) cfg {
	c = slices.Clip(c)
	for _, feature := range features {
		c = append(c, "feature="+feature)
	}
	if testing {
		c = append(c, "test")
	}
	return c
}

// maxCfgTokens bounds one condition.
const maxCfgTokens = 200

// holds evaluates the condition that some tokens start with.
func (c cfg) holds(condition scan.Tokens) bool {
	condition = condition[:min(len(condition), maxCfgTokens)]
	name := condition.At(0).Text
	switch {
	case condition.Spells(1, "="):
		return slices.Contains(c, name+"="+condition.At(2).Text) || slices.Contains(c, name+"=*")
	case !condition.Spells(1, "("):
		return slices.Contains(c, name)
	}
	all, some := true, false
	for rest := condition[2:max(condition.Closer(1), 2)]; len(rest) > 0; {
		end := rest.Find(0, ",")
		holds := c.holds(rest[:end])
		all, some, rest = all && holds, some || holds, rest[min(end+1, len(rest)):]
	}
	switch name {
	case "not":
		return !some
	case "any":
		return some
	}
	return all
}
