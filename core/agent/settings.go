package agent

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
}

// Subscription is an event that the gate needs, and for which tools.
type Subscription struct {
	Name  string
	Tools []string // none for an event that concerns no tool
}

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
	ForEitherShell // the agent gives it to bash or, on Windows, to PowerShell
	Unguarded
)

// TimeoutSeconds is how long an agent is told to wait for the hook.
const TimeoutSeconds = 20
