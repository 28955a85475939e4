"""Masking the secrets in a log, or in what a script printed.

Beyond what `masking.mask` knows, a log gives secrets away by the name that stands before them, as
in `WANDB_API_KEY=...`, and it may wrap them from one line to the next. These rules are not for
source code or for tfrepro's own messages, where what follows such a name is seldom its value.

A line may be megabytes long, so no pattern may read an unbounded stretch from many starts.
"""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Literal

from tfrepro import masking
from tfrepro.masking import MASK, Span

# How sure a name is to stand for a secret: `api_key` is, whereas `token` may be a word of a text.
Certainty = Literal["sure", "possible", "no"]

_BREAK = r"(?:\r\n?|\n) {0,40}"
# A log may hold JSON within JSON, or HTML.
_QUOTE = r"""(?:\\{0,3}["']|&quot;|&#(?:34|39|x27);)"""
_NAME_BEFORE_A_VALUE = re.compile(
    rf"(?<![\w-])(?P<name>[\w-]{{1,80}}(?:{_BREAK}[\w-]{{1,20}})?)"
    rf"{_QUOTE}?\]? {{0,8}}(?P<sign>[:=])(?![:=]) {{0,8}}(?P<wrap>{_BREAK})?"
)
# As a shell shows a command, or as Python shows a list of its words.
_FLAG_BEFORE_A_VALUE = re.compile(
    rf"(?<![\w-])(?P<name>--[\w-]{{1,80}})(?P<sign>{_QUOTE},| |(?=[\r\n]))"
    rf" {{0,8}}(?P<wrap>{_BREAK})?(?!{_QUOTE}?-)"
)
# After a quote that closes a text, as in `input("Password: ")`, there is no value.
_OPENING_QUOTE = re.compile(rf"[bru]?({_QUOTE})(?![\s),])")
_SCHEME = re.compile(rf"(?:bearer|basic|token)(?: {{1,8}}|{_BREAK})", re.IGNORECASE)
_BARE_VALUE = re.compile(rf"(?![<{{\[(])(?:(?!{_QUOTE}|\\[nr]|[&;,][\w;-]{{1,40}}=)\S)+")
_BEARER_TOKEN = re.compile(rf"\bBearer(?: |{_BREAK})([\w+/=.~-]+)")
# This much of a value is enough to judge it.
_SAMPLE_LENGTH = 200

