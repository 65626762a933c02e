package wazero

import (
	"bytes"
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental/sysfs"

	"github.com/portao-gate/portao/hosts/aferofs"
	"github.com/portao-gate/portao/hosts/internal/contract"
)

// instance is a started module, which handles one event at a time.
type instance struct {
	module         api.Module
	export         api.Function
	stdin          struct{ io.Reader }
	stdout, stderr bytes.Buffer
}

func (r *Runner) instantiate() (*instance, error) {
	ctx, guest := withMemory(context.Background()), &instance{}
	files := mount{files: aferofs.Files{Fs: contract.Confine(r.config.Fs)}, names: &r.names}
	root := wazero.NewFSConfig().(sysfs.FSConfig).WithSysFSMount(files, "/")
	config := wazero.NewModuleConfig().WithName("").WithStartFunctions().
		WithStdin(&guest.stdin).WithStdout(&guest.stdout).WithStderr(&guest.stderr).
		WithFSConfig(root).WithRandSource(rand.Reader).WithSysNanotime().
		WithNanosleep(func(ns int64) { r.config.Sleep(time.Duration(ns)) }).
		WithWalltime(func() (int64, int32) {
			now := r.config.Now()
			return now.Unix(), int32(now.Nanosecond())
		}, 1)
	var err error
	guest.module, err = r.runtime.InstantiateModule(ctx, r.module, config)
	if err != nil {
		return nil, err
	}
	for _, segment := range r.data {
		if !guest.module.Memory().Write(segment.Offset, segment.Data) {
			guest.close()
			return nil, ErrNotModule
		}
	}
	guest.export = guest.module.ExportedFunction(contract.Export)
	return guest, nil
}

func (guest *instance) handle(flags, environ []string, event io.Reader) (Response, error) {
	var header strings.Builder
	for _, field := range slices.Concat(flags, environ) {
		field, _, _ = strings.Cut(field, "\x00")
		header.WriteString(field + "\x00")
	}
	guest.stdin.Reader = io.MultiReader(strings.NewReader(header.String()), event)
	_, err := guest.export.Call(context.Background(), uint64(len(flags)), uint64(len(environ)))
	response := Response{Answer: guest.stdout.Bytes(), Stderr: guest.stderr.Bytes()}
	guest.stdin.Reader, guest.stdout, guest.stderr = nil, bytes.Buffer{}, bytes.Buffer{}
	if err != nil {
		return Response{}, trap(err)
	}
	return response, nil
}

func (guest *instance) close() { _ = guest.module.Close(context.Background()) } // it only closes files

// trap keeps the cause of a failure, without the stack traces that follow it.
func trap(err error) error {
	cause, _, _ := strings.Cut(err.Error(), "\n")
	return fmt.Errorf("the module trapped: %s", cause)
}
