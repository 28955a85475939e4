from textwrap import dedent

import pytest

from tfrepro.errors import InputError
from tfrepro.project.repository import needs, pyproject, tree

ON_3_9 = {"python_version": "3.9"}


def requirements(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(exist_ok=True)
        (root / name).write_bytes(text if isinstance(text, bytes) else dedent(text).encode())
    read = pyproject.read_pyproject(root / "pyproject.toml")
    found = needs.gather(read.metadata, read.for_tests, needs.requirements_files(root))
    wanted, addresses = found.on(ON_3_9)
    return sorted([*map(str, wanted), *(f"@{address}" for address in addresses)])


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
            ["@x", "h5py", "pandas<2,>=1"],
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
            ["a<0.3,>=0.2.1", "b[x]<1.5,>=1.4", "c==2.0", "e<8,>=7", "g==1.0"],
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
            ["@git+https://example.org/b", "a"],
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
        ("[project]\ndependencies = ['numpy=1']", "'numpy=1', which is not a requirement"),
        ("[dependency-groups]\ntest = [{include-group = 'test'}]", "includes itself"),
    ],
)
def test_a_broken_pyproject_is_explained(tmp_path, text, complaint):
    with pytest.raises(InputError, match=complaint):
        requirements(tmp_path, {"pyproject.toml": text})


def test_a_folder_is_copied_under_each_of_its_names_and_a_loop_is_not(tmp_path):
    (tmp_path / "v1").mkdir()
    (tmp_path / "v1/weights").write_text("")
    (tmp_path / "latest").symlink_to("v1")
    (tmp_path / "v1/up").symlink_to("..")
    names = tree.read_tree(tmp_path, in_place=False).files
    assert [name for name in names if not name.endswith("/")] == ["latest/weights", "v1/weights"]


def test_a_project_too_large_to_copy_is_refused_unless_it_runs_in_place(tmp_path):
    (tmp_path / "code.py").write_text("")
    with (tmp_path / "weights.bin").open("wb") as file:
        file.truncate(1 << 30)
    with pytest.raises(InputError, match="--in-place"):
        tree.read_tree(tmp_path, in_place=False)
    assert list(tree.read_tree(tmp_path, in_place=True).files) == ["code.py"]
