package tool

// sharedKey holds the resolver, since what is shared may depend on which files are dirty.
type sharedKey struct {
	*resolver
	name string
}

// Shared returns a value that all the steps of a command have in common, which starts as its type's zero.
func Shared[T any](r *Run, name string) *T {
	key := sharedKey{r.resolver, name}
	if r.shared == nil {
		r.shared = map[sharedKey]any{}
	}
	if r.shared[key] == nil {
		r.shared[key] = new(T)
	}
	return r.shared[key].(*T)
}

// SharedMap is Shared for a map, which starts empty.
func SharedMap[V any](r *Run, name string) map[string]V {
	shared := Shared[map[string]V](r, name)
	if *shared == nil {
		*shared = map[string]V{}
	}
	return *shared
}