_SURE_NAME = re.compile(
    r".*(passw(or)?d|passphrase|secret|authorization)|(.*_)?(pw|pwd)"
    r"|.*(api|access|auth|private|secret|account|licen[cs]e)_?key"
    r"|.*(api|access|auth|private|secret|bearer|refresh|session|hf|hub|gitlab|slack)_?token"
)
_NO_VALUE = re.compile(r"true|false|none|null|str|%[sr]|\*+|\.*", re.IGNORECASE)
_CODE = re.compile(r"[A-Za-z_][A-Za-z_.]*[(\[]|\$[{(]|(self|args|config|cfg|FLAGS)\.")
_PROSE = re.compile(r"[A-Za-z][a-z]*,? [A-Za-z]")
_REST_ON_THE_NEXT_LINE = re.compile(
    # Progress, a date and TensorFlow's own messages start a new line.
    rf"{_BREAK}(?!\d+[/.-]\d|[IWEF]\d{{4}} )([\w+/.~%!-]+=*)(?=[\s&'\",;)]|$)"
)
_LOGIN_WITHOUT_A_SCHEME = re.compile(
    r"(?<![\w.%+-])(?<!://)(?!mailto:)[A-Za-z_][\w.%+-]{0,63}:(?![/@\\])"
    r"""(?P<password>[^\s'",\[\]]{1,128})@(?!sha256:)\w[\w.-]{0,200}(?P<port>:\d)?"""
)
_COMPLETE_HOST = re.compile(r"(localhost|[\w-]+(\.[\w-]+)+)(:\d+)?|[\w-]+:\d{2,5}")
# What stands between two words of a command, in a shell or in a list.
_GAP = rf"(?:{_QUOTE}, ?| {{1,8}}){_QUOTE}?"
_WORD = rf"(?:(?!{_QUOTE})\S){{1,200}}"
_TEXT = r"""[bru]?\\?(?:'[^'\r\n]{0,200}'|"[^"\r\n]{0,200}")"""
# Forms in which the place of a value, and no name, says that it is a secret.
_SECRETS_BY_PLACE = (
    # `curl -u bob:SECRET`, but not `docker run -u 1000:1000` or `pip install -U https://...`.
    re.compile(
        rf"(?<![\w-])(?:-u|--user|--proxy-user)(?:{_GAP}|=)?"
        rf"[\w.@+-]{{1,64}}:(?![/\\$]|\d{{1,5}}\b)(?P<secret>{_WORD})"
    ),
    # `mysql -h db -pSECRET`.
    re.compile(
        rf"""\b(?:mysql|mariadb)[\w-]{{0,12}}(?=[ '"\\])[^\r\n;|\]]{{0,200}}?"""
        rf"""[ '"]-p(?!,)(?P<secret>{_WORD})"""
    ),
    # The login of an address that is itself a parameter of another.
    re.compile(r"(?i)%3A%2F%2F(?P<secret>(?:(?!%3A%2F%2F)[\w.~%+!*-]){1,300})%40"),
    # `auth=('bob', 'SECRET')` and `HTTPBasicAuth('bob', 'SECRET')`.
    re.compile(
        rf"(?i)(?:auth|creds|credentials|login)(?:{_QUOTE}? ?[:=] ?)?[(\[]{_TEXT}, ?"
        rf"[bru]?(?P<quote>{_QUOTE})(?P<secret>(?:(?!(?P=quote)).){{1,200}})(?P=quote)[)\]]"
    ),
)
# Forms in which a name and its value have no `=` or `:` between them.
_NAMES_BESIDE_VALUES = (
    # `('password', 'SECRET')`.
    re.compile(
        rf"[(\[]b?{_QUOTE}(?P<name>[\w-]{{1,80}}){_QUOTE}, ?"
        rf"[bru]?(?P<quote>{_QUOTE})(?P<secret>(?:(?!(?P=quote)).){{1,2000}})(?P=quote)[)\]]"
    ),
    # `<password>SECRET</password>`.
    re.compile(
        r"(?:<|&lt;)(?:\w{1,20}:)?(?P<name>[\w-]{1,80})(?:>|&gt;)\s{0,40}"
        r"(?P<secret>(?:(?!&lt;)[^<\r\n]){1,2000})\s{0,40}(?:<|&lt;)/"
    ),
)
# `{'password': ['SECRET']}`, as `parse_qs` gives it.
_LIST_OF_TEXTS = re.compile(rf"[(\[](?:{_TEXT}(?:, ?)?){{1,20}}[)\]]")
# In `"API_KEY="+key`, the quote after the name ends a string of source code.
_CODE_AFTER_A_STRING = re.compile(r"""(["'])(?:[+%]|\.(?:format|join)\()""")
# These digits belong to a name, as in `Conv2D`, `float32` and `ResNet50`.
_DIGITS_OF_A_NAME = re.compile(
    r"(?<=[A-Za-z]{3})[123][Dd](?![a-z\d])|(?i:int|float|complex|net|vgg)\d{1,3}|(?<=[a-z\d])V\d"
)
# How pytest and unittest mark what they have cut out of a value.
_ELLIPSIS = re.compile(r"\.{3,}|\[\d{1,9} chars\]")
# pytest leaves out, with no mark, what two strings have in common at either end.
_LINE_OF_A_DIFFERENCE = re.compile(r"^E? {1,40}[-+] (.+)", re.MULTILINE)
_SHORTEST_IN_A_DIFFERENCE = 8


def mask_log(text: str, secrets: Iterable[str] = ()) -> str:
    """Replace the given secrets, and any others that their form or their name gives away."""
    return mask_part(text, 0, len(text), secrets)


def secrets_in(text: str) -> set[str]:
    """Find the secrets that their form or their name gives away."""
    found = masking.secrets_in_addresses(text)
    for start, end in _recognised_secrets(text):
        found.add(text[start:end])
    return found


def mask_part(text: str, start: int, end: int, secrets: Iterable[str] = ()) -> str:
    """Give `text[start:end]`, masked. A secret is recognised even if the part cuts it in two."""
    pieces: list[str] = []
    done = start
    for first, last in sorted([*_known_secrets(text, secrets), *_recognised_secrets(text)]):
        if last <= done or first >= end:
            continue
        if first > done or not pieces:
            pieces += [text[done:first], MASK]
        # Line breaks stay, so that the lines keep their numbers.
        pieces += re.findall(r"[\r\n]", text[max(first, done) : min(last, end)])
        done = last
    pieces.append(text[done:end])
    return "".join(pieces)


