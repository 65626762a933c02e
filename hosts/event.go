package hosts

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
)

// Limits on an event.
const (
	maxString = 48 << 20 // the rest of a longer string is dropped
	maxEvent  = 64 << 20 // what is kept of all its strings
	maxDepth  = 200
	// shortString is kept whatever came before it, so that an oversized edit still names its file.
	shortString = 8 << 10
)

// readEvent reads one JSON object, without waiting for the stream to close.
// It clips long strings as they pass, so that an event of any size takes bounded memory.
func readEvent(r io.Reader) (event string, clipped bool, err error) {
	var s eventScanner
	for chunk := make([]byte, 64<<10); ; {
		n, readErr := r.Read(chunk)
		if done, err := s.scan(chunk[:n]); done || err != nil {
			return s.kept.String(), s.clipped, err
		}
		if readErr == io.EOF {
			return "", false, errors.New("standard input ended before a whole JSON event")
		} else if readErr != nil {
			return "", false, fmt.Errorf("reading the event: %w", readErr)
		}
	}
}

type eventScanner struct {
	kept     strings.Builder
	depth    int
	inString bool
	escaped  bool // the last chunk ended on a backslash that escapes
	start    int  // of the current string, in kept
	dropping bool
	clipped  bool
}

func (s *eventScanner) scan(chunk []byte) (done bool, err error) {
	if !s.dropping {
		s.kept.Grow(len(chunk))
	}
	for len(chunk) > 0 {
		if s.inString {
			chunk = s.scanString(chunk)
			continue
		}
		c := chunk[0]
		chunk = chunk[1:]
		s.kept.WriteByte(c)
		switch c {
		case '"':
			s.inString, s.start = true, s.kept.Len()
		case '{', '[':
			s.depth++
		case '}', ']':
			s.depth--
			if s.depth <= 0 {
				return true, nil
			}
		}
		if s.depth > maxDepth || s.kept.Len() > 2*maxEvent {
			return false, errors.New("the event is too large or too deeply nested")
		}
	}
	return false, nil
}

// scanString takes the part of a string that is in chunk, and returns what follows it.
func (s *eventScanner) scanString(chunk []byte) []byte {
	end := 0
	for {
		i := bytes.IndexByte(chunk[end:], '"')
		if i < 0 {
			end = len(chunk)
			break
		}
		end += i
		if !s.escapes(chunk[:end]) {
			break
		}
		end++
	}
	s.escaped = s.escapes(chunk[:end])
	s.keep(chunk[:end])
	if end == len(chunk) {
		return nil
	}
	s.kept.WriteByte('"')
	s.inString, s.dropping = false, false
	return chunk[end+1:]
}

// escapes reports whether the byte after text is escaped.
func (s *eventScanner) escapes(text []byte) bool {
	slashes := len(text) - len(bytes.TrimRight(text, `\`))
	return slashes%2 == 1 != (slashes == len(text) && s.escaped)
}

func (s *eventScanner) keep(text []byte) {
	if s.dropping {
		return
	}
	s.kept.Write(text)
	if length := s.kept.Len() - s.start; length > maxString || length > shortString && s.kept.Len() > maxEvent {
		// These letters complete an escape that was cut short: \f, or the digits of \u.
		s.kept.WriteString("ffff")
		s.dropping, s.clipped = true, true
	}
}
