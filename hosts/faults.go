package hosts

import (
	"errors"
	"os"
	"slices"
	"strings"
	"time"
)

// FaultLog is the file, in the state folder, with one line for each fault.
const FaultLog = "faults.log"

const (
	maxLog   = 64 << 10 // a longer log starts afresh
	maxFault = 500
)

// Fault is something that kept the hook from doing its job.
type Fault struct {
	At      time.Time
	Message string
	Log     string // the file that holds it
}

// FaultLogs returns where faults are logged: in the project's state folder and, while there is none, in the private one.
func (s *Store) FaultLogs() []string {
	logs := []string{s.Dir + "/" + FaultLog}
	if s.private.dir != "" {
		logs = append(logs, s.private.dir+"/"+s.privateName(s.gate.Root, FaultLog))
	}
	return logs
}

func (s *Store) logFault(message string) error {
	logs := s.FaultLogs()
	log, create := logs[0], s.create
	if s.gate.Disk.Gone(s.Dir) && s.gate.Disk.IsDir(s.gate.Root) {
		log, create = logs[len(logs)-1], s.createPrivate
	}
	if err := create(); err != nil {
		return err
	}
	if info, err := s.host.Files.Lstat(log); err == nil && (!info.Mode().IsRegular() || info.Size() > maxLog) {
		if err := s.host.Files.Remove(log); err != nil {
			return err
		}
	}
	message = strings.ToValidUTF8(message[:min(len(message), maxFault)], "")
	return s.project.write(log, os.O_APPEND, s.host.Now().UTC().Format(time.RFC3339)+" "+message+"\n")
}

// Faults returns the logged faults, oldest first.
func (s *Store) Faults() (faults []Fault, err error) {
	if err := s.Check(); err != nil {
		return nil, err
	}
	for _, log := range s.FaultLogs() {
		text, _, readErr := s.project.readRegular(log, 2*maxLog)
		err = errors.Join(err, readErr)
		for line := range strings.Lines(text) {
			stamp, message, _ := strings.Cut(strings.TrimSpace(line), " ")
			if at, err := time.Parse(time.RFC3339, stamp); err == nil {
				faults = append(faults, Fault{at, message, log})
			}
		}
	}
	slices.SortStableFunc(faults, func(a, b Fault) int { return a.At.Compare(b.At) })
	return faults, err
}
