package audit

import (
	"bufio"
	"errors"
	"io"
	"os"
	"strings"
	"time"

	"github.com/portao-gate/portao/core/agent"
	"github.com/portao-gate/portao/core/agent/agents"
)

// MaxLine is the longest transcript line that is read. A longer one is skipped and counted.
const MaxLine = 16 << 20

// thread streams the events of one transcript: the main agent's, or a subagent's.
type thread struct {
	agent.Replay
	file    *os.File
	lines   *bufio.Reader
	queue   []*agent.Event
	ended   bool
	skipped int
	onRead  func(bytes int)
}

func openThread(name string, onRead func(int)) (*thread, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	return &thread{Replay: agent.Replay{Agents: agents.All()}, file: file, lines: bufio.NewReaderSize(file, 64<<10), onRead: onRead}, nil
}

// step reads one line, and queues its events.
func (t *thread) step() error {
	part, err := t.lines.ReadSlice('\n')
	line, size := string(part), len(part)
	if errors.Is(err, bufio.ErrBufferFull) {
		parts := []string{line}
		for errors.Is(err, bufio.ErrBufferFull) {
			part, err = t.lines.ReadSlice('\n')
			size += len(part)
			if size <= MaxLine {
				parts = append(parts, string(part))
			}
		}
		line = ""
		if size <= MaxLine {
			line = strings.Join(parts, "")
		}
	}
	t.onRead(size)
	events, ok := t.Line(line)
	t.queue = events
	if !ok || size > MaxLine {
		t.skipped++
	}
	t.ended = err != nil
	if err == io.EOF {
		t.queue, err = append(t.queue, t.End()...), nil
	}
	return err
}

// fill reads on until an event is queued or the transcript ends. Now is then that event's time.
func (t *thread) fill() error {
	for len(t.queue) == 0 && !t.ended {
		if err := t.step(); err != nil {
			return err
		}
	}
	return nil
}

// Transcript is a transcript file, and what its first lines say.
type Transcript struct {
	Path     string
	Size     int64
	Session  string
	Subagent bool
	Root     string // where its session started; "" if it does not say
	Started  time.Time
}

// maxHead bounds the search for a transcript's first message.
const maxHead = 64 << 20

func readHead(name string, size int64) (Transcript, error) {
	read := 0
	t, err := openThread(name, func(n int) { read += n })
	if err != nil {
		return Transcript{}, err
	}
	defer t.file.Close()
	for t.Agent == nil && !t.ended && read < maxHead && err == nil {
		err = t.step()
	}
	return Transcript{Path: name, Size: size, Session: t.Session, Subagent: t.Subagent != "", Root: t.Root, Started: t.Now}, err
}
