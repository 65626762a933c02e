package serve

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/substr"
	"github.com/portao-gate/portao/core/internal/tool"
	"github.com/portao-gate/portao/core/internal/web"
)

// The tools of Playwright's and Chrome DevTools' MCP servers, by what they do to the page.
const (
	loadingTools argv.Words = "browser_navigate browser_navigate_back browser_navigate_forward browser_reload navigate_page new_page navigate"
	// These look at the page that is open.
	lookingTools argv.Words = "browser_wait_for browser_snapshot browser_find browser_take_screenshot browser_verify_element_visible " +
		"browser_verify_text_visible browser_verify_list_visible browser_verify_value wait_for take_snapshot take_screenshot"
	// These act on it.
	usingTools argv.Words = "browser_click browser_type browser_fill_form browser_press_key browser_hover browser_drag browser_drop " +
		"browser_select_option browser_file_upload browser_handle_dialog browser_evaluate browser_run_code browser_run_code_unsafe " +
		"browser_mouse_click_xy browser_mouse_drag_xy " +
		"click fill fill_form type_text press_key hover drag upload_file handle_dialog evaluate_script"
	// These only change which page is open.
	switchingTools argv.Words = "browser_tabs browser_close select_page close_page list_pages"
)

// BrowserTool returns a browser's name for an MCP tool, or "" if it has none. Some clients put the server's in front.
func BrowserTool(name string) string {
	for {
		if loadingTools.Has(name) || lookingTools.Has(name) || usingTools.Has(name) || switchingTools.Has(name) {
			return name
		}
		i := strings.IndexAny(name, "_-./")
		if i < 0 {
			return ""
		}
		name = name[i+1:]
	}
}

// Visit is one call of a browser's tool.
type Visit struct {
	Tool     string // as BrowserTool returns it
	Address  string // that its input names
	Code     string // that its input gives the page or the browser to run
	Response string
	Failed   bool

	console web.Log // what the page logged during the call
}

// ReadConsole reads the new lines of the page's console, which Playwright saves in a file that it names from dir.
func (v *Visit) ReadConsole(view *disk.View, dir string) {
	_, entry, found := strings.Cut(v.Response, "\n- New console entries: ")
	if !found {
		return
	}
	entry, _, _ = strings.Cut(entry, "\n")
	name, lines, _ := strings.Cut(entry, "#L")
	text, _ := view.Text(view.Abs(dir, name))
	for range tool.Number(lines) - 1 {
		_, text, found = strings.Cut(text, "\n")
		if !found {
			break
		}
	}
	v.console = web.Log(text)
}

// loadErrors are what a browser logs if a module's imports cannot be linked. None of the page's modules runs then.
var loadErrors = []string{"does not provide an export named", "doesn't provide an export named", "Failed to resolve module specifier"}

// loads reports whether the visit loads a page, given the one that was open before.
func (v Visit) loads(before, page *web.Page) bool {
	moved := before != nil && (before.Port != page.Port || !slices.Equal(before.Route, page.Route))
	return loadingTools.Has(v.Tool) || v.Address != "" || moved || substr.ContainsAny(v.Code, ".reload(", ".goto(")
}

// failures are in the response of a tool that could not do what it was asked, though its call may have succeeded.
var failures = []string{"### Error\n", "Unable to navigate", "Unable to reload", "chrome-error://"}

func (v Visit) failed() bool { return v.Failed || substr.ContainsAny(v.Response, failures...) }

// address returns where the response says that the browser is, or else where it was sent.
func (v Visit) address() string {
	for line := range strings.Lines(v.Response) {
		line = strings.TrimSpace(line)
		if before, selected := strings.CutSuffix(line, " [selected]"); selected {
			return strings.Trim(before[strings.LastIndexByte(before, ' ')+1:], "()")
		}
		if _, link, current := strings.Cut(line, ": (current) ["); current {
			return strings.TrimSuffix(link[strings.LastIndex(link, "](")+2:], ")")
		}
		for _, lead := range []string{"- Page URL: ", "Page navigated to "} {
			if address, found := strings.CutPrefix(line, lead); found {
				return strings.TrimSuffix(address, ".")
			}
		}
	}
	return v.Address
}

