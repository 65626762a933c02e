package disk

import (
	"io"
	"strings"
)

// Files that may be larger than MaxFileSize.

// Ends returns a file's text or, if it is longer, n bytes from each end with a line break between them.
func (v *View) Ends(p string, n int64) (text string, whole bool, err error) {
	file, size, err := v.Open(p)
	if err != nil {
		return "", false, err
	}
	defer file.Close()
	whole = size <= 2*n
	var parts io.Reader = io.NewSectionReader(file, 0, size)
	if !whole {
		parts = io.MultiReader(io.NewSectionReader(file, 0, n), strings.NewReader("\n"), io.NewSectionReader(file, size-n, n))
	}
	data, err := io.ReadAll(parts)
	return string(data), whole, err
}

// Copy writes all of a file on disk to w.
func (v *View) Copy(w io.Writer, p string) error {
	file, size, err := v.Open(p)
	if err != nil {
		return err
	}
	defer file.Close()
	if !v.spend(size) {
		return ErrLimit
	}
	_, err = io.CopyBuffer(w, io.NewSectionReader(file, 0, size), make([]byte, min(size+1, 64<<10)))
	return err
}
