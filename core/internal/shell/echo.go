package shell

import (
	"strings"

	"mvdan.cc/sh/v3/expand"
)

func (sh *shell) echo(name string, args []string, f frame) {
	var text string
	if name == "printf" {
		if len(args) > 1 && args[0] == "-v" {
			sh.forget(args[1:2], f)
			return
		}
		text = printf(args)
	} else {
		end, escapes := "\n", false
		isOption := func(arg string) bool { return len(arg) > 1 && arg[0] == '-' && strings.Trim(arg[1:], "neE") == "" }
		for ; len(args) > 0 && isOption(args[0]); args = args[1:] {
			escapes = escapes || strings.Contains(args[0], "e")
			if strings.Contains(args[0], "n") {
				end = ""
			}
		}
		text = strings.Join(args, " ")
		if escapes {
			text, _, _ = expand.Format(&expand.Config{}, text, nil)
		}
		text += end
	}
	sh.print(text, f)
	if line, _, _ := strings.Cut(strings.TrimSpace(text), "\n"); f.out.reach != hidden && sh.printed(line) {
		sh.sign("line "+line, 1, f.when)
	}
	// "echo exit $?" tells of a success that a redirection or a later step would hide.
	success := strings.Replace(strings.TrimSpace(text), Unknown, "0", 1)
	if sh.statusReadBy == len(sh.Steps) && f.out.reach != hidden && sh.printed(success) {
		sh.sign("status "+success, 1, sh.and(f.when, sh.last))
	}
}

// maxFormat keeps a width such as %999999999d from being carried out.
const maxFormat = 3

func printf(args []string) string {
	if len(args) == 0 {
		return ""
	}
	format, args := args[0], append([]string{}, args[1:]...)
	for _, spec := range strings.Split(format, "%")[1:] {
		if len(spec)-len(strings.TrimLeft(spec, "0123456789-+ ")) > maxFormat {
			return Unknown
		}
	}
	var text strings.Builder
	for text.Len() < MaxSize {
		part, used, err := expand.Format(&expand.Config{}, format, args)
		if err != nil {
			break
		}
		text.WriteString(part)
		args = args[used:]
		if used == 0 || len(args) == 0 {
			return text.String()
		}
	}
	return Unknown
}
