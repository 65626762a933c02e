// Command exercise leaves and resumes functions in each way that Go has, and panics on a wrong result.
package main

import (
	"fmt"
	"iter"
	"maps"
	"runtime"
	"slices"
	"strings"
)

func main() {}

//go:wasmexport _start
func start() {
	expect("a stack that grows and is collected", descend(3000, new(int)), 3000)
	expect("recovered panics", fmt.Sprint(recovered(0), recovered(1), recovered(2), recovered(3)), "0 -1 -2 -3")
	expect("goroutines", relay(200), 200*199/2)
	expect("coroutines", pulled(), "a b c")
	expect("pointers that move while garbage is collected", shuffle(100_000), 100_000)
	expect("a traceback", caller(), "main.start")
	fmt.Print("done")
}

func expect[T comparable](what string, got, want T) {
	if got != want {
		panic(fmt.Sprint(what, ": got ", got, ", want ", want))
	}
}

func descend(n int, count *int) int {
	if n == 0 {
		runtime.GC()
		return 0
	}
	own := 1
	return descend(n-1, &own) + own
}

func recovered(n int) (result int) {
	for range 2 {
		defer func() {
			if runtime.GC(); recover() != nil {
				result = -n
			}
		}()
	}
	switch n {
	case 1:
		return *map[int]*int{}[n]
	case 2:
		return make([]int, n)[n]
	case 3:
		panic(n)
	}
	return 0
}

func relay(n int) (sum int) {
	numbers := make(chan int)
	for i := range n {
		go func() { numbers <- i }()
	}
	for range n {
		sum += <-numbers
	}
	return sum
}

func pulled() string {
	next, stop := iter.Pull(slices.Values([]string{"a", "b", "c"}))
	defer stop()
	var got []string
	for text, ok := next(); ok; text, ok = next() {
		got = append(got, text)
	}
	return strings.Join(got, " ")
}

type node struct {
	next *node
	text string
}

// shuffle keeps moving nodes between lists, which would lose some if a collection ran meanwhile without write barriers.
func shuffle(n int) (intact int) {
	lists := map[int]*node{}
	for i := range n {
		lists[i%97] = &node{lists[i%97], fmt.Sprint("node ", strings.Repeat("x", i%200))}
		if moved := lists[i%89]; moved != nil {
			lists[i%89] = moved.next
			moved.next, lists[i%13] = lists[i%13], moved
		}
	}
	for at := range maps.Values(lists) {
		for ; at != nil && strings.HasPrefix(at.text, "node "); at = at.next {
			intact++
		}
	}
	return intact
}

//go:noinline
func caller() string {
	address, _, _, _ := runtime.Caller(1)
	return runtime.FuncForPC(address).Name()
}
