package scan

import "slices"

// Cache remembers the tokens of whole texts, since one source is read for its functions, its imports and its calls.
// Its zero value is ready for use.
type Cache struct {
	texts   map[cacheKey]scanned
	kept    int
	scanner Scanner
}

// cacheKey nearly always tells texts apart, without hashing all of each.
type cacheKey struct {
	start   string
	size    int
	dialect *Dialect
}

const keySize = 256

type scanned struct {
	source string
	tokens Tokens
}

// Tokens are written into slabs, which grow up to a size as more are kept.
const slabTokens = 16 << 10

// maxKept bounds the tokens that a cache remembers.
const maxKept = 500_000

// Split returns the tokens of a text, which the caller must not change.
func (c *Cache) Split(source string, d *Dialect) Tokens {
	key := cacheKey{source[:min(len(source), keySize)], len(source), d}
	if known, ok := c.texts[key]; ok && known.source == source {
		return known.tokens
	}
	if expected := expectedTokens(len(source), d.foldsAfter != ""); cap(c.scanner.Tokens) < 2*expected {
		c.scanner.Tokens = make(Tokens, 0, min(max(2*expected, min(c.kept, slabTokens)), maxTokens))
	}
	if c.texts == nil || c.kept > maxKept {
		c.texts, c.kept = map[cacheKey]scanned{}, 0
	}
	tokens := slices.Clip(c.scanner.Scan(source, d))
	c.scanner.Tokens = c.scanner.Tokens[len(tokens):] // the next text's go after these, so that none is copied
	c.texts[key], c.kept = scanned{source, tokens}, c.kept+len(tokens)
	return tokens
}
