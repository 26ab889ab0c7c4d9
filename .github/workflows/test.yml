name: Test
on: [push, pull_request]
permissions:
  contents: read
jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-latest, bin: .venv/bin }
          - { os: macos-latest, bin: .venv/bin }
          - { os: windows-latest, bin: .venv/Scripts }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: python -m venv .venv && ${{ matrix.bin }}/pip install -e ".[test]" && ${{ matrix.bin }}/pytest
