# Release archives, their checksums, and the files for Homebrew and Scoop. `make dist` builds them without publishing.
# The same sources, version and Go release give the same bytes.
version: 2
project_name: portao
dist: .cache/release

before:
  hooks:
    - make notices

snapshot:
  version_template: '{{ envOrDefault "VERSION" "0.0.0" }}'

builds:
  - main: ./cmd/portao
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    env: [CGO_ENABLED=0]
    mod_timestamp: "946684800" # 2000-01-01, like the other files
    # As in the Makefile, so that archives and packages hold the same binary.
    flags: [-trimpath, -buildvcs=false]
    ldflags: -s -w -buildid= -X github.com/portao-gate/portao/hosts/native/internal/cli.version={{ .Version }}

archives:
  - name_template: "portao-{{ .Version }}-{{ .Os }}-{{ .Arch }}"
    wrap_in_directory: "portao-{{ .Version }}"
    formats: [tar.gz]
    format_overrides:
      - { goos: windows, formats: [zip] }
    builds_info: { owner: root, group: root, mode: 0755 }
    files:
      - src: "{LICENSE,README.md,docs/*.md}"
        info: &document { owner: root, group: root, mode: 0644, mtime: "2000-01-01T00:00:00Z" }
      - src: .cache/THIRD_PARTY_NOTICES.txt
        strip_parent: true
        info: *document

checksum:
  name_template: SHA256SUMS

release:
  github: { owner: portao-gate, name: portao }
  prerelease: auto

homebrew_casks:
  - repository: { owner: portao-gate, name: homebrew-tap, token: "{{ .Env.TAP_TOKEN }}" }
    description: &description A hook that keeps a coding agent from ending its turn on code that nobody ran
    homepage: &homepage https://github.com/portao-gate/portao
    url:
      template: &download "https://github.com/portao-gate/portao/releases/download/v{{ .Version }}/{{ .ArtifactName }}"
    binary: "portao-{{ .Version }}/portao"
    caveats: The binary is not notarised, so macOS may ask you to allow it once. Run `portao version` before `portao init`.
    skip_upload: auto

scoops:
  - repository: { owner: portao-gate, name: scoop-bucket, token: "{{ .Env.TAP_TOKEN }}" }
    description: *description
    homepage: *homepage
    url_template: *download
    license: MIT
    skip_upload: auto
