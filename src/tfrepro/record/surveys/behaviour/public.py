"""The public classes and functions of a Keras module and their parameters, from the API survey."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from tfrepro.record.surveys.api.names import Found, Names, Releases


@dataclass
class Callable:
    """One class or function, which any of several names may stand for."""

    module: str
    name: str
    found: Found
    # Those of any release.
    parameters: list[str]
    aliases: list[str] = field(default_factory=list)

    @property
    def dotted(self) -> str:
        """The name as a case writes it, such as `keras.layers.Dense`."""
        return f"keras.{self.module}.{self.name}"


def callables_in(modules: Sequence[str], names: Names, releases: Releases) -> list[Callable]:
    """List what the modules of `tf.keras` hold on any of the releases, each thing once."""
    candidates = []
    for module in modules:
        path = f"tensorflow.keras.{module}"
        for name in sorted(names.names_in(names.lookup(path))):
            found = names.lookup(f"{path}.{name}").only(releases)
            # Only a module's node has no colon.
            if not name.startswith("_") and any(":" in node for node in found.nodes):
                candidates.append(Callable(module, name, found, _parameters(found, names)))

    kept: list[Callable] = []
    for candidate in sorted(candidates, key=_best_name_first):
        original = next((each for each in kept if _is_alias(candidate.found, each.found)), None)
        if original:
            original.aliases.append(candidate.dotted)
        else:
            kept.append(candidate)
    return sorted(kept, key=lambda each: each.dotted)


def _best_name_first(candidate: Callable) -> tuple[int, bool]:
    """Prefer the name that most releases have, and then the one that it is defined under."""
    is_own_name = any(node.endswith(f":{candidate.name}") for node in candidate.found.nodes)
    return -candidate.found.present.bit_count(), not is_own_name


def _is_alias(alias: Found, original: Found) -> bool:
    return all(not on & ~original.nodes.get(node, 0) for node, on in alias.nodes.items())


def _parameters(found: Found, names: Names) -> list[str]:
    parameters: set[str] = set()
    for node, releases in found.nodes.items():
        # A class with no constructor of its own has that of its nearest base.
        constructors = [f"{base}.__init__" for base, _ in names.lineage(node)]
        for function in (node, *constructors):
            words = names.words("parameters", function)
            parameters.update(word for word, on in words.items() if on & releases)
            releases &= ~words.get(".", 0)
    return sorted(filter(str.isidentifier, parameters))
