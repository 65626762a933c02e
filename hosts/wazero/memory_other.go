//go:build !unix

package wazero

import "context"

func withMemory(ctx context.Context) context.Context { return ctx }
