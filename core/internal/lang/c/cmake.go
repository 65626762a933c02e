package c

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/manifest"
	"github.com/portao-gate/portao/core/internal/substr"
	"github.com/portao-gate/portao/core/internal/tool"
)

var cmakeGrammar = argv.Grammar{
	Valued: "-S -B -G -D -U -C -T -A -j --parallel --toolchain --install-prefix --config --preset", Lists: "-t --target", Cluster: true,
}

func cmake(c *tool.Call) {
	o := cmakeGrammar.Parse(c.Arguments)
	c.Complains("Error", "error")
	folder := argv.At(o.Own(), 0)
	switch preset := o.Value("--preset"); {
	case o.Has(argv.Informational + " -E -P --install --list-presets"):
	case o.Has("--build"):
		findBuildFolder(c.Analysis, c.Folder(cmp.Or(folder, presetFolder(c, "buildPresets", preset)))).build(c, o.Values("-t --target"))
	default:
		noteSetUp(c, c.Folder(cmp.Or(o.Value("-B"), presetFolder(c, "configurePresets", preset))), c.Folder(cmp.Or(o.Value("-S"), folder)))
	}
}

// presetFolder returns the build folder of a preset of some kind, or "".
func presetFolder(c *tool.Call, kind, name string) string {
	if name != "" && kind != "configurePresets" {
		name = presetValue(c, kind, name, "configurePreset")
	}
	folder := presetValue(c, "configurePresets", name, "binaryDir")
	return strings.NewReplacer("${sourceDir}", c.Dir, "${presetName}", name).Replace(folder)
}

// maxPresets bounds a preset and those that it inherits from.
const maxPresets = 16

// presetValue returns a member of a preset, or of one that it inherits from.
func presetValue(c *tool.Call, kind, name, member string) string {
	if name == "" {
		return ""
	}
	presets := map[string]gjson.Result{}
	for _, file := range []string{"CMakePresets.json", "CMakeUserPresets.json"} {
		text, _ := manifest.Text(c.Disk, c.Path(file))
		for _, preset := range gjson.Get(text, kind).Array() {
			presets[preset.Get("name").Str] = preset
		}
	}
	for names, i := []string{name}, 0; i < min(len(names), maxPresets); i++ {
		if value := presets[names[i]].Get(member).Str; value != "" {
			return value
		}
		for _, parent := range presets[names[i]].Get("inherits").Array() {
			names = append(names, parent.Str)
		}
	}
	return ""
}

var ctestSigns = tool.Signs{
	Runner:  "ctest",
	Counted: tool.Marks{"Test %s Passed", "***Failed", "***Exception", "***Timeout", "%d% tests passed", "(Failed)", "(SEGFAULT)"},
	Stopped: tool.Marks{"***Not Run", "(Not Run)"},
	Empty:   tool.Marks{"No tests were found", "No test configuration file"},
}

// ctestChoosers choose tests by something other than their names.
const ctestChoosers argv.Words = "-L --label-regex -LE --label-exclude -I --tests-information"

const ctestValued = ctestChoosers + " --test-dir -R --tests-regex -E --exclude-regex -j -C --build-config " +
	"--preset --timeout --repeat --output-junit -O --output-log"

func ctest(c *tool.Call) {
	o := argv.Grammar{Valued: ctestValued}.Parse(c.Arguments)
	if o.Has(argv.Informational + " -N --show-only --list-presets --print-labels") {
		return
	}
	c.MustShow(&ctestSigns)
	build := c.Folder(cmp.Or(o.Value("--test-dir"), presetFolder(c, "testPresets", o.Value("--preset"))))
	c.Runs(func(r *tool.Run) {
		p := readCMake(r.Disk, cmp.Or(findBuildFolder(r.Analysis, build).source, r.ProjectDir(build)))
		for _, t := range p.tests {
			if p.selects(r, o, t) && r.LinesWith(" "+t.name+" ", "Not Run") == 0 {
				p.ranTest(r, t, build)
			}
		}
	})
}

// selects reports whether ctest's options take in a test.
func (p *project) selects(r *tool.Run, o argv.Options, t test) bool {
	wanted, unwanted := o.Value("-R --tests-regex"), o.Value("-E --exclude-regex")
	matches := func(pattern string) bool {
		found, _ := regexp.MatchString(pattern, t.name)
		return found
	}
	switch {
	case o.Has(ctestChoosers+" --rerun-failed") && !t.hasCases: // only the output tells
		return r.Shows(tool.Marks{"Test %s#%d: " + t.name + " ", "%d - " + t.name + " ("})
	case t.hasCases && wanted != "" && p.targets[t.target] != nil:
		words := strings.FieldsFunc(wanted, func(r rune) bool { return strings.ContainsRune(`^$.*+?|()[]\/`, r) })
		return len(words) == 0 || slices.ContainsFunc(p.targets[t.target].sources, func(file string) bool {
			text, _ := r.Disk.Text(file)
			return substr.ContainsAny(text, words...)
		})
	}
	return matches(wanted) && (unwanted == "" || !matches(unwanted))
}
