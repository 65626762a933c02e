//go:build !linux

package command

import "os"

func mapOver([]byte, *os.File) bool { return false }

func mapFile(name string) ([]byte, error) { return os.ReadFile(name) }
