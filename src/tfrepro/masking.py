"""Finding passwords and tokens, and masking them in text.

A secret is known in one of two ways. Some have a form that gives them away, such as the password
in an address. Others are known by the name that they are stored under, such as `API_TOKEN`; the
caller finds those with `secrets_in_variables` or `secrets_in_files`, and passes them to `mask`.
`log_masking.py` has further rules for logs and for what a script prints.
"""

import os
import re
from collections.abc import Iterable, Mapping, Sequence
from urllib.parse import quote, unquote

MASK = "***"
# Where a secret starts and ends in a text.
Span = tuple[int, int]
# A shorter value occurs in ordinary text, so masking it would garble the text and point it out.
SHORTEST_SECRET = 4
# Settings files hold many harmless words, so a value must be longer to count there.
SHORTEST_SECRET_IN_A_FILE = 6
_LARGEST_SETTINGS_FILE = 64 * 1024

_SECRET_WORDS = re.compile(r".*secrets?|.*passw(or)?d|passphrase|credentials?")
# These stand for a secret only at the end of a name: `HF_TOKEN` is one, and `key_dtype` is not.
_SECRET_ENDINGS = re.compile(
    r"pass|pw|pwd|pat|creds|auth|authorization|bearer|cookie|jwt|dsn"
    r"|(api|access|auth|private)?(token|key)"
)
# Tokenizers and data sets use these words for what is no secret.
_HARMLESS_NAMES = re.compile(
    r"(pad|unk|bos|eos|cls|sep|mask|oov|start|end|special)_token"
    r"|((label|feature|input|output|image|text|target|sort|primary|signature|cache)_)?key|pwd"
)
_KEYS_THAT_OPEN_SOMETHING = re.compile(
    r"api|access|auth|private|secret|account|licen", re.IGNORECASE
)
_NAMES_OF_SETTINGS = ("file", "path", "dir", "url", "name", "id", "type", "length", "size")
_PLAIN_VALUES = re.compile(r"true|false|none|null|\d{1,5}", re.IGNORECASE)

_LOGIN_IN_AN_ADDRESS = re.compile(
    # An address that has been taken for a path has lost one of its slashes.
    r"(?:(?<=://)|(?<=https:/)|(?<=http:/)"
    # JSON may escape the slashes, and JSON within JSON does so twice.
    r"|(?<=:\\/\\/)|(?<=:\\\\/\\\\/)|(?<=:\\\\\\/\\\\\\/))(?!git@)"
    # A password may hold a slash, whereas `host:8080/path@revision` has no login.
    # The search stops at the next address, so that a line full of them is read only once.
    r"""(?:[^/\s'":@]*:(?!\d+\\*/)(?:[^\s'"@:]|:(?!\\*/))*/)?[^/\s'"]*[^/\s'"@](?=@)"""
)
_TOKEN_IN_AN_ADDRESS = re.compile(
    # HTML and JSON have their own ways to write `&`.
    r"((?:[?&]|&amp;|&#38;|\\u0026)"
    r"(?:[\w-]*(?:token|password|secret|(?:api|access)[_-]?key|signature|sig|credential)|key)=)"
    r"([^&\s'\"#)]+)",
    re.IGNORECASE,
)
# The prefixes that GitHub, GitLab, Hugging Face, PyPI, Slack, OpenAI, AWS and Google give tokens.
_WELL_KNOWN_TOKEN = re.compile(
    r"\b(?:(?:gh[pousr]_|hf_)[A-Za-z0-9]{30,}|(?:github_pat_|glpat-|pypi-AgE|xox[abprs]-)[\w-]{20,}"
    r"|sk-[\w-]{40,}|AKIA[A-Z0-9]{16}|AIza[\w-]{35})"
)
_SETTINGS_FILE = re.compile(r"(^|/)\.env[^/]*$|\.(json|ya?ml|toml|ini|cfg|conf|env|properties)$")
_SETTING = re.compile(r"""(?<![\w.-])([\w.-]+)["']?[ \t]*[:=][ \t]*["']?([^\s"',{}\[\]]+)""")
_TEXT_WITH_A_NAME = re.compile(r"""(?<!\w)(\w+)["']?\]?[ \t]*[:=][ \t]*(["'])([^\s"']+)\2""")


def mask(text: str, secrets: Iterable[str] = ()) -> str:
    """Replace the given secrets in the text, and any others that their form gives away."""
    text = mask_known(text, secrets)
    text = _LOGIN_IN_AN_ADDRESS.sub(MASK, text)
    text = _TOKEN_IN_AN_ADDRESS.sub(rf"\1{MASK}", text)
    return _WELL_KNOWN_TOKEN.sub(MASK, text)


