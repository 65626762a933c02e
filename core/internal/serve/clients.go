package serve

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/evidence"
	"github.com/portao-gate/portao/core/internal/tool"
	"github.com/portao-gate/portao/core/internal/web"
)

// maxRequests bounds the requests followed for one call.
const maxRequests = 50

// localRequests returns the requests for those addresses that are on this machine.
func localRequests(addresses []string, method string, browser bool) (requests []web.Request) {
	for _, address := range addresses {
		if request, local := web.Parse(address); local && len(requests) < maxRequests {
			request.Method, request.Browser = strings.ToUpper(method), browser
			requests = append(requests, request)
		}
	}
	return requests
}

const (
	curlData   argv.Words = "-d --data --data-ascii --data-binary --data-raw --data-urlencode --json -F --form --form-string"
	curlValued            = curlData + " -A --user-agent -b --cookie -c --cookie-jar -C --continue-at -D --dump-header -e --referer " +
		"-E --cert -H --header -K --config -m --max-time -o --output -r --range -T --upload-file -u --user -U --proxy-user " +
		"-w --write-out -X --request -y --speed-time -Y --speed-limit -z --time-cond --cacert --capath --connect-timeout --key " +
		"--limit-rate --max-filesize --max-redirs --noproxy --oauth2-bearer --output-dir --retry --retry-delay --retry-max-time " +
		"--stderr --trace --trace-ascii --url --url-query " + curlElsewhere
	// With these, the address does not say where the request goes.
	curlElsewhere argv.Words = "-x --proxy --resolve --connect-to --unix-socket --abstract-unix-socket --socks5 --socks5-hostname"
)

func curl(c *tool.Call) {
	c.Spares(evidence.OnlyRead)
	o := argv.Grammar{Valued: curlValued, Cluster: true}.Parse(c.Arguments)
	downloads := o.Values("-o --output")
	if o.Has("-O --remote-name") {
		downloads = append(downloads, path.Base(argv.At(o.Operands, 0)))
	}
	replaceFiles(c, downloads)
	if o.Has(argv.Informational + " -h -V " + curlElsewhere) {
		return
	}
	method := "GET"
	switch {
	case o.Has("-I --head"):
		method = "HEAD"
	case o.Has("-T --upload-file"):
		method = "PUT"
	case o.Has(curlData) && !o.Has("-G --get"):
		method = "POST"
	}
	writeOut := o.Value("-w --write-out")
	requests := localRequests(append(o.Operands, o.Values("--url")...), cmp.Or(o.Value("-X --request"), method), false)
	cl := client{
		prints:   !o.Has("-o --output -O --remote-name") && writeOut == "",
		codeOnly: strings.Contains(writeOut, "_code}"), httpError: "22", follows: o.Has("-L --location"),
		showsStatus: o.Has("-i --include --show-headers -I --head -v --verbose"),
	}
	if o.Has("-o --output") {
		cl.saves = c.Path(o.Value("-o --output"))
	}
	send(c, cl, requests)
}

// replaceFiles says that a client saves its answers under these names, which may be those of code files.
func replaceFiles(c *tool.Call, names []string) {
	c.MayReplace(slices.DeleteFunc(c.Paths(c.Dir, names), c.Disk.IsDir)...)
}

const wgetValued argv.Words = "-e --execute -o --output-file -a --append-output -i --input-file -B --base -t --tries " +
	"-O --output-document -T --timeout -w --wait -P --directory-prefix -U --user-agent --header --method --post-data " +
	"--post-file --body-data --body-file --user --password --referer"

func wget(c *tool.Call) {
	c.Spares(evidence.OnlyRead)
	o := argv.Grammar{Valued: wgetValued, Cluster: true}.Parse(c.Arguments)
	replaceFiles(c, o.Values("-O --output-document"))
	method := "GET"
	if o.Has("--post-data --post-file") {
		method = "POST"
	}
	if !o.Has(argv.Informational + " -h -V") {
		cl := client{prints: o.Value("-O --output-document") == "-", httpError: "8", follows: true}
		send(c, cl, localRequests(o.Operands, cmp.Or(o.Value("--method"), method), false))
	}
}

const httpieValued argv.Words = "--boundary --raw --pretty --style -s --print -p --output -o --session --session-read-only " +
	"--auth -a --auth-type -A --proxy --max-redirects --timeout --verify --cert --cert-key --default-scheme --format-options"

// httpie reads "[METHOD] URL [ITEM…]", in which ":3000/x" is short for localhost and an item with "=" is data.
func httpie(c *tool.Call) {
	c.Spares(evidence.OnlyRead)
	o := argv.Grammar{Valued: httpieValued}.Parse(c.Arguments)
	method, operands := "GET", o.Operands
	if len(operands) > 1 && web.IsMethod(strings.ToUpper(operands[0])) {
		method, operands = operands[0], operands[1:]
	} else if stdin, _ := c.Stdin(); stdin != "" || slices.ContainsFunc(argv.From(operands, 1), isDataItem) {
		method = "POST"
	}
	address := argv.At(operands, 0)
	if strings.HasPrefix(address, ":") {
		address = "localhost" + strings.Replace(address, ":/", "/", 1)
	}
	if !o.Has(argv.Informational + " --offline --proxy") {
		cl := client{prints: !o.Has("-o --output -d --download"), httpError: "4 5", follows: o.Has("-F --follow")}
		send(c, cl, localRequests([]string{address}, method, false))
	}
}

func isDataItem(item string) bool {
	return strings.Contains(item, "=") && !strings.Contains(item, "==")
}

// Browser describes a command that opens the addresses among its arguments in a browser, and waits for them.
func Browser(c *tool.Call) {
	addresses := slices.DeleteFunc(slices.Clone(c.Arguments), func(arg string) bool { return strings.HasPrefix(arg, "-") })
	if requests := localRequests(addresses, "GET", true); len(requests) > 0 && !argv.AnyIn(c.Arguments, argv.Informational) {
		send(c, client{prints: true, follows: true}, requests)
		c.In(nil).Then(func(r *tool.Run) { overhear(r, true) })
	}
}

// Opens describes a call that is known to have opened an address in a browser of its own, after the commands that it started.
func Opens(c *tool.Call, address string) {
	c.In(nil).AfterInner(func(r *tool.Run) {
		for _, request := range localRequests([]string{address}, "GET", true) {
			deliver(r, exchange{Request: request, answered: true}, 0)
		}
	})
}
