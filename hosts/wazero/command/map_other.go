//go:build !linux

package command

import "os"

func mapOver([]byte, *os.File) bool { return false }
