package shell

import (
	"cmp"
	"io/fs"
	"path"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"github.com/portao-gate/portao/core/disk"
)

// input is a command's standard input.
type input struct {
	text     string
	file     string
	piped    bool // it comes from a pipe or a heredoc
	readWhen cond // when "read" last took a line
}

// reach says how much of a stream gets into the output that the agent's client reports.
type reach int

const (
	whole reach = iota
	tailOnly
	headOnly
	hidden
)

// through returns the reach of a stream that is piped into stmt, whose own output has reach r.
// The output is all that the command printed, or "" if that is not known.
func (r reach) through(stmt *syntax.Stmt, output string) reach {
	call, ok := stmt.Cmd.(*syntax.CallExpr)
	if !ok || len(call.Args) == 0 || len(stmt.Redirs) > 0 {
		return hidden
	}
	switch name := call.Args[0].Lit(); {
	case name == "tee" || name == "cat":
		return r
	case (name == "tail" || name == "head") && r == whole && hasFewerLines(output, call.Args[1:]):
		return whole // it had nothing to cut
	case name == "tail" && r == whole:
		return tailOnly
	case name == "head" && r == whole:
		return headOnly
	}
	return hidden
}

// linesKept returns the N of head's or tail's -N, -nN or -n N, their default, or 0 for any other options.
func linesKept(args []*syntax.Word) int {
	if len(args) == 0 {
		return 10
	}
	option := ""
	for _, arg := range args {
		option += arg.Lit()
	}
	n, _ := strconv.ParseUint(strings.TrimPrefix(strings.TrimPrefix(option, "-n"), "-"), 10, 31)
	return int(n)
}

// output is a command's standard output.
type output struct {
	reach   reach
	capture *capture // nil if nothing in the command reads it
}

// capture collects what goes into a pipe, a substitution or a file.
type capture struct {
	when cond
	text strings.Builder
}

func (c *capture) String() string {
	if c == nil {
		return Unknown
	}
	return c.text.String()
}

func (sh *shell) print(text string, f frame) {
	c := f.out.capture
	if c == nil || f.when == never && c.when != never {
		return
	}
	if !sh.implies(c.when, f.when) || !sh.spend(0, len(text)) {
		text = Unknown
	}
	c.text.WriteString(text)
}

// write is an output redirection.
type write struct {
	vagueName string // the name as written, if it or its folder is not wholly known
	file      string
	capture   *capture // nil if the file gets more than this command's output
}

// redirected follows a statement's command with its redirections.
func (sh *shell) redirected(s *syntax.Stmt, f frame) cond {
	x := sh.expander(f)
	call, simple := s.Cmd.(*syntax.CallExpr)
	var args []string
	if simple {
		x.exact = len(call.Args) > 0 && (call.Args[0].Lit() == "[" || call.Args[0].Lit() == "test")
		args = x.fields(call.Args...)
	}
	inner, opened := f, always
	var writes []write
	for _, redirect := range s.Redirs {
		ok, w := sh.redirect(x, redirect, &inner)
		opened = sh.and(opened, ok)
		if w != nil {
			writes = append(writes, *w)
		}
	}
	inner = inner.given(sh, opened)
	first, ok := len(sh.Steps), always
	if simple {
		ok = sh.simple(x, call.Assigns, args, inner)
	} else if s.Cmd != nil {
		ok = sh.compound(s.Cmd, inner)
	}
	for _, w := range writes {
		sh.touch(w.file)
		step := &Step{Dir: sh.dir(f.when), Depth: f.depth, Typed: f.typed, Builtin: true, when: inner.when, ok: always}
		if last := len(sh.Steps) - 1; simple && last >= first && len(args) > 0 && sh.funcs[args[0]] == nil {
			step = sh.Steps[first]
		} else {
			sh.Steps = append(sh.Steps, step)
		}
		sh.tools.Redirected(step, cmp.Or(w.vagueName, w.file), w.capture.String())
	}
	return sh.and(opened, ok)
}

