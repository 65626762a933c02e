package python

import (
	"cmp"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/internal/scan"
)

// binding is one name that an import statement brings in.
type binding struct {
	module string // dotted, as written; a relative one starts with dots
	member string // after "from"; may be "*"
	local  string // after "as", or ""
}

// named returns the name that an import gives, and what that stands for: "import a.b" binds a.
func (b binding) named() (string, binding) {
	if b.local == "" && b.member == "" {
		b.module, _, _ = strings.Cut(b.module, ".")
	}
	return cmp.Or(b.local, b.member, b.module), b
}

// readImport reads an import statement. For any other it returns nothing.
func readImport(statement scan.Tokens) (bindings []binding) {
	keyword := slices.IndexFunc(statement, func(t scan.Token) bool { return t.Is("import") })
	if keyword != 0 && (keyword < 2 || !statement[0].Is("from")) {
		return nil
	}
	var dotted strings.Builder
	for _, t := range statement[min(1, keyword):keyword] {
		dotted.WriteString(t.Text)
	}
	source := dotted.String()
	bindings = make([]binding, 0, (len(statement)-keyword)/2+1)
	name, local := "", ""
	for i := keyword + 1; i <= len(statement); i++ {
		switch t := statement.At(i); {
		case t.Is("as"):
			i++
			local = statement.At(i).Text
		case t.Kind == scan.Word || t.Is(".") || t.Is("*"):
			name = scan.Extend(name, t.Text)
		case name == "":
		case keyword == 0:
			bindings, name, local = append(bindings, binding{module: name, local: local}), "", ""
		default:
			bindings, name, local = append(bindings, binding{source, name, local}), "", ""
		}
	}
	return bindings
}
