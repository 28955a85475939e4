"""What a `--tf` value stands for."""

import re

from packaging.version import Version

from tfrepro import versions
from tfrepro.errors import InputError, suggest
from tfrepro.project.matrix.model import EXACT_RELEASE, Matrix


def expand(matrix: Matrix, spec: str | None) -> list[str]:
    """The exact versions that `spec` names, oldest first, and `nightly` last if it is named."""
    chosen: set[str] = set()
    for part in (matrix.default if spec is None else spec).split(","):
        chosen.update(_expand_part(matrix, part.strip()))
    return sorted(chosen, key=versions.order)


def _expand_part(matrix: Matrix, part: str) -> list[str]:
    if part == "all":
        return matrix.columns
    if part == versions.NIGHTLY or EXACT_RELEASE.fullmatch(part):
        return [part]
    if span := re.fullmatch(r"([\d.]+)\s*[-–]\s*([\d.]+)", part):
        first, last = (matrix.columns.index(_column(matrix, end)) for end in span.groups())
        if first > last:
            raise InputError(f"'{part}' runs backwards; did you mean '{span[2]}-{span[1]}'?")
        return matrix.columns[first : last + 1]
    return [_column(matrix, part)]


def _column(matrix: Matrix, name: str) -> str:
    by_minor = {versions.minor(tf): tf for tf in matrix.columns}
    if name in matrix.columns:
        return name
    if name in by_minor:
        return by_minor[name]
    if f"{name}0" in by_minor:
        advice = f"did you mean '{name}0'?"
    elif re.fullmatch(r"\d+\.\d+(\.\d+)?", name):
        advice = f"did you mean '{versions.minor(nearest_release(name, matrix.columns))}'?"
    else:
        advice = suggest(name, [*by_minor, "all", versions.NIGHTLY])
    raise InputError(f"no release '{name}' in matrix.yaml; {advice}")


def nearest_release(wanted: str, known: list[str]) -> str:
    target = Version(wanted)

    def distance(tf: str) -> tuple[int, ...]:
        other = Version(tf)
        major = other.major - target.major
        # Across majors, the nearest release is the first or the last.
        minor = other.minor * major if major else abs(other.minor - target.minor)
        return (abs(major), minor, abs(other.micro - target.micro))

    return min(known, key=distance)
