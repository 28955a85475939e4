"""A package comes from where the project says. The usual index has a stranger's `latecomer`."""

import base64
import hashlib
import json
import subprocess

import pytest

from tests.support.index import Index, wheel

MINE = "MINE = True"
CHECK = "import latecomer\ndef test_it(): assert latecomer.MINE"
PROJECT = "[project]\nname = 'app'\nversion = '1'\ndependencies = ['latecomer']\n"
UV_PROJECT = f"{PROJECT}[tool.uv]\npackage = false\n"
POETRY = "[tool.poetry]\npackage-mode = false\n"
PASSWORD = "made-up-password"


@pytest.fixture
def private():
    """A company's index, whose `latecomer` has a lower version than the stranger's, and no date."""
    index = Index()
    index.projects.clear()
    index.add("latecomer", "0.5", "2024-01-01", source=MINE, requires=["bystander"])
    index.add("middleman", "1.0", "2024-01-01", requires=["latecomer"])
    for files in index.projects.values():
        del files[0]["upload-time"]
    yield index
    index.close()


def write_package(project, folder, name="latecomer", source=MINE, more=""):
    project.write(f"{folder}/pyproject.toml", f"[project]\nname='{name}'\nversion='0.1'\n{more}")
    project.write(f"{folder}/src/{name}/__init__.py", source)


def write_wheel(project, folder):
    filename, data = wheel("latecomer", "0.5", "latecomer", MINE)
    return project.write(f"{folder}/{filename}", data)


def commit(folder):
    git = ["git", "-C", folder, "-c", "user.name=a", "-c", "user.email=a@example.org"]
    for words in (["init", "-qb", "main"], ["add", "."], ["commit", "-qm", "Change it"]):
        subprocess.run([*git, *words], check=True)
    return subprocess.check_output([*git, "rev-parse", "HEAD"], text=True).strip()


def run_tests(project, index, *more, cwd=None):
    """Test on one release, and check that the stranger's package was never even looked up."""
    index.requests.clear()
    before = project.snapshot()
    result = project("test", "--tf", "2.8", "--json", *more, cwd=cwd)
    assert not [path for path in index.requests if "latecomer" in path]
    assert project.snapshot() == before
    return result


FROM_AN_INDEX = {
    "extra index": {"requirements.txt": "--extra-index-url INDEX\nlatecomer"},
    "needed by another": {"requirements.txt": "--extra-index-url INDEX\nmiddleman"},
    "only index": {"requirements.txt": "-i INDEX\nmiddleman"},
    "uv": {
        "pyproject.toml": f"{UV_PROJECT}sources.latecomer.index = 'corp'\n"
        "index = [{name = 'corp', url = 'INDEX', explicit = true}]"
    },
    "poetry": {
        "pyproject.toml": f"{POETRY}dependencies.latecomer = {{version = '*', source = 'corp'}}\n"
        "source = [{name = 'corp', url = 'INDEX', priority = 'explicit'}]"
    },
    "poetry's lock alone": {
        "pyproject.toml": f"{POETRY}dependencies.middleman = '*'",
        "poetry.lock": "".join(
            f"[[package]]\nname = '{name}'\nversion = '{version}'\n"
            "source = {type = 'legacy', url = 'INDEX', reference = 'corp'}\n"
            for name, version in (("middleman", "1.0"), ("latecomer", "0.5"), ("unused", "1"))
        ),
    },
    "pdm's own settings": {
        "pyproject.toml": f"{PROJECT}[tool.pdm]\ndistribution = false",
        "pdm.toml": "[pypi.corp]\nurl = 'INDEX'",
    },
    "uv's settings above the project": {
        "../uv.toml": "extra-index-url = ['INDEX']",
        "requirements.txt": "latecomer",
    },
    "conda's file around the requirements": {
        "environment.yml": "dependencies: [{pip: [--extra-index-url INDEX, -r requirements.txt]}]",
        "requirements.txt": "latecomer",
    },
    "the file for development": {
        "requirements-dev.txt": "--extra-index-url INDEX\n-r requirements.txt",
        "requirements-test.txt": "",
        "requirements.txt": "latecomer",
    },
    "pipenv": {"Pipfile": "[[source]]\nname = 'corp'\nurl = 'INDEX'\n[packages]\nlatecomer = '*'"},
}


