package command

import (
	"context"
	"io"
	"reflect"

	engine "github.com/tetratelabs/wazero"

	"github.com/portao-gate/portao/hosts/wazero"
)

// store is where wazero keeps machine code: its internal filecache.Cache.
type store interface {
	Get(key [32]byte) (content io.ReadCloser, ok bool, err error)
	Add(key [32]byte, content io.Reader) error
	Delete(key [32]byte) error
}

// start compiles a module with the given store. wazero offers only its own, which copies
// all the code into memory on every start, so this sets a private field of the version in go.mod.
func start(ctx context.Context, module []byte, s store) (*wazero.Runner, error) {
	shared := engine.NewCompilationCache()
	field := reflect.ValueOf(shared).Elem().FieldByName("fileCache")
	reflect.NewAt(field.Type(), field.Addr().UnsafePointer()).Elem().Set(reflect.ValueOf(s))
	return wazero.New(ctx, module, wazero.Config{Cache: shared})
}

// compile returns a module's machine code, as wazero would store it.
func compile(module []byte) ([]byte, error) {
	var taken recorder
	runner, err := start(context.Background(), module, &taken)
	if err != nil {
		return nil, err
	}
	return taken.content, runner.Close()
}

// recorder is an empty store that takes one entry.
type recorder struct{ content []byte }

func (*recorder) Get([32]byte) (io.ReadCloser, bool, error) { return nil, false, nil }
func (*recorder) Delete([32]byte) error                     { return nil }

func (r *recorder) Add(_ [32]byte, content io.Reader) (err error) {
	r.content, err = io.ReadAll(content)
	return err
}
