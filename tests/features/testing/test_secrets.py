"""A secret stays out of every report, however pytest shortens or shows it."""

from pathlib import Path

TESTS = """\
import dataclasses, os, unittest
def made(end): return "Zq8w" + "X3kLp9" + end
def headers(): return {"Authorization": "Bearer " + made("a")}
@dataclasses.dataclass
class Settings:
    api_key: str
class Touchy:
    def __repr__(self): raise SystemExit
    def __getattr__(self, name): raise SystemExit
def test_header(): assert headers() == {"Authorization": "x"}
def test_long_dict():
    settings = {"host": "a" * 40, "password": made("b")}
    assert settings == {}
def test_variable():
    password, touchy = made("c"), Touchy()
    assert password == "x"
def test_attribute(): assert Settings(made("d")).api_key == "x"
def test_address(): assert f"postgres://bob:{made('e')}@db/{'x' * 40}" == "x"
def test_given(): assert os.environ["API_TOKEN"] == "x"
def test_difference(): assert os.environ["API_TOKEN"] == os.environ["API_TOKEN"][:-1]
def test_harmless():
    token = "run" + "ning"
    assert token == "x"
class Case(unittest.TestCase):
    def test_unittest(self): self.assertEqual([os.environ["API_TOKEN"] * 3], ["x" * 99])
"""
TOKEN = "Qv7envtoken0123456789abcdefghijklmnopqrstuvwxyz0123456789ABCDEFGHJ9"


def test_no_piece_of_a_secret_is_shown(project, tmp_path):
    project.write("test_it.py", TESTS)
    paths = [tmp_path / "out.md", tmp_path / "out.xml"]
    reports = ("--json", "--markdown", paths[0], "--junitxml", paths[1])
    result = project("test", "--tf", "2.8", f"--env=API_TOKEN={TOKEN}", *reports)
    assert result.verdicts == ["fail"] * 9
    paths += map(Path, result.json["releases"][0]["logs"])
    for shown in (result.stdout, *(path.read_text() for path in paths)):
        for piece in ("Zq8w", "kLp9", "Qv7env", "EFGH"):
            assert piece not in shown
        assert "'running' == 'x'" in shown.replace("&apos;", "'")


def test_run_masks_the_variables_of_a_failing_test_too(project):
    source = "def test_it():\n    password = '9pLk3Xw8qZ'[::-1]\n    assert password == 'x'"
    project.write("test_it.py", source)
    result = project.run("test_it.py", "--tf", "2.8")
    assert result.verdicts == ["fail"]
    assert "Zq8wX3" not in result.stdout and "'***' == 'x'" in result.stdout
