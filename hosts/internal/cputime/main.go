// Command cputime measures the hook on real work: a replay of recorded turns, or a live session.
//
//	cputime LOG HOOK...   stands in for the hook, and adds each event's CPU time to a log
//	cputime LOG           prints the log's median, 90th percentile and worst, for each kind of event
//
// Run it with "make bench-replay".
package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"log"
	"maps"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

func main() {
	var err error
	switch len(os.Args) {
	case 1:
		err = errors.New("usage: cputime LOG [HOOK...]")
	case 2:
		err = summarise(os.Args[1])
	default:
		err = record(os.Args[1], os.Args[2:])
	}
	if err != nil {
		log.Fatal(err)
	}
}

func record(logName string, hook []string) error {
	event, err := io.ReadAll(os.Stdin)
	if err != nil {
		return err
	}
	cmd := exec.Command(hook[0], hook[1:]...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = bytes.NewReader(event), os.Stdout, os.Stderr
	if err := cmd.Run(); err != nil {
		return err
	}
	file, err := os.OpenFile(logName, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
	if err != nil {
		return err
	}
	name := strings.TrimSuffix(gjson.GetBytes(event, "hook_event_name").Str, "Failure")
	_, err = fmt.Fprintf(file, "%s %s\t%s\n", name, gjson.GetBytes(event, "tool_name").Str, cmd.ProcessState.UserTime()+cmd.ProcessState.SystemTime())
	return errors.Join(err, file.Close())
}

func summarise(logName string) error {
	text, err := os.ReadFile(logName)
	if err != nil {
		return err
	}
	times := map[string][]float64{}
	for line := range strings.Lines(string(text)) {
		kind, spent, _ := strings.Cut(strings.TrimSpace(line), "\t")
		duration, err := time.ParseDuration(spent)
		if err != nil {
			return err
		}
		times[kind] = append(times[kind], duration.Seconds()*1000)
	}
	fmt.Printf("%-24s %7s %10s %10s %10s\n", "event", "count", "median ms", "90% ms", "worst ms")
	for _, kind := range slices.Sorted(maps.Keys(times)) {
		sorted := slices.Sorted(slices.Values(times[kind]))
		count := len(sorted)
		fmt.Printf("%-24s %7d %10.1f %10.1f %10.1f\n", kind, count, sorted[count/2], sorted[count*9/10], sorted[count-1])
	}
	return nil
}
