name: Test

on: [push, pull_request]

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: mamba-org/setup-micromamba@v2
      - run: sudo -H env "PATH=$PATH" .ci/run

  # The source, and then a binary on Deno 2's own runtime.
  platform:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-latest, tests: tests/, binary: cartographer-findings }
          - { os: macos-latest, tests: tests/, binary: cartographer-findings }
          # The other tests need a POSIX shell.
          - os: windows-latest
            tests: tests/cli/round_test.ts tests/note
            binary: cartographer-findings.exe
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: denoland/setup-deno@v2
        with:
          deno-version: 2.9.6
      - run: deno test -A --no-check --parallel ${{ matrix.tests }}
      - name: Compile with Deno 2
        run: deno task compile | grep 'on Deno 2\.'
      - run: deno test -A --no-check --parallel ${{ matrix.tests }}
        env:
          FINDINGS_BINARY: dist/${{ matrix.binary }}
