//go:build !windows

package native

import "github.com/spf13/afero"

// Fs returns the system's files, by the core's spelling of paths.
func Fs() afero.Fs { return afero.OsFs{} }
