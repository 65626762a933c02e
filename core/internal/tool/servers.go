package tool

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/evidence"
	"github.com/portao-gate/portao/core/internal/scan"
	"github.com/portao-gate/portao/core/internal/shell"
	"github.com/portao-gate/portao/core/internal/substr"
	"github.com/portao-gate/portao/core/internal/web"
)

// Framework is one kind of server. A language lists its own in [Language.Servers].
type Framework struct {
	Name string // state files hold it, so it never changes
	Port int    // unless the command or the config names another
	// HotPages is set if it pushes edits to the pages that are open.
	HotPages bool
	// Reloaded is what it logs on noticing an edit, and Broken what it logs or answers if the code does not load.
	Reloaded, Broken []string
	// Watching is what it logs if it reloads, however it was told to.
	Watching []string

	// Load follows what the server runs when it starts. It may be nil, as may the functions below.
	Load func(r *Run, s *web.Server)
	// Answer follows what a request runs beyond that, and beyond the handlers that Load registered.
	Answer func(r *Run, s *web.Server, request web.Request)
	// Routes returns the file of the outermost router, if that is not the entry.
	Routes func(r *Run, s *web.Server) string
	// Forward returns the request that the server makes in its turn, if it is only a proxy for this one.
	Forward func(r *Run, s *web.Server, request web.Request) (web.Request, bool)
}

// UsualStart is a command with which people start the server of a project whose folder has one of some files.
type UsualStart struct {
	Files   argv.Words
	Command string
}

// builtProgram is a program that was called by its path, in whichever language.
var builtProgram = Framework{Name: "program", Load: func(r *Run, s *web.Server) { r.ranProgram(s.Entry) }}

// Framework returns the row of a kind of server, and its language. Either may be nil.
func (k *Catalog) Framework(name string) (*Framework, *Language) {
	if name == builtProgram.Name {
		return &builtProgram, nil
	}
	for _, l := range k.Languages {
		if i := slices.IndexFunc(l.Servers, func(f *Framework) bool { return f.Name == name }); i >= 0 {
			return l.Servers[i], l
		}
	}
	return nil, nil
}

// leftRunning reports whether the call may outlive the step.
func (c *Call) leftRunning() bool { return c.Detached() || c.Outcome.Ending == shell.Background }

// DoesNotEnd reports whether the call was left running, or had to be stopped.
func (c *Call) DoesNotEnd() bool {
	return c.leftRunning() || c.Outcome.Ending == shell.Killed || cutStatuses.Has(strconv.Itoa(c.Outcome.Code))
}

// Starts describes a call of a program that is a server: it runs what it loads, and its handlers wait for a request.
func (c *Call) Starts(f *Framework, s web.Server) {
	c.serves(f, &s)
	c.MayExecute()
	if f.Load != nil {
		c.Runs(func(r *Run) { f.Load(r, &s) })
	}
}

// MayServe says that a program of the project, whose run the caller describes, is taken for a server if it does not end.
func (c *Call) MayServe(f *Framework, s web.Server) {
	if c.DoesNotEnd() {
		s.Port = cmp.Or(s.Port, web.Port(c.Getenv("PORT")), portOption(c.Arguments), c.portVariable())
		c.serves(f, &s)
	}
}

// portVariable finds the port in a variable such as APP_PORT or LISTEN_ADDR, if only one may give the program's own.
func (c *Call) portVariable() (port int) {
	const others argv.Words = "db database pg pgport postgres mysql mongo redis smtp mail proxy metrics grpc"
	for _, name := range c.Variables() {
		words, value := substr.Words(name), web.Port(c.Getenv(name))
		if value == 0 || !argv.AnyIn(words, "port addr address listen bind") || argv.AnyIn(words, others) {
			continue
		}
		if port != 0 && port != value {
			return 0
		}
		port = value
	}
	return port
}

// portGrammar has the usual names of the option that sets a port.
var portGrammar = argv.Grammar{Valued: "--port -port -p --addr -addr --listen -listen --urls --server.port"}

// portOption finds the port in the arguments of a program whose options are not known.
func portOption(args []string) int {
	o := portGrammar.Parse(args)
	return web.Port(o.Value(portGrammar.Valued))
}

func (c *Call) serves(f *Framework, s *web.Server) {
	s.Kind, s.Dir = f.Name, c.Disk.Real(cmp.Or(s.Dir, c.Dir))
	c.act.server = s
	c.act.setting.Dispatches = c.Router(s, nil).Dispatches
	if !c.leftRunning() && !s.Daemon || !shell.Known(s.Dir+s.Entry) {
		return
	}
	detached, log := c.Detached() || s.Daemon, c.OutputFile()
	refused := c.Vetoed()
	if !c.Outcome.Started.IsZero() && c.ReadLog(log, 0).After(f.Reloaded...).SinceAnswered().Has(f.Broken...) {
		c.RanNothing(evidence.ServerBroken) // a watcher goes on all the same
	}
	c.Then(func(r *Run) {
		if r.Start == shell.No || refused {
			return
		}
		s.ID, s.Log = "/(server "+r.Web.Call+" "+strconv.Itoa(r.index)+")", cmp.Or(log, r.Web.Log)
		s.Step = r.index
		if !detached {
			s.Call = r.Web.Call
		}
		r.Web.Started = append(r.Web.Started, s)
		r.noteEditsRead(s)
	})
}

// noteEditsRead records the edits that a server has at its start. A later edit of a file loses the record.
func (r *Run) noteEditsRead(s *web.Server) {
	outdated := r.actions[r.Step].setting.Outdated
	for _, t := range r.AllTracked() {
		inBuild := s.Build == "" || slices.Contains(t.Builds, r.artefactName(s.Build))
		awaitsRun := !r.Explaining && !t.cleared
		if inBuild && awaitsRun && (outdated == nil || outdated(t) == "") {
			t.Builds = append(slices.Clip(t.Builds), s.ID)
			r.Emit(evidence.Effect{Kind: evidence.Built, File: t.File, To: s.ID, Reason: evidence.Served})
		}
	}
}

// Router returns the reader of a server's routes. The request is nil for its start.
func (p *Project) Router(s *web.Server, request *web.Request) *web.Router {
	return &web.Router{Disk: p.Disk, Server: s, Request: request, Root: s.Entry, Split: func(file, source string) scan.Tokens {
		if lang := p.LanguageOf(file); lang != nil && lang.Dialect != nil {
			return scan.Split(source, lang.Dialect)
		}
		return nil
	}}
}

// IsServer reports whether the call was described as a server.
func (c *Call) IsServer() bool { return c.act.server != nil }

// InnerServers returns the servers among the commands that the call has started, for a watcher or a container to adjust.
func (c *Call) InnerServers() (servers []*web.Server) {
	for _, step := range c.Since() {
		if act := c.actions[step]; act != nil && act.server != nil {
			servers = append(servers, act.server)
		}
	}
	return servers
}
