"""Telling which texts may be published, and writing a script without the others."""

import ast

import pytest

from tfrepro.features.reduce.edits.neutral import StandIns
from tfrepro.features.reduce.edits.privacy import Privacy
from tfrepro.worker.protocol import Traced


def redacted(source):
    return Privacy.of([source], {}, [], {}).redacted(source)


@pytest.mark.parametrize(
    "source",
    [
        "types = {'token_ids': 'int32'}  # One forward pass: slow\n",
        "rate = 1  # ...\n",
        "# It raises KeyError: 'val_accuracy'\n",
        "Tokenizer(oov_token='<unknown-word>')\n",
        "op = 'Conv2DBackpropFilterV2'\nprint('***', f'{op!r:>3}')\n",
    ],
)
def test_harmless_code_is_left_as_it_is(source):
    assert redacted(source) == source


@pytest.mark.parametrize(
    "source",
    [
        "password = 'hunter2abc'",
        "user, password = 'é', b'hunter2abc'",
        "password = ('hunter'  # Split.\n  '2abc')",
        "os.environ['HF_TOKEN'] = 'hunter2abc'",
        "os.getenv('API_KEY', 'hunter2abc')",
        "parser.add_argument('--password', default='hunter2abc')",
        "def connect(password='hunter2abc'): pass",
        "get(url, auth=('alice', 'hunter2abc'))",
        "get(url, headers={'X': 'Bearer hunter2abc'})",
        "get(f'https://alice:hunter2abc@localhost/{name}')",
        "connect('Server=db;Password=hunter2abc;')",
        "k = 'hunter2abc7q9Zx'",
        "'é'  # API_TOKEN=hunter2abc python train.py",
        "'''Run it with --password=hunter2abc.'''",
    ],
)
def test_a_secret_in_the_source_is_taken_out(source):
    assert "hunter" not in redacted(source)
    assert ast.parse(redacted(source))


def test_a_name_that_is_spelt_like_a_secret_stays():
    assert redacted("password = 'model'\nmodel.fit()\n") == "password = 'REDACTED'\nmodel.fit()\n"


@pytest.mark.parametrize(
    ("seen", "written"),
    [
        ("'adam'", "'adam'"),
        ("'x'", "'text'"),
        ("'runs/alice/last.weights.h5'", "'text.weights.h5'"),
        ("('a', 'b', 'a', '', None, True)", "('text', 'text2', 'text', '', None, True)"),
        ("[784, 10000, 0.001, 1e-07, 4096]", "[784, 10000, 0.001, 1e-07, 4096]"),
        ("[4821, 81234.5]", "[1, 1.0]"),
        ("numpy.ones((1347, 2))", "numpy.ones((1347, 2))"),
    ],
)
def test_only_what_the_source_holds_is_written_as_it_was_seen(seen, written):
    assert StandIns(ast.parse("f('adam', 'exports', 4096)")).for_code(seen) == written


def test_a_secret_that_was_cut_in_half_is_left_out():
    privacy = Privacy.of([], {"COLOUR": "quietheron"}, [], {})
    assert privacy.mask_detail("No such colour: quieth ...") == "No such colour: ..."


def test_an_error_keeps_its_own_words():
    files = {"db.yaml": b"shape: slowbadger\n", "README.md": b"Invalid"}
    arguments = ["--user=alice", "--out", "model.h5", "--password", "zq"]
    privacy = Privacy.of(["open('db.yaml')"], {"LEVEL": "2"}, arguments, files)
    assert privacy.mask("Invalid shape 2 in model.h5 of alice: slowbadger/zq") == (
        "Invalid shape 2 in model.h5 of ***: ***/***"
    )


def test_a_traced_text_is_masked_even_if_a_secret_inside_it_was_masked_first():
    privacy = Privacy.of(['api_key = "walnut-orchard"'], {}, [], {})
    privacy = privacy.with_trace([Traced(1, 0, "target", "'runs/alice-walnut-orchard'")])
    assert privacy.mask("no folder runs/alice-***") == "no folder ***"
