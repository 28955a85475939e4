"""`tfrepro bisect` on the stand-in releases, of which 2.9.2 is broken."""

import pytest

from tests.support.sandbox import BOOM

PRELUDE = """\
import sidekick, tensorflow
tf = tuple(map(int, tensorflow.__version__.split(".")))
side = float(sidekick.__version__)
"""


@pytest.fixture
def bisect(tfrepro):
    def bisect(source, *flags):
        return tfrepro("bisect", tfrepro.write("mine.py", PRELUDE + source), "--tf", "all", *flags)

    return bisect


def changes(result):
    return [
        (c["kind"], c["before"], c["after"], c["cause"] and " ".join(list(c["cause"].values())[:3]))
        for c in result.json["changes"]
    ]


def test_a_bug_that_comes_with_tensorflow_and_goes_with_another_package(bisect):
    result = bisect("assert tf < (2, 9, 1) or side >= 9.1", "--json")
    assert changes(result) == [
        ("appeared", "2.9.0", "2.9.1", "tensorflow 2.9.0 2.9.1"),
        ("fixed", "2.10.0", "2.10.1", "sidekick 9.0 9.1"),
    ]


def test_an_edge_behind_a_broken_release_is_a_range_in_a_report_to_paste(bisect):
    report = bisect("assert tf < (2, 9, 2), 'a|b'").stdout
    assert "Appeared after TensorFlow 2.9.1, by 2.9.3 (2.9.2 not judged)" in report
    assert "| sidekick | 4.2 | 6.2 | changed |" in report
    for part in ("3 of 3 trials", r"AssertionError: a\|b", PRELUDE, "tfrepro bisect "):
        assert part in report


def test_a_second_search_repeats_no_trial(bisect, tmp_path):
    source = f"open({str(tmp_path / 'runs')!r}, 'a').write('x')\nassert tf < (2, 11)"
    first, runs = bisect(source, "--json"), (tmp_path / "runs").read_text()
    assert bisect(source, "--json").json == first.json
    assert (tmp_path / "runs").read_text() == runs


def test_an_intermittent_bug_gets_more_trials_and_the_right_edge(bisect, tmp_path):
    source = f"""
f = open({str(tmp_path)!r} + "/" + tensorflow.__version__ + str(side), "a")
f.write("x"); f.flush()
assert tf < (2, 10, 1) or f.tell() % 2 == (tf == (2, 10, 1))
"""
    result = bisect(source, "--json")
    assert [change[:3] for change in changes(result)] == [("appeared", "2.10.0", "2.10.1")]
    assert "intermittent" in result.json["changes"][0]["note"]


@pytest.mark.parametrize(
    ("source", "statement"),
    [
        ("", "never failed"),
        ("assert False", "fails on every release"),
        ("raise KeyError if tf < (2, 10) else OSError", "different errors"),
        ("import latecomer", "add --with latecomer"),
    ],
)
def test_no_edge_is_invented(bisect, source, statement):
    result = bisect(source, "--json")
    assert (changes(result), result.status) == ([], 3 if "import" in source else 0)
    assert statement in result.json["summary"]


@pytest.mark.parametrize(
    ("source", "flags", "statement"),
    [("x = (", [], "syntax error"), ("", ["--with", "sidekick==99"], "cannot be resolved")],
)
def test_a_search_that_cannot_start_says_why(bisect, source, flags, statement):
    result = bisect(source, *flags)
    assert (result.status, result.stdout) == (2, "")
    assert statement in result.stderr


@pytest.mark.parametrize(
    ("forced", "failing", "expected"),
    [("1.0", "< 1.2", ("fixed", "1.1", "1.2")), ("10.2", "> 8.0", ("appeared", "8.0", "8.1"))],
)
def test_an_edge_between_a_variant_and_its_default_row_is_recorded(
    tfrepro, forced, failing, expected
):
    kind, before, after = expected
    settings = f"{BOOM}\nvariants = [{{name = 'v', with = ['sidekick=={forced}']}}]"
    body = f"import sidekick\nif float(sidekick.__version__) {failing}: raise ValueError('boom')"
    tfrepro.add("a_bug", body, settings)
    tfrepro.run("--tf", "2.8,2.9")
    result = tfrepro("bisect", "a-bug", "--tf", "2.8,2.9", "--json")
    assert changes(result) == [(kind, "2.8.1", "2.8.1", f"sidekick {before} {after}")]
    assert result.json["summary"].startswith("With the variant v: ")
    assert f"| sidekick {after} |" in (tfrepro.root / "results/README.md").read_text()


