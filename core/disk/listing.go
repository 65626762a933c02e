package disk

import (
	"io/fs"
	"slices"
	"strings"
	"unicode/utf8"
)

// Resolving imports tries many names that are not there. A folder's listing answers for all of them at once.

// folder is what a view knows of a folder's names.
type folder struct {
	entries  []fs.DirEntry
	isListed bool
	asked    int // names looked up before that
}

const (
	// lookupsPerListing is about as many lookups as it costs to list a small folder.
	lookupsPerListing = 6
	// smallFolder is the size that a filesystem gives a folder of some hundred names.
	smallFolder = 4096
	// maxConsulted bounds the listings that are searched for a name.
	maxConsulted = 256
	// unknownKind stands for an entry that only the filesystem can tell about.
	unknownKind = fs.ModeIrregular
)

// ReadDir lists a folder in name order. The caller must not change the list.
func (v *View) ReadDir(dir string) ([]fs.DirEntry, error) {
	if !v.Exists(dir) {
		return nil, fs.ErrNotExist
	}
	if !v.IsDir(dir) || !v.spend(0) {
		return nil, fs.ErrInvalid
	}
	f := v.folder(v.Real(dir))
	if f.isListed {
		return f.entries, nil
	}
	entries, err := v.fs.ReadDir(v.Real(dir))
	v.note(err)
	slices.SortFunc(entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	f.entries, f.isListed = entries, err == nil
	return entries, err
}

func (v *View) folder(real string) *folder {
	f := v.folders[real]
	if f == nil {
		f = &folder{}
		v.folders[real] = f
	}
	return f
}

// listed returns the kind of a name in a folder, or that it is not there, if the folder's listing settles that.
// It does not where the filesystem may know the name by another spelling.
func (v *View) listed(dir entry, name string) (fs.FileMode, error) {
	if v.Windows || !dir.kind.IsDir() {
		return unknownKind, nil
	}
	f := v.folder(dir.real)
	f.asked++
	if f.asked == lookupsPerListing && !f.isListed {
		if info, err := v.Stat(dir.real); err == nil && info.Size() <= smallFolder {
			_, _ = v.ReadDir(dir.real) // without a listing, each name is looked up
		}
	}
	if !f.isListed || len(f.entries) > maxConsulted || utf8.RuneCountInString(name) != len(name) {
		return unknownKind, nil
	}
	for _, e := range f.entries {
		switch other := e.Name(); {
		case len(other) != len(name):
		case other == name && (e.IsDir() || e.Type().IsRegular()):
			return e.Type(), nil
		case strings.EqualFold(other, name):
			return unknownKind, nil
		}
	}
	return unknownKind, fs.ErrNotExist
}
