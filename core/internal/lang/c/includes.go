package c

import (
	"path"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/internal/evidence"
	"github.com/portao-gate/portao/core/internal/scan"
	"github.com/portao-gate/portao/core/internal/tool"
)

// settings is what a build tells the preprocessor.
type settings struct {
	includeDirs []string
	defines     []string // NAME or NAME=value
	forced      []string // headers that come before each source
}

// maxIncludeDepth is GCC's own limit.
const maxIncludeDepth = 200

// preprocessor follows the local includes of a program's sources. A header is read once for the whole program.
type preprocessor struct {
	settings
	run    *tool.Run
	macros map[string]string
	seen   map[string]bool
	files  []string
}

// withHeaders returns sources and the headers that they include, or nothing if one of them failed to compile.
// A header that is only listed beside the sources is not part of the program.
func withHeaders(r *tool.Run, sources []string, s settings) []string {
	p := preprocessor{settings: s, run: r, macros: map[string]string{}, seen: map[string]bool{}}
	for _, define := range append(systemMacros(r.OS), s.defines...) {
		p.define(define)
	}
	for _, source := range slices.DeleteFunc(slices.Clone(sources), isHeader) {
		if path.Ext(source) != ".c" {
			p.define("__cplusplus")
		}
		for _, file := range append(slices.Clip(s.forced), source) {
			p.read(file, 0)
		}
	}
	if i := slices.IndexFunc(p.files, r.Failures().Broke); i >= 0 {
		r.Miss(p.files[i], evidence.FailedToLoad)
		return nil
	}
	return p.files
}

// systemMacros returns those by which sources tell one system from another.
func systemMacros(os string) []string {
	switch os {
	case "windows":
		return []string{"_WIN32", "_WIN64"}
	case "darwin":
		return []string{"__APPLE__", "__MACH__", "__GNUC__"}
	}
	return []string{"__linux__", "__unix__", "__GNUC__"}
}

// define takes a macro as the -D option gives it.
func (p *preprocessor) define(option string) {
	name, value, valued := strings.Cut(option, "=")
	if !valued {
		value = "1"
	}
	p.macros[name] = value
}

// branch is one open #if.
type branch struct {
	taken bool // its lines are compiled for sure
	over  bool // no later #elif or #else is sure to be
}

// read follows the directives of one file.
func (p *preprocessor) read(file string, depth int) {
	file = p.run.Disk.Real(file)
	if p.seen[file] || depth > maxIncludeDepth {
		return
	}
	p.seen[file], p.files = true, append(p.files, file)
	open := []branch{{taken: true}}
	for _, line := range p.directivesOf(file) {
		top, rest := &open[len(open)-1], line[1:]
		switch name := line[0].Text; {
		case name == "if" || name == "ifdef" || name == "ifndef":
			open = append(open, p.enter(branch{over: !top.taken}, name, rest))
		case len(open) > 1 && (name == "elif" || name == "else"):
			*top = p.enter(*top, name, rest)
		case len(open) > 1 && name == "endif":
			open = open[:len(open)-1]
		case !top.taken:
		case name == "define":
			p.macros[rest.At(0).Text] = rest.At(1).Text
		case name == "undef":
			delete(p.macros, rest.At(0).Text)
		case name == "include":
			if header := p.find(path.Dir(file), rest); header != "" {
				p.read(header, depth+1)
			}
		}
	}
}

// directivesOf reads a file once for all of a command's programs.
func (p *preprocessor) directivesOf(file string) []scan.Tokens {
	known := tool.SharedMap[[]scan.Tokens](p.run, "c directives")
	if _, isRead := known[file]; !isRead {
		source, _ := p.run.Disk.Text(file)
		known[file] = directives(source)
	}
	return known[file]
}

// directives returns the tokens after the # of each directive.
func directives(source string) (lines []scan.Tokens) {
	tokens := scan.Split(source, &scan.CLike)
	for i, t := range tokens {
		if !t.Is("#") || tokens.At(i-1).Line == t.Line {
			continue
		}
		end := i + 1
		for tokens.At(end).Line == t.Line {
			end++
		}
		if end > i+1 {
			lines = append(lines, slices.Clone(tokens[i+1:end]))
		}
	}
	return lines
}

// enter returns the state of a conditional after one of its directives.
func (p *preprocessor) enter(before branch, directive string, condition scan.Tokens) branch {
	_, defined := p.macros[condition.At(0).Text]
	holds, known := true, true
	switch directive {
	case "ifdef":
		holds = defined
	case "ifndef":
		holds = !defined
	case "if", "elif":
		holds, known = p.evaluate(condition)
	}
	return branch{taken: holds && known && !before.over, over: before.over || holds || !known}
}

// evaluate reads macros, numbers and "defined" joined by !, && and ||. Anything else is not known.
func (p *preprocessor) evaluate(condition scan.Tokens) (holds, known bool) {
	all, negated, asksDefined := true, false, false
	for i, t := range condition {
		switch {
		case t.Is("!"):
			negated = !negated
		case t.Is("defined"):
			asksDefined = true
		case t.Is("|"):
			holds, all = holds || all && !condition.At(i-1).Is("|"), true
		case t.Is("&"), t.Is(")"), t.Is("(") && asksDefined:
		case t.Kind == scan.Word:
			value, defined := p.macros[t.Text]
			if !defined && t.Text[0] <= '9' {
				value = t.Text
			}
			isTrue := value != "" && value != "0"
			if asksDefined {
				isTrue = defined
			}
			all, negated, asksDefined = all && isTrue != negated, false, false
		default:
			return false, false
		}
	}
	return holds || all, true
}

// find returns the local file of an include's "name" or <name>, or "".
func (p *preprocessor) find(dir string, operand scan.Tokens) string {
	name, dirs := operand.At(0).Text, append([]string{dir}, p.includeDirs...)
	if operand.At(0).Is("<") {
		name, dirs = "", p.includeDirs
		for i := 1; i < len(operand) && !operand[i].Is(">"); i++ {
			name = scan.Extend(name, operand[i].Text)
		}
	}
	for _, dir := range dirs {
		if file := p.run.Disk.Abs(dir, name); p.run.Disk.IsFile(file) && p.isLocal(dir, file) {
			return file
		}
	}
	return ""
}

// isLocal reports whether a header may be the agent's, so that a system's libraries are not read.
func (p *preprocessor) isLocal(dir, file string) bool {
	return p.run.InProject(file) || p.run.Tracked(file) != nil || !slices.Contains(p.includeDirs, dir)
}
