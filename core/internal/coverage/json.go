package coverage

import (
	"cmp"
	"io"
	"strings"

	"github.com/tidwall/gjson"
)

// json reads Istanbul's object of files, or coverage.py's, which has them under "files".
// Entries that are not wanted are skipped without being decoded.
func (r *reader) json(size int64) error {
	var text strings.Builder
	text.Grow(int(size))
	_, err := io.Copy(&text, r.input)
	if err != nil {
		return ErrBroken
	}
	end, known := len("{"), false
	gjson.Parse(text.String()).ForEach(func(key, value gjson.Result) bool {
		// The first entry tells a report from a summary or a file of test results.
		known = known || key.Str == "meta" || strings.Contains(value.Raw, `"statementMap"`)
		end = value.Index + len(value.Raw)
		if key.Str == "files" {
			value.ForEach(r.coveragePyFile)
		} else {
			r.istanbulFile(key, value)
		}
		return known
	})
	if !known {
		return ErrFormat
	}
	// A value that is cut short runs to the end of the text.
	if end > text.Len() || strings.TrimSpace(text.String()[end:]) != "}" {
		return ErrBroken
	}
	return nil
}

func (r *reader) coveragePyFile(name, file gjson.Result) bool {
	r.open(Name{Path: name.Str})
	if r.file == nil {
		return true
	}
	for _, list := range []string{"executed_lines", "missing_lines"} {
		r.malformed = r.malformed || !file.Get(list).IsArray()
		file.Get(list).ForEach(func(_, line gjson.Result) bool {
			r.line(r.number(line.Raw), list == "executed_lines")
			return true
		})
	}
	return true
}

func (r *reader) istanbulFile(name, file gjson.Result) {
	r.open(Name{Path: name.Str})
	if r.file == nil {
		return
	}
	// Some versions of Jest wrap a file that has a source map.
	wrapped := file.Get("data")
	if wrapped.IsObject() {
		file = wrapped
	}
	r.istanbulCounts(file.Get("statementMap"), file.Get("s"), func(statement gjson.Result, hit bool) {
		r.line(r.number(statement.Get("start.line").Raw), hit)
	})
	r.istanbulCounts(file.Get("fnMap"), file.Get("f"), func(function gjson.Result, hit bool) {
		start := cmp.Or(function.Get("decl.start.line").Raw, function.Get("loc.start.line").Raw)
		if isFunction(function.Get("name").Str) {
			r.entry(r.number(start), hit)
		}
	})
}

// istanbulCounts joins an object of places with the object that holds their counts under the same keys.
func (r *reader) istanbulCounts(places, counts gjson.Result, each func(place gjson.Result, hit bool)) {
	r.malformed = r.malformed || !places.IsObject()
	byKey := map[string]string{}
	counts.ForEach(func(key, count gjson.Result) bool {
		byKey[key.Str] = count.Raw
		return len(byKey) <= MaxCounts
	})
	places.ForEach(func(key, place gjson.Result) bool {
		each(place, r.positive(byKey[key.Str]))
		return !r.malformed
	})
}
