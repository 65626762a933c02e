package serve_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/portao-gate/portao/hosts/hosttest"
)

// FuzzTurn plays a written-out turn with one text replaced: a file of its project, or every log, output and response.
// It covers the readers of routers, pages, configs, Dockerfiles, compose files, Procfiles and answers. A panic fails it.
func FuzzTurn(f *testing.F) {
	names, _ := filepath.Glob("testdata/turns/*.txtar")
	var projects []*txtar.Archive
	for i, name := range names {
		archive, err := txtar.ParseFile(name)
		if err != nil {
			f.Fatal(err)
		}
		projects = append(projects, archive)
		for n, file := range archive.Files {
			f.Add(uint8(i), uint8(n), uint8(n), string(file.Data))
		}
		f.Add(uint8(i), uint8(1), uint8(len(archive.Files)), "HTTP/1.1 200 OK\n- Page URL: file:///a\n- New console entries: a#L2\n0: (x) [selected]")
	}
	f.Fuzz(func(t *testing.T, project, turn, file uint8, text string) {
		archive := projects[int(project)%len(projects)]
		files, replaced := filesOf(archive), int(file)%(len(archive.Files)+1)
		replacesOutput := replaced == len(archive.Files)
		if !replacesOutput {
			files[archive.Files[replaced].Name] = text
		}
		turns := turnsIn(string(archive.Comment))
		s := &session{Project: hosttest.New(t, files)}
		for _, line := range turns[int(turn)%len(turns)].lines {
			verb, rest, _ := strings.Cut(line, " ")
			subject, _, _ := strings.Cut(rest, " ## ")
			switch {
			case verb == "holds":
			case verb == "edit":
				for _, name := range strings.Fields(subject) {
					s.edit(name, "", "edited(1)\n")
				}
			case replacesOutput && verb == "run":
				s.play("run " + subject + " ## 0 ## " + text)
			case replacesOutput && (verb == "start" || verb == "open" || verb == "tool"):
				s.play(verb + " " + subject + " ## " + text)
			default:
				s.play(line)
			}
		}
	})
}
