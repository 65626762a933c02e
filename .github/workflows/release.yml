# Publishes a tag such as v0.2.0: archives, the plugin, Homebrew and Scoop files, npm packages and wheels.
# It needs the secrets TAP_TOKEN (for the tap and the bucket) and NPM_TOKEN, and PyPI's trusted publishing.
name: release

on:
  push:
    tags: ["v*"]

permissions: {}

jobs:
  release:
    runs-on: ubuntu-latest
    environment: release
    permissions:
      contents: write # for the release
      id-token: write # for npm's provenance, and for PyPI
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version: stable
      - uses: actions/setup-node@v5
        with:
          node-version: 24

      - run: make test
      - run: make packages VERSION="$GITHUB_REF_NAME"

      - uses: goreleaser/goreleaser-action@v6
        with:
          version: v2.11.2
          args: release --clean
        env:
          GITHUB_TOKEN: ${{ github.token }}
          TAP_TOKEN: ${{ secrets.TAP_TOKEN }}
      - name: Add the plugin to the release
        run: gh release upload "$GITHUB_REF_NAME" dist/portao-plugin-*.zip
        env:
          GH_TOKEN: ${{ github.token }}

      - name: Publish to npm, the binaries before the package that needs them
        run: |
          registry=$(npm config get registry)
          npm config set "${registry#https:}:_authToken" "$NPM_TOKEN"
          channel=latest
          if [[ $GITHUB_REF_NAME == *-* ]]; then channel=next; fi
          for package in ./dist/portao-{linux,darwin,win32}-*.tgz "./dist/portao-${GITHUB_REF_NAME#v}.tgz"; do
            npm publish "$package" --access public --provenance --tag "$channel"
          done
        env:
          NPM_TOKEN: ${{ secrets.NPM_TOKEN }}

      - run: mkdir .cache/wheels && cp dist/*.whl .cache/wheels
      - uses: pypa/gh-action-pypi-publish@release/v1
        with:
          packages-dir: .cache/wheels
