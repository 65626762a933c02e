package containers

import (
	"maps"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/manifest"
	"github.com/portao-gate/portao/core/internal/shell"
	"github.com/portao-gate/portao/core/internal/tool"
	"github.com/portao-gate/portao/core/internal/web"
)

// image is what a Dockerfile says of the image that it builds. The zero value is somebody else's image.
type image struct {
	context             string
	workDir             string
	copies              []mapping
	entrypoint, command []string
}

// readImage reads a Dockerfile up to the end of a stage, or of the last one for "".
func readImage(p *tool.Project, context, file, target string) image {
	context = p.Disk.Real(context)
	if file == "" {
		file = p.Disk.First(context, "Dockerfile", "Containerfile")
	}
	text, _ := manifest.Text(p.Disk, file)
	stages := map[string]image{}
	img, stage := image{}, ""
	vars := map[string]string{}
	for line := range strings.Lines(strings.NewReplacer("\\\n", " ", "\\\r\n", " ").Replace(text)) {
		instruction, rest, _ := strings.Cut(strings.TrimSpace(line), " ")
		rest = strings.TrimSpace(rest)
		o := argv.Grammar{Leading: true}.Parse(strings.Fields(expandVariables(rest, vars)))
		switch strings.ToUpper(instruction) {
		case "FROM":
			if stage != "" && stage == target {
				return img
			}
			stages[stage] = img
			img, stage = stages[argv.At(o.Operands, 0)], argv.At(o.Operands, 2)
			img.context, img.copies = context, slices.Clip(img.copies)
		case "ENV", "ARG":
			assigned, _ := argv.Assignments(o.Operands)
			if len(assigned) == 0 && len(o.Operands) == 2 {
				vars[o.Operands[0]] = o.Operands[1]
			}
			maps.Copy(vars, assigned)
		case "WORKDIR":
			img.workDir = img.resolve(strings.Trim(strings.Join(o.Operands, " "), `"`))
		case "COPY", "ADD":
			if !o.Has("--from") {
				img.addCopies(p, o.Operands)
			} else if len(o.Operands) == 2 {
				img.addFromStage(stages[o.Value("--from")], o.Operands[0], o.Operands[1])
			}
		case "ENTRYPOINT":
			img.entrypoint, img.command = commandOf(rest), nil
		case "CMD":
			img.command = commandOf(rest)
		}
	}
	return img
}

// expandVariables fills in each $NAME and ${NAME} that ENV or ARG has set to a value of a path's size.
func expandVariables(text string, vars map[string]string) string {
	parts := strings.Split(text, "$")
	for i, part := range parts[1:min(len(parts), maxVariables)] {
		bare := strings.TrimPrefix(part, "{")
		rest := strings.TrimLeftFunc(bare, func(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) })
		if value := strings.Trim(vars[bare[:len(bare)-len(rest)]], `"`); len(value) <= disk.MaxPath {
			parts[i+1] = value + strings.TrimPrefix(rest, "}")
		}
	}
	return strings.Join(parts, "")
}

// Limits on a Dockerfile: the variables filled in on one line, and the files and folders that it copies.
const (
	maxVariables = 16
	maxCopies    = 1000
)

// addFromStage follows the project's files that an earlier stage holds at or below a path.
func (img *image) addFromStage(stage image, source, target string) {
	source = path.Join("/", source)
	for _, m := range stage.copies {
		if isBelow(source, m.inside) {
			img.add(mapping{m.outside, path.Join(img.resolve(target), strings.TrimPrefix(m.inside, source))})
		} else if isBelow(m.inside, source) {
			img.add(mapping{path.Join(m.outside, strings.TrimPrefix(source, m.inside)), img.resolve(target)})
		}
	}
}

func (img *image) add(m mapping) {
	if len(img.copies) < maxCopies {
		img.copies = append(img.copies, m)
	}
}

// resolve makes a path in the image absolute.
func (img *image) resolve(name string) string {
	if strings.HasPrefix(name, "/") {
		return path.Clean(name)
	}
	return path.Join("/", img.workDir, name)
}

// addCopies reads "SOURCE… TARGET". A folder's contents go into the target; a file goes there under its name.
func (img *image) addCopies(p *tool.Project, names []string) {
	if len(names) < 2 {
		return
	}
	target := names[len(names)-1]
	for _, name := range names[:len(names)-1] {
		for _, source := range p.Disk.Glob(path.Join(img.context, name)) {
			inside := img.resolve(target)
			if !p.Disk.IsDir(source) && (strings.HasSuffix(target, "/") || target == ".") {
				inside = path.Join(inside, path.Base(source))
			}
			img.add(mapping{source, inside})
		}
	}
}

// commandOf reads a command that is written as a JSON list, or as a line for the shell.
func commandOf(text string) (args []string) {
	if !strings.HasPrefix(text, "[") || !gjson.Valid(text) {
		return []string{"sh", "-c", text}
	}
	for _, arg := range gjson.Parse(text).Array() {
		args = append(args, arg.String())
	}
	return args
}

// has reports whether a build copies a file into the image.
func (img *image) has(p *tool.Project, file string) bool {
	if !slices.ContainsFunc(img.copies, func(m mapping) bool { return p.Disk.Within(m.outside, file) }) {
		return false
	}
	name, _ := p.Disk.Rel(img.context, file)
	patterns, _ := manifest.Text(p.Disk, img.context+"/.dockerignore")
	ignored := false
	for line := range strings.Lines(patterns) {
		pattern, kept := strings.CutPrefix(strings.TrimSpace(line), "!")
		if pattern != "" && disk.Match(strings.Trim(path.Clean(pattern), "/")+"/**", name) {
			ignored = !kept
		}
	}
	return !ignored
}

// recordName returns the name under which the edits in an image or a container are recorded.
// It is a hash, since an image's name is command text.
func recordName(parts ...string) string {
	name := strings.TrimSuffix(strings.Join(parts, " "), ":latest")
	return "/(container " + strings.Join(web.NewRoute(strings.ReplaceAll(name, "/", " ")), "") + ")"
}

// build describes a call that does nothing but build the image, under a name.
func (img *image) build(c *tool.Call, name string) {
	c.Complains(engineErrors...)
	c.In(nil).Builds(func(r *tool.Run) {
		if r.Trace.Succeeded(r.Step) == shell.Yes {
			img.record(r, name)
		}
	})
}

// buildFirst describes a call that builds the image and then uses it, so that its status is not the build's.
func (img *image) buildFirst(c *tool.Call, name string) {
	c.In(nil).Then(func(r *tool.Run) {
		if !r.Said(engineErrors...) {
			img.record(r, name)
		}
	})
}

// record says that the dirty files which the image copies went into it.
func (img *image) record(r *tool.Run, name string) {
	r.Built(name, slices.DeleteFunc(r.Unsettled(), func(file string) bool { return !img.has(r.Project, file) })...)
}
