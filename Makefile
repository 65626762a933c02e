# Builds are static and reproducible. Installing, packages, WebAssembly and the tests that need more than Go are in mk/.
export CGO_ENABLED := 0
# Nothing built here keeps debugging information, and compiling is quicker without it. Every target shares the flag, and so Go's cache.
export GOFLAGS := $(filter-out -gcflags=%,$(shell go env GOFLAGS)) -gcflags=all=-dwarf=false
VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo dev)
GO_BUILD = go build -trimpath -buildvcs=false
LDFLAGS = -s -w -buildid= -X github.com/portao-gate/portao/hosts/native/internal/cli.version=$(VERSION:v%=%)
# .ci/tools installs the linters, wasmer and GoReleaser here.
WITH_TOOLS = PATH="$(CURDIR)/.cache/node/node_modules/.bin:$(CURDIR)/.cache/conda/bin:$$PATH"

.PHONY: build bin/portao demo test test-race lint fuzz bench bench-replay
build: bin/portao

# Go keeps its own cache, so a binary is always offered to it.
bin/portao:
	$(GO_BUILD) -ldflags '$(LDFLAGS)' -o $@ ./cmd/portao

demo: bin/portao
	@sh mk/demo.sh bin/portao

# The slowest package, which also builds the WASI module, starts first. `make lint` runs vet.
# Most of the time goes into compilers, which gain from collecting garbage less often.
test:
	GOGC=400 go test -trimpath -vet=off ./hosts/conformance ./...

test-race:
	CGO_ENABLED=1 go test -race ./...

lint:
	@test -z "$$(gofmt -l cmd core hosts mk wasm | tee /dev/stderr)"
	go vet -trimpath -tags live ./...
	GOOS=windows go vet -trimpath ./cmd/... ./hosts/native
	GOOS=darwin go vet -trimpath ./cmd/... ./hosts/native
	go run honnef.co/go/tools/cmd/staticcheck@v0.8.2 -tags live ./...

# Go fuzzes one target at a time. `go test -list` prints a package's targets, and then a line with its name.
FUZZTIME ?= 2m
fuzz:
	@targets=$$(go test -trimpath -list '^Fuzz' ./...) || exit; \
	echo "$$targets" | awk '/^Fuzz/ { names[++n] = $$1 } /^ok/ { for (; n; n--) print $$2, names[n] }' | \
	while read -r package target; do \
		echo "$$package $$target"; \
		go test -trimpath -run '^$$' -fuzz "^$$target$$" -fuzztime $(FUZZTIME) -fuzzminimizetime 20x $$package || exit; \
	done

# BENCH passes flags, as in `make bench BENCH='-only "native claude"'`.
bench: build
	go run ./hosts/internal/bench $(BENCH)
	go test -run '^$$' -bench . ./hosts/native/...

# REPLAY is a program that plays Claude Code's events to the hook command in its last arguments.
bench-replay: bin/portao
	$(GO_BUILD) -o .cache/cputime ./hosts/internal/cputime
	rm -f .cache/cputime.log
	$(REPLAY) "$(CURDIR)/.cache/cputime" "$(CURDIR)/.cache/cputime.log" "$(CURDIR)/bin/portao" hook
	.cache/cputime .cache/cputime.log

include $(wildcard mk/*.mk)
