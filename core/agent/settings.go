package agent

import (
	"slices"
	"strings"
)

// Settings is how an agent is told about hooks. It is only data: the host reads and writes the files.
type Settings struct {
	Title string
	Trust string   // what the person must do before the agent runs a new hook
	Signs []string // files that show that a project uses the agent

	ProjectFile string // the shared settings, relative to the project
	LocalFile   string // a personal file beside that one, if the agent reads one
	UserFile    string // the user's settings, relative to Folder

	Folder         string   // the user's own folder for the agent, relative to the home folder
	FolderVar      string   // the variable that moves it
	VarNamesParent bool     // that variable names the folder that holds it
	Transcripts    []string // the folders in it whose transcripts can be replayed

	AllowsComments bool
	AllowsBOM      bool // a settings file may start with a byte order mark
	Flat           bool // an event lists hooks, not groups of hooks

	Events []Subscription
	Fields []Field // a hook's members after its type
	// Root is how a hook's command names the project's top folder, inside double quotes.
	Root Spelling
	// Reminder is the hook that tells a teammate, once a session, that the gate is not installed.
	Reminder Reminder

	// Switches are the settings that turn the gate off. They may also stand in
	// the options files, each of which overrides those before it.
	Switches       []Switch
	UserOptions    []string // relative to Folder
	ProjectOptions []string // relative to the project
	// Plugins is the setting that lists the enabled plugins, if the gate comes as one.
	Plugins string
}

// Subscription is an event that the gate listens to. A tool is a name or a regular expression.
type Subscription struct {
	Name  string
	Tools []string // none for an event that concerns no tool

	// The gate works without these, but sees less.
	Optional      bool
	OptionalTools []string
}

// AllTools returns the tools, the optional ones too.
func (s Subscription) AllTools() []string { return slices.Concat(s.Tools, s.OptionalTools) }

// Matcher returns the pattern that selects the tools; "" if there are none.
func (s Subscription) Matcher() string { return strings.Join(s.AllTools(), "|") }

// Spelling is one thing as each kind of shell writes it.
type Spelling struct{ POSIX, PowerShell string }

// Reminder says when a hook can speak to the person, and how.
type Reminder struct {
	Event, Matcher string
	Answer         string // JSON, with %s for the text
}

// Switch is a setting, by its dotted path, and the value that turns the gate off.
// A list turns it off if it holds that value, or the hook's command.
type Switch struct{ Setting, Off string }

// Field is one member of a hook's entry. Its value is a string, an int or a [CommandForm].
type Field struct {
	Name  string
	Value any
}

// CommandForm stands for the hook's command line, as some shell needs it.
type CommandForm int

// The forms. All but Unguarded end with status 0 whatever happens, even if the gate is not installed.
const (
	ForPOSIX CommandForm = iota
	ForPowerShell
	// ForBothShells is for an agent that gives it to sh or to PowerShell, and hides a hook's standard error.
	ForBothShells
	// ForThisSystem is for one that does the same but shows standard error, so that a missing gate must be silent.
	ForThisSystem
	Unguarded
)

// TimeoutSeconds is how long an agent is told to wait for the hook.
const TimeoutSeconds = 20
