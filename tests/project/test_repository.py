from textwrap import dedent

import pytest
from pypi_simple import PYPI_SIMPLE_ENDPOINT as PUBLIC

from tfrepro.errors import InputError
from tfrepro.project.package_sources import Direct
from tfrepro.project.repository import listings, needs, pyproject, tree

ON_3_9 = {"python_version": "3.9", "python_full_version": "3.9.18"}


def read(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(text if isinstance(text, bytes) else dedent(text).encode())
    settings, found = pyproject.read_pyproject(root), listings.read_listings(root)
    settings.listed.add(found.wanted)
    settings.listed.add_as_constraints(found.locked)
    return needs.gather(root, settings.metadata, settings.listed, settings.extras)


def requirements(root, files):
    found = read(root, files)
    unnamed = (f"@{source}" for source in found.sources.unnamed)
    return sorted([*map(str, found.on(ON_3_9)), *unnamed])


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (
            {
                "pyproject.toml": """
                    [project]
                    name = "My.App"
                    dependencies = ["Pandas>=1", "old; python_version < '3.8'", "x @ https://a/x.whl"]
                    optional-dependencies = {Tests = ["my-app[io]"], io = ["h5py"], dev = ["ruff"]}
                """,
                "requirements.txt": "pandas<2",
            },
            ["h5py", "pandas<2,>=1", "x"],
        ),
        (
            {
                "pyproject.toml": """
                    [dependency-groups]
                    base = ["a"]
                    test = [{include-group = "base"}, "b"]
                    dev = ["c"]
                """
            },
            ["a", "b"],
        ),
        (
            {
                "pyproject.toml": """
                    [tool.poetry.dependencies]
                    python = "^3.9"
                    a = "^0.2.1"
                    b = {version = "~1.4", extras = ["x"]}
                    c = "2.0"
                    d = {version = "*", optional = true}
                    f = {version = "*", platform = "win32"}
                    g = [{version = "1.0", python = "<3.10"}, {version = "2.0", python = "^3.10"}]
                    [tool.poetry.group.dev.dependencies]
                    e = "^7"
                """
            },
            ["a<0.3.0,>=0.2.1", "b[x]<1.5,>=1.4", "c==2.0", "e<8,>=7", "g==1.0"],
        ),
        (
            {
                "requirements/base.txt": "a",
                "requirements/test.txt": "-r base.txt\nb",
                "requirements/docs.txt": "c",
                "requirements-dev.txt": "d",
            },
            ["a", "b"],
        ),
        ({"requirements.txt": "a", "tests/requirements.txt": "b"}, ["a", "b"]),
        (
            {"requirements.txt": "a==1\r\n".encode("utf-16"), "dev-requirements.txt": "b"},
            ["a==1", "b"],
        ),
        (
            {
                "pyproject.toml": "[project]\nname = 'm'\noptional-dependencies = {gpu = ['a']}",
                "requirements.txt": "-e .[gpu]\ngit+https://example.org/b",
            },
            ["@https://example.org/b", "a"],
        ),
        (
            {
                "pyproject.toml": """
                    [tool.poetry.dependencies]
                    a = ">=1.2 <2"
                    b = "=1.2.3"
                    c = {version = "*", python = "3.8 || 3.9"}
                    d = "1.0 || ^2.0"
                    [tool.poetry.group]
                    test = {include-groups = ["lint"]}
                    lint.dependencies.e = "!=3"
                """
            },
            ["a<2,>=1.2", "b==1.2.3", "c", "d<3.0,>=1.0", "e!=3"],
        ),
        (
            {"pyproject.toml": "[tool.pdm.dev-dependencies]\ntest = ['a']\ndoc = ['b']"},
            ["a"],
        ),
        (
            {
                "pyproject.toml": """
                    [project]
                    name = "m"
                    optional-dependencies = {io = ["c"]}
                    [tool.hatch.envs]
                    default.dependencies = ["a"]
                    test = {extra-dependencies = ["b"], features = ["io"]}
                    docs.dependencies = ["d"]
                """
            },
            ["a", "b", "c"],
        ),
        (
            {
                "Pipfile": """
                    [packages]
                    a = "==1"
                    b = {version = "*", extras = ["x"]}
                    c = {version = "*", sys_platform = "== 'win32'"}
                    [dev-packages]
                    d = "*"
                """
            },
            ["a==1", "b[x]", "d"],
        ),
        ({"environment.yml": "dependencies: [python=3.8, {pip: [a==1]}]"}, ["a==1"]),
        (
            {"requirements.txt": "# coding: latin-1\n# caf\xe9\na -C x=y\n".encode("latin-1")},
            ["a"],
        ),
    ],
)
def test_dependencies_are_read_where_projects_keep_them(tmp_path, files, expected):
    assert requirements(tmp_path, files) == expected


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("[project\n", "pyproject.toml:1: not TOML"),
        ("[project]\ndependencies = 'numpy'", "project.dependencies: should be a list"),
        ("[project]\ndependencies = ['numpy=1']", "'numpy=1' is not a requirement"),
        ("[dependency-groups]\ntest = [{include-group = 'test'}]", "Cyclic dependency group"),
        ("[tool.uv.sources]\na.workspace = true", "no member of that name"),
        ("[tool.uv.sources]\na.index = 'corp'", "no index is named 'corp'"),
        ("[tool.poetry.dependencies]\na = {version = '*', source = 'corp'}", "comes from 'corp'"),
        ("[project]\ndependencies = ['a @ hg+https://example.org/a']", "cannot be fetched by hg"),
    ],
)
def test_a_broken_pyproject_is_explained(tmp_path, text, complaint):
    with pytest.raises(InputError, match=complaint):
        requirements(tmp_path, {"pyproject.toml": text})


