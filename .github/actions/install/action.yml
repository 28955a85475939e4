name: Install tfrepro
description: Puts this checkout's tfrepro on PATH.
runs:
  using: composite
  steps:
    - uses: astral-sh/setup-uv@v10.0.1
      with:
        version-file: .ci/pins.txt
        # Jobs that run repros must not be able to leave anything for the job that publishes.
        enable-cache: false
    - shell: bash
      run: |
        uv tool install --force --constraints .ci/pins.txt --build-constraints .ci/pins.txt --editable .
        uv tool dir --bin >> "$GITHUB_PATH"
