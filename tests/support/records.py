"""Suites with a made-up record, for testing what is made from a record.

Read one with an empty cache: beside a lock that another test resolved, its cells count as stale.
"""

import datetime

from tests.support.sandbox import script
from tfrepro.project.catalogue.script import read_script
from tfrepro.project.suite import Suite
from tfrepro.record.format import CellRecord, EnvironmentRecord, WorkaroundRecord
from tfrepro.record.store import Store
from tfrepro.record.tables import recorded_table
from tfrepro.record.update import updated_release
from tfrepro.verdicts.judge import Verdict

DAY = datetime.date(2026, 3, 1)
LOCK = "0123abcd"
ENVIRONMENT = EnvironmentRecord(python="3.9.23", packages={"numpy": "1.23.5", "six": "1.16.0"})
WORKAROUND = 'def workaround():\n    """Go round it."""'
VARIANT = "[[tool.tfrepro.variants]]\nname = 'v'\n"
KERAS_2 = VARIANT + "env = { TF_USE_LEGACY_KERAS = '1' }\n"
# A row is a letter for each column. `*` is a stale failure, and `.` was not run.
LETTERS = {"p": "pass", "f": "fail", "k": "flaky", "o": "other", "s": "skip", "*": "fail"}
DETAILS = {"fail": "ValueError: boom", "other": "KeyError: 'another'", "skip": "it is gone"}

UPGRADE_ROWS = {
    "breaks": "ppff",
    "breaks-at-times": "pppk",
    "heals": "ffpp",
    "stays": "kfff",
    "turns-other": "ffoo",
    "was-other": "ooff",
    "gone": "fffs",
    "never-run": "fff.",
    "stale": "ppp*",
    "new-api": "ssff",
    "came-and-went": "pffp",
    "never-applies": "ssss",
}
# From the first column to the last.
UPGRADE = {
    "breaks": ["breaks", "breaks-at-times"],
    "heals": ["heals"],
    "stays": ["stays"],
    "differs": ["turns-other", "was-other"],
    "unavailable": ["gone"],
    "unmeasured": ["never-run", "new-api", "stale"],
}


def cell(repro, tf, letter, **fields):
    verdict = Verdict(LETTERS[letter])
    detail = DETAILS.get("fail" if verdict.shows_bug else verdict.value, "")
    usual = {
        "detail": detail,
        "excerpt": detail,
        "workarounds": {name: WorkaroundRecord(verdict="pass") for name in repro.workarounds},
        "script": "earlier" if letter == "*" else repro.digest,
        "lock": None if letter == "s" else LOCK,
        "backend": "local",
        "date": DAY,
    }
    return CellRecord(repro=repro.id, tf=tf, verdict=verdict, **(usual | fields))


def record(root, path, letters, device="cpu", **fields):
    """Record a row of the script at `path`, as a run would."""
    suite, repro = Suite(root, writable=True), read_script(path)
    for tf, letter in zip(suite.matrix.columns, letters, strict=True):
        if letter != ".":
            new = cell(repro, tf, letter, **fields)
            Store(suite, device=device).update(
                tf, lambda old, new=new: updated_release(old, [new], {LOCK: ENVIRONMENT}, new.date)
            )


def add_recorded(root, name, letters, settings="", *, library="core", title=None, **fields):
    columns = Suite(root, writable=True).matrix.columns
    applies = ",".join(f"!={tf}" for tf, x in zip(columns, letters, strict=True) if x == "s")
    settings = (
        f"title = {title or repr(f'It {name}')}\nraises = 'ValueError'\nmatch = 'boom'\n{settings}"
    )
    if applies:
        settings += f"\n[[tool.tfrepro.only]]\ntf = '{applies}'\nreason = 'it is gone'"
    path = root / "repros" / library / f"{name.replace('-', '_')}.py"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(script("pass", settings, extra=WORKAROUND), encoding="utf-8")
    record(root, path, letters, **fields)
    return path


def add_upgrade_rows(root):
    return {name: add_recorded(root, name, letters) for name, letters in UPGRADE_ROWS.items()}


def entry_of(root, default, variant=None, settings=""):
    path = add_recorded(root, "it", default, settings)
    if variant:
        record(root, path, variant, variant="v")
    return recorded_table(Suite(root)).entries[0]


def record_with(root, path, letter, column, environment, **fields):
    """Record one cell, with an environment of its own."""
    suite = Suite(root, writable=True)
    tf, lock = suite.matrix.columns[column], f"{column}{fields.get('variant')}"
    new = cell(read_script(path), tf, letter, lock=lock, **fields)
    Store(suite).update(tf, lambda old: updated_release(old, [new], {lock: environment}, DAY))
