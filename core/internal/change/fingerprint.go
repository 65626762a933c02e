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

// ChangedSince returns the functions that an earlier text did not have as they are now.
// If that text is not known it returns none, since nothing says which to ask for.
func (o Outline) ChangedSince(before Fingerprint) (changed []Function) {
	if len(before) < codeLetters {
		return nil
	}
	earlier := map[string]bool{}
	for rest := string(before[codeLetters:]); len(rest) >= functionLetters; rest = rest[functionLetters:] {
		earlier[rest[:functionLetters]] = true
	}
	for _, f := range o.Functions {
		if !earlier[base64.RawURLEncoding.EncodeToString(f.Hash.short())] {
			changed = append(changed, f)
		}
	}
	return changed
}
