package tool

import (
	"cmp"
	"strings"

	"github.com/portao-gate/portao/core/internal/change"
)

// Outline returns the hashes of a file's text. A byte order mark and CRLF line ends do not count.
func (k *Catalog) Outline(file, text string) change.Outline {
	text = strings.ReplaceAll(strings.TrimPrefix(text, "\ufeff"), "\r\n", "\n")
	lang := cmp.Or(k.LanguageOf(file), k.ScriptLanguage(text))
	if lang == nil || lang.Outline == nil {
		return change.Verbatim(text)
	}
	return lang.Outline(file, text)
}

// Fingerprint returns what is remembered of a file's text. A file that does not exist has the text "".
func (k *Catalog) Fingerprint(file, text string) change.Fingerprint {
	return k.Outline(file, text).Fingerprint()
}

// ChangedFunctions returns the functions of a file on disk that an earlier text did not have as they are now.
func (p *Project) ChangedFunctions(file string, before change.Fingerprint) []change.Function {
	if before == "" {
		return nil
	}
	text, _ := p.Disk.Text(file)
	return p.Outline(file, text).ChangedSince(before)
}

// ChangedIn returns the changed functions of a dirty file. With none, loading the file runs its change.
func (r *Run) ChangedIn(t *Tracked) []change.Function {
	if t.outlined || t.Before == "" {
		return t.functions
	}
	t.outlined = true
	text, _ := r.Disk.Text(t.File)
	switch lang := r.LanguageOf(t.File); {
	case lang == nil || lang.Functions == nil || !t.Memo.HoldsFor(text):
		outline := r.Outline(t.File, text)
		t.all, t.functions = outline.Functions, outline.ChangedSince(t.Before)
	case len(t.Memo.Changed) > 0:
		t.all = lang.Functions(&r.Tokens, t.File, text)
		t.functions = t.Memo.Among(t.all)
	}
	return t.functions
}
