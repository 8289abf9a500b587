name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  binary:
    strategy:
      matrix:
        include:
          - { os: ubuntu-latest, target: x86_64-unknown-linux-musl }
          - { os: ubuntu-24.04-arm, target: aarch64-unknown-linux-musl }
          - { os: macos-latest, target: aarch64-apple-darwin }
          - { os: windows-latest, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    env:
      TARGET: ${{ matrix.target }}
    steps:
      - uses: actions/checkout@v5
      - if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install -y musl-tools
      - run: rustup update --no-self-update stable && rustup target add "$TARGET"
      - run: cargo install --locked --path crates/plansift-cli --target "$TARGET" --root target/stage
      - name: The binary is of this version, and stops a harmful plan
        run: |
          test "$(target/stage/bin/plansift --version)" = "plansift ${GITHUB_REF_NAME#v}"
          target/stage/bin/plansift explain tests/cases/disk-shadowed-block --fail-on surprise || status=$?
          test "${status:-0}" = 2
      - name: Pack
        run: |
          cp README.md LICENSE-* target/stage/bin
          tar -czf "plansift-$TARGET.tar.gz" -C target/stage/bin .
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: plansift-*.tar.gz

  page:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - run: rustup update stable
      - run: cargo xtask dist && npm pack ./dist/npm --pack-destination dist
      - uses: actions/upload-artifact@v4
        with:
          name: page
          path: |
            dist/plansift.html
            dist/plansift-embed.js
            dist/plansift-*.tgz

  publish:
    needs: [binary, page]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          merge-multiple: true
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum plansift* >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes plansift* SHA256SUMS