def _known_secrets(text: str, secrets: Iterable[str]) -> Iterator[Span]:
    """Find the given secrets, and what is left of them where a value has been shortened."""
    spellings = {each for secret in secrets if secret for each in masking.spellings_of(secret)}
    if not spellings:
        return
    for spelling in spellings:
        for found in re.finditer(re.escape(spelling), text):
            yield found.span()
    joined = "\0".join(spellings)
    for cut in _ELLIPSIS.finditer(text):
        yield from _pieces_beside(text, cut.start(), cut.end(), joined, masking.SHORTEST_SECRET)
    for line in _LINE_OF_A_DIFFERENCE.finditer(text):
        yield from _pieces_beside(
            text, line.end(1), line.start(1), joined, _SHORTEST_IN_A_DIFFERENCE
        )


def _pieces_beside(text: str, end: int, start: int, secrets: str, shortest: int) -> Iterator[Span]:
    """Find the longest piece of `secrets` that ends at `end`, and that which starts at `start`."""
    first, last = end, start
    while first > 0 and text[first - 1 : end] in secrets:
        first -= 1
    while last < len(text) and text[start : last + 1] in secrets:
        last += 1
    if end - first >= shortest:
        yield first, end
    if last - start >= shortest:
        yield start, last


def _recognised_secrets(text: str) -> Iterator[Span]:
    yield from masking.find_logins(text)
    yield from _logins_without_a_scheme(text)
    yield from _wrapped_secrets(text)
    yield from _named_values(text, _NAME_BEFORE_A_VALUE)
    yield from _named_values(text, _FLAG_BEFORE_A_VALUE)
    yield from _values_beside_names(text)
    for form in _SECRETS_BY_PLACE:
        for found in form.finditer(text):
            yield found.span("secret")

    tokens = [*masking.find_tokens_in_addresses(text), *masking.find_well_known_tokens(text)]
    for found in _BEARER_TOKEN.finditer(text):
        if _looks_generated(found[1]):
            tokens.append(found.span(1))
    done = 0
    for start, end in sorted(tokens):
        if end > done:
            done = _end_after_wraps(text, end)
        yield start, done


def _logins_without_a_scheme(text: str) -> Iterator[Span]:
    """Find the password in `root:PASSWORD@db:3306/name`."""
    if "@" not in text:
        return
    for found in _LOGIN_WITHOUT_A_SCHEME.finditer(text):
        # These are no logins: `host:team/repo@v1` and `train.py:12@main`.
        is_doubtful = "/" in found["password"] or found["password"].isdigit()
        if found["port"] or not is_doubtful:
            yield found.span("password")


def _wrapped_secrets(text: str) -> Iterator[Span]:
    """Find the logins and well-known tokens that show only once the lines are joined."""
    # Where each line starts in the joined text, and in the text itself.
    joined_starts, starts = [0], [0]
    for found in re.finditer(_BREAK, text):
        joined_starts.append(joined_starts[-1] + found.start() - starts[-1])
        starts.append(found.end())
    joined = re.sub(_BREAK, "", text)

    def place_in_text(place: int) -> int:
        line = bisect_right(joined_starts, place) - 1
        return starts[line] + place - joined_starts[line]

    for first, last in (
        *masking.find_logins(joined),
        *_logins_without_a_scheme(joined),
        *masking.find_well_known_tokens(joined),
    ):
        start, end = place_in_text(first), place_in_text(last - 1) + 1
        first_line = text[start:end].splitlines()[0]
        # A line may simply end with an address, or with a whole token.
        is_complete = _COMPLETE_HOST.fullmatch(first_line.partition("/")[0])
        if not is_complete and not masking.find_well_known_tokens(first_line):
            yield start, end


def _named_values(text: str, names: re.Pattern[str]) -> Iterator[Span]:
    """Find the values that follow a secret's name."""
    done = 0
    for named in names.finditer(text):
        certainty = _certainty_of_wrapped(named["name"])
        if certainty == "no" or named.end() < done:
            continue
        sample = text[named.end() : named.end() + _SAMPLE_LENGTH]
        if listed := _LIST_OF_TEXTS.match(text, named.end()):
            yield from _secrets_in_a_list(listed, certainty)
        elif not _ends_a_string(text, named) and _starts_with_a_secret(sample, named, certainty):
            start, done = _value_at(text, named.end())
            if not _OPENING_QUOTE.match(sample):
                done = _end_after_wraps(text, done)
            yield start, done


def _values_beside_names(text: str) -> Iterator[Span]:
    for form in _NAMES_BESIDE_VALUES:
        for found in form.finditer(text):
            if _is_secret(found["secret"], _certainty_of(found["name"])):
                yield found.span("secret")


def _secrets_in_a_list(listed: re.Match[str], certainty: Certainty) -> Iterator[Span]:
    for item in re.finditer(r"""(["'])(.*?)\\?\1""", listed[0]):
        if _is_secret(item[2], certainty):
            yield listed.start() + item.start(2), listed.start() + item.end(2)


