name: tests

on:
  push:
  pull_request:
  schedule:
    - cron: "17 3 * * 1"

permissions:
  contents: read

jobs:
  quick:
    if: github.event_name != 'schedule'
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version-file: .python-version
      - name: Install LaTeX, for the Comment (the runner has a browser)
        run: >-
          sudo apt-get update && sudo apt-get install -y --no-install-recommends
          fonts-dejavu lmodern poppler-utils texlive-latex-recommended texlive-publishers
      - run: make test
      - run: make report
      - run: make test-wheel
      - uses: actions/upload-artifact@v4
        with:
          name: report
          path: report

  weekly:
    if: github.event_name == 'schedule'
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version-file: .python-version
      - name: Install LaTeX, for the Comment (the runner has a browser)
        run: >-
          sudo apt-get update && sudo apt-get install -y --no-install-recommends
          fonts-dejavu lmodern poppler-utils texlive-latex-recommended texlive-publishers
      - run: make test-thorough
