"""Recognises local paths, and shortens each to what it says without naming a user or a machine."""

import getpass
import os
import platform
import re
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from itertools import pairwise
from pathlib import PurePosixPath

from opconform.scrubbing.escapes import replace_in

FOLDER = "PATH"

# A path begins where its slash is no division and no part of a relative path, or else after a flag,
# an escaped line break, a terminal's colour or an ellipsis.
_LEAD = r"""(?: (?<![\w/.)\]}*+\\-]) | (?<![\w/-])--?[A-Za-z][A-Za-z-]{0,20}?
    | \\[nrt] | \[[\d;]*[mK] | \.\.\. )"""
_NAME = r"""(?>(?: [^\s/\\'"`‘’“”<>|,;:()\[\]{}*?] | (?<=\w)['’](?=\w)
    | [(\[][^\s/\\()\[\]]*[)\]](?=[\w.-]*[/\\]) | [:,](?=\w[\w.=:-]*/) )+)"""  # noqa: RUF001
_NO_FILE = "".join(rf"(?<!\.\w{{{length}}})" for length in (1, 2, 3, 4)) + r"(?<!\.)"
_NO_PROSE = r"(?!(?:and|or|at|in|on|to|for|from|with|is|has|not|failed)\ |--?\w)"
# TensorFlow's devices, and the files that every system has.
_NOT_LOCAL = r"""/(?: (?:job|device|physical_device|replica|task|[cg]pu|[CG]PU):
    | (?:proc(?:/self)?|dev)/\w++(?!/) )"""
_ADDRESS = r"""https?://(?!localhost|127\.)[^\s'"<>?\#,;|()]+"""

_HOMES = {"home", "homes", "users", "user", "people"}
_ROOTS = {*_HOMES, "tmp", "var", "opt", "usr", "mnt", "srv", "root", "data", "scratch", "work"}
# torch's exporter names a node, and its outputs, after the modules that it lies in.
_NODE = re.compile(r"(?:/[\w.]+)+/[A-Z][A-Za-z]+(?:_\d+)?(?:_output_\d+)?")
_OF_NODE = re.compile(r"(?i)(?:node|name|input|output|tensor)\W{1,4}$")
# Any other suffix may be a user's last name.
_SUFFIX = re.compile(r"^(?![A-Za-z]+\.[A-Za-z]+$).+\.[A-Za-z]\w{0,11}(?:\.\d+)*$")
_USUAL_SUFFIX = re.compile(
    r"\.(?:py[ci]?|[ch](?:c|pp|u|uh)?|[ao]|so[.\d]*|dll|dylib|exe|sh|log|txt|csv|jsonl?|ya?ml|toml"
    r"|cfg|ini|conf|xml|onnx|pb|pth?|np[yz]|bin|dat|tflite|mlir|ptx|whl|zip|gz|pem|lock|sqlite"
    r"|[ch]xx|inc|mm|metal|cl|cubin|ll|td|pyx|rs|go|java|[jt]s|proto|pkl|h5|safetensors|keras|nnef"
    r"|md|html|db|tmp)$"
)
_EITHER_SLASH = r"[\\/]"
_SLASH_OR_ESCAPE = re.compile(r"[/\\%&]")
_NAMED_FOR_USER = re.compile(r"(?:torchinductor_|pytest-of-)(?P<found>\w[\w.@-]*+(?<!\.))")


class LocalPaths:
    """Finds local paths by their form, and the ``known`` ones whatever characters they have."""

    def __init__(self, known: Iterable[str]) -> None:
        names = {*known, os.path.expanduser("~")}
        for path in map(PurePosixPath, filter(os.path.isabs, tuple(names))):
            names |= {str(path), *map(str, path.parents[:-2])}
        names = {name for name in names if "/" in name and name.strip("./")}
        self._pattern = _pattern(tuple(sorted(names, key=lambda name: (-len(name), name))))

    def shortened(self, text: str) -> str:
        if _SLASH_OR_ESCAPE.search(text):
            text = replace_in(text, self._pattern, _replacement)
        return replace_in(text, _NAMED_FOR_USER, lambda _: "USER")


