package coverage

import (
	"bytes"
	"strings"
)

// goProfile reads lines such as "example.com/shop/cart.go:3.24,5.2 1 0": a block, its statements and its count.
// With -coverpkg each test binary repeats the blocks, so a profile can be large.
func (r *reader) goProfile() error {
	prefix := []byte("mode:") // the name in hand, and its colon
	rest, err := r.split('\n', func(line []byte) {
		if !bytes.HasPrefix(line, prefix) {
			colon := bytes.LastIndexByte(line, ':')
			if colon < 0 {
				r.malformed = r.malformed || len(bytes.TrimSpace(line)) > 0
				return
			}
			prefix = append(prefix[:0], line[:colon+1]...)
			r.open(Name{Path: string(line[:colon]), Kind: GoImportPath})
		}
		if r.file != nil {
			r.goBlock(strings.TrimSpace(string(line[len(prefix):])))
		}
	})
	if rest != "" {
		return ErrBroken
	}
	return err
}

// goBlock notes a block by its first line. Go counts nothing outside functions, so any block shows an entry.
func (r *reader) goBlock(block string) {
	start, _, _ := strings.Cut(block, ".")
	number, hit := r.number(start), r.positive(block[strings.LastIndexByte(block, ' ')+1:])
	r.malformed = r.malformed || strings.Count(block, " ") != 2
	r.line(number, hit)
	r.entry(number, hit)
}

// lcov reads records that run from "SF:file" to "end_of_record".
func (r *reader) lcov() error {
	inRecord := false
	functions := lcovFunctions{}
	each := func(line []byte) {
		switch {
		case bytes.HasPrefix(line, []byte("SF:")):
			r.malformed = r.malformed || inRecord
			inRecord = true
			r.open(Name{Path: strings.TrimSpace(string(line[len("SF:"):]))})
		case bytes.HasPrefix(line, []byte("end_of_record")):
			inRecord, r.file = false, nil
			clear(functions)
		case r.file != nil && r.kept <= MaxCounts:
			r.lcovLine(strings.TrimSpace(string(line)), functions)
		}
	}
	rest, err := r.split('\n', each)
	if rest == "end_of_record" {
		each([]byte(rest))
	} else if rest != "" {
		return ErrBroken
	}
	if inRecord {
		return ErrBroken
	}
	return err
}

// lcovFunctions holds, by name, the lines of the functions whose counts are still to come.
// Names repeat, as "constructor" does, and the counts then follow in the same order.
type lcovFunctions map[string][]int

func (r *reader) lcovLine(line string, functions lcovFunctions) {
	tag, fields, _ := strings.Cut(line, ":")
	first, rest, _ := strings.Cut(fields, ",")
	second, third, hasThird := strings.Cut(rest, ",")
	switch tag {
	case "DA": // line, count, and perhaps a checksum
		r.line(r.number(first), r.positive(second))
	case "FN": // line, perhaps the last line, and name
		if hasThird && strings.Trim(second, "0123456789") == "" {
			rest = third
		}
		r.kept++
		// Node writes "undefined" for a function that a source map does not place.
		if first != "undefined" {
			functions[rest] = append(functions[rest], r.number(first))
		}
	case "FNDA": // count and name
		waiting := functions[rest]
		if len(waiting) > 0 && isFunction(rest) {
			functions[rest] = waiting[1:]
			r.entry(waiting[0], r.positive(first))
		}
	}
}
