package setup

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/portao-gate/portao/core"
)

const (
	byteOrderMark = "\ufeff"
	maxContainers = 50_000 // the parser recurses without a limit
)

// document is a JSON file whose edits leave every other byte alone, and follow its layout.
type document struct {
	root    hujson.Value
	bom     string
	newline string
	indent  string // one level; "" if the file is on one line
}

// object is a JSON object to add. A value is a string, an int, an object, a list or a hujson.Value.
type (
	object []member
	member struct {
		key   string
		value any
	}
	list []any
)

func parseDocument(text string, comments bool) (*document, error) {
	d := &document{newline: "\n", indent: "  "}
	if strings.HasPrefix(text, byteOrderMark) {
		d.bom, text = byteOrderMark, text[len(byteOrderMark):]
	}
	if strings.Contains(text, "\r\n") {
		d.newline = "\r\n"
	}
	if strings.Contains(text, "\x00") {
		return nil, errors.New("it is not UTF-8 text")
	}
	if tooManyContainers(text) {
		return nil, fmt.Errorf("it has more than %d objects and lists", maxContainers)
	}
	// The parser wants a line end after a last comment.
	root, err := hujson.Parse([]byte(text + "\n"))
	if err != nil {
		return nil, errors.New(strings.TrimPrefix(err.Error(), "hujson: "))
	}
	root.AfterExtra = root.AfterExtra[:len(root.AfterExtra)-1]
	d.root = root
	for v := range d.root.All() {
		if last := lastChild(v); last != nil && last.AfterExtra != nil {
			return nil, d.errorAt(last.EndOffset+len(last.AfterExtra), "a comma after the last item")
		}
	}
	if standard, _ := hujson.Standardize([]byte(text + "\n")); !comments && string(standard) != text+"\n" {
		return nil, d.errorAt(commonPrefix(text, string(standard)), "a comment, which this agent does not allow")
	}
	top, ok := root.Value.(*hujson.Object)
	if !ok {
		return nil, d.errorAt(root.StartOffset, "the settings must be an object")
	}
	if len(top.Members) > 0 {
		d.indent = indentOf(top.Members[0].Name.BeforeExtra)
	}
	return d, nil
}

func tooManyContainers(text string) bool {
	return strings.Count(text, "[")+strings.Count(text, "{") > maxContainers
}

func (d *document) errorAt(offset int, problem string) error {
	return fmt.Errorf("%s: %s", core.Position(d.root.String()[:offset]), problem)
}

func (d *document) String() string { return d.bom + d.root.String() }

func commonPrefix(a, b string) (n int) {
	for n < min(len(a), len(b)) && a[n] == b[n] {
		n++
	}
	return n
}

// splitLastLine divides white space and comments before a final line end and its indentation.
func splitLastLine(extra hujson.Extra) (head, tail string) {
	text := string(extra)
	head = strings.TrimRight(text, " \t")
	head = strings.TrimSuffix(strings.TrimSuffix(head, "\n"), "\r")
	return head, text[len(head):]
}

func indentOf(extra hujson.Extra) string {
	_, tail := splitLastLine(extra)
	_, indent, _ := strings.Cut(tail, "\n")
	return indent
}

// get returns an object's member, or nil. Of two with one name, agents take the last.
func get(v *hujson.Value, key string) *hujson.Value {
	for i, child := range slices.Backward(children(v)) {
		if keyAt(v, i) == key {
			return child
		}
	}
	return nil
}

func keyAt(v *hujson.Value, i int) string {
	if o, ok := v.Value.(*hujson.Object); ok {
		return stringOf(&o.Members[i].Name)
	}
	return ""
}

// stringOf returns a string's text or another literal's spelling, and "" for anything else.
func stringOf(v *hujson.Value) string {
	if v != nil {
		if literal, ok := v.Value.(hujson.Literal); ok {
			return literal.String()
		}
	}
	return ""
}

// children returns the values in an object or a list.
func children(v *hujson.Value) (values []*hujson.Value) {
	if v == nil {
		return nil
	}
	switch c := v.Value.(type) {
	case *hujson.Object:
		for i := range c.Members {
			values = append(values, &c.Members[i].Value)
		}
	case *hujson.Array:
		for i := range c.Elements {
			values = append(values, &c.Elements[i])
		}
	}
	return values
}

