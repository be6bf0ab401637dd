name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: write

jobs:
  release:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: denoland/setup-deno@v2
        with:
          deno-version: 2.9.6
      - name: Compile
        run: |
          for system in unknown-linux-gnu apple-darwin pc-windows-msvc; do
            for processor in x86_64 aarch64; do
              deno task compile --target "$processor-$system"
            done
          done
      - name: Test the binary that this machine can run
        env:
          FINDINGS_BINARY: dist/cartographer-findings-x86_64-unknown-linux-gnu
        run: |
          test "$("$FINDINGS_BINARY" --version)" = "cartographer-findings ${GITHUB_REF_NAME#v}"
          deno task test
      - name: Publish with checksums
        working-directory: dist
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          sha256sum cartographer-findings-* > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --notes-file ../CHANGELOG.md cartographer-findings-* SHA256SUMS
