# Septet uses cgo, so each system builds its own release. A tag's becomes a draft, for a person to publish.
name: Release

on:
  push:
    tags: ["v[0-9]+.[0-9]+.[0-9]+*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, macos-15-intel, windows-2025]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 30
    env:
      CGO_ENABLED: "1"
      GOFLAGS: -trimpath
      MACOSX_DEPLOYMENT_TARGET: "12.0"
    steps:
      - run: git config --global core.autocrlf false # the embedded reviewers are the same bytes everywhere
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version-file: .go-version
          cache: false
      - run: go run ./release -version "$VERSION"
        env:
          VERSION: ${{ github.ref_type == 'tag' && github.ref_name || '' }}
      - name: Try what was built
        run: |
          mkdir unpacked
          if [ "$RUNNER_OS" = Windows ]; then 7z x -ounpacked dist/*.zip; else tar xzf dist/*.tar.gz -C unpacked; fi
          septet=$(echo unpacked/*)/septet
          "$septet" version
          "$septet" review --base examples/shop/before examples/shop/after --fail-on never | grep '^denied'
          "$septet" scan examples/shop/day.jsonl --json | grep user_correction
      - uses: actions/upload-artifact@v6
        with:
          name: ${{ matrix.runner }}
          path: dist/
          if-no-files-found: error

  draft:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
      - run: |
          mv ./*/septet_* .
          sort -k2 ./*/SHA256SUMS >SHA256SUMS
          sha256sum --check SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes septet_* SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
