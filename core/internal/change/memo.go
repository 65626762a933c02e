package change

import "hash/crc32"

// Memo is the result of comparing a text with an earlier one. An edit stores it, so that a run need not compare them again.
type Memo struct {
	Text    uint32 `json:"text"`              // a checksum of the text that it holds for
	Changed []int  `json:"changed,omitempty"` // indexes among that text's functions
}

// Checksum tells a text from others, byte for byte.
func Checksum(text string) (sum uint32) {
	chunk := make([]byte, min(len(text), 4<<10)) // converting a large text whole would take as much memory again
	for text != "" {
		size := copy(chunk, text)
		sum, text = crc32.Update(sum, crc32.IEEETable, chunk[:size]), text[size:]
	}
	return sum
}

// Compare returns the memo of a text with this checksum and fingerprint.
func Compare(checksum uint32, now, before Fingerprint) *Memo {
	return &Memo{Text: checksum, Changed: now.changedSince(before)}
}

// HoldsFor reports whether the memo, which may be nil, is of this very text.
func (m *Memo) HoldsFor(text string) bool { return m != nil && m.Text == Checksum(text) }

// Among returns the changed ones of its text's functions.
func (m *Memo) Among(functions []Function) []Function { return pick(functions, m.Changed) }
