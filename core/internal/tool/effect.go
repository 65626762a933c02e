package tool

import "time"

// Kind is what a step does to a file.
type Kind string

// The kinds of effect.
const (
	Authored Kind = "authors"
	Ran      Kind = "clears"
	Missed   Kind = "does not clear" // it came close; Reason says why it does not count
	Built    Kind = "builds"         // into To
	Moved    Kind = "moves"          // to To, which is "" if that is not code
	Removed  Kind = "removes"

	Staged             Kind = "stages"
	Unstaged           Kind = "unstages"
	Committed          Kind = "commits"
	RestoredFromIndex  Kind = "restores from the index"
	RestoredFromCommit Kind = "restores from a commit"
	Stashed            Kind = "stashes"
	Unstashed          Kind = "unstashes"
)

// Effect is one thing that a step does to one file.
type Effect struct {
	Kind   Kind
	File   string
	Reason Reason
	To     string
	// Via is the file that imports File, or the program built from it. It completes Reason.
	Via string
	// Absent is set if a file that was authored or moved is not on disk, and nothing removed it.
	Absent bool
	// Extensions is set, in a report, if File is a folder: the effect is on every such file below it.
	Extensions []string
}

// Dirty is a file whose edit has not been run.
type Dirty struct {
	File   string
	Edited time.Time
	Builds []string // programs and objects built from this edit
}

// Runner is a command that the user declares to be a whole suite.
type Runner struct {
	Extension string
	Words     []string
}

// Reason says why a step has an effect, in words that hold no text of the command or its output.
type Reason string

// Why a step counts.
const (
	RunDirectly   Reason = "run directly"
	ImportedBy    Reason = "imported by"
	InSuite       Reason = "in the project of a whole suite"
	NamedTest     Reason = "a selected test"
	TestSetup     Reason = "sets up a selected test"
	TestedPackage Reason = "in a tested package"
	BuiltInto     Reason = "built into"
	Written       Reason = "written"
	Rewritten     Reason = "if it changes on disk"
	ByGit         Reason = "by git"
)

// Why a step does not count.
const (
	OnlyRead        Reason = "only read"
	OnlyChecked     Reason = "only checked or formatted"
	OnlyCompiled    Reason = "only compiled"
	UnknownProgram  Reason = "given to a program that is not a known runner"
	PipedIn         Reason = "piped into an interpreter; name the file instead"
	MaybeNotStarted Reason = "the step may not have started"
	NotStarted      Reason = "the step did not start"
	FailedToLoad    Reason = "it failed to compile or load"
	NoTests         Reason = "no tests ran"
	NotReached      Reason = "not reached by what ran"
	StaleBuild      Reason = "the program was not rebuilt after the edit"
	EditedDuringRun Reason = "edited after the run started"
	InStash         Reason = "the edit was stashed during the run"
	PastLimit       Reason = "the command was past a limit"
)

var portuguese = [][2]Reason{
	{OnlyRead, "só foi lido"},
	{OnlyChecked, "só foi conferido ou formatado"},
	{OnlyCompiled, "só foi compilado"},
	{UnknownProgram, "foi passado a um programa que não é um executor conhecido"},
	{PipedIn, "chegou ao interpretador por um pipe; passe o nome do arquivo"},
	{MaybeNotStarted, "o passo pode não ter começado"},
	{NotStarted, "o passo não começou"},
	{FailedToLoad, "não compilou ou não carregou"},
	{NoTests, "nenhum teste rodou"},
	{NotReached, "o que rodou não chega até ele"},
	{StaleBuild, "o programa não foi recompilado depois da edição"},
	{EditedDuringRun, "foi editado depois que a execução começou"},
	{InStash, "a edição estava no stash durante a execução"},
	{PastLimit, "o comando passou de um limite"},
}

// In returns why a step did not count, in "pt" or "en". For any other reason it returns "",
// so that text planted in a state file reaches nobody.
func (r Reason) In(lang string) string {
	for _, pair := range portuguese {
		if pair[0] == r && lang == "pt" {
			return string(pair[1])
		} else if pair[0] == r {
			return string(r)
		}
	}
	return ""
}
