# The WASI module and its hosts: see docs/embedding.md.
.PHONY: bin/portao.wasm bin/portao-wasm lint-wrappers bench-wasm
build: bin/portao.wasm bin/portao-wasm

bin/portao.wasm:
	GOOS=wasip1 GOARCH=wasm $(GO_BUILD) -buildmode=c-shared -o .cache/wasm/linked.wasm ./wasm
	$(GO_BUILD) -o .cache/wasm/pack ./wasm/pack
	@mkdir -p bin
	.cache/wasm/pack .cache/wasm/linked.wasm $@

bin/portao-wasm:
	$(GO_BUILD) -ldflags '$(LDFLAGS)' -o $@ ./cmd/portao-wasm

lint-wrappers:
	GOOS=wasip1 GOARCH=wasm go vet ./wasm ./hosts/wasi
	$(WITH_TOOLS) NODE_PATH=.cache/node/node_modules eslint --config wasm/node/eslint.config.cjs wasm/node hosts/conformance mk/packages
	$(WITH_TOOLS) tsc --project wasm/node
	$(WITH_TOOLS) ruff check --cache-dir .cache/ruff wasm/python
	$(WITH_TOOLS) ruff format --cache-dir .cache/ruff --check wasm/python
	$(WITH_TOOLS) mypy --strict --cache-dir .cache/mypy wasm/python

bench-wasm: bin/portao.wasm
	go test -run '^$$' -bench . -benchtime 10000x ./hosts/wazero
	node --expose-gc wasm/node/bench.cjs
