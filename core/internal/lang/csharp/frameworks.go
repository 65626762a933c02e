package csharp

import (
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/scan"
)

// baseType is what a type derives from or implements, as in IRequestHandler<PlaceOrder, int>.
type baseType struct{ name, firstArgument string }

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
	{"Migrate MigrateAsync", "Migration", false},
}

// noteType reads the header of a type.
func (f *sourceFile) noteType(name string, header scan.Tokens) {
	f.noteAttributes(header)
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
	// Tests may all be inherited.
	f.isTest = f.isTest || len(f.bases) > 0 && (strings.HasSuffix(name, "Tests") || strings.HasSuffix(name, "Test"))

	controller, isController := strings.CutSuffix(name, "Controller")
	switch {
	case !isController:
	case len(f.routes) > 0:
		f.routes[0] = strings.ReplaceAll(strings.ReplaceAll(f.routes[0], "[controller]", controller), "[action]", "")
	case controller == "Home":
		f.routes = []string{controller, "/"}
	default:
		f.routes = []string{controller}
	}
}

// foundByFrameworks returns the files that nothing names, and that what has been reached so far leads to all the same.
func (a *assemblies) foundByFrameworks() (files []string) {
	inUse := map[*project]bool{}
	for _, f := range a.files {
		inUse[f.project] = inUse[f.project] || f.reached
	}
	serves := a.requests.Made != nil || a.process.Named("WebApplicationFactory") || a.process.Named("TestServer")
	for _, f := range a.files {
		if f.reached {
			continue
		}
		requested := serves && slices.ContainsFunc(f.routes, a.requests.Reach)
		if requested || f.isAmbient && inUse[f.project] || slices.ContainsFunc(f.bases, a.isScannedFor) {
			files = append(files, f.path)
		}
	}
	return files
}

func (a *assemblies) isScannedFor(base baseType) bool {
	for _, s := range scans {
		if s.bases.Has(base.name) && (!s.perSubject || a.process.Named(base.firstArgument)) {
			return slices.ContainsFunc(s.calls.List(), a.process.Named)
		}
	}
	return false
}
