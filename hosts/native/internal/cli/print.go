package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"runtime"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/spf13/cobra"

	"github.com/portao-gate/portao/core"
)

// printer writes lines for a person. Whatever its arguments hold reaches the terminal as text.
type printer struct {
	out      io.Writer
	terminal bool
	colour   bool
}

// painted is text in a colour, where colour is wanted.
type painted struct{ code, text string }

func red(text string) painted    { return painted{"31", text} }
func green(text string) painted  { return painted{"32", text} }
func yellow(text string) painted { return painted{"33", text} }
func bold(text string) painted   { return painted{"1", text} }

func newPrinter(out io.Writer) printer {
	p := printer{out: out}
	if file, ok := out.(*os.File); ok {
		info, err := file.Stat()
		p.terminal = err == nil && info.Mode()&os.ModeCharDevice != 0 && os.Getenv("TERM") != "dumb"
	}
	// Windows' own console shows escape codes as text; Windows Terminal obeys them.
	p.colour = p.terminal && os.Getenv("NO_COLOR") == "" && (runtime.GOOS != "windows" || os.Getenv("WT_SESSION") != "")
	return p
}

func (p printer) line(format string, args ...any) {
	for i, arg := range args {
		switch arg := arg.(type) {
		case int, int64, float64:
		case painted:
			args[i] = core.Printable(arg.text)
			if p.colour {
				args[i] = "\x1b[" + arg.code + "m" + core.Printable(arg.text) + "\x1b[0m"
			}
		default:
			args[i] = core.Printable(fmt.Sprint(arg))
		}
	}
	fmt.Fprintf(p.out, format+"\n", args...)
}

func jsonFlag(cmd *cobra.Command) *bool {
	return cmd.Flags().Bool("json", false, "print the report as JSON")
}

// show prints a report, as JSON or for a person.
func show(cmd *cobra.Command, asJSON bool, report any, forPerson func(printer)) error {
	if !asJSON {
		forPerson(newPrinter(cmd.OutOrStdout()))
		return nil
	}
	var data, safe strings.Builder
	encoder := json.NewEncoder(&data)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	err := encoder.Encode(report)
	// JSON allows some characters that a terminal obeys.
	for _, r := range data.String() {
		if r == '\n' || unicode.IsGraphic(r) {
			safe.WriteRune(r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(&safe, `\u%04x`, unit)
		}
	}
	if err == nil {
		_, err = io.WriteString(cmd.OutOrStdout(), safe.String())
	}
	if err != nil {
		return failure{err, "Check where the output goes."}
	}
	return nil
}

// count writes "1 file" or "2 files".
func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}