@pytest.mark.parametrize("files", FROM_AN_INDEX.values(), ids=FROM_AN_INDEX)
def test_a_private_index_is_used(project, index_with_pytest, private, files):
    for name, text in files.items():
        project.write(name, text.replace("INDEX", f"{private.address}/simple"))
    project.write("test_it.py", CHECK)
    result = run_tests(project, index_with_pytest)
    assert (result.status, result.verdicts) == (0, ["pass"]), result.stdout


LISTED = {"requirements.txt": "latecomer", "requirements-test.txt": ""}
IN_A_LIST_THAT_IS_NOT_INSTALLED = {
    "conda": LISTED | {"environment.yml": "dependencies: [{pip: [-e ./lib, -r requirements.txt]}]"},
    "development": LISTED | {"requirements-dev.txt": "-e ./lib\nnot-on-any-index"},
    "only a build tells the name": LISTED | {"requirements-lint.txt": "./old\nnot a requirement"},
    "pdm": {
        "pyproject.toml": f"{PROJECT}[tool.pdm]\ndistribution = false\n"
        "dev-dependencies.test = ['pytest']\n"
        "dev-dependencies.dev = ['-e latecomer @ file:///${PROJECT_ROOT}/lib']"
    },
}


@pytest.mark.parametrize(
    "files", IN_A_LIST_THAT_IS_NOT_INSTALLED.values(), ids=IN_A_LIST_THAT_IS_NOT_INSTALLED
)
def test_a_path_holds_wherever_it_is_declared(project, index_with_pytest, files):
    write_package(project, "lib")
    project.write("old/setup.py", "import setuptools\nsetuptools.setup(name='latecomer')")
    project.write("old/latecomer.py", MINE)
    for name, text in files.items():
        project.write(name, text)
    project.write("test_it.py", CHECK)
    result = run_tests(project, index_with_pytest)
    assert (result.status, result.verdicts) == (0, ["pass"]), result.stdout


def test_a_place_that_may_hold_any_package_is_refused(project, index_with_pytest):
    for name, text in (LISTED | {"requirements-dev.txt": "-e ../missing"}).items():
        project.write(name, text)
    project.write("test_it.py", "def test_it(): pass")
    result = run_tests(project, index_with_pytest)
    assert result.status == 3
    assert "not known which package" in result.json["releases"][0]["problem"]
    assert project("test", "--tf", "2.8", "-r", "requirements-test.txt").status == 0


def test_this_machine_s_extra_index_is_asked_first_even_after_a_run_without_it(
    project, index_with_pytest, private
):
    project.write("requirements.txt", "latecomer")
    project.write("test_it.py", CHECK)
    assert project("test", "--tf", "2.8", "--json").verdicts == ["fail"]
    project.env["PIP_EXTRA_INDEX_URL"] = f"{private.address}/simple"
    assert run_tests(project, index_with_pytest).verdicts == ["pass"]
    project.write("mine.py", "import latecomer\nassert latecomer.MINE")
    assert project.run("mine.py", "--tf", "2.8", "--with", "latecomer").verdicts == ["pass"]


def test_locked_versions_hold_where_they_can_and_each_move_is_reported(project):
    locked = {"clingy": "1.0", "sidekick": "3.0", "bystander": "10.2", "not-needed": "1"}
    entries = (f"[[package]]\nname = '{name}'\nversion = '{v}'\n" for name, v in locked.items())
    project.write("pdm.lock", "".join(entries))
    project.write("requirements.txt", "clingy<2")
    project.write("test_it.py", "def test_it(): pass")
    [release] = project("test", "--tf", "2.8", "--json").json["releases"]
    assert release["packages"]["bystander"] == "10.2", "though it is younger than the release"
    assert [(each["asked"], each["version"]) for each in release["moved"]] == [
        ("sidekick==3.0", "2.2")
    ]


def test_a_mistyped_index_does_not_give_way_to_the_usual_one(project, private):
    project.write("requirements.txt", f"--extra-index-url {private.address}/simpel\nlatecomer")
    project.write("test_it.py", "def test_it(): pass")
    result = project("test", "--tf", "2.8")
    assert (result.status, "answers 404 itself" in result.stdout) == (3, True)


