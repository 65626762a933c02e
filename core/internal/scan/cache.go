package scan

// Cache remembers the tokens of whole texts, since one source is read for its functions, its imports and its calls.
// Its zero value is ready for use.
type Cache struct {
	tokens map[cacheKey]Tokens
	kept   int
}

type cacheKey struct {
	source  string
	dialect *Dialect
}

// maxKept bounds the tokens that a cache remembers.
const maxKept = 500_000

// Split returns the tokens of a text, which the caller must not change.
func (c *Cache) Split(source string, d *Dialect) Tokens {
	key := cacheKey{source, d}
	tokens, known := c.tokens[key]
	if known {
		return tokens
	}
	if c.tokens == nil || c.kept > maxKept {
		c.tokens, c.kept = map[cacheKey]Tokens{}, 0
	}
	tokens = Split(source, d)
	c.tokens[key], c.kept = tokens, c.kept+len(tokens)
	return tokens
}
