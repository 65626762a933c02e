// Package preload lets portao-wasm hand a Runner the module's data apart from the module.
// wazero would copy and hash those megabytes on every start, before copying them to memory.
package preload

import "context"

// Segment is bytes that an instance's memory starts with.
type Segment struct {
	Offset uint32
	Data   []byte
}

type key struct{}

// With returns a context for wazero.New that carries the segments.
func With(ctx context.Context, segments []Segment) context.Context {
	return context.WithValue(ctx, key{}, segments)
}

// From returns what With stored, if anything.
func From(ctx context.Context) []Segment {
	segments, _ := ctx.Value(key{}).([]Segment)
	return segments
}