@pytest.mark.parametrize(
    "files",
    [
        {"requirements.txt": "-c a.txt", "a.txt": "-c b.txt", "b.txt": "pinned==1.0"},
        {"uv.lock": f"[[package]]\nname='pinned'\nversion='1.0'\nsource.registry='{PUBLIC}'"},
        {"poetry.lock": "[[package]]\nname = 'pinned'\nversion = '1.0'"},
        {"Pipfile.lock": '{"default": {"pinned": {"version": "==1.0"}}}'},
        {"pylock.toml": f"[[packages]]\nname = 'pinned'\nversion = '1.0'\nindex = '{PUBLIC}'"},
        {"requirements.txt": f"-i {PUBLIC}\n-c a.txt", "a.txt": "pinned==1.0"},
    ],
)
def test_a_lock_s_versions_hold_for_what_is_needed(tmp_path, files):
    found = read(tmp_path, files)
    assert list(map(str, found.constraints(ON_3_9))) == ["pinned==1.0"]
    assert not found.on(ON_3_9)
    assert not found.sources, "the public index is the usual one"


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        (
            "-e git+ssh://git@example.org/a.git@v1#egg=A[x]&subdirectory=s",
            Direct("git", "ssh://git@example.org/a.git", "a", ("x",), "", "v1", "s"),
        ),
        (
            "a @ git+https://bob:pw@example.org/a@fix/b ; os_name == 'posix'",
            Direct("git", "https://bob:pw@example.org/a", "a", (), 'os_name == "posix"', "fix/b"),
        ),
        (
            "https://example.org/a_b-1-py3-none-any.whl#sha256=ff",
            Direct("url", "https://example.org/a_b-1-py3-none-any.whl", "a-b", sha256="ff"),
        ),
        ("-e /my libs/a[x,y]", Direct("path", "/my libs/a", extras=("x", "y"))),
    ],
)
def test_an_address_is_read_as_pip_reads_it(tmp_path, line, expected):
    assert list(read(tmp_path, {"requirements.txt": line}).sources.direct()) == [expected]


@pytest.mark.parametrize(
    ("names", "start", "root"),
    [
        ([".git", "svc/requirements.txt", "svc/tests/requirements.txt"], "svc/tests", "svc"),
        ([".git", "pyproject.toml", "svc/pytest.ini"], "svc", "."),
        ([".git", "svc/pytest.ini"], "svc", "svc"),
        ([".git", "tests/unit/requirements.txt"], "tests/unit", "."),
    ],
)
def test_the_nearest_project_is_used(tmp_path, names, start, root):
    for name in names:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    assert tree.find_root(tmp_path / start) == tmp_path / root


def test_a_project_too_large_to_copy_is_refused_unless_it_runs_in_place(tmp_path, processes):
    (tmp_path / "code.py").write_text("")
    with (tmp_path / "weights.bin").open("wb") as file:
        file.truncate(1 << 30)
    with pytest.raises(InputError, match="--in-place"):
        tree.read_tree(tmp_path, in_place=False)
    assert list(tree.read_tree(tmp_path, in_place=True).copy.files) == ["code.py"]
