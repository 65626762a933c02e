package disk

import (
	"encoding/hex"
	"strings"
)

// UnescapeURL decodes each %XX. The core may not import net/url.
func UnescapeURL(address string) string {
	parts := strings.Split(address, "%")
	for i, part := range parts[1:] {
		decoded, _ := hex.DecodeString(part[:min(2, len(part))])
		parts[i+1] = string(decoded) + part[2*len(decoded):]
	}
	return strings.Join(parts, "")
}
