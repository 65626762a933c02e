PREFIX ?= $(HOME)/.local
BINDIR = $(DESTDIR)$(PREFIX)/bin
PLATFORMS = linux-amd64 linux-arm64 darwin-amd64 darwin-arm64 windows-amd64 windows-arm64
DIST_BUILDS = $(PLATFORMS:%=dist-%)

.PHONY: install dist $(DIST_BUILDS)

# The wrappers find portao.wasm beside themselves.
install: build
	install -d "$(BINDIR)"
	install -m 755 bin/portao bin/portao-wasm "$(BINDIR)"
	install -m 644 bin/portao.wasm "$(BINDIR)"
	install -m 755 wasm/node/portao.cjs "$(BINDIR)/portao-node"
	install -m 755 wasm/python/portao.py "$(BINDIR)/portao-py"
	@case ":$$PATH:" in *":$(PREFIX)/bin:"*) ;; *) echo 'Add $(PREFIX)/bin to PATH, or agents will not find portao.' ;; esac

# The same sources, version and Go release give the same bytes.
dist: $(DIST_BUILDS)
	rm -f dist/portao-*.tar.gz dist/portao-*.zip
	go run ./mk/archive -version '$(VERSION)' -out dist -docs '$(wildcard LICENSE README.md docs/*.md)' $(PLATFORMS:%=.cache/dist/%)

$(DIST_BUILDS): dist-%:
	GOOS=$(word 1,$(subst -, ,$*)) GOARCH=$(word 2,$(subst -, ,$*)) GOAMD64=v1 GOARM64=v8.0 \
		$(GO_BUILD) -ldflags '$(LDFLAGS)' -o .cache/dist/$* ./cmd/portao
