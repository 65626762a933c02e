// Package sparse reads and writes structs as JSON, at a cost that depends only on the members that are present.
//
// Before encoding/json handles a struct, it prepares every type that the struct could hold. For the state that
// takes longer than the rest of a usual event, and a hook is a new process each time. So this package walks
// structs, maps and lists itself, by the same tags, and gives encoding/json only the plain values in them.
// Maps need strings as keys, and a struct's own MarshalJSON is not called.
package sparse

import (
	"bytes"
	"encoding/json"
	"errors"
	"iter"
	"reflect"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// Separators is what follows a member or an item, and what follows a member's name.
type Separators struct{ Comma, Colon string }

// Line returns a value as one line of JSON, with its line end.
func Line(value any, separators Separators) []byte {
	w := &writer{Separators: separators}
	w.Grow(1024)
	w.plain = json.NewEncoder(w)
	w.plain.SetEscapeHTML(false)
	w.value(reflect.ValueOf(value))
	w.WriteByte('\n')
	return w.Bytes()
}

type writer struct {
	bytes.Buffer
	Separators
	plain *json.Encoder
}

func (w *writer) value(v reflect.Value) {
	switch {
	case v.Kind() == reflect.Pointer && !v.IsNil():
		w.value(v.Elem())
	case v.Kind() == reflect.Struct:
		w.WriteByte('{')
		first := true
		for m := range members(v) {
			if !m.optional || !isEmpty(m.value) {
				w.member(first, m.name, m.value)
				first = false
			}
		}
		w.WriteByte('}')
	case v.Kind() == reflect.Map:
		keys := v.MapKeys()
		slices.SortFunc(keys, func(a, b reflect.Value) int { return strings.Compare(a.String(), b.String()) })
		w.WriteByte('{')
		for i, key := range keys {
			w.member(i == 0, key.String(), v.MapIndex(key))
		}
		w.WriteByte('}')
	case v.Kind() == reflect.Slice:
		w.WriteByte('[')
		for i := range v.Len() {
			if i > 0 {
				w.WriteString(w.Comma)
			}
			w.value(v.Index(i))
		}
		w.WriteByte(']')
	default:
		w.plainValue(v.Interface())
	}
}

func (w *writer) member(first bool, name string, v reflect.Value) {
	if !first {
		w.WriteString(w.Comma)
	}
	w.plainValue(name)
	w.WriteString(w.Colon)
	w.value(v)
}

func (w *writer) plainValue(value any) {
	if err := w.plain.Encode(value); err != nil {
		panic(err) // a type that JSON cannot hold is a mistake in the program
	}
	w.Truncate(w.Len() - len("\n"))
}

// Empty reports whether a struct, or one that is pointed to, has no member that holds anything.
func Empty(value any) bool { return isEmpty(reflect.Indirect(reflect.ValueOf(value))) }

func isEmpty(v reflect.Value) bool {
	switch v.Kind() {
	case reflect.Map, reflect.Slice:
		return v.Len() == 0
	case reflect.Struct:
		for m := range members(v) {
			if !isEmpty(m.value) {
				return false
			}
		}
		return true
	}
	return v.IsZero()
}

// Read fills in what target points to. Past a value of the wrong type it goes on, and reports that at the end.
func Read(text string, target any) error {
	if !json.Valid([]byte(text)) {
		return errors.New("the text is not JSON")
	}
	return read(gjson.Parse(text), reflect.ValueOf(target).Elem())
}

func read(source gjson.Result, v reflect.Value) (err error) {
	fill := func(source gjson.Result, v reflect.Value) reflect.Value {
		if failure := read(source, v); err == nil {
			err = failure
		}
		return v
	}
	switch {
	case v.Kind() == reflect.Pointer && source.IsObject():
		v.Set(reflect.New(v.Type().Elem()))
		fill(source, v.Elem())
	case v.Kind() == reflect.Struct && source.IsObject():
		for name, value := range source.ForEach {
			for m := range members(v) {
				if m.name == name.Str {
					fill(value, m.value)
					break
				}
			}
		}
	case v.Kind() == reflect.Map && source.IsObject():
		v.Set(reflect.MakeMap(v.Type()))
		for name, value := range source.ForEach {
			v.SetMapIndex(reflect.ValueOf(name.Str).Convert(v.Type().Key()), fill(value, reflect.New(v.Type().Elem()).Elem()))
		}
	case v.Kind() == reflect.Slice && source.IsArray():
		for _, item := range source.ForEach {
			v.Set(reflect.Append(v, fill(item, reflect.New(v.Type().Elem()).Elem())))
		}
	default:
		return json.Unmarshal([]byte(source.Raw), v.Addr().Interface())
	}
	return err
}

// member is a struct's field, as JSON knows it.
type member struct {
	name     string
	optional bool // by omitempty or omitzero
	value    reflect.Value
}

// members yields a struct's fields, and those of the structs that it embeds.
func members(v reflect.Value) iter.Seq[member] {
	return func(yield func(member) bool) { yieldMembers(v, yield) }
}

func yieldMembers(v reflect.Value, yield func(member) bool) (more bool) {
	for i := range v.NumField() {
		field := v.Type().Field(i)
		name, options, _ := strings.Cut(field.Tag.Get("json"), ",")
		if name == "" && field.IsExported() && !field.Anonymous {
			name = field.Name
		}
		if field.Anonymous && !yieldMembers(v.Field(i), yield) {
			return false
		}
		if name != "" && name != "-" && !yield(member{name, strings.HasPrefix(options, "omit"), v.Field(i)}) {
			return false
		}
	}
	return true
}
