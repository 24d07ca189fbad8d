"""The scrubber, for plain text and for the text within a command, JSON or a Python script."""

import ast
import json
import re
import shlex
from collections.abc import Collection, Iterable
from functools import lru_cache

from opconform.scrubbing.credentials import HIDDEN, SECRET_NAME, without_credentials
from opconform.scrubbing.paths import FOLDER, LocalPaths

_HARMLESS = re.compile(r"[A-Za-z0-9]{0,7}")
_JSON_STRING = r'"(?>(?:[^"\\]++|\\.)*)"'
_JSON_TEXT = re.compile(
    rf"(?:(?P<key>{_JSON_STRING}): ?)?(?P<text>{_JSON_STRING})(?!:)|{_JSON_STRING}"
)
_TENSOR_KEYS = ("data", "zlib")
_PYTHON_TEXT = re.compile(
    r"""(?=[\#'"rbfuRBFU]) (?:
        unpack\([\w.]+,[^"\n]*(?:\n\ *"[A-Za-z0-9+/=]+")+  # the bytes of a tensor
        | (?P<comment>\#.*)
        | (?P<prefix>\b[rbfuRBFU]{1,2})? (?P<quote>'{3}|"{3}|'|")
            (?P<text>(?>(?:[^\\'"]++|\\(?s:.)|(?!(?P=quote))['"])*)) (?P=quote) )""",
    re.VERBOSE,
)


class Scrubber:
    """Puts ``***`` for each credential and ``PATH`` for each local folder.

    ``known`` are the paths that a user gave, which may have any character in them. Text that has
    been scrubbed stays as it is.
    """

    def __init__(self, known: Iterable[str] = ()) -> None:
        self._paths = LocalPaths(known)
        self._scrubbed = lru_cache(4096)(self._scrub)

    def __call__(self, text: str) -> str:
        return text if _HARMLESS.fullmatch(text) else self._scrubbed(text)

    def _scrub(self, text: str) -> str:
        return self._paths.shortened(without_credentials(text))

    def sparing(self, own: Collection[str], text: str) -> str:
        """Scrub text for the user's eyes, keeping the paths of their ``own`` files and folders."""
        paths = "|".join(map(re.escape, sorted(own, key=len, reverse=True))) or "(?!)"
        parts = re.split(rf"((?:{paths})[^\s:]*)", without_credentials(text))
        parts[::2] = map(self._paths.shortened, parts[::2])
        return "".join(parts)

    def command(self, line: str) -> str:
        return shlex.join(map(self, shlex.split(line)))

    def json(self, document: str, keys: Collection[str] | None = None) -> str:
        """Scrub JSON: the strings under some ``keys``, or else all but the bytes of tensors."""

        def scrubbed(match: re.Match[str]) -> str:
            key = (match["key"] or "").strip('"')
            if not match["text"] or (key in _TENSOR_KEYS if keys is None else key not in keys):
                return match[0]
            text = json.loads(match["text"])
            if (clean := self(text)) == text:
                return match[0]
            return match[0].removesuffix(match["text"]) + json.dumps(clean)

        return _JSON_TEXT.sub(scrubbed, document)

    def script(self, source: str) -> str:
        """Scrub a script's strings and comments. It then seeks its files in the working folder."""
        return _PYTHON_TEXT.sub(self._in_script, source)

    def _in_script(self, match: re.Match[str]) -> str:
        if match["comment"]:
            return self(match["comment"])
        if not (text := match["text"]):
            return match[0]
        if _assigns_a_secret(match.string[max(match.start() - 30, 0) : match.start()]):
            return repr(HIDDEN)
        prefix, quote = match["prefix"] or "", match["quote"]
        if self(text) == text:
            return match[0]
        if set(prefix.lower()) & {"f", "b"}:
            return prefix + quote + self(text) + quote
        return repr(self(ast.literal_eval(match[0])).removeprefix(f"{FOLDER}/"))


@lru_cache(4096)
def _assigns_a_secret(code: str) -> bool:
    return bool(re.search(rf"""{SECRET_NAME}["']?(?:: ?\w+)? ?[=:] ?$""", code, re.IGNORECASE))
