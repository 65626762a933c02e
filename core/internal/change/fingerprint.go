package change

import (
	"encoding/base64"
	"encoding/binary"
)

// Fingerprint is an outline as it is stored: the hash of its code, and then part of each function's.
// The empty one stands for a text that is not known.
type Fingerprint string

// Sizes within a fingerprint, in bytes before base 64 and in letters after it.
const (
	codeLetters     = 12
	functionBytes   = 6
	functionLetters = 8
)

// Fingerprint returns what is stored of the outline.
func (o Outline) Fingerprint() Fingerprint {
	data := append(binary.BigEndian.AppendUint64(nil, uint64(o.Code)), 0) // nine bytes fill whole letters
	for _, f := range o.Functions {
		data = append(data, f.Hash.short()...)
	}
	return Fingerprint(base64.RawURLEncoding.EncodeToString(data))
}

func (h Hash) short() []byte {
	return binary.BigEndian.AppendUint64(nil, uint64(h^h<<32))[:functionBytes]
}

// SameCode reports whether two texts are known, and have the same code.
func (f Fingerprint) SameCode(other Fingerprint) bool {
	return len(f) >= codeLetters && len(other) >= codeLetters && f[:codeLetters] == other[:codeLetters]
}

// changedSince returns the indexes of the functions that an earlier text did not have as they are now.
// If that text is not known it returns none, since nothing says which to ask for.
func (f Fingerprint) changedSince(before Fingerprint) (indexes []int) {
	if len(before) < codeLetters {
		return nil
	}
	earlier := map[Fingerprint]bool{}
	for _, function := range before.functions() {
		earlier[function] = true
	}
	for i, function := range f.functions() {
		if !earlier[function] {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

// functions returns the part that stands for each function.
func (f Fingerprint) functions() (parts []Fingerprint) {
	for at := codeLetters; at+functionLetters <= len(f); at += functionLetters {
		parts = append(parts, f[at:at+functionLetters])
	}
	return parts
}

// ChangedSince returns the functions that an earlier text did not have as they are now, or none if that text is not known.
func (o Outline) ChangedSince(before Fingerprint) []Function {
	return pick(o.Functions, o.Fingerprint().changedSince(before))
}

func pick(functions []Function, indexes []int) (picked []Function) {
	for _, i := range indexes {
		if 0 <= i && i < len(functions) {
			picked = append(picked, functions[i])
		}
	}
	return picked
}
