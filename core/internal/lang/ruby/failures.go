package ruby

import (
	"strings"

	"github.com/portao-gate/portao/core/internal/imports"
)

// readFailures reads backtraces, whose frames open with a backquote before Ruby 3.4 and with an apostrophe since.
func readFailures(f *imports.Failures, lines []string) {
	for i, line := range lines {
		f.AddMissing(line, "cannot load such file -- ")
		// A syntax error in a required file follows the frame of the require.
		if _, place, found := strings.Cut(line, "': "); found && strings.Contains(place, "SyntaxError") {
			line = place
		}
		site, rest, ok := imports.ParseSite(strings.TrimPrefix(line, "from "))
		rest = strings.Replace(rest, "`", "'", 1)
		switch {
		case !ok:
		case strings.HasPrefix(rest, "in '<top (required)>"):
			f.AddCrash(site, false)
		case strings.HasPrefix(rest, "in '<main>"):
			f.AddCrash(site, true)
		case strings.HasSuffix(rest, "(SyntaxError)"), i > 0 && lines[i-1] == "SyntaxError:":
			f.AddBroken(site)
		}
	}
}