def test_a_mistyped_address_does_not_show_its_password(project):
    project.write("requirements.txt", f"latecomer http://bob:{PASSWORD}@127.0.0.1/a.whl")
    result = project("test", "--tf", "2.8")
    assert (result.status, PASSWORD in result.stderr) == (2, False)


def test_a_forced_version_comes_from_the_package_s_own_index(project, index_with_pytest, private):
    text = FROM_AN_INDEX["uv"]["pyproject.toml"]
    project.write("pyproject.toml", text.replace("INDEX", f"{private.address}/simple"))
    project.write("test_it.py", CHECK)
    assert run_tests(project, index_with_pytest, "--with", "latecomer<2").verdicts == ["pass"]


def test_a_private_index_gets_its_login_and_nothing_shows_it(project, index_with_pytest, private):
    address = private.address.replace("//", "//bob:${CORP_PASSWORD}@")
    project.write("requirements.txt", f"--extra-index-url {address}/simple\nlatecomer")
    project.write("test_it.py", CHECK)
    assert "CORP_PASSWORD is not set" in project("test", "--tf", "2.8").stderr

    project.env["CORP_PASSWORD"] = PASSWORD
    assert run_tests(project, index_with_pytest).verdicts == ["pass"]
    login = f"Basic {base64.b64encode(f'bob:{PASSWORD}'.encode()).decode()}"
    assert private.logins == {login}
    assert login not in index_with_pytest.logins
    for folder in ("locks", "fits", "logs", "sources"):
        stored = [path for path in (project.cache / folder).rglob("*") if path.is_file()]
        assert not [path for path in stored if PASSWORD.encode() in path.read_bytes()]

    private.requests.clear()
    assert run_tests(project, index_with_pytest).verdicts == ["pass"]
    assert not private.requests, "a second run needs no index"


@pytest.mark.parametrize(
    "requirements",
    [
        "--extra-index-url http://bob:PASSWORD@CLOSED/simple\nlatecomer",
        "--no-index\n--find-links wheels\nlatecomer",
        "--no-index\nlatecomer",
        "latecomer @ git+http://bob:PASSWORD@CLOSED/latecomer.git",
        "http://CLOSED/latecomer-1.0-py3-none-any.whl?token=PASSWORD",
        "latecomer @ file:///no/such/folder",
    ],
)
def test_a_source_that_fails_is_not_replaced(
    project, index_with_pytest, private, tmp_path, requirements
):
    private.interfere = lambda path: 401
    closed = private.address.removeprefix("http://")
    text = requirements.replace("CLOSED", closed).replace("PASSWORD", PASSWORD)
    project.write("requirements.txt", text)
    project.write("test_it.py", "import latecomer\ndef test_it(): pass")
    reports = [tmp_path / "out.md", tmp_path / "out.xml"]
    result = run_tests(
        project, index_with_pytest, "--markdown", reports[0], "--junitxml", reports[1]
    )
    assert result.status in (2, 3)
    assert result.json["releases"][0]["problem"]
    for shown in (result.stdout, result.stderr, *(report.read_text() for report in reports)):
        assert PASSWORD not in shown


def test_a_folder_of_wheels_wins_over_a_higher_public_version(project, index_with_pytest):
    write_wheel(project, "wheels")
    project.write("requirements.txt", "-f wheels\nlatecomer")
    project.write("test_it.py", CHECK)
    assert run_tests(project, index_with_pytest).verdicts == ["pass"]


def test_a_workspace_member_is_built_again_after_an_edit(project, index_with_pytest):
    workspace = "sources.inner.workspace = true\nworkspace.members = ['packages/*']"
    project.write("pyproject.toml", UV_PROJECT.replace("latecomer", "inner") + workspace)
    write_package(project, "packages/inner", "inner", more="dependencies = ['latecomer>=5']")
    write_package(project, "packages/latecomer")
    write_package(project, "packages/unneeded", "unneeded", more="dependencies = 'broken'")
    project.write("packages/inner/test_it.py", CHECK)
    assert run_tests(project, index_with_pytest).verdicts == ["pass"]

    project.write("packages/latecomer/src/latecomer/__init__.py", "MINE = False")
    inside = project.root / "packages/inner"
    assert run_tests(project, index_with_pytest, cwd=inside).verdicts == ["fail"]
    assert "comes from" in project("test", "--tf", "2.8", "--with", "latecomer==1.0").stderr


