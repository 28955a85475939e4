"""Which of the user's files a trial gets."""

import pytest

from tfrepro.errors import InputError
from tfrepro.project.catalogue import copying, workspace
from tfrepro.project.catalogue.script import read_script


@pytest.fixture
def tree(tmp_path):
    def tree(*names, megabytes=0):
        for path in (tmp_path / name for name in names):
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("w") as file:
                file.truncate(megabytes << 20)

    return tree


@pytest.fixture
def choose(tmp_path):
    def choose(source, *typed, name="run.py"):
        (path := tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(source)
        return workspace.choose(read_script(path), typed, tmp_path, False)

    return choose


def copied(place):
    return {str(path) for path in place.paths if (place.root / path).is_file()}


def test_hidden_files_and_environments_come_only_when_they_are_named(tree, choose):
    tree("a.csv", "sub/b.csv", ".secret", ".named", ".git/HEAD", "venv/pyvenv.cfg", "venv/x.py")
    assert copied(choose("open('.named')")) == {"a.csv", "sub/b.csv", ".named"}


@pytest.mark.parametrize(
    "source",
    [
        "open('data/7.txt')",
        "open(os.path.join(HERE, 'data', '7.txt'))",
        "(Path(__file__).parent / 'data' / '7.txt').read_text()",
        "open(HERE + '/data/7.txt')",
        "glob.glob('data/7.t*')",
        "print('data', config['data'], mode == 'data', open(f'data/7.{ending}'))",
    ],
)
def test_a_crowded_folder_gives_only_what_is_named(tree, choose, monkeypatch, source):
    monkeypatch.setattr(copying, "NEARBY_FILES", 10)
    tree(*(f"data/{n}.txt" for n in range(20)))
    place = choose(source)
    assert copied(place) == {"data/7.txt"}
    assert [path.name for path in place.left_out] == ["data"]


def test_a_large_file_is_left_out_unless_named_and_refused_if_too_large(tree, choose):
    tree("large.bin", megabytes=copying.NEARBY_MB + 1)
    tree("huge/a.bin", megabytes=copying.NAMED_MB + 1)
    assert copied(choose("print()")) == set()
    assert copied(choose("print()", "--data=large.bin")) == {"large.bin"}
    with pytest.raises(InputError, match=r"huge.*--in-place"):
        choose("load('huge')")


@pytest.mark.parametrize(
    ("source", "typed", "cwd"),
    [
        ("open('beside.txt')", (), "scripts"),
        ("open('data/a.txt')", (), "."),
        ("print()", ("data/a.txt",), "."),
        ("print()", ("--out=data/new.txt",), "."),
        ("open('beside.txt')", ("--model=google/bert",), "scripts"),
        ("print()", ("--rate=0.1",), "scripts"),
        ("open('../data/a.txt')", (), "scripts"),
    ],
)
def test_it_starts_where_its_paths_make_sense(tree, choose, tmp_path, source, typed, cwd):
    tree("data/a.txt", "scripts/beside.txt")
    place = choose(source, *typed, name="scripts/run.py")
    assert place.root / place.cwd == tmp_path / cwd


def test_what_its_settings_name_comes_along(tree, choose, tmp_path):
    tree("shared/d.csv", "app/.images/a.png")
    (tmp_path / "app/c.yaml").write_text("table: ../shared/d.csv\nimage_dir: '.images'")
    place = choose("load('c.yaml')", name="app/run.py")
    assert copied(place) == {"shared/d.csv", "app/.images/a.png", "app/c.yaml"}


def test_a_test_gets_its_project_s_settings(tree, choose):
    tree("pyproject.toml", "conftest.py", "src/mine/__init__.py", "tests/unit/conftest.py")
    place = choose("import mine\ndef test_a(): pass", name="tests/unit/test_a.py")
    assert len(copied(place)) == 4


def test_a_link_that_leads_in_a_circle_is_followed_once(tree, choose, tmp_path):
    tree("data/a.txt")
    (tmp_path / "data/again").symlink_to(tmp_path / "data")
    (tmp_path / "data/gone").symlink_to("nowhere")
    assert copied(choose("load('data')")) == copied(choose("print()")) == {"data/a.txt"}
