name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          # The container's glibc, 2.35, is the oldest that the binary runs on.
          - { os: ubuntu-24.04, container: "buildpack-deps:jammy" }
          - { os: ubuntu-24.04-arm, container: "buildpack-deps:jammy" }
          - { os: macos-latest }
          - { os: windows-latest }
    runs-on: ${{ matrix.os }}
    container: ${{ matrix.container }}
    steps:
      - uses: actions/checkout@v6
      - uses: dtolnay/rust-toolchain@master
        with:
          toolchain: "1.95"
      - run: scripts/release-archive archives
        shell: bash
      - run: target/release/typeshade check examples
        shell: bash
      - uses: actions/setup-node@v6
        with:
          node-version: 22
      - run: npm ci && npm run package -- --out-dir ../archives
        shell: bash
        working-directory: vscode-extension
      - run: node scripts/pack-npm --binary target/release/typeshade${{ runner.os == 'Windows' && '.exe' || '' }} --out-dir archives
        shell: bash
      # Every platform packs the same runtime, and the release takes one.
      - if: matrix.os != 'ubuntu-24.04'
        run: rm archives/typeshade-[0-9]*.tgz
        shell: bash
      - uses: actions/upload-artifact@v7
        with:
          name: typeshade-${{ matrix.os }}
          path: archives/*

  draft:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - run: |
          sha256sum -- *.tar.gz *.tgz *.vsix > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --generate-notes -- *.tar.gz *.tgz *.vsix SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
