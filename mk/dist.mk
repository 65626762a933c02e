# Installing from source, packages and release archives: see docs/install.md.
PREFIX ?= $(HOME)/.local
BINDIR = $(DESTDIR)$(PREFIX)/bin
PLATFORMS = linux-amd64 linux-arm64 darwin-amd64 darwin-arm64 windows-amd64 windows-arm64
BINARIES = $(PLATFORMS:%=.cache/dist/%)
NOTICES = .cache/THIRD_PARTY_NOTICES.txt

.PHONY: install packages test-packages dist notices lint-release $(BINARIES)

# The wrappers find portao.wasm beside themselves.
install: build
	install -d "$(BINDIR)"
	install -m 755 bin/portao bin/portao-wasm "$(BINDIR)"
	install -m 644 bin/portao.wasm "$(BINDIR)"
	install -m 755 wasm/node/portao.cjs "$(BINDIR)/portao-node"
	install -m 755 wasm/python/portao.py "$(BINDIR)/portao-py"
	@case ":$$PATH:" in *":$(PREFIX)/bin:"*) ;; *) echo 'Add $(PREFIX)/bin to PATH, or agents will not find portao.' ;; esac

# The next release. A tag gives its own: `make packages VERSION=v0.2.0`.
packages test-packages dist: VERSION = 0.1.0

# npm packages, wheels and the Claude Code plugin, in dist/.
packages: bin/portao.wasm $(BINARIES)
	rm -rf dist/plugin dist/portao-plugin-*.zip dist/portao-*.tgz dist/portao-*.whl
	go run -trimpath ./mk/packages -notices $(NOTICES) -version '$(VERSION)' -module bin/portao.wasm -out dist $(BINARIES)

# Builds the packages for this machine alone, and uses each as it is installed.
test-packages:
	$(MAKE) packages VERSION='$(VERSION)' PLATFORMS="$$(go env GOHOSTOS)-$$(go env GOHOSTARCH)"
	sh mk/try-packages.sh dist '$(VERSION:v%=%)'

$(BINARIES): .cache/dist/%:
	GOOS=$(word 1,$(subst -, ,$*)) GOARCH=$(word 2,$(subst -, ,$*)) GOAMD64=v1 GOARM64=v8.0 \
		$(GO_BUILD) -ldflags '$(LDFLAGS)' -o $@ ./cmd/portao

notices:
	go run -trimpath ./mk/packages -notices $(NOTICES)

# What a release would publish, in dist/: archives, checksums, and the files for Homebrew and Scoop.
dist:
	$(WITH_TOOLS) VERSION='$(VERSION:v%=%)' goreleaser release --snapshot --clean
	rm -rf dist/portao-*.tar.gz dist/portao-*-windows-*.zip dist/homebrew dist/scoop
	mkdir -p dist
	cd .cache/release && cp -R portao-*.tar.gz portao-*.zip SHA256SUMS homebrew scoop ../../dist

lint-release:
	$(WITH_TOOLS) actionlint
	$(WITH_TOOLS) shellcheck --severity=warning --shell=bash .ci/* mk/*.sh mk/packages/files/*/*.sh
