// Command pack makes a module start quickly: pack LINKED.wasm OUT.wasm.
//
// It runs the initialisation of Go's runtime and packages, and writes a module that begins in the resulting
// state, has shorter code, and names the functions that a usual event calls. docs/embedding.md says why.
package main

import (
	"errors"
	"fmt"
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
	m, err := prepare(linked)
	if err != nil {
		return nil, err
	}
	called, err := m.rehearse()
	if err != nil {
		return nil, err
	}
	m.hint(called)
	return m.encodeWithPlan(), nil
}

// prepare is the part that fits any Go program.
func prepare(linked []byte) (*module, error) {
	m, err := decode(linked)
	if err != nil {
		return nil, err
	}
	for _, name := range []string{deferReturnName, findFuncName, pollName} {
		if m.find(name) < 0 {
			return nil, fmt.Errorf("%s is not named in the module; link it without -s", name)
		}
	}
	if err := m.snapshot(); err != nil {
		return nil, err
	}
	m.neverPollForZero()
	m.shrink(m.compactSearchTable())
	return m, nil
}