@cache
def _pattern(known: tuple[str, ...]) -> re.Pattern[str]:
    given = "|".join(map(re.escape, known)) or "(?!)"
    posix = rf"""(?: (?:{given})(?![\w-]|\.\w) | (?!{_NOT_LOCAL})/{_NAME}(?=/{_NAME}|\ [A-Z]\w*/)
        | (?: (?:file://[\w.-]*|[a-z+]+://)(?:/[A-Z]:)? | ~[\w.-]* | \$HOME | \$\{{HOME\}}
            | \.\.(?:/\.\.)+ | [\w.-]{{1,64}}@[\w.-]+:~? )(?=/+{_NAME}) )"""
    windows = rf"(?: [A-Z]:(?=[\\/]+(?!n\b){_NAME}) | [a-z]:(?=\\+{_NAME}\\)"
    windows += r"| \\{2,8}+[\w.?-]{2,}(?=\\) )"
    # Between quotation marks all is the path, unless it goes on as a command or a sentence.
    quoted = rf"""(?<=['"`‘“]) (?:{posix}|{windows})
        (?>(?: (?!\ -\S|\ /|:[\ \d]|\.\w{{1,4}}\ )[^'"`’”\n] | (?<=\w)'(?=\w) ){{0,1000}})
        (?=['"`’”])"""  # noqa: RUF001
    unquoted = rf"{posix}{_rest('/')} | {windows}{_rest(_EITHER_SLASH)}"
    return re.compile(
        rf"""{_ADDRESS} | (?: {_LEAD} | (?=/(?:home|Users)/) )
            (?P<found> {quoted} | {unquoted} )""",
        re.VERBOSE,
    )


def _rest(slash: str) -> str:
    """The further names of a path. It goes on after a space if what follows looks like its end."""
    word, title = rf"\ {_NO_PROSE}{_NAME}", r"\ [A-Z][a-z]+\b(?!:)"
    return rf"""(?>(?: {slash}+{_NAME} | {_NO_FILE} (?:
        {word}(?={slash}) | (?:{title}|\ -(?=\ )){{1,3}}{word}(?={slash})
        | (?:{word}){{2,4}}(?={slash}{_NAME}(?:{slash}|(?!{_NO_FILE}))) | (?:{title})+ ) )*)
        {slash}?"""


def _replacement(match: re.Match[str]) -> str:
    found = match["found"]
    before = match.string[max(match.start("found") - 12, 0) : match.start("found")]
    is_node = _NODE.fullmatch(found) and _OF_NODE.search(before)
    if is_node and _ROOTS.isdisjoint(found.lower().split("/")):
        return found
    path = found.rstrip(".")
    return _short(re.split(r"[\\/]+", path)) + found[len(path) :]


def _short(names: list[str]) -> str:
    """Shorten a path to its file's name or place in a package. A folder may be a home, and goes."""
    for place in reversed(range(len(names) - 1)):
        if names[place] in ("site-packages", "dist-packages") and names[place + 1]:
            return "/".join(names[place + 1 :])
    *_, folder, name = ["", *names]
    is_file = _USUAL_SUFFIX.search(name) or (len(names) > 4 and _SUFFIX.search(name))
    if folder.lower() in _HOMES or not (is_file or (name and folder == "bin")):
        return FOLDER
    owners = [owner for home, owner in pairwise(names) if home.lower() in _HOMES]
    for owner in filter(None, (*owners, *_own_names())):
        name = re.sub(rf"(?i)(?<![a-z0-9]){re.escape(owner)}(?![a-z0-9])(?=.*\.)", "NAME", name)
    return f"{FOLDER}/{name}"


def _own_names() -> list[str]:
    """The names of this machine and its user, which logs and caches put in the names of files."""
    names = [platform.node(), platform.node().partition(".")[0]]
    with suppress(KeyError, OSError):  # in a container, a user may have no name
        names.append(getpass.getuser())
    return names