def test_a_branch_is_followed_and_a_lock_holds_its_commit(project, index_with_pytest, tmp_path):
    repository = tmp_path / "repository"
    write_package(project, repository / "lib")
    first = commit(repository)
    source = f"git = '{repository.as_uri()}', branch = 'main', subdirectory = 'lib'"
    project.write("pyproject.toml", f"{UV_PROJECT}sources.latecomer = {{{source}}}")
    project.write("test_it.py", CHECK)
    assert run_tests(project, index_with_pytest).verdicts == ["pass"]

    write_package(project, repository / "lib", source="MINE = False")
    commit(repository)
    assert run_tests(project, index_with_pytest).verdicts == ["fail"]

    locked = f"{repository.as_uri()}?subdirectory=lib&branch=main#{first}"
    project.write("uv.lock", f"[[package]]\nname = 'latecomer'\nsource.git = '{locked}'")
    assert run_tests(project, index_with_pytest).verdicts == ["pass"]


def test_a_pylock_without_indexes_is_held_to_its_files(project, index_with_pytest, private):
    def entry(index, name, version):
        filename = f"{name}-{version}-py3-none-any.whl"
        sha256 = hashlib.sha256(index.wheels[filename]).hexdigest()
        file = f"url = '{index.address}/files/{filename}', hashes.sha256 = '{sha256}'"
        return f"[[packages]]\nname = '{name}'\nversion = '{version}'\nwheels = [{{{file}}}]\n"

    entries = entry(private, "latecomer", "0.5") + entry(index_with_pytest, "bystander", "1.0")
    project.write("pylock.toml", entries)
    project.write("test_it.py", CHECK)
    result = project("test", "--tf", "2.8", "--json")
    assert result.verdicts == ["pass"], result.stdout
    assert result.json["releases"][0]["packages"]["bystander"] == "1.0"


def test_the_project_s_namesake_is_not_installed_for_its_plugin(project, index_with_pytest):
    index_with_pytest.add("plugin", "1.0", "2022-01-01", requires=["latecomer"])
    write_package(project, ".", more="dependencies = ['plugin']")
    project.write("test_it.py", CHECK)
    assert run_tests(project, index_with_pytest).verdicts == ["pass"]


def test_a_build_sees_only_the_variables_that_a_test_does(project, index_with_pytest):
    setup = "import os\nraise RuntimeError(' '.join(map(os.getenv, ['A', 'B', 'C_TOKEN'], '---')))"
    project.write("setup.py", setup)
    project.write("test_it.py", "def test_it(): pass")
    project.env["A"] = "of the shell"
    result = run_tests(project, index_with_pytest, "--env=B=given", f"--env=C_TOKEN={PASSWORD}")
    assert result.json["notices"][0].endswith("RuntimeError: - given ***")


def test_the_user_s_uv_settings_do_not_choose_versions(project, tmp_path):
    project.env["UV_CONFIG_FILE"] = str(project.write("../uv.toml", "resolution = 'lowest'"))
    project.write("requirements.txt", "brittle!=0.1")
    project.write("test_it.py", "def test_it(): pass")
    result = project("test", "--tf", "2.8", "--json")
    assert result.json["releases"][0]["packages"]["brittle"] == "2.0"


def test_a_script_s_sources_are_used(project, index_with_pytest, private):
    simple, check = f"{private.address}/simple", "import latecomer\nassert latecomer.MINE\n"
    block = "# /// script\n# dependencies = ['latecomer']\n# tool.uv.sources.latecomer.path = 'lib'"
    write_package(project, "lib")
    project.write("with_block.py", f"{block}\n# ///\n{check}")
    project.write("plain.py", check)
    project.write("listed.txt", f"./{write_wheel(project, 'wheels').relative_to(project.root)}")
    project.write("pasted.md", f"```sh\npip install -i {simple} latecomer\n```\n```py\n{check}```")
    index_with_pytest.requests.clear()
    for arguments in (["with_block.py"], ["plain.py", "-r", "listed.txt"], ["pasted.md"]):
        result = project.run(*arguments, "--tf", "2.8")
        assert result.verdicts == ["pass"], json.dumps(result.cells)
    assert not [path for path in index_with_pytest.requests if "latecomer" in path]
