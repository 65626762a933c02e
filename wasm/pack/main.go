// Command pack makes a module start quickly: pack LINKED.wasm OUT.wasm.
//
// It shortens the code, runs the initialisation of Go's runtime and packages, and writes a module that
// begins in the resulting state and names the functions that a usual event calls. docs/embedding.md says why.
package main

import (
	"errors"
	"log"
	"os"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) != 3 {
		log.Fatal("usage: pack LINKED.wasm OUT.wasm")
	}
	module, err := os.ReadFile(os.Args[1])
	if err == nil {
		module, err = pack(module)
	}
	if err == nil {
		// A hook may be starting right now, and must not see half a module.
		err = errors.Join(os.WriteFile(os.Args[2]+".new", module, 0o644), os.Rename(os.Args[2]+".new", os.Args[2]))
	}
	if err != nil {
		log.Fatal("pack: ", err)
	}
}

func pack(linked []byte) ([]byte, error) {
	m, err := decode(linked)
	if err == nil {
		err = m.neverPollForZero()
	}
	if err != nil {
		return nil, err
	}
	m.shrink()
	g, err := start(m)
	if err != nil {
		return nil, err
	}
	defer g.close()
	m.snapshot(g)
	called, err := g.rehearse()
	if err != nil {
		return nil, err
	}
	m.hint(called)
	return m.encodeWithPlan(), nil
}
