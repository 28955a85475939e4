"""One log, in each of the forms that it reaches `diagnose` in."""

import gzip
import html
import json
import subprocess
import sys
from xml.sax.saxutils import quoteattr

import pytest

import tfrepro
from tests.features.diagnose.cases import UNTRACKED, read
from tfrepro.errors import InputError
from tfrepro.features.diagnose import reading

LOG = read("untracked-2.8")
# An XML file must escape its brackets and may escape its quotes.
HUB = (
    "Only instances of `keras.Layer` can be added to a Sequential model. Received:"
    " <tensorflow_hub.keras_layer.KerasLayer object at 0x7f00aa11bb22> (of type <class 'a'>)"
)
SUITE = '<?xml version="1.0"?>\n<testsuite name="a"><testcase name="b">{}</testcase></testsuite>'


@pytest.fixture
def text_of(tmp_path):
    def text_of(data, name="log"):
        (tmp_path / name).write_bytes(data if isinstance(data, bytes) else data.encode())
        return "".join(reading.unpack(reading.read_log(str(tmp_path / name))))

    return text_of


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_gzipped_log_is_known_by_its_content(text_of, encoding):
    assert text_of(gzip.compress(LOG.encode(encoding))) == LOG


def test_a_gzipped_log_can_be_piped_in(processes):
    command = [sys.executable, "-m", "tfrepro", "diagnose", "--json"]
    piped = subprocess.run(
        command, input=gzip.compress(LOG.encode()), capture_output=True, check=True
    )
    assert {match["repro"] for match in json.loads(piped.stdout)["matches"]} == set(UNTRACKED)


def test_a_gzip_file_that_is_cut_short_is_read_as_far_as_it_goes(text_of, caplog):
    assert text_of(gzip.compress(LOG.encode())[:-8]) == LOG
    assert "cut short" in caplog.text


def test_a_damaged_gzip_file_is_refused(text_of):
    with pytest.raises(InputError, match="damaged gzip file"):
        text_of(gzip.compress(LOG.encode())[:10] + b"\xff" * 99)


def test_the_junit_file_that_pytest_writes_gives_its_failures(diagnose, tmp_path, processes):
    (tmp_path / "test_a.py").write_text(f"def test_a():\n    raise ValueError({HUB!r})\n")
    command = [sys.executable, "-m", "pytest", "--junitxml=out.xml", "-p", "no:tfrepro"]
    assert subprocess.run(command, cwd=tmp_path, capture_output=True, check=False).returncode == 1
    found = diagnose("".join(reading.unpack(reading.read_log(f"{tmp_path}/out.xml"))))
    assert [(match.repro, match.confidence) for match in found.matches] == [
        ("hub-layer-rejected-by-sequential", "likely")
    ]
    assert found.unmatched == ()


@pytest.mark.parametrize(
    "case",
    [
        f'<failure message="short">ValueError: {html.escape(HUB)}</failure>',
        f"<error><![CDATA[ValueError: {HUB}]]></error>",
        f'<failure type="ValueError" message={quoteattr(HUB)}/>',
        f"<system-err>ValueError: {html.escape(HUB)}</system-err>",
    ],
)
@pytest.mark.parametrize("chunk", [reading.CHUNK, 70])
def test_a_junit_file_is_read_wherever_it_keeps_the_error(text_of, monkeypatch, case, chunk):
    monkeypatch.setattr(reading, "CHUNK", chunk)
    assert text_of(SUITE.format(case)).strip() == f"ValueError: {HUB}"


def test_a_junit_file_may_be_cut_short_and_hold_colour_codes(text_of):
    whole = SUITE.format(f"<failure>\x1b[31mValueError: {html.escape(HUB)}</failure>")
    assert HUB in text_of(whole[: whole.index("</failure>")])


def test_a_log_that_only_mentions_markup_keeps_it(text_of):
    log = f"wrote <testsuite name='a'>\nValueError: {HUB}"
    assert text_of(log) == log


@pytest.mark.parametrize(
    "data",
    [
        {"text/plain": ["ValueError: ", HUB], "text/html": "<b>another</b>"},
        {"text/plain": "<IPython.core.display.Markdown object>", "text/markdown": HUB},
        {"text/plain": "<IPython.core.display.HTML object>", "text/html": [html.escape(HUB)]},
        {"text/html": f"<pre><span>ValueError</span>: {html.escape(HUB)}</pre>"},
    ],
)
def test_what_a_notebook_displays_is_read_once(text_of, data):
    cell = {"cell_type": "code", "source": "", "outputs": [{"data": data}]}
    assert text_of(json.dumps({"cells": [cell]}), "a.ipynb").count(HUB) == 1


CELL = {"cell_type": "code", "source": "", "outputs": [{"text": LOG.splitlines(keepends=True)}]}
PACKED = {
    "notebook": json.dumps({"cells": [CELL]}, indent=1),
    "colab": "\ufeff" + json.dumps({"nbformat": 4, "metadata": {"a": "b" * 9000}, "cells": [CELL]}),
    "junit": SUITE.format(f"<failure>{html.escape(LOG)}</failure>"),
}


@pytest.mark.parametrize("form", PACKED)
def test_the_function_unpacks_text_as_the_command_does_a_file(form, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    expected = [(match.repro, match.quote) for match in tfrepro.diagnose(LOG).matches]
    assert expected
    for text in (PACKED[form], PACKED[form].splitlines(keepends=True)):
        assert [(match.repro, match.quote) for match in tfrepro.diagnose(text).matches] == expected


def test_a_notebook_can_be_piped_in(real):
    found = real("diagnose", "-", "--json", stdin=PACKED["notebook"]).json
    assert {match["repro"] for match in found["matches"]} == set(UNTRACKED)


def test_a_notebook_that_is_cut_short_is_refused(text_of):
    with pytest.raises(InputError, match="not a notebook"):
        text_of(PACKED["notebook"][:-40])


def test_a_log_of_json_lines_is_no_notebook(text_of):
    log = '{"metadata": {}, "message": "ValueError: a"}\n{"cells": 3}\n'
    assert text_of(log) == log
