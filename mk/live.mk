# Real agent clients against a scripted model: see docs/agents.md.
# LIVE selects tests, as in `make test-live LIVE=Clients/gemini/subagent`.
LIVE ?= .

.PHONY: test-live
test-live:
	go test -tags live -count=1 -timeout 60m -v -run '$(value LIVE)' ./hosts/native/internal/live

# Installs each package, an archive and a clone in a scratch home, and tries it in Claude Code.
.PHONY: test-installs
test-installs: packages dist
	PORTAO_LIVE_DIST='$(CURDIR)/dist' $(MAKE) test-live LIVE=Installs
