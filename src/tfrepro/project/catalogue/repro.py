"""A script, and all that is known of it before it runs."""

import ast
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from tfrepro.hashing import digest
from tfrepro.project.catalogue.forking import why_fresh
from tfrepro.project.catalogue.metadata import Kind, Settings, Signature, Variant

PIN_WORKAROUND = "pin"


@dataclass(frozen=True, eq=False)
class Repro:
    """A script that shows a failure, with its settings, workarounds and helper modules."""

    id: str
    path: Path
    source: str
    tree: ast.Module
    settings: Settings
    # None for a script from outside `repros/`, which is never recorded.
    library: str | None = None
    cause: str = ""
    # None for a script that runs as it is, having no `reproduce`.
    entry: str | None = None
    # The name of each workaround, and its advice.
    workarounds: dict[str, str] = field(default_factory=dict)
    dependencies: tuple[str, ...] = ()
    helpers: dict[str, str] = field(default_factory=dict)
    notices: tuple[str, ...] = ()

    @cached_property
    def digest(self) -> str:
        """A hash of the script and its helper modules, which shows when a result is stale."""
        return digest(self.source, *(part for item in self.helpers.items() for part in item))

    @cached_property
    def signatures(self) -> tuple[Signature, ...]:
        """Every way in which the failure can be recognised."""
        return self.settings.all_signatures

    @cached_property
    def needs_fresh(self) -> str | None:
        """Why a forked process might not behave as a fresh one does; None when it will."""
        return "it has helper modules" if self.helpers else why_fresh(self.tree, self.settings)

    @property
    def is_plain(self) -> bool:
        """Whether this is an ordinary script, with no signature to recognise a failure by."""
        return not self.signatures

    @property
    def title(self) -> str:
        """The symptom in one line, or the file's name for a script without settings."""
        return self.settings.title

    @property
    def kind(self) -> Kind:
        """The kind of failure: as declared, or else that of the first signature."""
        return self.settings.kind or (self.signatures[0].kind if self.signatures else "exception")

    @property
    def rows(self) -> tuple[Variant | None, ...]:
        """The default row, and then each variant."""
        return (None, *self.settings.variants)


def id_of(path: Path) -> str:
    """Make a repro's id from its file's name, with hyphens for underscores."""
    return path.stem.replace("_", "-")
