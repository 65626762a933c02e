# Reproducible, static builds. Other targets are in mk/.
export CGO_ENABLED := 0
VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo dev)
GO_BUILD = go build -trimpath -buildvcs=false
LDFLAGS = -s -w -buildid= -X github.com/portao-gate/portao/hosts/native/cli.version=$(VERSION)

.PHONY: build bin/portao
build: bin/portao

# Go keeps its own cache, so the binaries are always offered to it.
bin/portao:
	$(GO_BUILD) -ldflags '$(LDFLAGS)' -o $@ ./cmd/portao

include $(wildcard mk/*.mk)
