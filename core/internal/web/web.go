// Package web describes servers and requests, in a form that a session's state may hold.
//
// It only reads text. Package serve decides what a request runs.
package web

import "slices"

// Server is a program that was left running, and may answer requests.
type Server struct {
	// ID names this start of it. The edits that it read then are recorded as built into the ID.
	ID    string `json:"id"`
	Kind  string `json:"kind"` // the name of its framework's row
	Dir   string `json:"dir"`
	Entry string `json:"entry,omitempty"` // the file that it starts from
	Port  int    `json:"port,omitempty"`  // zero if the command does not say
	// Published is set if it is in a container, so that the ports in its log are not this machine's.
	Published bool `json:"published,omitempty"`
	// Watches is the folders whose later edits it serves. It is empty if the server does not reload.
	Watches []string `json:"watches,omitempty"`
	// Build, if set, is the build that it serves in place of the sources.
	Build string `json:"build,omitempty"`
	Log   string `json:"log,omitempty"` // the file that takes its output
	// LogAtEdit is the size of its log when the agent last edited code.
	LogAtEdit int64 `json:"log_at_edit,omitempty"`
	// Call is the key of the background command with which it ends, unless it was detached from that.
	Call string `json:"call,omitempty"`
	// Daemon is set if it goes on after its command has ended.
	Daemon bool `json:"-"`
	// Brief is set if the command that starts it also stops it.
	Brief bool `json:"-"`
	// Step is the index, in its command, of the step that starts it.
	Step int `json:"-"`
	// MaybeKilled is set once a later step has killed some process.
	MaybeKilled bool `json:"maybe_killed,omitempty"`
}

// Page is what a browser tool has open.
type Page struct {
	Port       int   `json:"port"`
	Route      Route `json:"route,omitempty"`
	Fragment   Route `json:"fragment,omitempty"`   // a route after "#"
	Playwright bool  `json:"playwright,omitempty"` // or else it is Chrome DevTools'
	// Broken is set if its scripts failed to load, so that it runs nothing until it is loaded again.
	Broken bool `json:"broken,omitempty"`
}

// Shown returns the route as the page's own router sees it.
func (p *Page) Shown() Route { return slices.Concat(p.Route, p.Fragment) }

// Memory is what a session remembers of servers and browsers, across turns.
type Memory struct {
	Servers []*Server `json:"servers,omitempty"` // oldest first
	Page    *Page     `json:"page,omitempty"`
}

// IsZero reports whether there is nothing to remember.
func (m *Memory) IsZero() bool { return len(m.Servers) == 0 && m.Page == nil }

// maxServers bounds the servers remembered. The oldest is forgotten first.
const maxServers = 16

// Add remembers a server, unless this start of it is already known.
func (m *Memory) Add(s *Server) {
	if !slices.ContainsFunc(m.Servers, func(known *Server) bool { return known.ID == s.ID }) {
		m.Servers = append(m.Servers[max(len(m.Servers)-maxServers+1, 0):], s)
	}
}

// End forgets the servers of a background command that has ended.
func (m *Memory) End(call string) {
	m.Servers = slices.DeleteFunc(m.Servers, func(s *Server) bool { return s.Call != "" && s.Call == call })
}

// Scene is the servers as one call finds them, and those that it starts.
type Scene struct {
	Memory
	Call string // the call's key
	Log  string // the file that takes its output, if it goes on in the background
	// Started is the servers that the call leaves running.
	Started []*Server
}
