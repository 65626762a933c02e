package hosts

import (
	"os"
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
}

func (s *Store) logFault(message string) error {
	if err := s.create(); err != nil {
		return err
	}
	log := s.Dir + "/" + FaultLog
	if info, err := s.host.Files.Lstat(log); err == nil && (!info.Mode().IsRegular() || info.Size() > maxLog) {
		if err := s.host.Files.Remove(log); err != nil {
			return err
		}
	}
	message = strings.ToValidUTF8(message[:min(len(message), maxFault)], "")
	return s.write(log, os.O_APPEND, s.host.Now().UTC().Format(time.RFC3339)+" "+message+"\n")
}

// Faults returns the logged faults, oldest first.
func (s *Store) Faults() ([]Fault, error) {
	if err := s.Check(); err != nil {
		return nil, err
	}
	text, _, err := s.readRegular(s.Dir+"/"+FaultLog, 2*maxLog)
	var faults []Fault
	for line := range strings.Lines(text) {
		stamp, message, _ := strings.Cut(strings.TrimSpace(line), " ")
		if at, err := time.Parse(time.RFC3339, stamp); err == nil {
			faults = append(faults, Fault{at, message})
		}
	}
	return faults, err
}
