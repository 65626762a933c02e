package main

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"reflect"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/portao-gate/portao/core/agent/claude"
)

// sample is a release for every platform, in which each binary holds its platform's name.
func sample(t *testing.T) release {
	t.Chdir("../..")
	r := release{version: "1.2.3-rc.4", module: []byte("module"), papers: tree{"LICENSE": lines("terms")}}
	for _, p := range platforms {
		r.binaries = append(r.binaries, binary{p, []byte(p.name)})
	}
	return r
}

func TestPackagesAreReproducible(t *testing.T) {
	r := sample(t)
	first, second := r.packages(), r.packages()
	if !reflect.DeepEqual(first, second) {
		t.Error("two runs gave different bytes")
	}
	for _, name := range []string{"portao-1.2.3-rc.4.tgz", "portao-win32-arm64-1.2.3-rc.4.tgz", "portao-1.2.3rc4-py3-none-any.whl"} {
		if _, found := first[name]; !found {
			t.Errorf("%s is not among %q", name, first.paths())
		}
	}
}

func TestWheelHoldsItsOwnBinaryAndListsEveryFile(t *testing.T) {
	wheel := sample(t).wheels()["portao-1.2.3rc4-py3-none-win_arm64.whl"].data
	archive := must(zip.NewReader(bytes.NewReader(wheel), int64(len(wheel))))
	if got, _ := fs.ReadFile(archive, "portao-1.2.3rc4.data/scripts/portao.exe"); string(got) != "windows-arm64" {
		t.Errorf("the binary is %q", got)
	}
	record := string(must(fs.ReadFile(archive, "portao-1.2.3rc4.dist-info/RECORD")))
	for _, f := range archive.File {
		if !strings.Contains(record, f.Name+",") {
			t.Errorf("RECORD lacks %s", f.Name)
		}
	}
	if !strings.Contains(record, "dist-info/licenses/LICENSE,") {
		t.Error("the licence is missing")
	}
}

func TestPluginHearsWhatInitRegistersAndHasWhatItStarts(t *testing.T) {
	plugin := sample(t).plugin()
	hooks := gjson.GetBytes(plugin["hooks/hooks.json"].data, "hooks")
	for _, event := range claude.Agent.Settings.Events {
		group := hooks.Get(event.Name + ".0")
		if group.Get("matcher").Str != event.Matcher() || group.Get("hooks.0.args.1").Str != event.Name {
			t.Errorf("%s has %s", event.Name, group)
		}
	}
	for _, path := range plugin.paths() {
		isBinary := strings.HasPrefix(path, "libexec/")
		if isBinary && !bytes.Contains(plugin["bin/portao"].data, []byte("../"+path)) {
			t.Errorf("the launcher never starts %s", path)
		}
	}
}

func TestNoticesCoverWhatIsLinked(t *testing.T) {
	t.Chdir("../..")
	text := string(notices())
	for _, want := range []string{"The Go Authors", "github.com/spf13/afero", "Apache License", "github.com/inconshreveable/mousetrap"} {
		if !strings.Contains(text, want) {
			t.Errorf("nothing mentions %s", want)
		}
	}
}
