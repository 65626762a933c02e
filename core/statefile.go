package core

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/portao-gate/portao/core/internal/evidence"
	"github.com/portao-gate/portao/core/internal/sparse"
	"github.com/portao-gate/portao/core/internal/web"
)

// StateDir is the folder of session states, relative to the root.
const StateDir = ".mentor/estado"

// StateName returns the name of a session's file, without ".json".
// An id that is not a safe name is replaced by its hash, behind a "~" that no safe name has.
func StateName(session string) string {
	const safe = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_."
	stem, _, _ := strings.Cut(strings.ToLower(session), ".")
	// Windows keeps these names for devices.
	numberedPort := len(stem) == 4 && (stem[:3] == "com" || stem[:3] == "lpt") && stem[3] <= '9'
	device := numberedPort || slices.Contains([]string{"con", "prn", "aux", "nul"}, stem)
	if stem != "" && len(session) <= 128 && strings.Trim(session, safe) == "" && !device {
		return session
	}
	sum := sha256.Sum256([]byte(session))
	return "~" + hex.EncodeToString(sum[:20])
}

// stateFile is the kit's format, with a "portao" object only while there is more to remember.
type stateFile struct {
	Dirty  []string  `json:"sujos"`
	Warned []string  `json:"avisados"`
	More   stateMore `json:"portao,omitzero"`
}

type stateMore struct {
	Files map[string]*Mark `json:"files,omitempty"` // by their names in Dirty
	bookkeeping
}

// DecodeState reads a state file, the kit's included. Of a damaged one it keeps what it can, and says so.
func (g *Gate) DecodeState(text string) (*State, error) {
	s := NewState(g.Disk.Style)
	text = strings.TrimPrefix(text, "\ufeff")
	resolve := func(name string) string { return g.Disk.Real(g.Disk.Abs(g.Root, name)) }

	// Unlike encoding/json, gjson gives the names that come before a cut.
	dirty := gjson.Get(text, "sujos")
	whole := dirty.IsArray() && strings.HasSuffix(strings.TrimSpace(text), "}")
	more := stateMore{bookkeeping: s.bookkeeping}
	if object := gjson.Get(text, "portao"); object.Exists() {
		whole = sparse.Read(object.Raw, &more) == nil && whole
	}
	if more.Calls != nil {
		s.bookkeeping = more.bookkeeping
	}
	maps.DeleteFunc(s.Calls, func(_ string, call *pendingCall) bool { return call == nil })
	s.Web.Servers = slices.DeleteFunc(s.Web.Servers, func(server *web.Server) bool { return server == nil })
	s.Blocks = max(s.Blocks, 0)

	for _, name := range dirty.Array() {
		if name.Str == "" {
			whole = false
			continue
		}
		m := more.Files[name.Str]
		if m == nil {
			m = &Mark{}
		}
		m.File = resolve(name.Str)
		m.upgrade()
		s.put(m)
	}
	for _, name := range gjson.Get(text, "avisados").Array() {
		if m := s.mark(resolve(name.Str)); m != nil {
			m.Warned = true
		}
	}
	if !whole {
		return s, errors.New("a state file was damaged; marks in it may be lost")
	}
	return s, nil
}

// upgrade moves what the first release stored into today's fields.
func (m *Mark) upgrade() {
	for _, flag := range m.OldFlags {
		switch flag {
		case "ghost":
			m.NotOnDisk = true
		case "late":
			m.NotNamed = true
		case "owed":
			m.TellPerson = true
		case "told":
			m.PersonTold = true
		case "staged":
			m.Staged = true
		case "saved":
			m.Committed = true
		}
	}
	m.OldFlags, m.Why = nil, evidence.ParseReason(string(m.Why))
}

// Encode returns the state's file.
func (s *State) Encode() string {
	file := stateFile{More: stateMore{map[string]*Mark{}, s.bookkeeping}}
	for _, m := range s.Marks() {
		name := s.style.Native(m.File)
		file.Dirty = append(file.Dirty, name)
		if m.Warned {
			file.Warned = append(file.Warned, name)
		}
		if !sparse.Empty(m) {
			file.More.Files[name] = m
		}
	}
	return string(sparse.Line(file, sparse.Separators{Comma: ", ", Colon: ": "})) // as the kit spaces it
}
