"""A path or an address counts in any of a project's lists."""

import pytest

from tfrepro.project.repository import places

GIT = "git+https://example.org/acme.git"


def declared(root, name, text):
    for path, content in {name: text, "lib/pyproject.toml": "project.name = 'Acme'"}.items():
        (root / path).parent.mkdir(exist_ok=True)
        (root / path).write_text(content)
    return places.declared_anywhere(root)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("requirements-lint.txt", "-r missing.txt\nno requirement\n./lib"),
        ("requirements/gpu.in", "acme @ git+https://${NOT_SET}@example.org/acme.git"),
        ("constraints.txt", f"{GIT}#egg=acme"),
        ("docs/requirements.txt", "-e ../lib"),
        ("environment-gpu.yml", "dependencies:\n  - pip:\n    - -e lib"),
        ("Pipfile", "[requires]\npython_version = '3.9'\n[docs]\nacme = {path = 'lib'}"),
        ("Pipfile", "[test]\npytest = '*'\n[dev-packages]\nacme = {path = 'lib'}"),
        ("pyproject.toml", f"dependency-groups.lint = ['acme @ {GIT}']"),
        ("pyproject.toml", "tool.pdm.dev-dependencies.a = ['-e file:///${PROJECT_ROOT}/lib']"),
        ("pyproject.toml", "tool.poetry.group.docs.dependencies.acme.path = 'lib'"),
        ("hatch.toml", "envs.docs.dependencies = ['acme @ {root:uri}/lib', 'b=={env:NOT_SET}']"),
    ],
)
def test_each_kind_of_list_gives_the_name_its_place(tmp_path, name, text):
    found = declared(tmp_path, name, text)
    assert [source.name for source in found.direct()] == ["acme"]
    assert not found.unnamed and not found.unnamed_if_needed


def test_the_project_itself_and_another_list_s_index_do_not_count(tmp_path):
    text = "-e .[gpu]\n--extra-index-url https://example.org/simple\ntorch"
    assert not declared(tmp_path, "requirements-gpu.txt", text)
