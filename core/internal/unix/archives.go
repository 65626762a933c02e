package unix

import (
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/evidence"
	"github.com/portao-gate/portao/core/internal/tool"
)

// An archive is not opened. The code files in the folder that it is unpacked into are compared instead.

func tar(c *tool.Call) {
	c.Spares(evidence.OnlyRead)
	args := slices.Clone(c.Arguments)
	if len(args) > 0 && !strings.HasPrefix(args[0], "-") {
		args[0] = "-" + args[0] // as in "tar xzf"
	}
	// -f is not read as taking a value, since other letters may follow it in that old form.
	o := argv.Grammar{Valued: "-C --directory", Cluster: true}.Parse(args)
	if o.Has("-x --extract --get") && !o.Has("-O --to-stdout -k --keep-old-files --skip-old-files") {
		c.MayReplace(c.Folder(o.Value("-C --directory")))
	}
}

func unzip(c *tool.Call) {
	c.Spares(evidence.OnlyRead)
	o := argv.Grammar{Valued: "-d -P", Cluster: true}.Parse(c.Arguments)
	if len(o.Operands) > 0 && !o.Has("-l -t -p -c -v -z -Z -n") {
		c.MayReplace(c.Folder(o.Value("-d")))
	}
}
