package hosts

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"strings"
	"time"

	"github.com/portao-gate/portao/core"
)

const (
	maxState = 32 << 20
	expiry   = 7 * 24 * time.Hour
)

// privateDir is the user's own state folder, below $XDG_STATE_HOME or else below defaultStateHome in their home.
const (
	privateDir       = "portao/sessions"
	defaultStateHome = ".local/state"
)

// MayWrite reports whether the hook could have to make, change or remove something of this name:
// one of its two state folders, a file directly in one, or a folder on the way to one.
func MayWrite(name string) bool {
	name = path.Clean(name)
	for _, dir := range []string{core.StateDir, privateDir, path.Join(defaultStateHome, privateDir)} {
		if strings.HasSuffix(path.Dir(name), "/"+dir) {
			return true
		}
		for ; dir != "."; dir = path.Dir(dir) {
			if strings.HasSuffix(name, "/"+dir) {
				return true
			}
		}
	}
	return false
}

// FolderMode returns the permissions of a folder that the hook makes.
// A project's state is as open as the project; all else is the user's alone.
func FolderMode(name string) fs.FileMode {
	if strings.HasSuffix(name, "/"+core.StateDir) || path.Base(name) == path.Dir(core.StateDir) {
		return 0o777
	}
	return 0o700
}

// folder is a folder of state files, which need not exist.
type folder struct {
	dir     string
	host    Host
	windows bool
}

func (f folder) file(name string) string { return f.dir + "/" + name + ".json" }

// readRegular reads a file that is neither a link nor a pipe. An absent one reads as "".
func (f folder) readRegular(name string, limit int64) (text string, found bool, err error) {
	info, err := f.host.Files.Lstat(name)
	if errors.Is(err, fs.ErrNotExist) {
		return "", false, nil
	} else if err != nil {
		return "", false, err
	}
	if !info.Mode().IsRegular() || info.Size() > limit {
		return "", true, nil
	}
	file, err := f.host.Files.Open(name)
	if errors.Is(err, fs.ErrNotExist) {
		return "", false, nil
	} else if err != nil {
		return "", false, err
	}
	defer file.Close()
	// The file may have been replaced by a larger one since the lstat.
	for size := info.Size() + 1; ; size *= 2 {
		data := make([]byte, min(size, limit))
		n, err := file.ReadAt(data, 0)
		if err != nil && err != io.EOF {
			return "", false, err
		}
		if n < len(data) || size >= limit {
			return string(data[:n]), true, nil
		}
	}
}

func (f folder) write(name string, flag int, text string) error {
	file, err := f.host.Files.Create(name, flag)
	if err != nil {
		return err
	}
	_, err = io.WriteString(file, text)
	return errors.Join(err, file.Close())
}

// remove deletes a file, if it is there.
func (f folder) remove(name string) error {
	if err := f.host.Files.Remove(name); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// mkdir makes a folder, unless another process has just done so.
func (f folder) mkdir(dir string) error {
	err := f.host.Files.Mkdir(dir)
	if err == nil {
		return nil
	}
	if info, statErr := f.host.Files.Lstat(dir); statErr == nil && info.IsDir() {
		return nil
	}
	return err
}

// list returns the folder's regular files.
func (f folder) list() ([]fs.FileInfo, error) {
	entries, err := f.host.Files.ReadDir(f.dir)
	var infos []fs.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && info.Mode().IsRegular() {
			infos = append(infos, info)
		}
	}
	return infos, err
}

// expire removes the hook's own files that are over a week old, but for one. A failure only postpones that.
func (f folder) expire(keep string) {
	infos, _ := f.list()
	for _, info := range infos {
		name := f.dir + "/" + info.Name()
		if f.host.Now().Sub(info.ModTime()) > expiry && name != keep && f.isOurs(info) {
			_ = f.remove(name)
		}
	}
}

func (f folder) isOurs(info fs.FileInfo) bool {
	name := info.Name()
	if strings.HasSuffix(name, ".json") {
		text, _, _ := f.readRegular(f.dir+"/"+name, maxState)
		return strings.Contains(text, `"sujos"`) || info.Size() <= int64(len("{}\r\n"))
	}
	return strings.HasSuffix(name, lockSuffix) || strings.Contains(name, temporaryInfix) || strings.HasSuffix(name, "."+FaultLog)
}

// overwrite gives a file new text, without following a link that may be in its place.
func (f folder) overwrite(name, text string) error {
	if err := f.remove(name); err != nil {
		return err
	}
	if err := f.write(name, os.O_EXCL, text); !errors.Is(err, fs.ErrExist) {
		return err
	}
	return nil // another process is writing it
}