// redirect applies one redirection to f, and returns when it succeeds.
func (sh *shell) redirect(x *expander, r *syntax.Redirect, f *frame) (cond, *write) {
	fd := ""
	if r.N != nil {
		fd = r.N.Value
	}
	switch r.Op {
	case syntax.Hdoc, syntax.DashHdoc:
		f.in = &input{text: x.heredoc(r), piped: true, readWhen: always}
		return always, nil
	case syntax.WordHdoc:
		f.in = &input{text: x.literal(r.Word) + "\n", piped: true, readWhen: always}
		return always, nil
	}
	name := x.literal(r.Word)
	file := sh.resolve(name, f.when)
	switch {
	case r.Op == syntax.DplOut && name == "1" && fd == "2":
		f.err = f.out.reach
	case r.Op == syntax.DplOut && name == "2" && (fd == "" || fd == "1"):
		f.out = output{reach: f.err}
	case r.Op == syntax.DplOut || r.Op == syntax.DplIn || r.Op == syntax.RdrInOut && fd != "1":
	case r.Op == syntax.RdrIn:
		f.in = &input{text: Unknown, file: file}
		if sh.refused(name) {
			return sh.notRefused(name, f.when), nil
		} else if f.err == hidden && !isDevice(name) {
			return sh.testFile(file, func(fs.FileInfo) bool { return true }), nil
		}
	default:
		return sh.redirectToFile(r.Op, fd, name, file, f)
	}
	return always, nil
}

// redirectToFile is redirect for output that goes to a file or a device. The name is as written, and the file resolved.
func (sh *shell) redirectToFile(op syntax.RedirOperator, fd, name, file string, f *frame) (cond, *write) {
	w := &write{file: file}
	if !Known(file) {
		w.vagueName = name
	}
	both := op == syntax.RdrAll || op == syntax.AppAll
	opened := always
	if sh.refused(name) {
		opened = sh.notRefused(name, f.when)
	} else if f.err == hidden && !isDevice(name) && !sh.cmd.Disk.Exists(file) {
		opened = sh.testFile(path.Dir(file), fs.FileInfo.IsDir)
	}
	if fd == "2" || both {
		f.err = hidden
	}
	if fd == "" || fd == "1" {
		f.logFile = file
		f.out = output{reach: hidden, capture: &capture{when: f.when}}
		if op != syntax.AppOut && !both {
			w.capture = f.out.capture
		}
	}
	if !isDevice(name) {
		return opened, w
	}
	return always, nil
}

func isDevice(name string) bool { return strings.HasPrefix(name, "/dev/") }

func (x *expander) heredoc(r *syntax.Redirect) string {
	if r.Hdoc == nil {
		return ""
	}
	text := r.Hdoc.Lit()
	if delimiter := r.Word.Lit(); delimiter != "" && !strings.Contains(delimiter, `\`) {
		text = x.text(r.Hdoc, expand.Document)
	}
	if r.Op != syntax.DashHdoc {
		return text
	}
	var stripped strings.Builder
	for line := range strings.Lines(text) {
		stripped.WriteString(strings.TrimLeft(line, "\t"))
	}
	return stripped.String()
}

func (sh *shell) resolve(name string, when cond) string {
	return Resolve(sh.cmd.Disk, sh.dir(when), name)
}

// Resolve makes a name absolute. The result is [Unknown] if the name is, or the folder that it needs.
func Resolve(view *disk.View, dir, name string) string {
	if !Known(name) || len(dir)+len(name) > disk.MaxPath || !Known(dir) && !view.IsAbs(name) {
		return Unknown
	}
	return view.Abs(dir, name)
}

// hasFewerLines reports whether there is output, and less of it than head or tail keeps with these arguments.
func hasFewerLines(output string, args []*syntax.Word) bool {
	return output != "" && strings.Count(output, "\n")+1 < linesKept(args)
}
