package php

import (
	"cmp"
	"path"

	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/evidence"
	"github.com/portao-gate/portao/core/internal/tool"
	"github.com/portao-gate/portao/core/internal/web"
)

var usualStarts = []tool.UsualStart{{Files: "artisan", Command: "php artisan serve"}}

// builtInServer runs nothing until a request comes, and then reads every file afresh.
// Its folder is the document root, and its entry the script that takes every request, if there is one.
var builtInServer = tool.Framework{
	Name: "php", Broken: []string{"Parse error"},
	Answer: func(r *tool.Run, s *web.Server, request web.Request) {
		file := cmp.Or(s.Entry, web.FindFile(r.Disk, s.Dir, request.Route, ".php"))
		if file == "" && !request.TurnedAway() {
			file = r.Disk.First(s.Dir, "index.php") // it takes the paths that name no file
		}
		if file == "" {
			return
		}
		p := newProcess(r, path.Dir(file), evidence.Served)
		p.calls.Requests.Made(request)
		p.served = cmp.Or(request.Status, -1)
		p.load(file)
	},
}

// serveFolder describes "php -S".
func serveFolder(c *tool.Call, o argv.Options) {
	s := web.Server{Dir: c.Folder(o.Value("-t --docroot")), Port: web.Port(o.Value("-S --server")), Watches: []string{c.Root}}
	if len(o.Operands) > 0 {
		s.Entry = c.Path(o.Operands[0])
	}
	c.Starts(&builtInServer, s)
}

// serveLaravel describes "artisan serve", which boots the application and then starts the same server.
func serveLaravel(c *tool.Call, dir string, args []string) {
	port := web.Port(argv.Grammar{Valued: "--port"}.Parse(args).Value("--port"))
	c.Starts(&builtInServer, web.Server{Dir: dir, Entry: dir + "/public/index.php", Port: cmp.Or(port, 8000), Watches: []string{c.Root}})
}
