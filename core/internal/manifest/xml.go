package manifest

import (
	"encoding/xml"
	"io"
	"strings"

	"github.com/portao-gate/portao/core/disk"
)

// Element is an element of an XML file.
type Element struct {
	Name   string
	Text   string   // directly inside it, trimmed
	Parent *Element // of the root, one with no name

	attributes []xml.Attr
}

// XML returns a file's elements in order, as far as the file can be read.
func XML(view *disk.View, file string) (elements []*Element) {
	text, _ := Text(view, file)
	decoder := xml.NewDecoder(strings.NewReader(text))
	decoder.Strict = false
	// Names and paths are nearly always ASCII, whatever encoding the file declares.
	decoder.CharsetReader = func(_ string, input io.Reader) (io.Reader, error) { return input, nil }
	open := &Element{}
	for {
		token, err := decoder.RawToken()
		if err != nil {
			return elements
		}
		switch token := token.(type) {
		case xml.StartElement:
			open = &Element{Name: token.Name.Local, Parent: open, attributes: token.Attr}
			elements = append(elements, open)
		case xml.EndElement:
			if open.Parent != nil {
				open = open.Parent
			}
		case xml.CharData:
			if open.Text == "" {
				open.Text = strings.TrimSpace(string(token))
			}
		}
	}
}

// Attribute returns the value of an attribute, or "".
func (e *Element) Attribute(name string) string {
	for _, a := range e.attributes {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}
