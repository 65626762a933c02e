# Real agent clients against a scripted model: see docs/agents.md.
# LIVE selects tests, as in `make test-live LIVE=Clients/gemini/subagent`.
LIVE ?= .

.PHONY: test-live
test-live:
	go test -tags live -count=1 -timeout 60m -v -run '$(value LIVE)' ./hosts/native/internal/live
