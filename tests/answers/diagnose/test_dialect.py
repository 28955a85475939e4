import re
import sys

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from tfrepro.answers.diagnose import dialect
from tfrepro.answers.diagnose.dialect import WRAP, Unportable, translate

# Spellings that JavaScript refuses, or reads differently.
PATTERNS = [
    r"(?P<word>\w+) (?P=word)",
    r"(?i)été \d",
    r"a(?i:b[c-d])e",
    r"(?s)a.b",
    r"(?x) a \s b  # a comment",
    r"\Aab\Z",
    r"^b$",
    r"a{,2}b",
    r"a{b}",
    r"[]a]\'\"\-",
    r"[^\W\d]+!",
    r"(?<!a)b(?=c)",
    r"a(?#note)b",
    r"\N{GRINNING FACE}.\U0001F600",
    r"\bab\b",
    r"(?:a|b\s?)+?c",
]
TEXTS = [
    *("né né", "a b", "ÉTÉ 7", "aBDe", "ABDe", "a\nb", "ab", "a\nb\nc", "aab", "a{b}"),
    *("]'\"-", "é!", "7!", "bc", "abc", "😀😀😀", "cab", ""),
]

atoms = st.sampled_from(
    ["a", "b", "B", " ", ".", r"\.", r"\s", r"\S", r"\w", r"\W", "[^a]", "[a-c ]"]
)
bodies = st.recursive(
    atoms | st.builds("{}{}".format, atoms, st.sampled_from(["*", "+", "+?"])),
    lambda inner: st.one_of(
        st.builds("{}{}".format, inner, inner),
        st.builds("({}|{})".format, inner, inner),
        st.builds("(?:{}){}".format, inner, st.sampled_from(["?", "{2}"])),
        st.builds("(?i:{})".format, inner),
    ),
    max_leaves=5,
)
lines = st.text("abAB. é", max_size=8)


def span(pattern, text, flags):
    found = re.search(pattern, text, flags)
    return found and found.span()


@pytest.mark.parametrize("pattern", PATTERNS)
def test_a_translation_matches_what_python_does(pattern):
    wanted = [span(pattern, text, re.MULTILINE) for text in TEXTS]
    assert any(wanted)
    assert [span(translate(pattern), text, re.ASCII) for text in TEXTS] == wanted


@given(bodies, lines)
def test_so_does_that_of_any_pattern(pattern, text):
    assert span(translate(pattern), text, re.ASCII) == span(pattern, text, re.MULTILINE)


@given(st.data(), bodies)
def test_a_match_survives_a_wrap_anywhere_and_holds_a_needle(data, pattern):
    text = data.draw(st.from_regex(f"x{pattern}x", fullmatch=True, alphabet="abAB. x"))
    assume(len(text) < 12 and "  " not in text)
    at = data.draw(st.integers(1, len(text) - 1))
    wrapped = text[:at].removesuffix(" ") + WRAP + text[at:].removeprefix(" ")
    assert re.search(translate(f"x{pattern}x", wrapped=True), wrapped, re.ASCII)
    assert any(needle in text.replace(" ", "").lower() for needle in dialect.needles(pattern))


@pytest.mark.parametrize(
    "pattern",
    [
        r"(a)?b\1",
        r"(a)(?(1)b|c)",
        r"(?i)(a)\1",
        *[r"(?>a)b", r"a++b"] * (sys.version_info >= (3, 11)),
    ],
)
def test_what_javascript_cannot_do_is_refused(pattern):
    with pytest.raises(Unportable):
        translate(pattern)


@pytest.mark.parametrize("gap", [r"(?:.|\n)*", r"(?:.*\n)*", r"[\s\S]*", r"(?s:.*)"])
def test_a_pattern_of_many_lines_gains_no_ambiguity_from_wraps(gap):
    """If a wrap could match in two ways, the second search would never end."""
    pattern, lines = translate(f"start{gap}end", wrapped=True), f"a b{WRAP}" * 100
    assert re.search(pattern, f"start{lines}end")
    assert not re.search(pattern, f"start{lines}")
