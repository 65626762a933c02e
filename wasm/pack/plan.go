package main

import (
	"encoding/binary"
	"encoding/json"
	"slices"
)

// plan lets Node's command read the module's data straight into memory, while V8 is busy with the code.
// It is the first section: its name, a line of JSON, and a head. The file goes on as the fields say, in order.
type plan struct {
	// Three sizes. The head and the body make a module that has no data, and imports its memory as plan.memory.
	Head int `json:"head"`
	Skip int `json:"skip"`
	Body int `json:"body"`
	// The data follows the body. Each segment is some bytes to skip, an address and a size.
	Segments [][3]int `json:"segments"`
	Pages    int      `json:"pages"` // of memory
}

const (
	planName     = "portao.plan"
	memoryImport = "\x04plan\x06memory\x02\x00\x00" // of any size
)

// encodeWithPlan is encode for a module that has a snapshot. Its data must be the last section.
func (m *module) encodeWithPlan() []byte {
	sections := m.encodeSections()
	memory := slices.IndexFunc(sections, func(s section) bool { return s.id == memorySection })
	head := []byte(header)
	for _, s := range sections[:memory] {
		if s.id == importSection {
			r := reader{rest: s.content}
			count := binary.AppendUvarint(nil, r.number()+1)
			s.content = slices.Concat(count, r.rest, []byte(memoryImport))
		}
		head = s.append(head)
	}
	before, body, data := join(sections[:memory+1]), join(sections[memory+1:len(sections)-1]), join(sections[len(sections)-1:])
	p := plan{Head: len(head), Skip: len(before), Body: len(body), Pages: len(m.memory) / pageSize}
	skip := len(data) // of the first segment, this leaves what opens the section
	for _, s := range segments(m.memory) {
		size := len(s.append(nil))
		p.Segments = append(p.Segments, [3]int{size - len(s.data), s.offset, len(s.data)})
		skip -= size
	}
	p.Segments[0][0] += skip
	line, _ := json.Marshal(p)
	first := section{customSection, slices.Concat(appendSized(nil, []byte(planName)), line, []byte("\n"), head)}
	return slices.Concat(first.append([]byte(header)), before, body, data)
}
