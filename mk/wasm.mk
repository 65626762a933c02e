# The WASI module and its hosts: see docs/embedding.md.
.PHONY: bin/portao.wasm bin/portao-wasm packages lint-wrappers bench-wasm
build: bin/portao.wasm bin/portao-wasm

bin/portao.wasm:
	GOOS=wasip1 GOARCH=wasm $(GO_BUILD) -buildmode=c-shared -o .cache/wasm/linked.wasm ./wasm
	$(GO_BUILD) -o .cache/wasm/pack ./wasm/pack
	@mkdir -p bin
	.cache/wasm/pack .cache/wasm/linked.wasm $@

bin/portao-wasm:
	$(GO_BUILD) -ldflags '$(LDFLAGS)' -o $@ ./cmd/portao-wasm

# An npm package and a wheel, in dist/. Each carries the module.
packages: bin/portao.wasm
	rm -rf .cache/npm-package
	mkdir -p .cache/npm-package dist
	cp wasm/node/package.json wasm/node/portao.* wasm/node/example.mjs bin/portao.wasm .cache/npm-package
	npm pack --silent --pack-destination dist ./.cache/npm-package
	python3 wasm/python/build_wheel.py bin/portao.wasm dist

# .ci/wrappers installs these tools.
WRAPPER_TOOLS = PATH="$(CURDIR)/.cache/node/node_modules/.bin:$(CURDIR)/.cache/conda/bin:$$PATH"
lint-wrappers:
	GOOS=wasip1 GOARCH=wasm go vet ./wasm ./hosts/wasi
	$(WRAPPER_TOOLS) NODE_PATH=.cache/node/node_modules eslint --config wasm/node/eslint.config.cjs wasm/node hosts/conformance
	$(WRAPPER_TOOLS) tsc --project wasm/node
	$(WRAPPER_TOOLS) ruff check --cache-dir .cache/ruff wasm/python
	$(WRAPPER_TOOLS) ruff format --cache-dir .cache/ruff --check wasm/python
	$(WRAPPER_TOOLS) mypy --strict --cache-dir .cache/mypy wasm/python

bench-wasm: bin/portao.wasm
	go test -run '^$$' -bench . -benchtime 10000x ./hosts/wazero
	node --expose-gc wasm/node/bench.cjs
