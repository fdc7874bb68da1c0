name: Tests

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:
  workflow_call:

permissions:
  contents: read

env:
  COURSE_NO_SKIP: "1"

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        python: [current, oldest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version-file: .python-version
          check-latest: true
      - if: matrix.python == 'oldest'
        uses: actions/setup-python@v7
        with:
          python-version: "3.13"
      - run: python -m pip install --upgrade --upgrade-strategy eager -e ".[test]"
      - run: python -m playwright install --with-deps chromium
      - run: python -m pytest -n 2 --dist loadscope -m "not (platforms or site)"

  platforms:
    strategy:
      fail-fast: false
      matrix:
        include:
          - {os: ubuntu-latest, tests: platforms}
          - {os: macos-latest, tests: platforms and not libreoffice}
          - {os: windows-latest, tests: platforms and not libreoffice}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v7
      - if: runner.os == 'Linux'
        uses: actions/setup-python@v7
        with:
          # Colab's and Binder's
          python-version: |
            3.13
            3.14
      - uses: actions/setup-python@v7
        with:
          python-version-file: .python-version
      - run: python -m pip install -e ".[test]"
      - run: python -m playwright install --with-deps chromium
      - if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install -y --no-install-recommends libreoffice-calc
      - run: python -m pytest -n 2 -m "${{ matrix.tests }}"

  site:
    runs-on: ubuntu-latest # has Chrome, Firefox and geckodriver
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version-file: .python-version
      - uses: actions/setup-node@v7
        with:
          node-version-file: website/package.json
      - run: make test-site

  lint:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version-file: .python-version
      - run: make lint
