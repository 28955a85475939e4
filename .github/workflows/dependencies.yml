# Users are not held to .ci/pins.txt, so this tries both ends of what pyproject.toml allows them.
# It has time for the slow tests as well, and for starting each command as a user would.
name: Dependencies

on:
  schedule:
    - cron: "43 5 * * 1"
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  tests:
    name: ${{ matrix.session }}
    strategy:
      fail-fast: false
      matrix:
        session: [newest, lowest]
    runs-on: ubuntu-latest
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: astral-sh/setup-uv@v10.0.1
        with:
          version-file: .ci/pins.txt
          enable-cache: false
      - env:
          SESSION: ${{ matrix.session }}
        run: uvx --constraints .ci/pins.txt nox --session "$SESSION" -- --no-fork -m "slow or not slow"
