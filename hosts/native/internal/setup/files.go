package setup

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
)

const maxFileSize = 4 << 20

func exists(name string) bool {
	_, err := os.Lstat(name)
	return err == nil
}

func isLink(name string) bool {
	info, err := os.Lstat(name)
	return err == nil && info.Mode()&fs.ModeSymlink != 0
}

func readFile(name string) (text string, found bool, err error) {
	info, err := os.Stat(name)
	switch {
	case errors.Is(err, fs.ErrNotExist) && isLink(name):
		return "", true, errors.New("it is a link to a file that does not exist")
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, syscall.ENOTDIR):
		return "", false, nil
	case err != nil:
		return "", true, errors.Unwrap(err)
	case !info.Mode().IsRegular() || info.Size() > maxFileSize:
		return "", true, fmt.Errorf("it is not a regular file of at most %d MiB", maxFileSize>>20)
	}
	data, err := os.ReadFile(name)
	return string(data), true, errors.Unwrap(err)
}

// writeFile writes a file atomically, through any link to it, and keeps its mode and owner.
func writeFile(name, text string) error {
	info, err := os.Stat(name)
	if err != nil {
		if err := makeFolder(filepath.Dir(name)); err != nil {
			return err
		}
		return replaceFile(name, text, 0)
	}
	name, err = filepath.EvalSymlinks(name)
	if err != nil {
		return err
	}
	return replaceFile(name, text, info.Mode().Perm())
}

// makeFolder makes a folder and those above it, each owned as its parent is.
func makeFolder(dir string) error {
	if info, err := os.Stat(dir); err == nil && !info.IsDir() {
		return fmt.Errorf("%s is a file, where a folder is needed", dir)
	} else if err == nil || dir == filepath.Dir(dir) {
		return err
	}
	if err := makeFolder(filepath.Dir(dir)); err != nil {
		return err
	}
	if err := os.Mkdir(dir, 0o777); err != nil {
		return err
	}
	copyOwner(filepath.Dir(dir), dir)
	return nil
}

// replaceFile renames a new file onto name. Mode 0 stands for the system's default.
func replaceFile(name, text string, mode fs.FileMode) error {
	temporary := fmt.Sprintf("%s.%d.tmp", name, os.Getpid())
	file, err := os.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return fmt.Errorf("cannot write in %s: %w", filepath.Dir(name), errors.Unwrap(err))
	}
	if exists(name) {
		copyOwner(name, temporary)
	} else {
		copyOwner(filepath.Dir(name), temporary)
	}
	if mode != 0 {
		err = file.Chmod(mode)
	}
	if err == nil {
		_, err = file.WriteString(text)
	}
	err = errors.Join(err, file.Sync(), file.Close())
	if err == nil {
		err = os.Rename(temporary, name)
	}
	if err != nil {
		_ = os.Remove(temporary) // the first error is the one to report
	}
	return err
}