func lastChild(v *hujson.Value) *hujson.Value {
	if all := children(v); len(all) > 0 {
		return all[len(all)-1]
	}
	return nil
}

// gap returns the white space and comments before a container's i-th child, or before its end.
func gap(v *hujson.Value, i int) *hujson.Extra {
	if o, ok := v.Value.(*hujson.Object); ok {
		if i < len(o.Members) {
			return &o.Members[i].Name.BeforeExtra
		}
		return &o.AfterExtra
	}
	a := v.Value.(*hujson.Array)
	if i < len(a.Elements) {
		return &a.Elements[i].BeforeExtra
	}
	return &a.AfterExtra
}

// add appends to a container that is depth levels down, and returns the new child. A list ignores the key.
func (d *document) add(parent *hujson.Value, depth int, key string, value any) *hujson.Value {
	n := len(children(parent))
	comments, closing := splitLastLine(*gap(parent, n))
	var opening string
	if n > 0 {
		_, opening = splitLastLine(*gap(parent, n-1))
	} else if d.indent != "" {
		opening = d.newline + strings.Repeat(d.indent, depth+1)
		closing = cmp.Or(closing, d.newline+strings.Repeat(d.indent, depth))
	}
	if strings.Contains(closing, "\n") && strings.Contains(comments, "//") && !strings.Contains(opening, "\n") {
		opening = closing // a line comment must end
	}
	before := hujson.Extra(comments + opening)
	*gap(parent, n) = hujson.Extra(closing)
	switch c := parent.Value.(type) {
	case *hujson.Object:
		c.Members = append(c.Members, hujson.ObjectMember{
			Name:  hujson.Value{BeforeExtra: before, Value: hujson.String(key)},
			Value: hujson.Value{BeforeExtra: hujson.Extra(" ")},
		})
	case *hujson.Array:
		c.Elements = append(c.Elements, hujson.Value{BeforeExtra: before})
	}
	child := lastChild(parent)
	switch value := value.(type) {
	case string:
		child.Value = hujson.String(value)
	case int:
		child.Value = hujson.Int(int64(value))
	case hujson.Value:
		child.Value = value.Value
	case object:
		child.Value = &hujson.Object{}
		for _, m := range value {
			d.add(child, depth+1, m.key, m.value)
		}
	case list:
		child.Value = &hujson.Array{}
		for _, item := range value {
			d.add(child, depth+1, "", item)
		}
	}
	return child
}

// remove is the inverse of add. It keeps the comments around the child.
func remove(parent *hujson.Value, i int) {
	kept, opening := splitLastLine(*gap(parent, i))
	next := string(children(parent)[i].AfterExtra) + string(*gap(parent, i+1))
	if strings.Contains(kept, "//") && !strings.HasPrefix(strings.TrimLeft(next, " \t\r"), "\n") {
		kept += opening // a line comment must end
	}
	switch c := parent.Value.(type) {
	case *hujson.Object:
		c.Members = slices.Delete(c.Members, i, i+1)
	case *hujson.Array:
		c.Elements = slices.Delete(c.Elements, i, i+1)
	}
	kept += next
	if last := lastChild(parent); last == nil && strings.TrimSpace(kept) == "" {
		kept = ""
	} else if last != nil {
		// Anything left after the last child would be written as a trailing comma.
		end := gap(parent, len(children(parent)))
		*gap(parent, i) = hujson.Extra(kept)
		*end, last.AfterExtra = slices.Concat(last.AfterExtra, *end), nil
		return
	}
	*gap(parent, i) = hujson.Extra(kept)
}

// prune removes the children that drop chooses, and reports whether that left the container with nothing in it.
func prune(parent *hujson.Value, drop func(i int, child *hujson.Value) bool) (emptied bool) {
	for i := len(children(parent)) - 1; i >= 0; i-- {
		if drop(i, children(parent)[i]) {
			remove(parent, i)
			emptied = len(children(parent)) == 0 && len(*gap(parent, 0)) == 0
		}
	}
	return emptied
}
