package main

import "slices"

// Go lays a function out so that a table can start it at any of its blocks, and makes every jump through that table:
//
//	loop  block … block  br_table  end  code  end  code … end
//
// The table has an entry for each address in the function. It is needed only where a goroutine may resume
// (at the start, after a call, and at a call of deferreturn) and for a jump backwards.
type dispatch struct {
	head    []instruction // what comes before the table's blocks
	labels  []uint64      // by address; the last is the outermost
	steps   []step
	entered map[int]bool // labels that the table must reach
	joined  map[int]bool // labels that a branch names
}

// step is an instruction after the table.
type step struct {
	instruction
	label         int // that it ends or branches to, or none
	ended, nested int // how many of the table's labels have ended, and how many others are open
}

const none = -1

func (s step) branches() bool { return s.label != none && s.instruction != end }

// redispatch makes forward jumps direct, and drops the entries and labels that are then of no use.
func redispatch(code []instruction, deferReturn instruction, spare *region) []instruction {
	table := slices.IndexFunc(code, func(i instruction) bool { return i[0] == opBrTable })
	if table < 1 || code[table-1] != getAddress {
		return code
	}
	d := dispatch{labels: code[table].operands()[1:], entered: map[int]bool{0: true}, joined: map[int]bool{}}
	d.head = code[:table-1-d.count()]
	d.read(code[table:], deferReturn)
	return d.write(spare)
}

func (d *dispatch) count() int { return int(d.labels[len(d.labels)-1]) + 1 }

// read takes the code from the table on.
func (d *dispatch) read(code []instruction, deferReturn instruction) {
	ended, nested := 0, 0
	for at := 1; at < len(code); at++ {
		s := step{code[at], none, ended, nested}
		switch i := code[at]; {
		case opBlock <= i[0] && i[0] <= opIf:
			nested++
		case i == end && nested > 0:
			nested--
		case i == end:
			if code[at-1][0] == opBrIf { // which leaves if the call before it must be resumed
				d.entered[ended] = true
			}
			s.label, ended = ended, ended+1
		case i == deferReturn:
			d.entered[ended-1] = true
		case i[0] == opBr || i[0] == opBrIf:
			if depth := int(i.operands()[0]); depth >= nested {
				s.label = ended + depth - nested
			}
		case startsWith(code[at:], anyI32Const, setAddress, withOperands(opBr, uint64(nested+d.count()-ended))):
			address := min(int(i.operands()[0]), len(d.labels)-1)
			label := int(d.labels[address])
			if label < ended {
				s.instruction, d.entered[label] = constant(opI32Const, int64(address)), true
			} else if code[at-1] == ifTrue && code[at+3] == end {
				d.steps, at, nested = d.steps[:len(d.steps)-1], at+3, nested-1
				s = step{anyBrIf, label, ended, nested}
			} else {
				s.instruction, s.label, at = anyBr, label, at+2
			}
		}
		if s.branches() {
			d.joined[s.label] = true
		}
		d.steps = append(d.steps, s)
	}
}

func (d *dispatch) write(spare *region) []instruction {
	kept := func(label int) bool { return label >= d.count() || d.entered[label] || d.joined[label] }
	inside := []int{0} // by label, how many kept ones it encloses
	for label := range d.steps[len(d.steps)-1].ended + 1 {
		if inside = append(inside, inside[label]); kept(label) {
			inside[label+1]++
		}
	}
	// One more label, the innermost, traps at any other address.
	depths := make([]uint64, len(d.labels))
	for address, label := range d.labels {
		if d.entered[int(label)] {
			depths[address] = uint64(1 + inside[label])
		}
	}
	out := slices.Concat(d.head, slices.Repeat([]instruction{block}, 1+inside[d.count()]), branchTable(depths, spare), []instruction{end, unreachable})
	for _, s := range d.steps {
		if s.branches() {
			out = append(out, withOperands(s.instruction[0], uint64(s.nested+inside[s.label]-inside[s.ended])))
		} else if s.label == none || kept(s.label) {
			out = append(out, s.instruction)
		}
	}
	return out
}

// branchTable branches to a depth by address. Compilers pay for each entry, so it looks repeated ones up in memory.
func branchTable(depths []uint64, spare *region) []instruction {
	const worthALoad = 4
	code, distinct := []instruction{getAddress}, slices.Compact(slices.Sorted(slices.Values(depths)))
	if len(distinct) <= 1<<8 && len(distinct)+worthALoad < len(depths) && len(depths) <= len(spare.bytes) {
		code = append(code, withOperands(opLoadByte, 0, uint64(spare.address)))
		for address, depth := range depths {
			spare.bytes[address] = byte(slices.Index(distinct, depth))
		}
		*spare = region{spare.address + len(depths), spare.bytes[len(depths):]}
		depths = distinct
	}
	return append(code, withOperands(opBrTable, slices.Concat([]uint64{uint64(len(depths) - 1)}, depths)...))
}
