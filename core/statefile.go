package core

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/portao-gate/portao/core/internal/evidence"
)

// StateDir is the folder of session states, relative to the root.
const StateDir = ".mentor/estado"

// StateName returns the name of a session's file, without ".json".
// An id that is not a safe name is replaced by its hash, behind a "~" that no safe name has.
func StateName(session string) string {
	const safe = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_."
	stem, _, _ := strings.Cut(strings.ToLower(session), ".")
	device := slices.Contains([]string{"con", "prn", "aux", "nul"}, stem) ||
		len(stem) == 4 && (stem[:3] == "com" || stem[:3] == "lpt") && stem[3] <= '9'
	if stem != "" && len(session) <= 128 && strings.Trim(session, safe) == "" && !device {
		return session
	}
	sum := sha256.Sum256([]byte(session))
	return "~" + hex.EncodeToString(sum[:20])
}

// DecodeState reads a state file, the kit's included. Of a damaged one it keeps what it can, and says so.
//
// The file is {"sujos": […], "avisados": […]}, with a "portao" object only while there is more to remember.
// It is read and written field by field, since reflection would cost more than the rest of an event.
func (g *Gate) DecodeState(text string) (*State, error) {
	s := NewState(g.Disk.Style)
	text = strings.TrimPrefix(text, "\ufeff")
	file := func(name gjson.Result) string { return g.Disk.Real(g.Disk.Abs(g.Root, name.Str)) }
	dirty, more := gjson.Get(text, "sujos"), gjson.Get(text, "portao")
	whole := dirty.IsArray() && strings.HasSuffix(strings.TrimSpace(text), "}")
	for _, name := range dirty.Array() {
		if whole = whole && name.Str != ""; name.Str != "" {
			s.put(&Mark{File: file(name)})
		}
	}
	for _, name := range gjson.Get(text, "avisados").Array() {
		if m := s.mark(file(name)); m != nil {
			m.Warned = true
		}
	}
	more.Get("files").ForEach(func(name, v gjson.Result) bool {
		if m := s.mark(file(name)); m != nil {
			m.Author, m.Why, m.builds = v.Get("author").Str, evidence.ParseReason(v.Get("why").Str), stringsOf(v.Get("builds"))
			m.edited, m.stashed = v.Get("edited").Int(), v.Get("stashed").Int()
			set := stringsOf(v.Get("is"))
			for _, flag := range m.flags() {
				*flag.value = slices.Contains(set, flag.name)
			}
		}
		return true
	})
	more.Get("calls").ForEach(func(key, v gjson.Result) bool {
		call := pendingCall{key: key.Str, dir: v.Get("dir").Str, started: v.Get("started").Int(), before: map[string]string{}}
		for name, fingerprint := range v.Get("before").Map() {
			call.before[name] = fingerprint.Str
		}
		s.calls = append(s.calls, call)
		return true
	})
	s.blocked, s.blocks, s.last = stringsOf(more.Get("blocked")), max(int(more.Get("blocks").Int()), 0), more.Get("last").Str
	s.turn = more.Get("turn").Str
	if !whole {
		return s, errors.New("a state file was damaged; marks in it may be lost")
	}
	return s, nil
}

type flag struct {
	name  string
	value *bool
}

func (m *Mark) flags() []flag {
	return []flag{{"ghost", &m.Ghost}, {"late", &m.late}, {"owed", &m.owed}, {"told", &m.told}, {"staged", &m.staged}, {"saved", &m.saved}}
}

func stringsOf(list gjson.Result) (items []string) {
	for _, item := range list.Array() {
		items = append(items, item.Str)
	}
	return items
}

// Encode returns the state's file.
func (s *State) Encode() string {
	var dirty, warned []string
	var files, calls, more members
	for _, m := range s.Marks() {
		name := s.style.Native(m.File)
		if dirty = append(dirty, name); m.Warned {
			warned = append(warned, name)
		}
		var set []string
		for _, flag := range m.flags() {
			if *flag.value {
				set = append(set, flag.name)
			}
		}
		var v members
		v.add("author", quote(m.Author))
		v.add("why", quote(string(m.Why)))
		v.add("edited", strconv.FormatInt(m.edited, 10))
		v.add("stashed", strconv.FormatInt(m.stashed, 10))
		v.add("builds", array(m.builds))
		v.add("is", array(set))
		files.add(name, v.String())
	}
	for _, call := range s.calls {
		var v, before members
		for _, name := range slices.Sorted(maps.Keys(call.before)) {
			before.add(name, quote(call.before[name]))
		}
		v.add("dir", quote(call.dir))
		v.add("started", strconv.FormatInt(call.started, 10))
		v.add("before", before.String())
		calls.add(call.key, v.String())
	}
	more.add("files", files.String())
	more.add("calls", calls.String())
	more.add("blocked", array(s.blocked))
	more.add("blocks", strconv.Itoa(s.blocks))
	more.add("turn", quote(s.turn))
	more.add("last", quote(s.last))
	all := members{`"sujos": ` + array(dirty), `"avisados": ` + array(warned)}
	all.add("portao", more.String())
	return all.String() + "\n"
}

// members is a JSON object in the making. It leaves out empty values.
type members []string

func (m *members) add(key, value string) {
	if value != `""` && value != "0" && value != "[]" && value != "{}" {
		*m = append(*m, quote(key)+": "+value)
	}
}

func (m members) String() string { return "{" + strings.Join(m, ", ") + "}" }

func quote(text string) string { return string(gjson.AppendJSONString(nil, text)) }

func array(items []string) string {
	quoted := make([]string, len(items))
	for i, item := range items {
		quoted[i] = quote(item)
	}
	return "[" + strings.Join(quoted, ", ") + "]"
}
