package main

import (
	"log"
	"regexp"
	"strings"
)

// platform is a system and a processor, by the names that each packager gives them.
type platform struct {
	name          string // Go's
	npmOS, npmCPU string
	wheelTags     []string // a static binary suits glibc and musl alike
}

var platforms = []platform{
	{"linux-amd64", "linux", "x64", []string{"manylinux_2_17_x86_64", "musllinux_1_1_x86_64"}},
	{"linux-arm64", "linux", "arm64", []string{"manylinux_2_17_aarch64", "musllinux_1_1_aarch64"}},
	{"darwin-amd64", "darwin", "x64", []string{"macosx_12_0_x86_64"}},
	{"darwin-arm64", "darwin", "arm64", []string{"macosx_12_0_arm64"}},
	{"windows-amd64", "win32", "x64", []string{"win_amd64"}},
	{"windows-arm64", "win32", "arm64", []string{"win_arm64"}},
}

func platformNamed(goName string) platform {
	for _, p := range platforms {
		if p.name == goName {
			return p
		}
	}
	log.Fatalf("no platform is called %q", goName)
	return platform{}
}

func (p platform) isWindows() bool { return strings.HasPrefix(p.name, "windows-") }

// program is the binary's file name.
func (p platform) program() string {
	if p.isWindows() {
		return name + ".exe"
	}
	return name
}

// releaseVersion matches the versions that mean the same to npm and to pip.
var releaseVersion = regexp.MustCompile(`^\d+\.\d+\.\d+(-rc\.\d+)?$`)
