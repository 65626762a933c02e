package audit

import (
	"slices"
	"time"

	"github.com/portao-gate/portao/core/agent"
)

// batchBytes is how much text the events of one batch come from, which bounds the memory that they hold.
const batchBytes = 512 << 10

// past is an event of the session that has a main transcript.
type past struct {
	main  *Transcript
	event *agent.Event
	at    time.Time
}

// reader sends the events of sessions, in order, in batches.
type reader struct {
	*Reading
	progress func(done int64)
	batches  chan<- []past
	batch    []past
	flushed  int64
}

// merge interleaves a session's threads by time. A subagent's file is open only while it has events to give.
func (r *reader) merge(waiting []Transcript) {
	main := &waiting[0]
	var open []*thread
	for len(open)+len(waiting) > 0 {
		var next *thread
		for _, t := range open {
			if next == nil || t.Now.Before(next.Now) {
				next = t
			}
		}
		if len(waiting) > 0 && (next == nil || waiting[0].Started.Before(next.Now)) {
			name := waiting[0].Path
			waiting = waiting[1:]
			var err error
			next, err = openThread(name, r.read)
			if err != nil {
				r.Unread = append(r.Unread, name)
				continue
			}
			open = append(open, next)
		} else {
			r.batch = append(r.batch, past{main, next.queue[0], next.Now})
			next.queue = next.queue[1:]
		}
		if err := next.fill(); len(next.queue) == 0 || err != nil {
			r.close(next, err)
			open = slices.DeleteFunc(open, func(t *thread) bool { return t == next })
		}
	}
}

func (r *reader) read(bytes int) {
	r.Bytes += int64(bytes)
	r.progress(r.Bytes)
	if r.Bytes-r.flushed > batchBytes {
		r.flush()
	}
}

func (r *reader) flush() {
	r.batches <- r.batch
	r.batch, r.flushed = nil, r.Bytes
}

func (r *reader) close(t *thread, err error) {
	t.file.Close()
	r.SkippedLines += t.skipped
	r.SkippedCalls += t.Missed
	if err != nil || t.Unread() {
		r.Unread = append(r.Unread, t.file.Name())
	} else if t.Agent != nil && t.Subagent == "" {
		r.Sessions++
	}
}
