"""What `tfrepro stack` prints: a requirements file, or why there is no set."""

from packaging.requirements import Requirement
from packaging.version import Version

from tfrepro import versions
from tfrepro.features.stack.choosing import Member, PackageSet
from tfrepro.formats import package_name
from tfrepro.project.probes import TENSORFLOW
from tfrepro.record.surveys.packages import words
from tfrepro.record.surveys.packages.pairs import Measured


def as_requirements(stack: PackageSet) -> str:
    """Write a set as a requirements file, with the measurements as comments."""
    about = words.about_tensorflow(stack.tensorflow)
    lines = [f"# TensorFlow {stack.tf} for Python {stack.python}."]
    lines.append(
        "# Install it in a new environment: over tensorflow-cpu, it adds a second TensorFlow."
    )
    lines += [f"# {heading}: {text}" for heading, text in about.items()]
    lines += [f"# Note: {notice}" for notice in notices(stack)]
    named = [(m.requirement, detail(m)) for m in stack.members]
    named += [(requirement, "not surveyed") for requirement in stack.unsurveyed]
    width = max(len(requirement) for requirement, _ in named)
    lines += ["", *(f"{r:{width}}  # {text}" if text else r for r, text in named)]
    return "\n".join([*lines, "", "# What these bring in, as it was measured.", *stack.rest])


def detail(member: Member) -> str:
    """Give a member's measured range."""
    if member.package == TENSORFLOW:
        return ""
    return words.ranges(member.measured, (*words.USABLE, "undeclared", "fails"))


def notices(stack: PackageSet) -> list[str]:
    """List what a reader must do beside installing, and what the measurements do not show."""
    measured_on, found = stack.tensorflow.sheet.python, []
    if stack.asked_tf != stack.tf:
        found.append(f"{stack.asked_tf} was not surveyed; this is for {stack.tf}")
    if stack.python != measured_on:
        found.append(
            f"measured on Python {measured_on}; for {stack.python}, only that wheels exist"
        )
    elif stack.is_combined:
        found.append("each package was tried with TensorFlow, and not with the others")
    if stack.unsurveyed:
        found.append(f"not surveyed, so pip may find a conflict: {', '.join(stack.unsurveyed)}")
    if stack.stale:
        found.append(f"stale, as a probe or the lock has changed since: {', '.join(stack.stale)}")
    for name, pairing in ((m.package, m.pairing) for m in stack.members if m.pairing):
        if pairing.state == "keras-2":
            found.append(f"{name} needs Keras 2: set TF_USE_LEGACY_KERAS=1 before importing")
        if pairing.is_usable and (small := pairing.on_small_wheel) and small.verdict == "fail":
            found.append(f"{name} fails beside tensorflow-cpu; keep the tensorflow wheel")
    return found


def why_none(stack: PackageSet) -> list[str]:
    """Explain why there is no set, and name the nearest release that has one."""
    tf, alone = stack.tf, stack.tensorflow.sheet.attempts[0]
    lines = [_lacking(stack, wanted, measured) for wanted, measured in stack.lacking.items()]
    if stack.clashing:
        lines.append(
            f"{' and '.join(stack.clashing)} each work with {tf}, but were seen to do so only with"
            " different versions of a package that they share."
        )
    elif stack.python not in alone.pythons:
        lines.append(
            f"{tf} has wheels for Python {words.pythons(alone.pythons)}, not {stack.python}."
        )
    elif not lines:
        lines.append(f"{tf} itself was seen to fail: {words.error_of(alone)}")
    if not stack.nearest:
        return [*lines, "No other surveyed release has such a set."]
    which = "last" if Version(stack.nearest) < Version(tf) else "first"
    return [*lines, f"The {which} release that has a set is {versions.minor(stack.nearest)}."]


def _lacking(stack: PackageSet, wanted: str, measured: Measured) -> str:
    python = f" on Python {stack.python}" * (stack.python != measured.sheet.python)
    seen = words.ranges(measured) or words.working(measured)
    if measured.pairings and not any(
        p.version in Requirement(wanted).specifier for p in measured.pairings
    ):
        return f"{wanted} was not run with {stack.tf}; name a version that was ({seen})."
    text = f"No {wanted} was seen to work with {stack.tf}{python} ({seen})."
    if measured.usable or not (tried := measured.pairings):
        return text
    newest = tried[-1].deciding
    cause = newest.unmet[0] if newest.verdict == "pass" else words.error_of(newest)
    return f"{text}\n  {newest.version}: {cause}"


def as_object(stack: PackageSet) -> dict[str, object]:
    """Give the answer for `--json`."""
    members = [
        {
            "package": member.package,
            "version": member.version,
            "verdict": member.pairing.deciding.verdict if member.pairing else "skip",
            "detail": detail(member),
        }
        for member in stack.members
    ]
    unsurveyed = [
        {"package": package_name(r), "version": None, "verdict": "skip", "detail": "not surveyed"}
        for r in stack.unsurveyed
    ]
    lacking = [
        _lacking_entry(stack, wanted, measured) for wanted, measured in stack.lacking.items()
    ]
    return {
        "tf": stack.tf,
        "python": stack.python,
        "requirements": stack.requirements,
        "packages": [*members, *unsurveyed, *lacking],
        "notices": notices(stack) if stack.exists else why_none(stack),
        "nearest": stack.nearest,
    }


def _lacking_entry(stack: PackageSet, wanted: str, measured: Measured) -> dict[str, object]:
    allowed = Requirement(wanted).specifier
    failed = [p for p in measured.pairings if p.version in allowed and not p.is_usable]
    return {
        "package": measured.sheet.probe,
        "version": failed[-1].version if failed else None,
        "verdict": "fail" if any(p.state == "fails" for p in failed) else "skip",
        "detail": _lacking(stack, wanted, measured),
    }
