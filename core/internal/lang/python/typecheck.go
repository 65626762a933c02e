package python

import (
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/evidence"
	"github.com/portao-gate/portao/core/internal/manifest"
	"github.com/portao-gate/portao/core/internal/scan"
	"github.com/portao-gate/portao/core/internal/substr"
	"github.com/portao-gate/portao/core/internal/tool"
)

var checkerGrammar = argv.Grammar{Valued: "-p --package --project -m --module -c --command --config-file --exclude --cache-dir --python " +
	"--python-version --pythonversion --python-executable --pythonpath --platform --pythonplatform --follow-imports --level " +
	"--enable-error-code --disable-error-code --junit-xml -v --venvpath -t --typeshedpath --output-format"}

var pythonChecker = tool.TypeChecker{
	Checked: tool.Marks{
		"(checked %d source file", "^Success: no issues found", " warning%s, %s information",
		"^All checks passed", "^Found %d diagnostic",
	},
	Complaints: []string{"rror", "Usage: ", "usage: ", "does not exist", "no .py"},
}

// typeChecker covers mypy, Pyright and ty.
func typeChecker(c *tool.Call) {
	c.Spares(evidence.OnlyChecked)
	o := checkerGrammar.Parse(c.Arguments)
	if o.Has(argv.Informational + " -h -V -c --command") {
		return
	}
	names := slices.DeleteFunc(o.Operands, func(name string) bool { return c.Name == "ty" && name == "check" })
	if c.Name == "mypy" {
		for _, module := range o.Values("-p --package -m --module") {
			stem := strings.ReplaceAll(module, ".", "/")
			names = append(names, stem, stem+".py", "src/"+stem, "src/"+stem+".py")
		}
	}
	c.ChecksTypes(pythonChecker, func(r *tool.Run, file string) bool {
		if len(names) == 0 {
			names = configuredTargets(c)
		}
		excluded := slices.ContainsFunc(o.Values("--exclude"), func(part string) bool { return strings.Contains(file, strings.Trim(part, "^$")) })
		return !excluded && r.AtOrBelow(r.Paths(c.Dir, names), file)
	})
}

// configuredTargets returns what a checker that is given no file looks at.
func configuredTargets(c *tool.Call) []string {
	project, _ := manifest.TOML(c.Disk, c.Dir+"/pyproject.toml")
	settings := []manifest.Value{project.Get("tool", c.Name, "include"), project.Get("tool", c.Name, "files")}
	if c.Name == "mypy" {
		settings = append(settings, manifest.INI(c.Disk, c.Disk.First(c.Dir, "mypy.ini", ".mypy.ini", "setup.cfg")).Get("mypy", "files"))
	} else {
		config, _ := manifest.YAML(c.Disk, c.Dir+"/pyrightconfig.json") // JSON is YAML too
		settings = append(settings, config.Get("include"))
	}
	for _, setting := range settings {
		if setting.Exists() {
			return commaList(setting.Strings()...)
		}
	}
	return []string{"."}
}

// commaList splits settings that list names with commas, spaces or line breaks.
func commaList(texts ...string) []string {
	return strings.FieldsFunc(strings.Join(texts, ","), func(r rune) bool { return strings.ContainsRune(", \n", r) })
}

const (
	// typeBases make a class a type, which has no behaviour.
	typeBases argv.Words = "Protocol TypedDict"
	// typeMakers open the value of an alias or of a type variable.
	typeMakers     argv.Words = "TypeVar TypeVarTuple ParamSpec NewType TypedDict Literal Union Optional Callable Annotated list dict tuple set"
	typeDecorators argv.Words = "runtime_checkable overload property final abstractmethod staticmethod classmethod"
)

// typesOnly reports whether a module has protocols, typed dictionaries or aliases, and besides them only imports.
func typesOnly(_, source string) bool {
	if !strings.Contains(source, "typ") || substr.ContainsAny(source, "\ndef ", "\n        return ", "\n        assert ") {
		return false
	}
	tokens, declared := scan.Split(source, dialect), map[string]bool{}
	for len(tokens) > 0 {
		end := slices.IndexFunc(tokens, func(t scan.Token) bool { return t.Kind == scan.Layout || t.Kind == scan.Directive || t.Is(";") })
		if end < 0 {
			end = len(tokens)
		}
		statement := tokens[:end]
		if name := declaredType(statement, declared); name != "" {
			declared[name] = true
		} else if !doesNothing(statement) {
			return false
		}
		tokens = tokens[min(end+1, len(tokens)):]
	}
	return len(declared) > 0
}

// declaredType returns the name of the type that a statement declares, or "". A class may extend the earlier ones.
func declaredType(st scan.Tokens, earlier map[string]bool) string {
	isBase := func(t scan.Token) bool { return t.Kind == scan.Word && (typeBases.Has(t.Text) || earlier[t.Text]) }
	maker := 2
	if st.Spells(2, "typing", ".") {
		maker = 4
	}
	// list[int] is a type, and list(x) is a value.
	isBuiltin := st.At(maker).Text == strings.ToLower(st.At(maker).Text)
	makesType := typeMakers.Has(st.At(maker).Text) && (st.At(maker+1).Is("[") && st.At(len(st)-1).Is("]") || !isBuiltin)
	switch {
	case st.Spells(0, "class") && slices.ContainsFunc(st[1:], isBase) && hasNoBody(st), st.Spells(0, "type") && st.At(1).Kind == scan.Word:
		return st.At(1).Text
	case st.Spells(1, ":", "TypeAlias"), st.Spells(1, "=") && makesType:
		return st[0].Text
	}
	return ""
}

// doesNothing recognises imports, docstrings, bare annotations, and the headers of methods.
func doesNothing(st scan.Tokens) bool {
	first := st.At(0)
	switch {
	case len(st) == 0, first.Is("import"), first.Is("from"), first.Is("__all__"), isPlaceholder(st), st.Spells(0, "if", "TYPE_CHECKING", ":"):
		return true
	case first.Is("@"):
		return typeDecorators.Has(st.At(len(st) - 1).Text)
	case first.Is("def"), st.Spells(0, "async", "def"):
		return first.Column > 0 && hasNoBody(st)
	}
	return first.Column > 0 && st.At(1).Is(":") && len(st) > 2 && st.Find(0, "=") == len(st)
}

// hasNoBody reports whether no more than a placeholder follows a header on its own line.
func hasNoBody(header scan.Tokens) bool {
	rest := header[min(header.Find(0, ":")+1, len(header)):]
	return len(rest) == 0 || isPlaceholder(rest)
}

func isPlaceholder(st scan.Tokens) bool {
	isEllipsis := len(st) == 3 && st.Spells(0, ".", ".", ".")
	return isEllipsis || len(st) == 1 && (st[0].Is("pass") || st[0].Kind == scan.Literal)
}
