package coverage

import (
	"bytes"
	"cmp"
	"strings"

	"github.com/portao-gate/portao/core/internal/manifest"
)

// maxSources bounds the folders that one Cobertura name is tried against.
const maxSources = 1000

// xmlReader reads Cobertura, Clover and JaCoCo, whose elements do not clash.
// It splits the text at each "<", which XML allows nowhere but at the start of markup.
// encoding/xml is many times slower, because it cannot skip the files that are not wanted.
type xmlReader struct {
	*reader
	root     string
	closed   bool
	sources  []string // Cobertura's
	inMethod bool     // within a Cobertura method, whose lines its class repeats
	counted  bool     // and that method counts its calls
	jvmPath  string   // JaCoCo's package in hand
	jvmScope NameKind
}

func (r *reader) xml() error {
	x := &xmlReader{reader: r, jvmScope: JVMPackage}
	rest, err := r.split('<', x.markup)
	x.markup([]byte(rest))
	switch {
	case err != nil:
		return err
	case x.root != "coverage" && x.root != "report":
		return ErrFormat
	case !x.closed:
		return ErrBroken
	}
	return nil
}

// markup takes a tag without its "<", and the text after it.
func (x *xmlReader) markup(piece []byte) {
	if x.file == nil && bytes.HasPrefix(piece, []byte("line ")) {
		return
	}
	end := bytes.IndexAny(piece, " \t\r\n>")
	if end <= 0 || piece[0] == '?' || piece[0] == '!' {
		return
	}
	if x.root == "" {
		x.root = string(piece[:end])
	}
	x.closed = piece[0] == '/' && string(piece[1:end]) == x.root
	if x.root == "report" {
		x.jacoco(string(piece[:end]), piece[end:])
	} else {
		x.coberturaOrClover(string(piece[:end]), piece[end:])
	}
}

func (x *xmlReader) jacoco(element string, tag []byte) {
	switch element {
	case "group":
		x.jvmScope = JVMAnyModule
	case "package":
		x.jvmPath = attribute(tag, "name")
	case "sourcefile":
		x.open(Name{Path: strings.TrimPrefix(x.jvmPath+"/"+attribute(tag, "name"), "/"), Kind: x.jvmScope})
	case "/sourcefile":
		x.file = nil
	case "line":
		if x.file != nil {
			x.line(x.number(attribute(tag, "nr")), x.positive(attribute(tag, "ci")))
		}
	}
}

func (x *xmlReader) coberturaOrClover(element string, tag []byte) {
	switch element {
	case "source":
		_, folder, _ := bytes.Cut(tag, []byte(">"))
		x.sources = append(x.sources, manifest.Unescape(string(bytes.TrimSpace(folder))))
		if len(x.sources) > maxSources {
			x.sources, x.malformed = nil, true
		}
	case "class":
		// Clover's classes have no file name: they lie inside its files.
		name := attribute(tag, "filename")
		if name != "" {
			x.open(Name{Path: name, Sources: x.sources})
		}
	case "file":
		x.open(Name{Path: cmp.Or(attribute(tag, "path"), attribute(tag, "name"))})
	case "method":
		// Istanbul gives a method its hits and one line. Other tools repeat the method's own lines.
		x.counted = x.file != nil && attribute(tag, "hits") != "" && isFunction(attribute(tag, "name"))
		x.inMethod = true
	case "/method", "/methods":
		x.inMethod = false
	case "line":
		if x.file != nil {
			x.countedLine(tag)
		}
	}
}

func (x *xmlReader) countedLine(tag []byte) {
	number := x.number(cmp.Or(attribute(tag, "number"), attribute(tag, "num")))
	count, kind := cmp.Or(attribute(tag, "hits"), attribute(tag, "count")), attribute(tag, "type")
	switch {
	case kind == "cond" && count == "": // a Clover branch, whose statement has a line of its own
	case kind == "method", x.inMethod && x.counted:
		x.entry(number, x.positive(count))
	case !x.inMethod:
		x.line(number, x.positive(count))
	}
}

func attribute(tag []byte, name string) string { return manifest.Attribute(string(tag), name) }
