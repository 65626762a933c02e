package csharp

import (
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/scan"
	"github.com/portao-gate/portao/core/internal/symbols"
)

// baseType is what a type derives from or implements, as in IRequestHandler<PlaceOrder, int>.
type baseType struct{ name, firstArgument string }

// attribute is one of a type, with the string that it is given first, if any.
type attribute struct{ name, label string }

// scans lists the types that libraries find in an assembly by what they derive from, once code calls one of some methods.
var scans = []struct {
	calls, bases argv.Words
	// perSubject is set if the type serves its first type argument, and runs only where that is used.
	perSubject bool
}{
	{"AddMediatR AddMediator", "IRequestHandler INotificationHandler ICommandHandler IQueryHandler", true},
	{"AddValidatorsFromAssembly AddValidatorsFromAssemblies AddValidatorsFromAssemblyContaining", "AbstractValidator", true},
	{"AddAutoMapper AddMaps", "Profile", false},
	{"ApplyConfigurationsFromAssembly", "IEntityTypeConfiguration", false},
	{"MapEndpoints UseFastEndpoints MapCarter", "IEndpoint Endpoint EndpointWithoutRequest ICarterModule CarterModule", false},
	{"Migrate MigrateAsync", "Migration", false},
}

// noteBases reads the header of a type.
func (f *sourceFile) noteBases(name string, header scan.Tokens) {
	for i := header.Find(0, ":"); i < len(header); i++ {
		if header[i].Kind != scan.Word {
			continue
		}
		base := baseType{name: header[i].Text}
		if header.At(i + 1).Is("<") {
			base.firstArgument = header.At(i + 2).Text
		}
		f.bases = append(f.bases, base)
	}
	for i := 0; header.At(i).Is("["); i = header.Closer(i) + 1 {
		found := attribute{name: strings.TrimSuffix(header.At(i+1).Text, "Attribute")}
		if header.At(i+2).Is("(") && header.At(i+3).Kind == scan.Literal {
			found.label = header[i+3].Text
		}
		f.attributes = append(f.attributes, found)
	}
	// Tests may all be inherited.
	f.isTest = f.isTest || len(f.bases) > 0 && (strings.HasSuffix(name, "Tests") || strings.HasSuffix(name, "Test"))
}

// deferServices sets aside `AddScoped<IStore, Store>()` and the like, which build nothing until other code asks for the first type.
// A framework asks for its own types unseen.
func (a *assemblies) deferServices(code scan.Tokens) {
	const registrations argv.Words = "AddScoped AddTransient AddSingleton TryAddScoped TryAddTransient TryAddSingleton"
	for i := 0; i < len(code); i++ {
		service := code.At(i + 2).Text
		if !code.At(i+1).Is("<") || !registrations.Has(code[i].Text) || !a.index.Has(service) {
			continue
		}
		open := code.Find(i, "(")
		end := max(min(code.Closer(open), len(code)-1), i)
		if isInstance := end > open+1 && code[:end].Find(open+1, "=") == end; !isInstance {
			a.process.Defer(code[i+1:end+1], func() bool { return a.process.Named(service) })
		}
		i = end
	}
}

// startedPrograms returns the entry points of the projects whose assembly a test starts as a process, or calls by reflection.
func (a *assemblies) startedPrograms(code scan.Tokens) (entries []string) {
	if !a.main.hasTests || !symbols.Has(code, "ProcessStartInfo Process EntryPoint") {
		return nil
	}
	for _, p := range a.main.withReferences(a.run.Disk) {
		isNamed := func(t scan.Token) bool { return t.IsString() && strings.Contains(t.Text, p.assembly) || t.Is("typeof") }
		if p != a.main && slices.ContainsFunc(code, isNamed) {
			entries = append(entries, a.paths(p, isEntry)...)
		}
	}
	return entries
}

// hostedPrograms returns the entry point that a WebApplicationFactory<T> in some code starts, which is that of the project with T.
func (a *assemblies) hostedPrograms(file string, source *symbols.Source, code scan.Tokens) (entries []string) {
	at := slices.IndexFunc(code, func(t scan.Token) bool { return t.Is("WebApplicationFactory") })
	if at < 0 || !code.At(at+1).Is("<") {
		return nil
	}
	for _, marker := range a.named(file, source, code[at+1:code.Find(at, ">")]) {
		entries = append(entries, a.paths(a.projectOf[marker], isEntry)...)
	}
	return entries
}

// picksTypes reports whether some code lists the types of an assembly and picks among them.
func picksTypes(code scan.Tokens) bool {
	return slices.ContainsFunc(code, listsTypes) && symbols.Has(code, pickers)
}

// listsTypes is asked of every token, and its test of the ending turns most away quickly.
func listsTypes(t scan.Token) bool {
	const lists argv.Words = "GetTypes GetExportedTypes DefinedTypes ExportedTypes AddClasses"
	return t.Kind == scan.Word && strings.HasSuffix(t.Text, "es") && lists.Has(t.Text)
}

const pickers argv.Words = "IsAssignableFrom IsAssignableTo IsSubclassOf AssignableTo IsDefined GetCustomAttribute GetCustomAttributes"

// noteScans notes the base types and attributes by which some code picks types, itself or through a helper as in FindAll<IRule>().
func (a *assemblies) noteScans(code scan.Tokens) {
	picks := picksTypes(code)
	for i, t := range code {
		isGeneric := code.At(i + 1).Is("<")
		isForHelper := isGeneric && a.scanners[t.Text] || t.Is("typeof") && a.scanners[code.At(i-2).Text]
		if isForHelper || picks && (t.Is("typeof") || isGeneric && pickers.Has(t.Text)) {
			a.scanned[strings.TrimSuffix(code.At(i+2).Text, "Attribute")] = true
		}
	}
}

// foundByFrameworks returns the files that nothing names, and that what has been reached so far leads to all the same.
func (a *assemblies) foundByFrameworks() (files []string) {
	inUse := map[*project]bool{}
	for _, f := range a.files {
		inUse[a.projectOf[f.path]] = inUse[a.projectOf[f.path]] || a.process.Loaded(f.path)
	}
	serves := slices.ContainsFunc([]string{"WebApplication", "WebApplicationFactory", "TestServer", "UseStartup"}, a.process.Named)
	for _, f := range a.files {
		if a.process.Loaded(f.path) {
			continue
		}
		requested := serves && slices.ContainsFunc(f.routes, a.process.Requests.Reach)
		isAmbient := len(f.declares) == 0 && inUse[a.projectOf[f.path]]
		if requested || isAmbient || a.isPicked(f) {
			files = append(files, f.path)
		}
	}
	return files
}

// isPicked reports whether code looks for a file's types by an attribute or a base. One with a label, as in [Verb("add")], is chosen by that.
func (a *assemblies) isPicked(f *sourceFile) bool {
	marks := slices.DeleteFunc(slices.Clone(f.attributes), func(mark attribute) bool { return !a.scanned[mark.name] })
	if len(marks) == 0 {
		return slices.ContainsFunc(f.bases, a.isScannedFor)
	}
	return slices.ContainsFunc(marks, func(mark attribute) bool { return mark.label == "" || a.process.Asked(mark.label) })
}

func (a *assemblies) isScannedFor(base baseType) bool {
	for _, s := range scans {
		if s.bases.Has(base.name) && (!s.perSubject || a.process.Named(base.firstArgument)) {
			return slices.ContainsFunc(s.calls.List(), a.process.Named)
		}
	}
	return a.scanned[base.name]
}
