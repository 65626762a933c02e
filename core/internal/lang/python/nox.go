package python

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/scan"
	"github.com/portao-gate/portao/core/internal/tool"
)

var noxGrammar = argv.Grammar{
	Valued: "-f --noxfile -k --keywords -db --default-venv-backend -fb --force-venv-backend --reuse-venv --envdir --report --download-python",
	Lists:  "-s -e --sessions --session -t --tags -p --pythons --python -P --force-pythons --force-python --extra-pythons --extra-python",
}

const noxInert = argv.Informational + " -h -l --list --list-sessions --install-only"

var noxLauncher = tool.Launcher{
	Errors: tool.Marks{"nox > Error while", "nox > Failed to load", "nox: error: ", "nox > Session %s aborted", "nox > Command %s install %s failed"},
	Passed: tool.Marks{"nox > Session %s was successful", "%d passed", "%d failed"},
}

// nox follows the commands of the selected sessions: as it announced them, or else as the noxfile spells them out.
func nox(c *tool.Call) {
	o := noxGrammar.Parse(c.Arguments)
	if o.Has(noxInert) {
		return
	}
	c.MustLaunch(noxLauncher)
	file := c.Path(cmp.Or(o.Value("-f --noxfile"), "noxfile.py"))
	if followAnnounced(c, path.Dir(file), "nox > ", "nox > ") {
		return
	}
	source, _ := c.Disk.Text(file)
	posargs := o.Operands[len(o.Own()):]
	sessions, defaults := readNoxfile(scan.Split(source, c.Lang.Dialect), posargs)
	names := append(o.Values("-s -e --sessions --session"), toxList(c.Getenv("NOXSESSION"))...)
	if len(sessions) == 0 {
		sessions = []noxSession{{name: cmp.Or(argv.At(names, 0), "tests")}}
	}
	sessions = slices.DeleteFunc(sessions, func(s noxSession) bool {
		switch {
		case c.Shows(tool.Marks{"nox > Session " + s.name + "%s skipped"}) && !c.Shows(tool.Marks{"nox > Session " + s.name + "%s was successful"}):
			return true
		case len(names) > 0: // as in tests-3.12 or tests(django='5')
			return !slices.ContainsFunc(names, func(name string) bool {
				return name == s.name || strings.HasPrefix(name, s.name+"-") || strings.HasPrefix(name, s.name+"(")
			})
		case o.Has("-t --tags"):
			return !argv.AnyIn(s.tags, argv.Words(strings.Join(o.Values("-t --tags"), " ")))
		case o.Has("-k --keywords"):
			return !strings.Contains(s.name, o.Value("-k --keywords"))
		}
		return s.optional || len(defaults) > 0 && !slices.Contains(defaults, s.name)
	})
	c.Each(len(sessions), func(i int) {
		s := sessions[i]
		followSession(c, tool.Task{Name: s.name, Dir: path.Dir(file), Args: posargs}, s.commands, len(s.commands) > 0)
	})
}

type noxSession struct {
	name     string
	tags     []string
	optional bool // it runs only when named
	commands [][]string
}

// readNoxfile returns the sessions, and the names of those that run by default if the file lists them.
func readNoxfile(tokens scan.Tokens, posargs []string) (sessions []noxSession, defaults []string) {
	var s *noxSession
	inBody := false
	for i, t := range tokens {
		if t.Column == 0 && inBody && t.Nesting() == 0 {
			s, inBody = nil, false
		}
		switch {
		case tokens.Spells(i, "options", ".", "sessions"):
			defaults = literalsOfStatement(tokens[i:])
		case tokens.Spells(i, "@", "nox", ".", "session"), tokens.Spells(i, "@", "session"):
			sessions = append(sessions, noxSession{})
			s = &sessions[len(sessions)-1]
		case s == nil:
		case inBody && tokens.Spells(i, ".", "run", "("):
			s.commands = append(s.commands, noxCommand(tokens[i+3:], posargs))
		case inBody:
		case t.Is("def"):
			s.name, inBody = cmp.Or(s.name, tokens.At(i+1).Text), true
		case tokens.Spells(i, "name", "="):
			s.name = tokens.At(i + 2).Text
		case tokens.Spells(i, "default", "=", "False"):
			s.optional = true
		case tokens.Spells(i, "tags", "=", "["):
			for n := i + 3; tokens.At(n).Kind == scan.Literal; n += 2 {
				s.tags = append(s.tags, tokens[n].Text)
			}
		}
	}
	return sessions, defaults
}

// noxCommand reads the arguments of session.run, as far as they are strings or the session's own arguments.
func noxCommand(tokens scan.Tokens, posargs []string) (words []string) {
	for i := 0; ; i += 2 {
		switch {
		case tokens.At(i).Kind == scan.Literal:
			words = append(words, tokens[i].Text)
		case tokens.At(i).Is("*") && tokens.Spells(i+2, ".", "posargs"):
			words, i = append(words, posargs...), i+3
		default:
			return words
		}
		if !tokens.At(i + 1).Is(",") {
			return words
		}
	}
}
