package audit

import (
	"io/fs"
	"strings"

	"github.com/portao-gate/portao/hosts"
)

// maxCached bounds the names that a statCache holds; past it, the cache starts afresh.
const maxCached = 20_000

// statCache remembers what is at each name. Every event gets a fresh gate, as in
// the hook, and each would otherwise ask the system the same questions.
type statCache struct {
	hosts.Files
	seen map[string]stat
}

type stat struct {
	info fs.FileInfo
	err  error
}

func (c *statCache) Lstat(name string) (fs.FileInfo, error) {
	s, ok := c.seen[name]
	if !ok {
		if len(c.seen) >= maxCached {
			clear(c.seen)
		}
		name = strings.Clone(name) // it may be part of a long line
		s.info, s.err = c.Files.Lstat(name)
		c.seen[name] = s
	}
	return s.info, s.err
}
