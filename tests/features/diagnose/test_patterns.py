"""Rewriting a pattern for a cleaned log. test_browser.py runs the portable ones in a browser."""

import re
import sys

import pytest
from hypothesis import assume, given, seed
from hypothesis import strategies as st

from tfrepro.features.diagnose.matching import match_lines
from tfrepro.features.diagnose.rules import Rule
from tfrepro.features.diagnose.sources.patterns import LONGEST_RUN, for_browser, for_python
from tfrepro.features.diagnose.windows import windows

PORTABLE = [
    *(r"\Aab\Z", r"^b$", r"\bab\b", r"a\Bb", r"a{,2}b", r"a{2,}?b", r"a{b}", r"]\'\"\-"),
    *(r"\w+ \w", r"[\w.]!", r"\W\W", r"\d!", r"\D!", r"^.😀.$", r"\é!", r"\x61\u0062"),
    *(
        r"(?<!a)b(?=c)",
        r"(?:a|b\s?)+?c",
        r"(?:x.*)?(\w+) \1",
        r"a\nb",
        r"\{+b",
        r"a\}*b",
        r"\*+|b",
        r"\(?ab|nothing",
    ),
]
PYTHON_ONLY = [
    *(r"(?P<word>\w+) (?P=word)", r"(?i)été \d", r"a(?i:b[c-d])e", r"(?s)a.b", r"(?s)(a.)+b"),
    *("(?x) a x * \\s b  # [a comment\n \\Z # ]", r"(?x: a b )c", r"ax(?#note)?b", r"[]a]'"),
    *(r"[^\W\d]+!", r"\N{GRINNING FACE}", r"\U0001F600", r"\141b", r"(?=a)?b"),
    *(r"(a)?b\1", r"(?:(a)|c)b\1", r"(a)?(?(1)b|c)", r"[\1b]"),
    *[r"(?>a+)b", r"\w++$"] * (sys.version_info >= (3, 11)),
]
TEXTS = [
    *("né né", "a b", "ÉTÉ 7", "aBDe", "ABDe", "a\nb", "ab", "a\nb\nc", "aab", "a{b}"),
    *("]'\"-", "é!", "7!", "\u0667!", "bc", "abc", "😀😀😀", "cab", "aba"),
]

atoms = st.sampled_from(
    ["a", "b", "B", " ", ".", r"\.", r"\s", r"\S", r"\w", r"\W", "[^a]", "[a-c ]"]
)
bodies = st.recursive(
    atoms | st.builds("{}{}".format, atoms, st.sampled_from(["*", "+", "+?", "?"])),
    lambda inner: st.one_of(
        st.builds("{}{}".format, inner, inner),
        st.builds("({}|{})".format, inner, inner),
        st.builds("(?:{})?".format, inner),
        st.builds("(?i:{})".format, inner),
    ),
    max_leaves=5,
)


def lines_found(pattern, log):
    """Return the line on which `diagnose` finds the pattern, in a list that may be empty."""
    rewritten = for_python(pattern)
    line = (
        "messages" if rewritten.spans_wraps else "messages by line",
        "matches",
        rewritten.source,
        True,
    )
    best = {}
    for window in windows([log]):
        match_lines(window, [Rule("r", "r", [], line=line, needles=[rewritten.needles])], best)
    return [match.line for match in best.values()]


@pytest.mark.parametrize("pattern", PORTABLE + PYTHON_ONLY)
def test_whatever_python_matches_is_found_in_a_log(pattern):
    """Any spelling that Python accepts works in the terminal."""
    texts = [text for text in TEXTS if re.search(pattern, text, re.MULTILINE)]
    assert texts
    assert [text for text in texts if not lines_found(pattern, text)] == []


@pytest.mark.parametrize("pattern", PYTHON_ONLY)
def test_what_a_browser_might_read_differently_is_refused(pattern):
    """The site must not break, nor give another answer than the terminal."""
    assert for_browser(pattern) is None


@pytest.mark.parametrize(
    ("pattern", "log", "lines"),
    [
        (r"\Aboom\Z", "first\nValueError: boom\nlast", [2]),
        (r"^boom", "kaboom", []),
        (r"(?i)big BOOM", "first\nBig\nbo\nom", [2]),
        (r"code \d{3}!", "code 4\n04!", [1]),
        (r"big(?=boom)", "bigbo\nom", [1]),
        (r"code\d+", "code\nnext", []),
        (r"(a\tb)+", "first\na\tb", [2]),
        (r"\bKeyError\b", "错误KeyError", [1]),
    ],
)
def test_anchors_and_wraps_have_their_meaning_for_a_log(pattern, log, lines):
    """A message may follow its type and span lines, but a wrap is not a character of it."""
    assert lines_found(pattern, log) == lines


@seed(0)
@given(bodies, st.sampled_from(["", "{2}"]), st.text("abAB. é", max_size=8))
def test_on_one_line_a_rewritten_pattern_matches_what_the_original_does(body, repeat, text):
    """Rewriting neither gains nor loses a match."""
    pattern = f"(?:{body}){repeat}"
    assert re.findall(for_python(pattern).source, text) == re.findall(pattern, text)


@seed(0)
@given(st.data(), bodies)
def test_a_match_survives_a_wrap_anywhere(data, body):
    """The wrap falls in a word, or takes the place of a space."""
    text = data.draw(st.from_regex(f"x{body}x", fullmatch=True, alphabet="abAB. x"))
    assume(len(text) < 12 and "  " not in text)
    at = data.draw(st.integers(1, len(text) - 1))
    assert lines_found(f"x{body}x", f"{text[:at]}\n{text[at:]}")


@pytest.mark.parametrize("gap", [r"(?:.|\n)*", r"(?:.*\n)*", r"[\s\S]*", r"(?s:.*)"])
def test_a_pattern_of_many_lines_gains_no_ambiguity_from_wraps(gap):
    """If a wrap could match in two ways, the second search would never end."""
    lines = "a b\n" * 100
    assert lines_found(f"start{gap}end", f"start{lines}end")
    assert not lines_found(f"start{gap}end", f"end start{lines}")


@pytest.mark.parametrize("pattern", ["a.*z", "ab+z", "ab{2,}z", "a(b)*z", "(?x) a # [\n b* z # ]"])
def test_no_repeat_runs_the_length_of_an_enormous_line(pattern):
    """Otherwise a failed search would take quadratic time."""
    assert lines_found(pattern, f"a{'b' * LONGEST_RUN}z")
    assert not lines_found(pattern, f"a{'b' * (LONGEST_RUN + 1)}z")
