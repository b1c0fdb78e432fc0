name: test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  everything:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - uses: mamba-org/setup-micromamba@v2
      - run: .ci/run
        shell: bash -el {0}
        env:
          WRENCH_THOROUGH: "1"

  portable:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        java: ["17", "25"]
        python: ["3.13"]
        resolution: [highest]
        include:
          # The lowest versions that pyproject.toml declares.
          - os: ubuntu-latest
            java: "11"
            python: "3.10"
            resolution: lowest-direct
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: ${{ matrix.java }}
          cache: maven
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - run: python -m pip install uv docutils markdown-it-py hypothesis pytest pytest-timeout
      - run: uv pip install --system --resolution ${{ matrix.resolution }} --editable .
      - run: .ci/portable
