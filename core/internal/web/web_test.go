package web

import (
	"slices"
	"testing"
)

func TestParse(t *testing.T) {
	for address, want := range map[string]int{
		"localhost:3000/a": 3000, "http://LOCALHOST": 80, "https://app.localhost/": 443, "127.0.0.2:1?x=http://a": 1,
		"http://[::1]:8000": 8000, "http://me:pw@0.0.0.0:9#a": 9,
		"shop.example:3000": 0, "127.shop.example": 0, "localhost.example": 0, "http://localhost:80@shop.example": 0,
		"ftp://localhost": 0, "localhost:99999": 0, "localhost:x": 0, "": 0, "/localhost": 0,
	} {
		if request, local := Parse(address); local != (want != 0) || local && request.Port != want {
			t.Errorf("%q: port %d, local %t; want %d", address, request.Port, local, want)
		}
	}
}

func TestMatches(t *testing.T) {
	for _, c := range []struct {
		pattern, path string
		want          bool
	}{
		{"", "/", true},
		{"/", "/a", false},
		{"cart/", "/cart?x=/y", true},
		{"/cart", "/carts", false},
		{"/cart/:id", "/cart", false},
		{"/cart/:id?", "/cart", true},
		{"/cart/{id}", "/cart/1", true},
		{"cart/<int:id>/", "/cart/1/2", false},
		{"/files/{name:path}", "/files/a/b", true},
		{"/*/cart", "/api/v1/cart", true},
		{"[[lang]]/ação", "/a%C3%A7%C3%A3o", true},
	} {
		if got := NewRoute(c.path).Matches(c.pattern); got != c.want {
			t.Errorf("%q for %q: %t", c.pattern, c.path, got)
		}
	}
}

func TestPorts(t *testing.T) {
	for log, want := range map[Log][]int{
		"[1] listening on 4000":                                                {4000},
		"  ➜  Local:   http://localhost:5173/":                                 {5173},
		"INFO: Uvicorn running on http://0.0.0.0:8000 (Press CTRL+C to quit)":  {8000},
		"Tomcat started on port 8080 (http) with context path '/'":             {8080},
		"2027/01/02 10:00:00 listening on :9090":                               {9090},
		"Port 5173 is in use, trying another one...":                           nil,
		`INFO:     127.0.0.1:50786 - "GET /server HTTP/1.1" 200 OK`:            nil,
		"server connected to localhost:5432\nStarted server process [123]\n":   nil,
		"12:30 PM server restarted\nDebugger listening on ws://127.0.0.1:9229": nil,
	} {
		if got := log.Ports(); !slices.Equal(got, want) {
			t.Errorf("%q: %v, want %v", log, got, want)
		}
	}
}

func FuzzReaders(f *testing.F) {
	f.Add(`<!-- <script src="a"> --><script type=module>GET /a%2 200</script> Local: [::1]:80`, "/a/*/:b?")
	f.Fuzz(func(_ *testing.T, text, pattern string) {
		Scripts(text)
		Log(text).Ports()
		Log(text).SinceAnswered().Requests()
		request, _ := Parse(text)
		request.Route.Matches(pattern)
	})
}
