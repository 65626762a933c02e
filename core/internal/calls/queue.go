package calls

// queue holds the symbols whose links have yet to be followed. Its order changes only how soon something is found.
type queue struct {
	urgent  []*Symbol   // unread ones in dirty files, which go first
	byDoubt [][]*Symbol // the others, by rank
	least   int         // below which those are empty
}

func (q *queue) push(s *Symbol) {
	if s.File != nil && s.File.isDirty && !s.read {
		q.urgent = append(q.urgent, s)
		return
	}
	if q.byDoubt == nil {
		q.byDoubt = make([][]*Symbol, maxCredit+limit+slack+1)
	}
	q.byDoubt[rank(s)] = append(q.byDoubt[rank(s)], s)
	q.least = min(q.least, rank(s))
}

// pop returns nil if the queue is empty.
func (q *queue) pop() *Symbol {
	if len(q.urgent) > 0 {
		return takeLast(&q.urgent)
	}
	for q.least < len(q.byDoubt) {
		if len(q.byDoubt[q.least]) == 0 {
			q.least++
			continue
		}
		s := takeLast(&q.byDoubt[q.least])
		if rank(s) == q.least { // otherwise a better chain has come to it since
			return s
		}
	}
	return nil
}

// rank counts a symbol's doubt from the least that there can be.
func rank(s *Symbol) int { return int(s.doubt + maxCredit) }

func takeLast(symbols *[]*Symbol) *Symbol {
	last := len(*symbols) - 1
	s := (*symbols)[last]
	*symbols = (*symbols)[:last]
	return s
}
