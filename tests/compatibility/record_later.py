"""Record `commit_2aa5e89/` by running the release that it describes.

    python -m tests.compatibility.record_later VENV CHECKOUT

VENV has that release installed, and CHECKOUT is its source. The stored suite is an excerpt of the
one that the release ships, which the release itself writes again with `tfrepro merge`.
Run it only to hold more of that release: a failing test means that today's code has to change.
"""

import json
import re
import shutil
import sys
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import tomli

from tests.compatibility import later_questions, questions
from tests.compatibility.later_questions import LATER, NEW, OLD
from tests.compatibility.questions import RESULTS, read_json, write_json
from tests.support.sandbox import Sandbox

SUITE = LATER / "suite"
MODELS = ("dense", "depthwise")
# The API survey is cut down to what has one of these names.
NAMES = {"tensorflow", "keras", "estimator", "Estimator", "layers", "Dense", "Layer", "engine"}
NAMES |= {"base_layer", "optimizers", "legacy", "Adam", "src", "tf_keras"}


def keys_in(value, path=""):
    if isinstance(value, list):
        return set().union(*(keys_in(item, path) for item in value))
    if not isinstance(value, dict) or path.endswith((".env", ".needs")):
        return {path}
    return set().union(*(keys_in(item, f"{path}.{key}") for key, item in value.items()))


def metadata_of(path):
    block = re.search(r"(?ms)^# /// script$(.*?)^# ///$", path.read_text())[1]
    return tomli.loads(re.sub(r"(?m)^# ?", "", block))


def with_every_key(paths, wanted):
    """Choose the wanted scripts, and a few more that between them use every key of metadata."""
    keys = {path: keys_in(metadata_of(path)) for path in sorted(paths)}
    chosen = [path for path in keys if path.stem in wanted]
    while True:
        used = set().union(*(keys[path] for path in chosen))
        best = max(keys, key=lambda path: len(keys[path] - used))
        if keys[best] <= used:
            return chosen
        chosen.append(best)


def has_a_kept_name(subject):
    last = re.split(r"[.: ]", subject.partition("(")[0].removesuffix(".__init__"))[-1]
    return last in NAMES and ".contrib" not in subject and "compat" not in subject


def cut_api_survey(record):
    for probe in record["probes"].values():
        for name, table in probe["tables"].items():
            rows = {subject: row for subject, row in table.items() if has_a_kept_name(subject)}
            if name in ("members", "attributes"):
                rows = {subject: cut_members(row) for subject, row in rows.items()}
            probe["tables"][name] = {subject: row for subject, row in rows.items() if row}


def cut_members(row):
    cut = {}
    for releases, text in row.items():
        kept = []
        for word in text.split():
            name = word.partition("=")[0].lstrip("?")
            if name in NAMES or name in (".", "__init__") or word.startswith("<"):
                kept.append(word)
        if kept:
            cut[releases] = " ".join(kept)
    return cut


