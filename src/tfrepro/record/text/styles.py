"""The colour of each verdict on a terminal."""

# A `Verdict` is text too, so it serves as a key.
STYLES: dict[str, str] = {
    "pass": "green",
    "fail": "bold red",
    "flaky": "bold magenta",
    "other": "yellow",
    "skip": "dim",
    "error": "bold reverse red",
}
