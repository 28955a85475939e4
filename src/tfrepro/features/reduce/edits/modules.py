"""Putting the user's own modules into the script that imports them.

Each module's statements go in before the statement that first imports it. The import is removed,
and `utils.load(x)` becomes `load(x)`. If two modules define the same name, the later one gets a
number, as in `load_2`.
"""

import ast
from collections.abc import Iterator, Mapping, Sequence

from tfrepro.features.reduce.edits import naming, trees
from tfrepro.project.catalogue.code import try_parse


class _Module:
    """A module that was moved into the script, and the name that each member has there."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.members: dict[str, str | _Module] = {}


def inlined(tree: ast.Module, helpers: Mapping[str, str]) -> ast.Module:
    """Merge a script with its modules, whose sources `helpers` holds by relative path."""
    return ast.Module(_Merger(tree, helpers).body, [])


class _Merger:
    def __init__(self, tree: ast.Module, helpers: Mapping[str, str]) -> None:
        self.body: list[ast.stmt] = []
        self._sources = {
            path.removesuffix(".py").replace("/", "."): s for path, s in helpers.items()
        }
        self._modules: dict[str, _Module] = {}
        # Each name in the merged script, and what it was imported as, or "" if it is no import.
        self._taken = self._own_names(tree, "")
        self._add(tree, _Module("__main__"), "")

    def _is_local(self, module: str) -> bool:
        return any(f"{name}.".startswith(f"{module}.") for name in self._sources)

    def _load(self, name: str) -> _Module:
        if name not in self._modules:
            parent, _, last = name.rpartition(".")
            module = self._modules[name] = _Module(name)
            if parent:
                self._load(parent).members.setdefault(last, module)
            source = self._sources.get(name) or self._sources.get(f"{name}.__init__", "")
            tree = try_parse(source) or ast.Module([], [])
            tree = trees.rewrite(tree, dict.fromkeys(filter(trees.is_main_guard, tree.body), ()))
            package = parent if name in self._sources else name
            self._add(self._without_clashes(tree, module, package), module, package)
        return self._modules[name]

    def _own_names(self, tree: ast.Module, package: str) -> dict[str, str]:
        names = dict.fromkeys(naming.binds(trees.in_scope(tree.body)), "")
        for node in trees.in_scope(tree.body):
            if isinstance(node, trees.Import):
                for alias in node.names:
                    names[naming.name_of(alias)] = _target(node, alias, package, bound=True)
        return {
            name: imported_from
            for name, imported_from in names.items()
            if not self._is_local(imported_from.partition(".")[0])
        }

    def _without_clashes(self, tree: ast.Module, module: _Module, package: str) -> ast.Module:
        renamed = {}
        for name, imported_from in self._own_names(tree, package).items():
            if name in self._taken and not (imported_from and self._taken[name] == imported_from):
                renamed[name] = naming.unused_name(name, [*self._taken, *naming.reads(tree)])
            module.members[name] = renamed.get(name, name)
            self._taken[renamed.get(name, name)] = imported_from
        return _renamed(tree, renamed)

    def _add(self, tree: ast.Module, module: _Module, package: str) -> None:
        """Add a module's statements, each after the modules that it imports."""
        imported: dict[str, str | _Module] = {}
        for statement in tree.body:
            edit: dict[ast.AST, tuple[()]] = {}
            for node in (n for n in trees.walk(statement) if isinstance(n, trees.Import)):
                local = []
                for alias in node.names:
                    if self._is_local(_target(node, alias, package).partition(".")[0]):
                        local.append(alias)
                        imported |= self._import_names(node, alias, package)
                removed: Sequence[ast.AST] = [node] if local == node.names else local
                edit.update(dict.fromkeys(removed, ()))
            module.members |= imported
            self.body += trees.rewrite(ast.Module([statement], []), edit).body
        # A function may use a name that is imported further down.
        ours = {node for statement in tree.body for node in trees.walk(statement)}
        merged = ast.Module(self.body, [])
        self.body = trees.rewrite(merged, dict(_references(merged, imported, ours))).body

    def _import_names(
        self, node: trees.Import, alias: ast.alias, package: str
    ) -> dict[str, str | _Module]:
        target = _target(node, alias, package)
        if isinstance(node, ast.Import):
            self._load(target)
            return {naming.name_of(alias): self._load(_target(node, alias, package, bound=True))}
        members = self._load(target.rpartition(".")[0]).members
        if alias.name == "*":
            return {name: member for name, member in members.items() if not name.startswith("_")}
        if alias.name not in members and self._is_local(target):
            self._load(target)
        return {naming.name_of(alias): members.get(alias.name, alias.name)}


def _target(node: trees.Import, alias: ast.alias, package: str, *, bound: bool = False) -> str:
    """Return the full name that is imported; with `bound`, what the new name refers to.

    These differ for `import a.b`, which imports `a.b` and binds `a`.
    """
    if isinstance(node, ast.Import):
        return naming.name_of(alias) if bound and not alias.asname else alias.name
    above = package.split(".")[: len(package.split(".")) + 1 - node.level] if node.level else []
    return ".".join(filter(None, (*above, node.module, alias.name)))


def _renamed(tree: ast.Module, names: Mapping[str, str]) -> ast.Module:
    mentions = [node for name in names for node in naming.mentions(tree, name)]
    declared = [node for node in trees.statements(tree) if isinstance(node, ast.Global)]
    return trees.rewrite(
        tree, naming.renaming([*trees.in_scope(tree.body), *mentions, *declared], names)
    )


def _references(
    tree: ast.Module, imported: Mapping[str, "str | _Module"], among: set[ast.AST]
) -> Iterator[tuple[ast.AST, ast.AST]]:
    """Pair each `utils.load` or imported name with the name that it has in the merged script."""
    meaning: dict[ast.AST, str | _Module | None] = {}
    for name, member in imported.items():
        for mention in naming.mentions(tree, name):
            if mention in among:
                meaning[mention] = member
    # Children before parents, so that `a.b` is known by the time that `a.b.c` is reached.
    for node in reversed(list(trees.walk(tree))):
        if isinstance(node, ast.Attribute):
            holder = meaning.get(node.value)
            if isinstance(holder, _Module):
                meaning[node] = holder.members.get(node.attr)
        new_name = meaning.get(node)
        if isinstance(new_name, str) and isinstance(node, ast.Name | ast.Attribute):
            yield node, ast.Name(new_name, node.ctx)
