package symbols

import (
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/scan"
	"github.com/portao-gate/portao/core/internal/substr"
)

// This file tells the annotations by which a framework finds code from those that only describe it.

// IsAnnotated reports whether a header starts with "@A", "[A]" or "#[A]".
func IsAnnotated(header scan.Tokens) bool { return isOneOf(header.At(0), "@ [ #") }

// IsForFramework reports whether a header has an annotation by which a framework may find and call it.
func IsForFramework(header scan.Tokens) bool {
	return slices.ContainsFunc(annotationsOf(header), func(name string) bool { return !isRemark(name) })
}

// annotationsOf returns the names, without their packages, of those at the start of a header.
func annotationsOf(header scan.Tokens) (names []string) {
	for i := 0; IsAnnotated(header[i:]); i++ {
		open := i
		if !header[i].Is("[") {
			open++
		}
		if !header.At(open).Is("[") {
			end := AnnotationEnd(header, i)
			names, i = append(names, lastWordIn(header[i:end+1])), end
			continue
		}
		for i = header.Closer(open); open < i; open = header.Find(open+1, ",") {
			names = append(names, lastWordIn(header[open+1:header.Find(open+1, ",")]))
		}
	}
	return names
}

// lastWordIn returns the last word of an annotation before its arguments.
func lastWordIn(annotation scan.Tokens) string {
	for _, t := range slices.Backward(annotation[:annotation.Find(0, "(<")]) {
		if t.Kind == scan.Word {
			return strings.TrimSuffix(t.Text, "Attribute")
		}
	}
	return ""
}

// remarks are for compilers, linters and readers, or wrap a call that other code makes.
const remarks argv.Words = "Override Deprecated SuppressWarnings SafeVarargs Nullable NonNull Nonnull NotNull Contract CheckReturnValue " +
	"CanIgnoreReturnValue VisibleForTesting Transactional Cacheable Async " + // Java
	"Suppress SuppressLint Throws OptIn Synchronized Composable Preview Stable MainThread WorkerThread " + // Kotlin
	"Obsolete MethodImpl Pure SuppressMessage UnconditionalSuppressMessage EditorBrowsable ExcludeFromCodeCoverage GeneratedCode " + // C#
	"Conditional DoesNotReturn MaybeNull NotNullIfNotNull MemberNotNull MemberNotNullWhen SupportedOSPlatform StackTraceHidden " +
	"ReturnTypeWillChange NoDiscard NoReturn ArrayShape " + // PHP
	"deprecated visibleForTesting protected internal mustCallSuper nonVirtual useResult optionalTypeArgs experimental" // Dart

// isRemark also knows the usual names of Kotlin's markers, such as ExperimentalStdlibApi.
func isRemark(name string) bool {
	return remarks.Has(name) || substr.HasAnyPrefix(name, "Jvm", "Debugger", "Requires", "Experimental") || substr.HasAnySuffix(name, "Api", "API", "DslMarker")
}
