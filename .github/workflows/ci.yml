name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  lint:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: astral-sh/setup-uv@v7
      - run: uv sync --extra test --extra lint
      - run: uv run ruff check .
      - run: uv run ruff format --check .
      - run: uv run mypy --platform linux
      - run: uv run mypy --platform win32
      - run: uv run mypy --platform darwin
      - run: uv run lint-imports

  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest]
        python: ["3.11", "3.14"]
        resolution: [highest]
        include:
          # The oldest release of each library that pyproject.toml allows.
          - { os: ubuntu-latest, python: "3.11", resolution: lowest-direct }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: astral-sh/setup-uv@v7
        with:
          python-version: ${{ matrix.python }}
      - name: Let the tests make private networks and sandboxes
        if: runner.os == 'Linux'
        run: |
          sudo sysctl --ignore --write kernel.apparmor_restrict_unprivileged_userns=0
          sudo apt-get update && sudo apt-get install -y bubblewrap
      - run: uv run --resolution ${{ matrix.resolution }} --extra test python -m pytest -n auto -rs

  executable:
    strategy:
      fail-fast: false
      matrix:
        include:
          # An executable needs a system no older than the one that built it.
          - { os: ubuntu-24.04, file: shithead-lan }
          - { os: windows-latest, file: shithead-lan.exe }
          - { os: macos-15, file: shithead-lan }
          - { os: macos-15-intel, file: shithead-lan }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: astral-sh/setup-uv@v7
        with:
          python-version: "3.12"
      - run: uv run --isolated --extra bundle .ci/bundle/build.py
      - name: Let the check make a private network
        if: runner.os == 'Linux'
        run: sudo sysctl --ignore --write kernel.apparmor_restrict_unprivileged_userns=0
      - run: uv run --extra test python -m tests.platforms.executable dist/${{ matrix.file }}
      - uses: actions/upload-artifact@v7
        with:
          name: shithead-lan-${{ runner.os }}-${{ runner.arch }}
          path: dist/${{ matrix.file }}
          if-no-files-found: error