def _is_secret(value: str, certainty: Certainty) -> bool:
    """Judge a value whose start and end are beyond doubt."""
    if certainty == "no" or _NO_VALUE.fullmatch(value):
        return False
    return certainty == "sure" or _looks_generated(value)


def _ends_a_string(text: str, named: re.Match[str]) -> bool:
    """Say whether the quote after a name closes a string that was opened earlier on the line."""
    code = _CODE_AFTER_A_STRING.match(text, named.end())
    if not code:
        return False
    before = text[max(0, named.end() - _SAMPLE_LENGTH) : named.end()].rpartition("\n")[2]
    return before.count(code[1]) % 2 == 1


def _starts_with_a_secret(sample: str, named: re.Match[str], certainty: Certainty) -> bool:
    start, end = _value_at(sample, 0)
    value, name = sample[start:end], named["name"].lower()
    if _NO_VALUE.fullmatch(value):
        return False
    # `MAX_TOKEN=512` is a number, and `PWD=/home` is a folder.
    if "passw" not in name and re.fullmatch(r"\d{1,5}|/[a-z]+(/.*)?", value):
        return False
    if certainty == "possible":
        return _looks_generated(value)
    if _OPENING_QUOTE.match(sample) or _SCHEME.match(sample):
        return True
    if named["wrap"]:
        # A prompt for a password ends its line too.
        return _looks_generated(value)
    # A traceback echoes `password=password`, and a usage line has `--api-key API_KEY`.
    if _CODE.match(value) or value.lower() == name.lstrip("-").replace("-", "_"):
        return False
    if named["sign"] == " ":
        return len(value) >= masking.SHORTEST_SECRET
    return not (named["sign"] == ":" and _PROSE.match(sample))


def _value_at(text: str, start: int) -> Span:
    """Find the value that starts here, without its quotes or a word such as `Bearer`."""
    if opening := _OPENING_QUOTE.match(text, start):
        quote = re.escape(opening[1])
        # The closing quote is on this line, or after lines that hold nothing but the value.
        closing = rf"(?<!\\){quote}(?!\w)"
        line = rf"(?:(?!{closing})[^\r\n])*"
        wraps = rf"(?:{_BREAK}(?:(?!{closing})\S)+){{1,50}}(?={closing})"
        quoted = re.compile(rf"{line}(?:{wraps})?").match(text, opening.end())
        return quoted.span() if quoted else (start, start)
    if scheme := _SCHEME.match(text, start):
        start = scheme.end()
    bare = _BARE_VALUE.match(text, start)
    value = bare[0].rstrip(",;.)]}") if bare else ""
    return start, start + len(value)


def _end_after_wraps(text: str, end: int) -> int:
    """Extend a secret that ends its line over what is probably the rest of it.

    Nothing marks a wrap, so the next line's first word counts only if it is no ordinary word, or
    if an address goes on after it.
    """
    while rest := _REST_ON_THE_NEXT_LINE.match(text, end):
        is_odd = re.search(r"\d|[a-z][A-Z]{2}", rest[1])
        if not is_odd and not text.startswith("&", rest.end()):
            break
        end = rest.end()
    return end


def _looks_generated(value: str) -> bool:
    """Tell a token that a service made from a word, a number or a layer's name."""
    if len(value) < 8 or not re.fullmatch(r"[\w+/=.~%-]+", value):
        return False
    rest = _DIGITS_OF_A_NAME.sub("_", value)
    return bool(re.search(r"\d[A-Za-z]{2}|[A-Za-z]\d+[A-Za-z]|[A-Za-z]\d\d", rest))


def _certainty_of_wrapped(name: str) -> Certainty:
    """Judge a name that may hold a line break: a wrap, or only the end of the line before."""
    parts = name.split()
    certainty = _certainty_of(parts[-1])
    if certainty != "no" or len(parts) == 1:
        return certainty
    return "sure" if _certainty_of("".join(parts)) == "sure" else "no"


@lru_cache(maxsize=1024)
def _certainty_of(name: str) -> Certainty:
    plain = name.lower().lstrip("-").replace("-", "_")
    if _SURE_NAME.fullmatch(plain):
        return "sure"
    if not masking.is_secret_name(name):
        return "no"
    is_a_setting = name.isupper() or name.startswith("--")
    if plain.endswith("key"):
        # Most are a dictionary's keys.
        return "possible" if is_a_setting else "no"
    if is_a_setting and plain.endswith(("token", "pass")):
        return "sure"
    return "possible"
