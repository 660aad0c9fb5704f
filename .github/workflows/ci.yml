name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  linux:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - run: .ci/run

  others:
    name: ${{ matrix.system }}
    strategy:
      fail-fast: false
      matrix:
        include:
          - system: windows
            bin: .venv/Scripts
          - system: macos
            bin: .venv/bin
    runs-on: ${{ matrix.system }}-latest
    timeout-minutes: 60
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      # The runner's own Python starts it, so that getting the right one is tested too.
      - name: Install from the clone, with the launcher
        run: python scripts/install.py --extras dev
      - name: Install from a git URL, train and read
        run: bash scripts/check-install.sh
      - name: Test
        run: ${{ matrix.bin }}/python -m pytest --numprocesses auto --dist worksteal
