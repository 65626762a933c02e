package shell

import (
	"errors"
	"io"
	"runtime"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// maxFrames allows about a hundred levels of nesting, and fits every WASI runtime's stack.
const maxFrames = 2000

// piece is how many bytes the parser gets between two looks at the stack.
const piece = 256

// shallowReader feeds the parser in small pieces, and fails once the call stack is too deep.
// The parser recurses without a limit, and a Go stack overflow cannot be recovered.
type shallowReader struct {
	io.Reader
	given int
}

func (r *shallowReader) Read(p []byte) (int, error) {
	var frame [1]uintptr
	// Walking the stack is slow, and so little text cannot nest deeply.
	if r.given >= piece && runtime.Callers(maxFrames, frame[:]) > 0 {
		return 0, ErrLimit
	}
	n, err := r.Reader.Read(p[:min(len(p), piece)])
	r.given += n
	return n, err
}

// parse returns the statements that come before any error.
func parse(text string, options ...syntax.ParserOption) ([]*syntax.Stmt, error) {
	if len(text) > MaxSize {
		return nil, ErrLimit
	}
	var stmts []*syntax.Stmt
	reader := &shallowReader{Reader: strings.NewReader(strings.ToValidUTF8(text, "\ufffd"))}
	for stmt, err := range syntax.NewParser(options...).StmtsSeq(reader) {
		if err == nil && len(stmts) == MaxSteps {
			err = ErrLimit
		}
		if err != nil {
			return stmts, err
		}
		stmts = append(stmts, stmt)
	}
	return stmts, nil
}

// source follows a program in this shell.
func (sh *shell) source(text string, f frame) (cond, error) {
	stmts, err := parse(text)
	if err == nil {
		return sh.list(stmts, f), nil
	}
	// A real shell may have run the lines before the error.
	sh.list(stmts, f.given(sh, sh.fresh()))
	if errors.Is(err, ErrLimit) && f.typed {
		sh.Err = ErrLimit
	}
	return sh.fresh(), err
}

// Comments returns the text of a command line's comments.
func Comments(text string, powerShell bool) []string {
	if !strings.Contains(text, "#") {
		return nil
	}
	if powerShell {
		text = fromPowerShell(text)
	}
	stmts, _ := parse(text, syntax.KeepComments(true))
	var comments []string
	for _, stmt := range stmts {
		walk(stmt, func(node syntax.Node) bool {
			if comment, ok := node.(*syntax.Comment); ok {
				comments = append(comments, comment.Text)
			}
			return true
		})
	}
	if len(comments) > 0 {
		return comments
	}
	// A comment that opens the command counts even if the rest cannot be parsed.
	for line := range strings.Lines(text) {
		comment, ok := strings.CutPrefix(strings.TrimSpace(line), "#")
		if !ok {
			break
		}
		comments = append(comments, comment)
	}
	return comments
}

// walk is syntax.Walk for trees of any depth: it reports false if it had to leave some out.
func walk(root syntax.Node, visit func(syntax.Node) bool) bool {
	depth, whole := 0, true
	syntax.Walk(root, func(node syntax.Node) bool {
		switch {
		case node == nil:
			depth--
		case depth == maxDepth:
			whole = false
		case visit(node):
			depth++
			return true
		}
		return false
	})
	return whole
}
