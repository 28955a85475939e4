"""How many public projects each change reaches. `tools/count_usage.py` writes the file.

A *subject* is something that `scan` found in a project, such as `rule fit-workers`,
`repro dropout-off-in-fit`, `name tensorflow.estimator.Estimator` or `package tensorflow-hub`.
"""

from pathlib import Path

from tfrepro.formats import Model
from tfrepro.versions import ReleaseSet

FILE = Path(__file__).with_name("usage.json")


class Use(Model):
    """The projects, by their place in the sample, that have a subject on the same releases."""

    # None for a package, which is imported whatever the release.
    tf: ReleaseSet | None
    projects: tuple[int, ...]


class Usage(Model):
    """What `scan` found in a sample of public projects."""

    # Each as `owner/name@commit`.
    projects: tuple[str, ...]
    # A project is in one use of a subject at most.
    subjects: dict[str, tuple[Use, ...]]

    def count(self, subject: str, tf: str, unless_on: str | None = None) -> int:
        """Count the projects in which a subject is trouble on one release, and not on another."""
        projects = 0
        for use in self.subjects.get(subject, ()):
            if use.tf is None or (tf in use.tf and unless_on not in use.tf):
                projects += len(use.projects)
        return projects


def load() -> Usage:
    """Read the counts that come with tfrepro."""
    return Usage.model_validate_json(FILE.read_bytes())
