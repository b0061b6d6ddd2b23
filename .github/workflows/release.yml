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
  version:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - name: Check that the tag is the version in Cargo.toml
        run: grep -Fx "version = \"${GITHUB_REF_NAME#v}\"" Cargo.toml

  web:
    needs: version
    runs-on: ubuntu-latest
    container: rust:1.95-bookworm
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - run: scripts/web
      - uses: actions/upload-artifact@v6
        with:
          name: web
          path: dist/web
          if-no-files-found: error

  package:
    needs: web
    strategy:
      matrix:
        include:
          - { platform: linux, command: scripts/package }
          - { platform: windows, command: scripts/package --windows }
    runs-on: ubuntu-latest
    # Built against Debian 12's libraries, the game runs there and on anything newer.
    container: rust:1.95-bookworm
    timeout-minutes: 90
    env:
      CHAGOK_WEB: built-web
    steps:
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v7
        with:
          name: web
          path: built-web
      # In a container, the checkout belongs to another user.
      - run: git config --global --add safe.directory "$PWD"
      - run: ${{ matrix.command }}
      - uses: actions/upload-artifact@v6
        with:
          name: download-${{ matrix.platform }}
          path: dist/chagok*
          if-no-files-found: error

  macos:
    needs: web
    runs-on: macos-latest
    timeout-minutes: 90
    env:
      RUSTUP_TOOLCHAIN: "1.95"
    steps:
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v7
        with:
          name: web
          path: built-web
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --no-self-update
      - run: cargo build --profile dist --locked
      - name: Make the archive
        run: |
          name=chagok-${GITHUB_REF_NAME#v}-macos-arm64
          mkdir dist "$name"
          cp target/dist/chagok README.md LICENSE "$name"
          mv built-web "$name/web"
          find "$name/web" -name '*.br' -delete
          python scripts/licences.py "$name/THIRD-PARTY-LICENSES.txt"
          tar -cJf "dist/$name.tar.xz" "$name"
      - uses: actions/upload-artifact@v6
        with:
          name: download-macos
          path: dist/chagok*
          if-no-files-found: error

  publish:
    needs: [package, macos]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          pattern: download-*
          path: dist
          merge-multiple: true
      - run: sha256sum -- * >../SHA256SUMS
        working-directory: dist
      - run: gh release create "$GITHUB_REF_NAME" dist/* SHA256SUMS --verify-tag --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}

  # The repository's Pages must have GitHub Actions as their source, and its github-pages environment must allow tags.
  pages:
    needs: publish
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - uses: actions/download-artifact@v7
        with:
          name: web
          path: site
      - uses: actions/upload-pages-artifact@v4
        with:
          path: site
      - id: deployment
        uses: actions/deploy-pages@v4
