"""What becomes of symbolic links and permissions in a copy."""

import pytest

from tfrepro.project.catalogue import copying
from tfrepro.project.catalogue.copy import read_copy


@pytest.fixture
def root(tmp_path):
    for folder in ("project/data", "outside"):
        (tmp_path / folder).mkdir(parents=True)
        (tmp_path / folder / "a.txt").write_text(folder)
        (tmp_path / folder / "a.txt").chmod(0o644)
    return tmp_path / "project"


@pytest.fixture(params=["whole", "nearby"])
def read(request, root):
    def read():
        if request.param == "whole":
            return read_copy(root, copying.list_named([root], root))
        return read_copy(root, copying.list_nearby([root], set())[0])

    return read


def test_links_within_the_copy_stay_links(root, read):
    links = {
        "folder": "data",
        "file": "data/a.txt",
        "second": "file",
        "data/up": "..",
        "gone": "nowhere",
        "circle": "circle",
    }
    for name, target in links.items():
        (root / name).symlink_to(target)
    (root / "data/absolute").symlink_to(root / "data/a.txt")
    (root / "out_and_in").symlink_to("../project/data")
    copy = read()
    assert copy.links == {**links, "data/absolute": "a.txt", "out_and_in": "data"}
    assert copy.files == {"data/": b"", "data/a.txt": b"project/data"}


def test_no_link_leads_out_of_the_copy(root, read):
    (root / "folder").symlink_to("../outside")
    (root / "file").symlink_to(root.parent / "outside/a.txt")
    (root / "gone").symlink_to("../outside/new.txt")
    (root / "up").symlink_to("..")
    copy = read()
    assert copy.links == {}
    assert set(copy.files) == {"data/", "data/a.txt", "folder/", "folder/a.txt", "file"}
    assert copy.files["file"] == copy.files["folder/a.txt"] == b"outside"


def test_a_path_through_a_link_brings_the_link_and_the_file(root):
    (root / "latest").symlink_to("data")
    copy = read_copy(root, copying.list_named([root / "latest/a.txt"], root))
    assert (copy.links, list(copy.files)) == ({"latest": "data"}, ["data/a.txt"])


def test_permissions_are_kept(root, read):
    for name, mode in (("run.sh", 0o755), ("key", 0o400)):
        (root / name).touch()
        (root / name).chmod(mode)
    assert read().modes == {"run.sh": 0o755, "key": 0o400}
