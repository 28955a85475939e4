"""Count what `scan` finds in a sample of public projects, for the order of `tfrepro compare`.

    python tools/count_usage.py FOLDER

FOLDER holds a checkout of each project, named `owner+name@commit`. The projects of the present
count are listed at the top of the file that this writes.
"""

import argparse
import json
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import tfrepro
from tfrepro.errors import InputError
from tfrepro.features.compare import usage
from tfrepro.features.scan.result import ScanResult
from tfrepro.project.import_names import ALL_PACKAGES
from tfrepro.project.suite import Suite
from tfrepro.record.record import Record
from tfrepro.versions import ReleaseSet

# In a notebook's JSON, a line of code begins with a quote.
_IMPORT = re.compile(r'^\s*"?\s*(?:from|import)\s+(\w+)', re.MULTILINE)


def subjects_in(result: ScanResult) -> Iterator[tuple[str, ReleaseSet]]:
    """Yield each subject in a project, with the releases on which it is trouble."""
    for place in result.places:
        if place.rule:
            yield f"rule {place.rule}", place.tf
        elif not place.is_warning:
            yield f"name {place.name}", place.tf
    for change in result.behaviour:
        if change.later_keras:
            continue
        if change.rule:
            yield f"rule {change.rule}", change.tf
        if change.repro:
            yield f"repro {change.repro}", change.tf


def imported_packages(project: Path) -> set[str]:
    """Name the well-known packages that a project imports."""
    modules = set()
    for path in (*project.rglob("*.py"), *project.rglob("*.ipynb")):
        modules.update(_IMPORT.findall(path.read_text(errors="replace")))
    return {ALL_PACKAGES[module] for module in modules & ALL_PACKAGES.keys()}


def count(folder: Path) -> usage.Usage:
    """Scan every project in the folder."""
    record = Record(Suite.find()).packages
    surveyed = {name for tf in record.releases for name in record.packages(tf)}
    projects: list[Path] = []
    found: dict[str, dict[ReleaseSet | None, set[int]]] = defaultdict(lambda: defaultdict(set))
    for project in sorted(folder.iterdir()):
        print(project.name, flush=True)
        try:
            result = tfrepro.scan(project, tf="all")
        except InputError as error:
            print(f"  left out: {error}")
            continue
        number = len(projects)
        projects.append(project)
        trouble: dict[str, ReleaseSet] = defaultdict(ReleaseSet)
        for subject, releases in subjects_in(result):
            trouble[subject] |= releases
        for subject, releases in trouble.items():
            found[subject][releases].add(number)
        for package in imported_packages(project) & surveyed:
            found[f"package {package}"][None].add(number)
    subjects = {}
    for subject, uses in sorted(found.items()):
        subjects[subject] = tuple(
            usage.Use(tf=releases, projects=tuple(sorted(numbers)))
            for releases, numbers in uses.items()
        )
    names = tuple(project.name.replace("+", "/", 1) for project in projects)
    return usage.Usage(projects=names, subjects=subjects)


def as_text(counted: usage.Usage) -> str:
    """Write JSON with a line for each project and each subject, so that a new count diffs well."""
    data = counted.model_dump(mode="json")
    projects = ",\n".join(json.dumps(name) for name in data["projects"])
    subjects = ",\n".join(
        f"{json.dumps(subject)}: {json.dumps(uses, separators=(',', ':'))}"
        for subject, uses in data["subjects"].items()
    )
    return f'{{"projects": [\n{projects}\n], "subjects": {{\n{subjects}\n}}}}\n'


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    usage.FILE.write_text(as_text(count(parser.parse_args().folder)), encoding="utf-8")
