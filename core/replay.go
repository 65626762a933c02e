package core

import "maps"

// maxSettled is how many files a replay remembers that can no longer block.
const maxSettled = 64

// Shed forgets the files that have had their block or are gone, once there are many.
// Every event looks at every mark, so a replay that kept them all would take time in the square of its length.
func (g *Gate) Shed(s *State) {
	if len(s.marks) > maxSettled {
		maps.DeleteFunc(s.marks, func(_ string, m *Mark) bool { return m.Warned || !g.Runnable(m) })
	}
}
