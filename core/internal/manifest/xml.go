package manifest

import (
	"strconv"
	"strings"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/substr"
)

// Element is an element of an XML file.
type Element struct {
	Name   string   // without its namespace
	Text   string   // the first that is directly inside it, trimmed
	Parent *Element // of the root, one with no name

	attributes string // as they are written
}

// XML returns a file's elements in order, as far as the file can be read.
// It does without encoding/xml, whose set-up every event would pay for.
func XML(view *disk.View, file string) []*Element {
	text, _ := Text(view, file)
	return parseXML(text)
}

func parseXML(rest string) (elements []*Element) {
	for open := (&Element{}); ; {
		text, markup, found := strings.Cut(rest, "<")
		if !found {
			return elements
		}
		open.addText(Unescape(text))
		switch {
		case strings.HasPrefix(markup, "!--"):
			_, rest, _ = strings.Cut(markup, "-->")
		case strings.HasPrefix(markup, "![CDATA["):
			text, rest, _ = strings.Cut(strings.TrimPrefix(markup, "![CDATA["), "]]>")
			open.addText(text)
		case strings.HasPrefix(markup, "?"), strings.HasPrefix(markup, "!"):
			_, rest = cutTag(markup)
		case strings.HasPrefix(markup, "/"):
			_, rest = cutTag(markup)
			if open.Parent != nil {
				open = open.Parent
			}
		default:
			text, rest = cutTag(markup)
			tag, isEmpty := strings.CutSuffix(text, "/")
			nameEnd := strings.IndexAny(tag+" ", " \t\r\n")
			element := &Element{Name: localName(tag[:nameEnd]), Parent: open, attributes: tag[nameEnd:]}
			elements = append(elements, element)
			if !isEmpty {
				open = element
			}
		}
	}
}

// cutTag splits a text at the first ">" outside quotes.
func cutTag(markup string) (tag, rest string) {
	if end := substr.IndexUnquoted(markup, '>'); end >= 0 {
		return markup[:end], markup[end+1:]
	}
	return markup, ""
}

func localName(name string) string { return name[strings.IndexByte(name, ':')+1:] }

func (e *Element) addText(text string) {
	if e.Text == "" {
		e.Text = strings.TrimSpace(text)
	}
}

// Attribute returns the value of an attribute, or "".
func (e *Element) Attribute(name string) string { return Attribute(e.attributes, name) }

// Attribute returns the value of one of the attributes that follow an element's name, or "".
func Attribute(attributes, name string) string {
	for rest := attributes; ; {
		key, quoted, _ := strings.Cut(rest, "=")
		quoted = strings.TrimSpace(quoted)
		if quoted == "" {
			return ""
		}
		value, after, _ := strings.Cut(quoted[1:], quoted[:1])
		if localName(strings.TrimSpace(key)) == name {
			return Unescape(value)
		}
		rest = after
	}
}

// Unescape replaces the references that XML itself defines, and leaves any other.
func Unescape(text string) string {
	if !strings.Contains(text, "&") {
		return text
	}
	return Substitute(text, "&", ";", func(name string) string {
		if named, ok := map[string]string{"amp": "&", "lt": "<", "gt": ">", "quot": `"`, "apos": "'"}[name]; ok {
			return named
		}
		digits, base := strings.TrimPrefix(name, "#"), 10
		if hex, ok := strings.CutPrefix(name, "#x"); ok {
			digits, base = hex, 16
		}
		code, err := strconv.ParseInt(digits, base, 32)
		if err != nil || digits == name {
			return "&" + name + ";"
		}
		return string(rune(code))
	})
}
