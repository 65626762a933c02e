package symbols_test

import (
	"encoding/json"
	"maps"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"github.com/portao-gate/portao/hosts/hosttest"
)

// recording is the part of a line of testdata/cases that is needed to replay it.
type recording struct {
	Files           map[string]string
	Edited          []string
	Command, Output string
}

// FuzzDamagedSources replays a recorded command on sources with pieces missing, as half-written ones have. The host fails the test on a panic.
func FuzzDamagedSources(f *testing.F) {
	var sets [][]recording
	for i, name := range strings.Fields("php-lockers php-events php-clinic csharp-clinic kotlin-flags dart-site dart-recipes") {
		sets = append(sets, readRecordings(f, "../../../testdata/cases/traced-"+name+".jsonl"))
		f.Add(uint8(i), uint64(i))
	}
	f.Fuzz(func(t *testing.T, set uint8, seed uint64) {
		random, all := rand.New(rand.NewPCG(seed, 0)), sets[int(set)%len(sets)]
		files, run := maps.Clone(all[0].Files), all[random.IntN(len(all))]
		for _, name := range all[0].Edited {
			text := files[name]
			cut := random.IntN(len(text))
			files[name] = text[:cut] + text[min(cut+random.IntN(1<<random.IntN(10)), len(text)):]
		}
		p := hosttest.New(t, files)
		for _, name := range all[0].Edited {
			p.Edited(name)
		}
		p.Run(hosttest.Run{Command: run.Command, Output: run.Output})
	})
}

func readRecordings(f *testing.F, file string) (all []recording) {
	data, err := os.ReadFile(file)
	if err != nil {
		f.Fatal(err)
	}
	for line := range strings.Lines(string(data)) {
		var r recording
		if err := json.Unmarshal([]byte(line), &r); err != nil {
			f.Fatal(err)
		}
		all = append(all, r)
	}
	return all
}
