"""Run the command line as `python -m tfrepro`."""

from tfrepro.cli import main

main()
