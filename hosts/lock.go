package hosts

import (
	"errors"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"strconv"
	"strings"
	"time"
)

const (
	lease       = 500 * time.Millisecond
	lockTimeout = 8 * time.Second
	maxRestarts = 50

	lockSuffix     = ".json.lock"
	temporaryInfix = ".json+"
)

// replace rewrites a state file with what change returns, safely against other processes of any host.
//
// WASI has no flock, and a lock file with a lease would lose updates when a slow holder is taken for dead.
// So each writer creates a temporary file, makes sure that no other writer has one, and only then reads:
// of two that overlap, at most one still has a file to rename. A writer that is alone needs nothing more.
// The others queue on a lock file, whose holder deletes any temporary file that is in its way.
func (f folder) replace(name string, change func() (string, error)) error {
	lock := f.dir + "/" + name + lockSuffix
	err := f.commit(name, false, change)
	for try := 0; try < maxRestarts && errors.Is(err, errOvertaken); try++ {
		if err := f.acquire(lock); err != nil {
			return err
		}
		err = f.commit(name, true, change)
		_ = f.host.Files.Remove(lock) // otherwise the lease ends it
	}
	return err
}

func (f folder) random() uint64 {
	if f.host.Random != nil {
		return f.host.Random()
	}
	return rand.Uint64()
}

var errOvertaken = errors.New("other writers kept overtaking this update of the state")

func (f folder) acquire(lock string) error {
	var holder time.Time
	var held time.Duration
	for waited := time.Duration(0); waited < lockTimeout; {
		err := f.write(lock, os.O_EXCL, "")
		if err == nil {
			return nil
		}
		info, statErr := f.host.Files.Lstat(lock)
		if statErr != nil && !errors.Is(err, fs.ErrExist) && waited > lease {
			return err // it can fail briefly: Windows refuses a name that was just deleted
		}
		pause := time.Millisecond + time.Duration(f.random()%uint64(min(waited/4, 20*time.Millisecond)+time.Millisecond))
		if statErr == nil {
			if !info.ModTime().Equal(holder) {
				holder, held = info.ModTime(), 0
			}
			// Clocks may disagree, so the wait for one holder is counted too.
			held += pause
			if held > lease || f.host.Now().Sub(holder) > lease {
				if err := f.host.Files.Remove(lock); err != nil && !errors.Is(err, fs.ErrNotExist) && held > 2*lease {
					return err
				}
			}
		}
		f.host.Sleep(pause)
		waited += pause
	}
	return errors.New("timed out waiting for the state's lock")
}

func (f folder) commit(name string, locked bool, change func() (string, error)) (err error) {
	files := f.host.Files
	own := name + temporaryInfix + strconv.FormatUint(f.random(), 36)
	temporary := f.dir + "/" + own
	file, err := files.Create(temporary, os.O_EXCL)
	if errors.Is(err, fs.ErrNotExist) {
		return errOvertaken // some filesystems look at a file again after they create it
	} else if err != nil {
		return err
	}
	text, err := "", f.standAlone(name, own, locked)
	if err == nil {
		text, err = change()
	}
	if err == nil {
		_, err = io.WriteString(file, text)
	}
	err = errors.Join(err, file.Close())
	if err == nil && text != "" {
		err = f.rename(temporary, f.file(name))
		if err == nil {
			return nil
		} else if errors.Is(err, fs.ErrNotExist) {
			return errOvertaken
		}
	}
	_ = files.Remove(temporary) // otherwise the next writer does
	return err
}

// standAlone makes sure that a session has no other writer: by deleting their
// temporary files if this one holds the lock, and otherwise by giving way.
func (f folder) standAlone(name, own string, locked bool) error {
	entries, err := f.host.Files.ReadDir(f.dir)
	for _, e := range entries {
		rival := e.Name() != own && strings.HasPrefix(e.Name(), name+temporaryInfix)
		if !locked && (rival || e.Name() == name+lockSuffix) {
			return errOvertaken
		}
		if rival {
			err = errors.Join(err, f.remove(f.dir+"/"+e.Name()))
		}
	}
	return err
}

// rename tries again on Windows, which will not replace a file that a reader has open.
func (f folder) rename(from, to string) error {
	err := f.host.Files.Rename(from, to)
	for try := 0; try < 20 && f.windows && errors.Is(err, fs.ErrPermission); try++ {
		f.host.Sleep(pollInterval)
		err = f.host.Files.Rename(from, to)
	}
	return err
}