def mask_known(text: str, secrets: Iterable[str]) -> str:
    """Replace only the given secrets."""
    # The longest first, since one secret may hold another.
    for secret in sorted(secrets, key=len, reverse=True):
        for spelling in spellings_of(secret):
            text = text.replace(spelling, MASK)
    return text


def spellings_of(secret: str) -> tuple[str, ...]:
    """Give a secret as it is, as an address writes it, and as Python quotes it."""
    return secret, quote(secret, safe=""), repr(secret)[1:-1]


def find_logins(text: str) -> list[Span]:
    """Find what stands before the `@` of each address."""
    return [found.span() for found in _LOGIN_IN_AN_ADDRESS.finditer(text)]


def find_tokens_in_addresses(text: str) -> list[Span]:
    """Find the values of parameters such as `?token=`."""
    return [found.span(2) for found in _TOKEN_IN_AN_ADDRESS.finditer(text)]


def find_well_known_tokens(text: str) -> list[Span]:
    """Find the tokens that their prefix gives away."""
    return [found.span() for found in _WELL_KNOWN_TOKEN.finditer(text)]


def mask_ours(text: str) -> str:
    """Mask text that may quote this process's variables, as a message of uv's or of git's may."""
    return mask(text, secrets_in_variables(os.environ))


def is_secret_name(name: str) -> bool:
    """Say whether a variable or a setting of this name usually holds a password or a token."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name).lower()
    words = re.findall(r"[a-z]+", spaced)
    if not words or words[-1] in _NAMES_OF_SETTINGS or _HARMLESS_NAMES.fullmatch("_".join(words)):
        return False
    return bool(_SECRET_ENDINGS.fullmatch(words[-1])) or any(map(_SECRET_WORDS.fullmatch, words))


def secrets_in_addresses(text: str) -> set[str]:
    """Find the passwords and tokens in the addresses that the text holds."""
    found = set()
    for login in _LOGIN_IN_AN_ADDRESS.findall(text):
        user, _, password = login.partition(":")
        # With no password, the user name is the token.
        found.add(password or user)
    for _, token in _TOKEN_IN_AN_ADDRESS.findall(text):
        found.add(token)
    found |= set(map(unquote, found))
    return {secret for secret in found if len(secret) >= SHORTEST_SECRET}


def secrets_in_variables(variables: Mapping[str, str]) -> set[str]:
    """Find the secrets among environment variables."""
    found = set()
    for name, value in variables.items():
        found |= secrets_in_addresses(value)
        if is_secret_name(name) and _could_be_secret(value, SHORTEST_SECRET):
            found.add(value)
    return found


def secrets_in_arguments(arguments: Sequence[str]) -> set[str]:
    """Find the secrets on a command line, as in `--token VALUE` or `--password=VALUE`."""
    found = set()
    for argument, following in zip(arguments, [*arguments[1:], ""], strict=False):
        name, equals, value = argument.partition("=")
        found |= secrets_in_addresses(argument)
        if equals:
            found |= secrets_in_variables({name: value})
        elif name.startswith("--") and not following.startswith("-"):
            found |= secrets_in_variables({name: following})
    return found


def is_a_settings_file(path: str, size: int) -> bool:
    """Say whether a file of this name and size may hold settings, and so secrets."""
    return size <= _LARGEST_SETTINGS_FILE and bool(_SETTINGS_FILE.search(path))


def secrets_in_files(files: Mapping[str, bytes]) -> set[str]:
    """Find the secrets in those of the files that hold settings, such as `.env`."""
    found = set()
    for path, content in files.items():
        if not is_a_settings_file(path, len(content)):
            continue
        for name, value in _SETTING.findall(content.decode(errors="replace")):
            if _is_a_written_secret(name, value):
                found.add(value)
    return found


def secrets_in_source(source: str) -> set[str]:
    """Find the texts that Python source gives a secret's name, as in `password="..."`."""
    found = set()
    for name, _, value in _TEXT_WITH_A_NAME.findall(source):
        if _is_a_written_secret(name, value):
            found.add(value)
    return found


def _is_a_written_secret(name: str, value: str) -> bool:
    """Judge a setting in a file, where most names that end in `key` are a dictionary's keys."""
    if name.lower().endswith("key") and not _KEYS_THAT_OPEN_SOMETHING.search(name):
        return False
    return is_secret_name(name) and _could_be_secret(value, SHORTEST_SECRET_IN_A_FILE)


def _could_be_secret(value: str, shortest: int) -> bool:
    return len(value) >= shortest and not _PLAIN_VALUES.fullmatch(value)
