package wasi

import (
	"path"
	"strings"
	"structs"

	"github.com/portao-gate/portao/core/disk"
)

// firstPreopen is the descriptor after the standard streams.
const firstPreopen = 3

type prestat struct {
	_          structs.HostLayout
	kind       uint8
	nameLength uint32
}

//go:wasmimport wasi_snapshot_preview1 fd_prestat_get
func fdPrestatGet(descriptor int32, out *prestat) uint32

//go:wasmimport wasi_snapshot_preview1 fd_prestat_dir_name
func fdPrestatDirName(descriptor int32, name *byte, length uint32) uint32

// preopens is the folders that the runtime has mounted, in the order of their descriptors.
type preopens []string

// knownToGo is the names by which package os finds those descriptors. Go lists them once, when it is initialised:
// in a packed module they are the placeholders that wasm/pack mounted, and otherwise the real names.
var knownToGo = listPreopens()

func listPreopens() (found preopens) {
	for descriptor := int32(firstPreopen); len(found) < MaxPreopens; descriptor++ {
		var st prestat
		if fdPrestatGet(descriptor, &st) != 0 {
			break
		}
		name := make([]byte, st.nameLength+1)
		fdPrestatDirName(descriptor, &name[0], st.nameLength)
		found = append(found, path.Clean(strings.TrimRight(string(name), "\x00")))
	}
	return found
}

// spell returns a path as package os must be given it, through the closest mount.
func (p preopens) spell(name string) string {
	closest, spelt := 0, "/outside every mount"
	for i, dir := range p {
		rest, within := disk.Style{}.Rel(dir, name)
		if within && path.IsAbs(dir) && len(dir) > closest {
			closest, spelt = len(dir), path.Join(knownToGo[i], rest)
		}
	}
	return spelt
}
