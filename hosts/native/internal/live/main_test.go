//go:build live

// Package live drives real agent clients against a scripted model, with portao as their hook.
//
// It needs Linux, Node, npm, Python, git, util-linux and iproute2. Run it with `make test-live`.
package live

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

const (
	clientsVar  = "PORTAO_LIVE_CLIENTS"  // a folder whose node_modules already holds the clients
	binaryVar   = "PORTAO_LIVE_BINARY"   // a portao to test, in place of a fresh build
	distVar     = "PORTAO_LIVE_DIST"     // the folder of packages and archives, for TestInstalls
	isolatedVar = "PORTAO_LIVE_ISOLATED" // set in the process that has no network
)

const repository = "../../../.."

// The MCP server whose edits the gate must see.
const mcpPackage, mcpVersion, mcpProgram = "@modelcontextprotocol/server-filesystem", "2026.8.31", "mcp-server-filesystem"

// packages returns the version of each npm package that the tests run.
func packages() map[string]string {
	versions := map[string]string{mcpPackage: mcpVersion}
	for _, c := range clients() {
		versions[c.npm] = c.version
	}
	return versions
}

func clients() []client {
	return slices.Concat(claudeClients(), codexClients(), geminiClients(), copilotClients())
}

func TestMain(m *testing.M) {
	if os.Getenv(isolatedVar) != "" {
		os.Exit(m.Run())
	}
	if err := prepareAndIsolate(); err != nil {
		fmt.Fprintln(os.Stderr, "live:", err)
		os.Exit(1)
	}
}

// prepareAndIsolate does what needs the network, then starts the tests again with loopback alone.
func prepareAndIsolate() error {
	root, err := filepath.Abs(repository)
	if err != nil {
		return err
	}
	installed, binary := os.Getenv(clientsVar), os.Getenv(binaryVar)
	if installed == "" {
		installed = root + "/.cache/clients"
		if checkVersions(installed) != nil {
			if err := install(installed); err != nil {
				return err
			}
		}
	}
	if binary == "" {
		binary = root + "/.cache/live/portao"
		if err := run("env", "CGO_ENABLED=0", "go", "build", "-o", binary, root+"/cmd/portao"); err != nil {
			return err
		}
	}
	if !filepath.IsAbs(installed) || !filepath.IsAbs(binary) {
		return fmt.Errorf("%s and %s must be absolute paths", clientsVar, binaryVar)
	}
	if err := checkVersions(installed); err != nil {
		return err
	}
	namespaces, dropRights := []string{"--net"}, []string(nil)
	if os.Geteuid() != 0 {
		// Codex's own sandbox refuses both a false root and spare capabilities.
		namespaces = append(namespaces, "--map-current-user", "--keep-caps")
		dropRights = []string{"setpriv", "--inh-caps=-all", "--ambient-caps=-all"}
	}
	goCaches, err := exec.Command("go", "env", "GOCACHE", "GOMODCACHE").Output() // for building a clone without the network
	if err != nil {
		return err
	}
	buildCache, moduleCache, _ := strings.Cut(strings.TrimSpace(string(goCaches)), "\n")
	loopback := []string{"sh", "-c", `PATH=$PATH:/usr/sbin:/sbin ip link set lo up && exec "$@"`, "sh"}
	return run("unshare", slices.Concat(namespaces, loopback, dropRights, []string{
		"env", "-i", "PATH=" + os.Getenv("PATH"), isolatedVar + "=1", clientsVar + "=" + installed, binaryVar + "=" + binary,
		distVar + "=" + os.Getenv(distVar), "GOCACHE=" + buildCache, "GOMODCACHE=" + moduleCache,
	}, os.Args)...)
}

func install(dir string) error {
	args := []string{"install", "--prefix", dir, "--ignore-scripts", "--no-package-lock", "--no-audit", "--no-fund", "--save-exact"}
	for name, version := range packages() {
		args = append(args, name+"@"+version)
	}
	if err := run("npm", args...); err != nil {
		return err
	}
	// Only this install script is needed: it puts the native binary in place.
	return run("npm", "rebuild", "--prefix", dir, claudeClients()[0].npm)
}

func checkVersions(dir string) error {
	for name, version := range packages() {
		manifest, err := os.ReadFile(filepath.Join(dir, "node_modules", name, "package.json"))
		if err != nil && !errors.Is(err, os.ErrNotExist) {
			return err
		}
		if found := gjson.GetBytes(manifest, "version").Str; found != version {
			return fmt.Errorf("%s needs %s %s, and has %s", dir, name, version, cmp.Or(found, "none"))
		}
	}
	return nil
}

func run(name string, args ...string) error {
	cmd := exec.Command(name, args...)
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	if err := cmd.Run(); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}
