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