func (v Visit) ofPlaywright() bool { return strings.HasPrefix(v.Tool, "browser_") }

// Page returns the local page that is open after the visit, or nil.
func (v Visit) Page(before *web.Page) *web.Page {
	address := v.address()
	request, local := web.Parse(address)
	switch {
	case v.Tool == "browser_close", v.failed() && loadingTools.Has(v.Tool):
		return nil
	case address == "":
		return before
	case !local:
		return nil
	}
	_, fragment, _ := strings.Cut(address, "#")
	page := &web.Page{Port: request.Port, Route: request.Route, Fragment: web.NewRoute(fragment), Playwright: v.ofPlaywright()}
	page.Broken = v.console.Has(loadErrors...) || before != nil && before.Broken && !v.loads(before, page)
	return page
}

// Follow observes what the visit ran.
func (v Visit) Follow(r *tool.Run) {
	before := r.Web.Page
	page := v.Page(before)
	if loadingTools.Has(v.Tool) && !v.failed() {
		openFromDisk(r, v.address())
	}
	if asked, local := web.Parse(v.Address); page == nil && local && v.failed() {
		deliver(r, exchange{Request: asked}, 0)
	}
	if page == nil || v.failed() || switchingTools.Has(v.Tool) && v.Address == "" {
		return
	}
	if page.Playwright != v.ofPlaywright() {
		return // the page is in another browser, or a name as plain as "click" is of some other tool
	}
	loaded := v.loads(before, page)
	request := web.Request{Port: page.Port, Method: "GET", Route: page.Route, Browser: true, Live: !loaded, Screen: v.screen(before, page)}
	if _, status, found := strings.Cut(v.Response, "\n- HTTP status: "); found && loaded {
		request.Status = web.Status(status[:min(len(status), 3)])
	}
	deliver(r, exchange{Request: request, answered: true, follows: true, brokenPage: page.Broken}, 0)
	for _, fetched := range requestsIn(v.Code, "localhost:"+strconv.Itoa(page.Port)) {
		fetched.Browser = strings.Contains(v.Code, ".goto(")
		deliver(r, exchange{Request: fetched, answered: true, follows: true, unrouted: r.Said(noSuchRoute...)}, 0)
	}
	overhear(r, true)
}

// screen returns what the visit did with its page, or nil if it may have gone through routes that nothing names.
func (v Visit) screen(before, page *web.Page) *web.Screen {
	used := !loadingTools.Has(v.Tool) && !lookingTools.Has(v.Tool)
	// Only Playwright always says where a click has led.
	if v.Code != "" || v.address() == "" && !v.ofPlaywright() {
		return nil
	}
	screen := &web.Screen{Routes: []web.Route{page.Shown()}, Used: used}
	if used && before != nil {
		screen.Routes = append(screen.Routes, before.Shown())
	}
	return screen
}

// openFromDisk follows a page with a file: address, as if its folder were served.
func openFromDisk(r *tool.Run, address string) {
	name, isFile := strings.CutPrefix(address[:strings.IndexAny(address+"?", "?#")], "file://")
	if !isFile {
		return
	}
	if r.Disk.Windows {
		name = strings.TrimPrefix(name, "/")
	}
	file := r.Disk.Real(r.Disk.Abs("/", disk.UnescapeURL(name)))
	request := web.Request{Method: "GET", Route: web.NewRoute(path.Base(name)), Browser: true}
	for _, s := range withRows(r, []*web.Server{{Kind: StaticFiles, Dir: path.Dir(file), Watches: []string{r.Root}}}) {
		s.answer(r, exchange{Request: request, answered: true}, 0)
	}
}