def write_excerpt(checkout, part):
    """Copy the scripts into the stored suite, and their results into `part`. Name the probes."""
    wanted = ("untracked_slots", "import_beside_protobuf_4", "legacy_optimizer_reload")
    repros = with_every_key(checkout.glob("repros/*/[!_]*.py"), wanted)
    probes = with_every_key(checkout.glob("surveys/packages/*.py"), ("alone", "with_addons"))
    others = ["matrix.yaml", "surveys/api/names.py"]
    others += [f"surveys/models/{name}.py" for name in MODELS]
    others += [f"locks/linux-x86_64/{tf}/cpu.txt" for tf in (OLD, NEW)]
    for path in [*repros, *probes, *(checkout / name for name in others)]:
        copy = SUITE / path.relative_to(checkout)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, copy)

    ids = {path.stem.replace("_", "-") for path in repros}
    probe_names = {metadata_of(path)["tool"]["tfrepro"]["package"] for path in probes}
    probe_names.update(MODELS)
    results = checkout / RESULTS / "cpu"
    records = {path: read_json(path) for path in results.glob("edges/*") if path.stem in ids}
    for tf in (OLD, NEW):
        record = records[results / f"{tf}.json"] = read_json(results / f"{tf}.json")
        record["cells"] = [cell for cell in record["cells"] if cell["repro"] in ids]
        for path in results.glob(f"*/{tf}.json"):
            record = records[path] = read_json(path)
            record["sheets"] = [each for each in record["sheets"] if each["probe"] in probe_names]
    records[results / "api/all.json"] = read_json(results / "api/all.json")
    cut_api_survey(records[results / "api/all.json"])
    wheels = records[checkout / "results/wheels.json"] = read_json(checkout / "results/wheels.json")
    wheels["packages"] = {
        package: {v: listed for v, listed in versions.items() if v in (OLD, NEW, "0.23.0")}
        for package, versions in wheels["packages"].items()
    }
    for path, record in records.items():
        write_json(part / path.relative_to(checkout / "results"), record)
    return probe_names


def blanked(value, free, key=None):
    """Keep only the type of what is free to change, which also keeps this machine's paths out."""
    if isinstance(value, dict):
        if key in free:
            return {}
        return {name: blanked(item, free, name) for name, item in value.items()}
    if isinstance(value, list):
        return [] if key in free else [blanked(item, free, key) for item in value]
    return type(value)() if key in free else value


def without_bundled(value, stored):
    """Leave out the items that come from the bundled surveys, and not from the stored suite."""
    if isinstance(value, dict):
        return {key: without_bundled(item, stored) for key, item in value.items()}
    if not isinstance(value, list):
        return value
    kept = []
    for item in value:
        subject = isinstance(item, dict) and (item.get("model") or item.get("package"))
        if not subject or subject in stored:
            kept.append(without_bundled(item, stored))
    return kept


def main(venv, checkout):
    shutil.rmtree(LATER, ignore_errors=True)
    python = venv / "bin" / "python"
    with TemporaryDirectory() as scratch, closing(later_questions.index_of_packages()) as index:
        cache = Path(scratch, "cache")

        def released(tfrepro):
            tfrepro.command = [str(venv / "bin" / "tfrepro")]
            return tfrepro

        def save_answer(name, question, answer):
            write_json(LATER / f"answers/{name}.json", blanked(answer, question.free))

        probes = write_excerpt(checkout, Path(scratch, "part"))
        suite = released(later_questions.open_suite(Path(scratch, "suite"), index, cache))
        merged = suite("merge", Path(scratch, "part"))
        assert merged.status == 0, merged
        shutil.copytree(suite.root / "results", SUITE / "results")
        for name, question in later_questions.READING.items():
            save_answer(name, question, without_bundled(question.ask(suite), probes))
        site_data = without_bundled(questions.site_data(suite), probes)
        # `format_1/` holds these two in full.
        site_data.update(failures=site_data["failures"][-1:], environments={})
        save_answer("site-data", later_questions.SITE, site_data)

        for name, question in later_questions.RUNNING.items():
            project = later_questions.open_project(Path(scratch, name), index, cache)
            save_answer(name, question, question.ask(released(project)))
        real = released(Sandbox.with_real_tensorflow(Path(scratch, "real")))
        later_questions.save_a_model(real)
        question = later_questions.ON_A_MODEL
        save_answer("models-own", question, question.ask(real))

        functions = questions.output(python, Path(__file__).with_name("functions.py"))
        write_json(LATER / "functions.json", json.loads(functions))
        write_json(LATER / "command-line.json", questions.command_line(python))
        write_json(LATER / "nox-sessions.json", questions.nox_sessions(checkout))
        write_json(LATER / "bundled-repros.json", questions.bundled_repros(suite))


if __name__ == "__main__":
    main(*(Path(argument).absolute() for argument in sys.argv[1:]))
