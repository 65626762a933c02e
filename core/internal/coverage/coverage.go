// Package coverage reads the reports that test runs leave, and says whether a function was entered.
//
// [Read] knows a report's format by its first bytes, and keeps only what concerns the files asked for.
// A report that is cut short, malformed or too large gives an error and no counts.
package coverage

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"strconv"
)

// Limits on one report.
const (
	MaxSize   = 128 << 20
	MaxToken  = 1 << 20 // a line of text, or an XML tag
	MaxCounts = 500_000 // lines and functions kept, over all the files asked for
)

// Why a report says nothing.
var (
	ErrTooLarge = errors.New("the coverage report is too large")
	ErrFormat   = errors.New("not a coverage report of a known format")
	ErrBroken   = errors.New("the coverage report is incomplete or malformed")
)

// Name is a source file as a report spells it.
type Name struct {
	Path    string
	Kind    NameKind
	Sources []string // folders that a relative Path may start from, as Cobertura lists them
}

// NameKind says what a [Name]'s path starts from.
type NameKind int

// The kinds of name.
const (
	FilePath     NameKind = iota
	GoImportPath          // example.com/shop/cart/cart.go
	JVMPackage            // com/example/Cart.java, in the module that the report belongs to
	JVMAnyModule          // the same, in a report that joins several modules
)

// Wanted chooses the files to keep. [Locator] is the one that knows the disk.
type Wanted interface {
	// File returns the wanted file that a name stands for, or "".
	File(Name) string
}

// Report holds the counts of each wanted file that a report mentions.
type Report map[string]*Counts

// Read reads a report of size bytes.
func Read(source io.ReaderAt, size int64, wanted Wanted) (Report, error) {
	if size > MaxSize {
		return nil, ErrTooLarge
	}
	input := bufio.NewReader(io.NewSectionReader(source, 0, size))
	skipPreamble(input)
	start, _ := input.Peek(len("mode: "))

	r := &reader{input: input, wanted: wanted, report: Report{}}
	var err error
	switch {
	case bytes.HasPrefix(start, []byte("mode: ")):
		err = r.goProfile()
	case bytes.HasPrefix(start, []byte("TN:")), bytes.HasPrefix(start, []byte("SF:")):
		err = r.lcov()
	case bytes.HasPrefix(start, []byte("<")):
		err = r.xml()
	case bytes.HasPrefix(start, []byte("{")):
		err = r.json(size)
	default:
		err = ErrFormat
	}
	switch {
	case r.kept > MaxCounts:
		return nil, ErrTooLarge
	case err != nil:
		return nil, err
	case r.malformed:
		return nil, ErrBroken
	}
	return r.report, nil
}

// skipPreamble passes over a byte order mark and white space.
func skipPreamble(input *bufio.Reader) {
	start, _ := input.Peek(input.Size())
	content := bytes.TrimLeft(start, "\ufeff \t\r\n")
	input.Discard(len(start) - len(content))
}

// reader is what the formats share.
type reader struct {
	input     *bufio.Reader
	wanted    Wanted
	report    Report
	file      *Counts // the file in hand; nil if it is not wanted
	kept      int
	malformed bool // a number of a wanted file could not be read
}

// open makes a file the one in hand. A report may mention a file many times, and the counts add up.
func (r *reader) open(name Name) {
	r.file = nil
	file := r.wanted.File(name)
	if file == "" {
		return
	}
	if r.report[file] == nil {
		r.report[file] = &Counts{lines: map[int]bool{}, entries: map[int]bool{}}
	}
	r.file = r.report[file]
}

// line notes whether a line of the file in hand ran.
func (r *reader) line(number int, hit bool) { r.note(r.file.lines, number, hit) }

// entry notes whether a function that starts on a line was entered.
func (r *reader) entry(number int, hit bool) { r.note(r.file.entries, number, hit) }

func (r *reader) note(counts map[int]bool, number int, hit bool) {
	wasHit, known := counts[number]
	if !known {
		r.kept++
	}
	if r.kept <= MaxCounts {
		counts[number] = wasHit || hit
	}
}

// number reads a line number.
func (r *reader) number(text string) int {
	n, err := strconv.Atoi(text)
	r.malformed = r.malformed || err != nil
	return n
}

// positive reads a count. Tools write large ones as 1e+21, and V8's can come out negative, which is no hit.
func (r *reader) positive(text string) bool {
	count, err := strconv.ParseFloat(text, 64)
	r.malformed = r.malformed || err != nil
	return count > 0
}

// split calls each with every piece of the input that a separator ends, and returns what follows the last one.
// The pieces are valid only during the call.
func (r *reader) split(separator byte, each func(piece []byte)) (rest string, err error) {
	scanner := bufio.NewScanner(r.input)
	scanner.Buffer(make([]byte, 64<<10), MaxToken)
	scanner.Split(func(data []byte, atEOF bool) (int, []byte, error) {
		end := bytes.IndexByte(data, separator)
		if end >= 0 {
			return end + 1, data[:end], nil
		}
		if atEOF {
			rest = string(bytes.TrimSpace(data))
		}
		return 0, nil, nil
	})
	for scanner.Scan() {
		each(scanner.Bytes())
	}
	if scanner.Err() != nil {
		return "", ErrBroken
	}
	return rest, nil
}
