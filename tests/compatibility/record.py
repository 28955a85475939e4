"""Record `format_1/` by running the release that it describes, commit a433333.

    python -m tests.compatibility.record VENV CHECKOUT

VENV has that release and pytest installed, and CHECKOUT is its source. Python 3.10 to 3.13 must
all be on PATH. The suite's `matrix.yaml` and `repros/` are the input; all else is written here.
Run it only to hold more of that release: a failing test means that today's code has to change.
"""

import shutil
import sys
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.compatibility import questions
from tests.compatibility.questions import FORMAT_1
from tests.compatibility.stand_in import frozen_index

# Their values describe the machine that recorded them.
BLANKED = {"envs": ("environments", "path"), "doctor": ("findings", "text")}


def save(name, data):
    questions.write_json(FORMAT_1 / name, data)


def record_suite(tfrepro):
    def do(command, status=0):
        result = tfrepro(*command.split())
        assert result.status == status, (command, result)
        return result

    # An earlier script in an earlier environment, so that the record gains a history.
    script, matrix = (tfrepro.root / n for n in ("repros/core/comes_and_goes.py", "matrix.yaml"))
    final = {path: path.read_text() for path in (script, matrix)}
    script.write_text(final[script].replace('"2.9.0"', '"2.9.2"'))
    matrix.write_text(final[matrix].replace("[companion]", "[]"))
    do("run comes-and-goes --tf 2.9")
    for path, text in final.items():
        path.write_text(text)

    cells = do("run --tf all --json", status=1).cells
    # With a lucky pass in the record, running it again would be a change.
    assert {c["verdict"] for c in cells if c["repro"] == "flickers"} == {"flaky"}, "try again"
    do("run with-modules --tf 2.9.0,nightly")
    do("run on-gpu --tf all --device gpu")
    do("bisect comes-and-goes --tf all")
    do("bisect comes-and-goes --tf all --variant sidekick-2.0")
    do("lock")
    tfrepro.write("run.json", do("run with-modules --tf 2.8 --json").stdout)
    do("ci pack cpu-2.8.1 run.json parts")
    do("ci report parts --date 2026-01-01")
    do("ci report parts --date 2026-01-02")
    do("site out")

    for name in ("results", "locks"):
        shutil.copytree(tfrepro.root / name, FORMAT_1 / "suite" / name)
    shutil.copyfile(tfrepro.root / "parts/cpu-2.8.1/run.json", FORMAT_1 / "packed-run.json")
    shutil.copyfile(tfrepro.root / "out/.tfrepro-site", FORMAT_1 / "site-manifest.txt")


def main(venv, checkout):
    for name in ("suite/results", "suite/locks", "answers"):
        shutil.rmtree(FORMAT_1 / name, ignore_errors=True)
    python = venv / "bin" / "python"
    with TemporaryDirectory() as scratch, closing(frozen_index()) as index:

        def released(name):
            folder = Path(scratch, name)
            tfrepro = questions.open_suite(folder / "project", index, folder / "cache")
            tfrepro.command = [str(venv / "bin" / "tfrepro")]
            return tfrepro

        record_suite(released("suite"))
        for name, ask in (questions.READING | questions.RUNNING).items():
            answer = ask(released(name))
            if name in BLANKED:
                items, key = BLANKED[name]
                answer[items] = [item | {key: ""} for item in answer[items]]
            save(f"answers/{name}.json", answer)
        save("command-line.json", questions.command_line(python))
        save("nox-sessions.json", questions.nox_sessions(checkout))
        save("bundled-repros.json", questions.bundled_repros(released("bundled")))
        save("pytest-ids.json", questions.pytest_ids(released("pytest"), python))


if __name__ == "__main__":
    main(*(Path(argument).absolute() for argument in sys.argv[1:]))
