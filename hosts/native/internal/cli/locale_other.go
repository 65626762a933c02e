//go:build !windows

package cli

// systemLocale has nothing to add to the environment.
func systemLocale() string { return "" }
