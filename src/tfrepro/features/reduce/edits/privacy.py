"""What a reduction must not show, since its script and its report are meant to be published.

A *secret* is a string that looks like a password or a token, by its name or its form. It is removed
everywhere, including from the code.

A *private* string is any other that the script was given and that is not in its source: the value
of a variable, an argument, or a word from a file that it names. It is masked wherever an error or a
comment quotes it. `neutral.py` keeps private values out of the code.
"""

import ast
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from tfrepro import log_masking, masking
from tfrepro.features.reduce.edits import neutral, redacting
from tfrepro.worker.protocol import Traced

# A shorter text may be a part of an ordinary word, so it is masked only where it stands alone.
_SHORTEST_INSIDE_A_WORD = 8
# A larger file holds data, whose many words would mask every message.
_LARGEST_FILE = 64 * 1024
_WORD = re.compile(r"""[^\s"',;:=@{}\[\]<>]+""")
_KEY = re.compile(r"""^[ \t]*[\w.-]+[ \t]*(?:: |:$| = )|"[\w .-]+"[ \t]*:""", re.MULTILINE)
_COMMENT_LINE = re.compile(r"^[ \t]*# .*", re.MULTILINE)
_SWITCH = re.compile(r"-?\d{0,3}|true|false|yes|no|on|off", re.IGNORECASE)


@dataclass(frozen=True)
class Privacy:
    """The texts to keep out of what is written and printed about one script."""

    secrets: frozenset[str]
    private: frozenset[str]
    # The names and strings in the user's source. Unless it is a secret, a string found here may be
    # shown.
    code: str

    @classmethod
    def of(
        cls,
        sources: Sequence[str],
        variables: Mapping[str, str],
        arguments: Sequence[str],
        files: Mapping[str, bytes],
    ) -> "Privacy":
        """Collect the secrets and private strings from the source, and from a trial's inputs."""
        named = [*variables.items(), *_flags(arguments)]
        secrets = masking.secrets_in_files(files)
        for source in sources:
            secrets |= redacting.secrets_in(source)
        private = set()
        for name, value in named:
            secrets |= masking.secrets_in_variables({name: value})
            if masking.is_secret_name(name) and not is_switch(value):
                # A password is private even if it is too short to count as a secret.
                private.add(value)
        code = "\n".join(_names_and_strings(source) for source in sources)
        values = [value for _, value in named]
        words = _words_of_files(files, "\n".join([code, *values]))
        return cls(frozenset(secrets), frozenset(private), code)._with_private([*values, *words])

    def with_trace(self, trace: Sequence[Traced]) -> "Privacy":
        """Add the texts that the script was seen to hold, wherever they came from."""
        texts = []
        for code in {each.value for each in trace if each.value}:
            texts += [v for v in neutral.constants(ast.parse(code)) if isinstance(v, str)]
        return self._with_private(texts)

    def with_strings_of(self, original: ast.Module, published: str) -> "Privacy":
        """Add the script's own strings, except those that its published version still shows.

        The original error may quote a string that has since been cut or replaced by a stand-in.
        """
        strings = [each.strip() for each in neutral.constants(original) if isinstance(each, str)]
        return replace(self, code=_names_and_strings(published))._with_private(strings)

    def mask(self, text: str) -> str:
        """Mask a whole message or a comment."""
        for hidden in self._texts_to_mask:
            if len(hidden) >= _SHORTEST_INSIDE_A_WORD:
                text = text.replace(hidden, masking.MASK)
            elif hidden in text:
                text = re.sub(rf"(?<![^\W_]){re.escape(hidden)}(?![^\W_])", masking.MASK, text)
        return masking.mask(text, self.secrets)

    def mask_detail(self, detail: str) -> str:
        """Mask a message that may have been cut short, in the middle of a secret."""
        return re.sub(r"\S+ \.\.\.$", "...", self.mask(detail))

    def redacted(self, source: str) -> str:
        """Write a version of the script as it may be published."""
        return redacting.redacted(source, self.secrets, self.mask)

    @cached_property
    def _texts_to_mask(self) -> list[str]:
        """List each hidden text in the forms in which a message may quote it.

        An observation's messages have their secrets masked already, but its trace does not. So the
        traced value `runs/alice-hunter2` may be quoted as `runs/alice-***`.
        """
        texts = set(self.secrets | self.private)
        for text in self.private:
            texts.add(log_masking.mask_log(text, self.secrets))
        texts.discard(masking.MASK)
        # The longest first, since one may hold another.
        return sorted(texts, key=len, reverse=True)

    def _with_private(self, texts: Iterable[str]) -> "Privacy":
        private = set(self.private)
        for text in texts:
            # The name of a file that is missing or refused is what makes an error useful.
            is_harmless = is_switch(text) or neutral.has_file_ending(text) or text in self.code
            if len(text) >= masking.SHORTEST_SECRET and not is_harmless:
                private.add(text)
        return replace(self, private=frozenset(private))


def is_switch(value: str) -> bool:
    """Say whether a variable's value only turns something on or off, or is a small count."""
    return bool(_SWITCH.fullmatch(value))


def _flags(arguments: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Yield each value among the arguments, after the flag that it follows, if any."""
    flag = ""
    for argument in arguments:
        if "=" in argument and re.match(r"-*[\w.-]+=[^=]", argument):
            name, _, value = argument.partition("=")
            yield name, value
        elif not argument.startswith("-"):
            yield flag, argument
        flag = argument if argument.startswith("-") and "=" not in argument else ""


def _names_and_strings(source: str) -> str:
    """List a script's names and strings, without comments, which may quote a password."""
    tree = ast.parse(source)
    docstrings = {node.value for node in ast.walk(tree) if isinstance(node, ast.Expr)}
    words = []
    for node in ast.walk(tree):
        if isinstance(node, ast.Constant) and node in docstrings:
            continue
        for _, value in ast.iter_fields(node):
            if isinstance(value, str):
                words.append(value)
    return "\n".join(words)


def _words_of_files(files: Mapping[str, bytes], mentions: str) -> Iterator[str]:
    """Yield the words, but not the keys, of the small text files that the script may read."""
    for path, content in files.items():
        name = path.rpartition("/")[2]
        is_read = name.startswith(".env") or name in mentions
        is_text = len(content) <= _LARGEST_FILE and b"\0" not in content
        if is_read and is_text and not name.endswith((".py", ".ipynb")):
            text = _COMMENT_LINE.sub("", content.decode(errors="replace"))
            yield from _WORD.findall(_KEY.sub(" ", text))
