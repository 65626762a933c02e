package command

import (
	"bytes"
	"reflect"
	"testing"

	"github.com/portao-gate/portao/hosts/internal/wasmtest"
	"github.com/portao-gate/portao/hosts/wazero/internal/preload"
)

const (
	constantData = "\x0b\x0f\x02\x00\x41\x01\x0b\x02ab\x00\x41\x80\x01\x0b\x01c" // "ab" at 1, and "c" at 128
	passiveData  = "\x0b\x05\x01\x01\x02ab"
)

func TestHollowTakesOnlyDataWithConstantAddresses(t *testing.T) {
	standIn, data := hollow([]byte(wasmtest.Trapping + constantData))
	want := []preload.Segment{{Offset: 1, Data: []byte("ab")}, {Offset: 128, Data: []byte("c")}}
	if !reflect.DeepEqual(data, want) || bytes.Contains(standIn, []byte(constantData)) {
		t.Errorf("took %v", data)
	}
	standIn, data = hollow([]byte(wasmtest.Trapping + passiveData))
	if data != nil || !bytes.HasSuffix(standIn, []byte(passiveData)) {
		t.Errorf("took %v", data)
	}
}

func FuzzHollow(f *testing.F) {
	f.Add([]byte(wasmtest.Trapping + constantData))
	f.Fuzz(func(t *testing.T, module []byte) {
		_, data := hollow(module)
		for _, segment := range data {
			if !bytes.Contains(module, segment.Data) {
				t.Errorf("%q is not in the module", segment.Data)
			}
		}
	})
}
