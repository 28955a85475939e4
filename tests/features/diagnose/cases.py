"""The cases in cases.yaml, and the ways in which people mangle a log.

The terminal and the site's box are both tested on these. Each file under logs/ is the output of
the release in its name, with its paths changed and the harness's frames removed.
"""

import re
import textwrap
from dataclasses import dataclass
from pathlib import Path

from ruamel.yaml import YAML

LOGS = Path(__file__).with_name("logs")
UNTRACKED = dict.fromkeys(
    [
        "untracked-class-attribute",
        "untracked-lambda-vectorizer",
        "untracked-private-keras-import",
        "untracked-slots",
    ],
    "likely",
)


@dataclass(frozen=True)
class Case:
    log: str
    answers: list[str]
    terminal_only: list[str]
    # The name of a real log.
    file: str | None

    @property
    def answers_in_the_box(self):
        return [answer for answer in self.answers if answer not in self.terminal_only]


def read(name):
    return (LOGS / f"{name}.txt").read_text(encoding="utf-8")


def raised(error, *files):
    """Put a traceback through some installed files before an error."""
    frames = (f'  File "/v/site-packages/{file}", line 1, in f\n    g()\n' for file in files)
    return f"Traceback (most recent call last):\n{''.join(frames)}{error}"


def answers_in(result):
    """Write the answers in a result as cases.yaml does, in alphabetical order."""
    matches = [f"{match.confidence} {match.repro}" for match in result.matches]
    return sorted(matches + [f"{fact.kind} {fact.subject}" for fact in result.facts])


def _case(entry):
    log = read(entry["file"]) if "file" in entry else entry["log"]
    if "through" in entry:
        log = raised(log, *entry["through"])
    return Case(log, sorted(entry["answers"]), entry.get("terminal only", []), entry.get("file"))


CASES = [_case(entry) for entry in YAML(typ="safe").load(Path(__file__).with_suffix(".yaml"))]


def each_line(change):
    return lambda log: "\n".join(map(change, log.split("\n")))


def without_colour(log):
    return re.sub(r"\x1b\[[0-9;]*m", "", log)


def cut_at(width):
    cut = each_line(lambda line: "\n".join(re.findall(f".{{1,{width}}}", line)))
    return lambda log: cut(without_colour(log))


MANGLINGS = {
    "as it is": lambda log: log,
    "CRLF": lambda log: log.replace("\n", "\r\n"),
    "red": each_line("\x1b[31m{}\x1b[0m".format),
    "escape lost": lambda log: log.replace("\x1b", ""),
    "escape spelt out": lambda log: log.replace("\x1b", "\\u001b"),
    "Actions": each_line("2026-03-01T10:11:12.1234567Z {}".format),
    "Compose": each_line("trainer-1  | [10:11:12] {}".format),
    "ranks": each_line("[rank3]: {}".format),
    "Ray on Slurm": each_line(" 3: (Trainer pid=812, ip=10.0.0.2) {}".format),
    "Kubernetes": each_line("2026-03-01T10:11:12.123456789+01:00 stderr F {}".format),
    "Kaggle": each_line("41.7s 12 {}".format),
    "quoted": each_line("> {}".format),
    "word processor": lambda log: log.replace(" ", "\xa0").replace("'", "\u2019"),
    "cut at 80": cut_at(80),
    "filled to 72": lambda log: each_line(lambda x: textwrap.fill(x, 72))(without_colour(log)),
    "cut and stamped": lambda log: each_line("10:11:12 {}".format)(cut_at(90)(log)),
}
