"""The full names that a bare word, such as `load_model` or `fit`, may stand for."""

from collections import defaultdict

from tfrepro.record.surveys.api.names import Names
from tfrepro.record.surveys.api.public import PublicNames, usual_first


def distinct_paths(names: Names) -> list[str]:
    """List the public names and a model's members, the most usual first, without their aliases."""
    public = PublicNames(names)
    nodes = defaultdict(set)
    for module in public.modules:
        for name, node, _ in public.held(module):
            nodes[f"{module}.{name}"].add(node)
    for model in ("tensorflow.keras.Model", "tensorflow.keras.Sequential"):
        for name in (n for n in names.names_in(names.lookup(model)) if n[0] != "_"):
            nodes[f"{model}.{name}"].add("a model's member")

    paths = []
    seen: dict[str, set[str]] = defaultdict(set)
    for path in sorted(nodes, key=usual_first):
        earlier = seen[path.rpartition(".")[2]]
        # A path outside `tensorflow` is listed only if no earlier path has the same last part.
        if earlier.isdisjoint(nodes[path]) and (path.startswith("tensorflow") or not earlier):
            paths.append(path)
        earlier.update(nodes[path])
    return paths
