"""The public names of TensorFlow and Keras, to be searched by last part or by object."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cached_property, partial

from tfrepro.record.surveys.api.names import Found, Names, Releases

KERAS_ROOTS = ("tensorflow.keras", "keras", "tf_keras")
_EXPORTED = re.compile(r"\._?api\b|\._tf_keras\b")
_PRIVATE = re.compile(r"[./](python|src|core|compiler|tools|contrib|examples)\b|_pb2")
# Whole copies of the API, which would only repeat it.
_COPY = re.compile(r"\.compat\.v2$|\.v1\.compat\.v1$|\.v1\.keras$|^tensorflow\.v\d$")
# Keras 3 also has these base classes at its top, where earlier releases lack them.
_SHORTCUT = re.compile(r"keras\.(Initializer|InputSpec|Layer|Loss|Metric|Optimizer|Regularizer)\b")
# Names that are in modules only because the modules import them.
_LEFT_OVER = {"absolute_import", "division", "print_function", "tf", "np"}


class PublicNames:
    """The names that are reached through exported modules, and not through private ones."""

    def __init__(self, names: Names) -> None:
        self._names = names
        self._searched: dict[str, list[tuple[str, str, str]]] = {}

    @cached_property
    def modules(self) -> dict[str, Found]:
        """Each public module, by its path. Parents come before what they hold."""
        found = dict(self._below("tensorflow", self._names.module("tensorflow")))
        # The standalone Keras 2 hides nothing, so tf.keras shows which of its modules are public.
        tails = [tail for path in found if (tail := keras_tail(path)) is not None]
        others = (f"{root}{tail}" for root in KERAS_ROOTS[1:] for tail in tails)
        return found | {path: self._names.lookup(path) for path in others}

    def held(self, path: str) -> Iterator[tuple[str, str, Releases]]:
        """Yield each public name of a public module, with its node and releases."""
        return _held(self.modules[path], self._names.members)

    def ending_in(self, last: str) -> list[str]:
        """List the paths whose last part is this, the most usual first."""
        found = {f"{path}.{name}" for path, name, _ in self._search(last) if name == last}
        return sorted(found, key=usual_first)

    def known_as(self, name: str) -> list[str]:
        """List the paths of what an error calls by this name, such as `dropout_v2`."""
        found = {f"{path}.{n}" for path, n, node in self._search(name) if node.endswith(f":{name}")}
        return self.ending_in(name) or sorted(found, key=usual_first)

    def leading_to(self, node: str) -> list[str]:
        """List the paths that are this class, function or module on some release."""
        last = re.split("[.:/]", node)[-1]
        found = {f"{path}.{name}" for path, name, each in self._search(last) if each == node}
        return sorted(found, key=usual_first)

    @property
    def last_parts(self) -> list[str]:
        """Every name, without its module."""
        return sorted({name for path in self.modules for name, _, _ in self.held(path)})

    def _search(self, part: str) -> list[tuple[str, str, str]]:
        """List the module, name and node of each member that has some text in it."""
        if part in self._searched:
            return self._searched[part]
        members = partial(self._names.members_like, part=part)
        found = []
        for holder, (text, paths) in self._holders.items():
            if part not in text:
                continue
            for name, node, releases in _held(Found({holder: self._names.everywhere}), members):
                for path in paths:
                    if releases & self.modules[path].nodes[holder]:
                        found.append((path, name, node))
        self._searched[part] = found
        return found

    @cached_property
    def _holders(self) -> dict[str, tuple[str, list[str]]]:
        """For each public module's node: the text of its members, and the paths to it."""
        paths = defaultdict(list)
        for path, module in self.modules.items():
            for node in module.nodes:
                paths[node].append(path)
        return {node: (" ".join(self._names.row("members", node)), paths[node]) for node in paths}

    def _below(self, path: str, module: Found) -> Iterator[tuple[str, Found]]:
        yield path, module
        inside: dict[str, dict[str, Releases]] = defaultdict(lambda: defaultdict(int))
        for name, node, releases in _held(module, self._names.modules_in):
            is_public = _EXPORTED.search(node) or not _PRIVATE.search(node)
            if is_public and not path.endswith(f".{name}"):
                inside[f"{path}.{name}"][node] |= releases
        for child, nodes in sorted(inside.items()):
            if not _COPY.search(child):
                yield from self._below(child, Found(dict(nodes)))


def _held(
    module: Found, members: Callable[[str], dict[str, dict[str, Releases]]]
) -> Iterator[tuple[str, str, Releases]]:
    for holder, releases in module.nodes.items():
        for name, nodes in members(holder).items():
            for node, on in nodes.items():
                if on & releases and name[0] != "_" and name not in _LEFT_OVER:
                    yield name, node, on & releases


def keras_tail(dotted: str) -> str | None:
    """Give what follows the Keras package in a name, with its dot. None if it is not Keras's."""
    found = re.fullmatch(r"(?:tensorflow(?:\.python|\.compat\.v\d)?\.|tf_)?keras(\..*|)", dotted)
    return found[1] if found else None


def usual_first(dotted: str) -> tuple[object, ...]:
    """Make a key that puts first the path which most people would write."""
    parts = dotted.split(".")
    unusual = (word in parts for word in ("raw_ops", "tf_keras", "compat", "experimental"))
    is_alias = parts[1:2] in (["initializers"], ["losses"], ["metrics"], ["optimizers"])
    # `tensorflow.keras` counts as one step, as `keras` does.
    depth = len(parts) - 1 if parts[:2] == ["tensorflow", "keras"] else len(parts)
    return (
        *unusual,
        # Whoever says `Dense` or `Optimizer` seldom means that of TensorFlow 1.
        dotted.startswith(("tensorflow.layers", "tensorflow.train.Optimizer")),
        parts[0] != "tensorflow",
        "backend" in parts,
        is_alias or bool(_SHORTCUT.search(dotted)),
        depth,
        len(dotted),
        dotted,
    )
