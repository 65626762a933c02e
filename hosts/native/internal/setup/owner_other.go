//go:build !unix

package setup

// copyOwner has nothing to do where a new file takes its rights from its folder.
func copyOwner(from, to string) {}