def test_kept_trials_are_of_one_content_of_the_data_files(tfrepro):
    source = "import pathlib\nassert str(tf) != pathlib.Path(__file__).with_name('bad').read_text()"
    path, found = tfrepro.write("mine/check.py", PRELUDE + source), []
    for bad in ("(0,)", "(2, 8, 1)"):
        tfrepro.write("mine/bad", bad)
        found.append(tfrepro("bisect", path, "--tf", "2.8", "--json").json["sweep"][0]["verdict"])
    assert found == ["pass", "fail"]


def test_kept_trials_are_of_one_content_of_a_file_outside_the_copy(tfrepro, tmp_path):
    path, found = tfrepro.write("mine.py", "import sys; int(open(sys.argv[1]).read())"), []
    for text in ("1", "one"):
        (data := tmp_path / "data").write_text(text)
        result = tfrepro("bisect", path, "--tf", "2.8", "--json", "--", data)
        found.append(result.json["sweep"][0]["verdict"])
    assert found == ["pass", "fail"]


@pytest.mark.parametrize("chosen", [["--all"], ["--tf", "2.8"]])
def test_kept_trials_go_with_their_environments(cold, tmp_path, chosen):
    path = cold.write("mine.py", f"open({str(tmp_path / 'runs')!r}, 'a').write('x')")
    for command in ("bisect", "bisect", "prune", "bisect"):
        cold(
            *(("envs", "prune", *chosen) if command == "prune" else (command, path, "--tf", "2.8"))
        )
    assert (tmp_path / "runs").read_text() == "xx"


def test_a_search_that_a_limit_cut_short_leaves_the_recorded_edges(tfrepro):
    tfrepro.add("a_bug", "import time; time.sleep(0.3)\nif minor == 11: raise ValueError('boom')")
    tfrepro("bisect", "a-bug", "--tf", "2.10,2.11")
    before = tfrepro.snapshot()
    assert any(path.parent.name == "edges" for path in before)
    tfrepro("bisect", "a-bug", "--tf", "2.10,2.11", "--timeout", "0.1")
    assert tfrepro.snapshot() == before


def test_it_names_what_it_has_not_tried_and_every_tries_it(tfrepro):
    path = tfrepro.write("mine.py", f"{PRELUDE}assert tf != (2, 10, 0)")
    quick = tfrepro("bisect", path, "--tf", "2.9,2.10", "--json")
    assert changes(quick) == []
    for words in ("(2.9.4, 2.10.1)", "(2.10.0; add --every)", "after 2.10.1 (2.11.0", "any Python"):
        assert words in quick.json["summary"]
    every = tfrepro("bisect", path, "--tf", "2.9,2.10", "--every", "--json")
    assert [change[:3] for change in changes(every)] == [
        ("appeared", "2.9.4", "2.10.0"),
        ("fixed", "2.10.0", "2.10.1"),
    ]
    assert "--every" not in every.json["summary"]


def test_every_tries_each_keras_3_between_two_releases_that_agree(cold, index):
    for version, day in [("3.0", "08-01"), ("3.1", "09-20"), ("3.2", "09-21"), ("3.3", "10-01")]:
        index.add("keras", version, f"2022-{day}")
    path = cold.write("mine.py", "import keras\nassert keras.__version__ != '3.1'")
    arguments = ("bisect", path, "--tf", "2.10,2.11", "--with", "keras", "--json")
    assert "Keras releases between theirs (3.1, 3.2;" in cold(*arguments).json["summary"]
    assert changes(cold(*arguments, "--every")) == [
        ("appeared", "2.11.0", "2.11.0", "keras 3.0 3.1"),
        ("fixed", "2.11.0", "2.11.0", "keras 3.1 3.2"),
    ]


def test_a_change_in_what_is_printed_is_traced_to_its_package(bisect):
    source = "import sys\nprint(sys.argv[1], side >= 9.1)"
    result = bisect(source, "--compare", "output", "--json", "--", "new")
    assert changes(result) == [("appeared", "2.10.0", "2.10.1", "sidekick 9.0 9.1")]
    assert result.json["changes"][0]["diff"].endswith("-new False\n+new True")
    assert result.json["summary"].startswith("The output changed between")


def test_a_change_is_found_beside_output_that_varies(bisect, tmp_path):
    source = f"""
counter = open({str(tmp_path)!r} + "/" + tensorflow.__version__ + str(side), "a")
counter.write("x")
print(counter.tell() % 3)
print(0.0 if tf < (2, 11) else 0.1 + counter.tell() % 3)
"""
    result = bisect(source, "--compare", "output", "--json", "--tf", "2.10,2.11")
    assert [change[:3] for change in changes(result)] == [("appeared", "2.10.1", "2.11.0")]
    assert result.json["changes"][0]["diff"].endswith(" 0..2\n-0.0\n+0.1..2.1")
    assert "varies from run to run" in result.json["summary"]
