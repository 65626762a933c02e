package coverage

// Limits that the tests go past.
const (
	MaxCounts = maxCounts
	MaxToken  = maxToken
)
