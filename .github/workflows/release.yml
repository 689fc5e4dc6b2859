# Builds everything that users download, and tries each file on its own system. The files end up as
# this run's artifacts. Nothing is published.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  cross:
    name: The executables, the wheels for Linux and the web page
    runs-on: ubuntu-24.04
    container: debian:12
    timeout-minutes: 120
    steps:
      - run: apt-get update && apt-get install -y bzip2 ca-certificates git python3
      - uses: actions/checkout@v5
      - uses: mamba-org/setup-micromamba@v2
      - run: git config --global --add safe.directory '*'
      - run: scripts/release
      - uses: actions/upload-artifact@v5
        with:
          name: cross
          # The next job's wheels for Windows and macOS have been run on the real systems.
          path: |
            dist/midge*
            !dist/*win_amd64.whl
            !dist/*macosx*.whl

  wheels:
    name: The wheels for ${{ matrix.os }}
    strategy:
      fail-fast: false
      matrix:
        os: [windows-2025, macos-15, macos-15-intel]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v5
      - run: pipx run cibuildwheel==4.4.0
      - uses: actions/upload-artifact@v5
        with:
          name: wheels-${{ matrix.os }}
          path: wheelhouse/*.whl

  native:
    name: The executable for ${{ matrix.platform }}, on that system
    needs: cross
    strategy:
      fail-fast: false
      matrix:
        include:
          - {os: ubuntu-24.04-arm, platform: linux-aarch64}
          - {os: windows-2025, platform: windows-x86_64}
          - {os: macos-15, platform: macos-arm64}
          - {os: macos-15-intel, platform: macos-x86_64}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 20
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - uses: actions/download-artifact@v6
        with:
          name: cross
          path: dist
      - run: python -m pip install numpy
      - run: python tests/release/try_build.py dist/midge-*-${{ matrix.platform }}.*
