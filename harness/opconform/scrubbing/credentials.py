"""Recognises passwords and tokens, by their place in a text, their form or their value."""

import os
import re
from functools import cache

from opconform.scrubbing.escapes import replace_in

HIDDEN = "***"

# How the name of a secret ends. A plain `key` is attention's, and a plain `pass` a compiler's.
SECRET_NAME = (
    r"(?:pass(?:word|wd|phrase|code)|pwd|secret|(?<!unexpected\ )token|credentials?"
    r"|(?:api|access|account|auth|client|license|private|secret|signing|subscription)[_\ -]?key"
    r"(?:_?id)?|(?<![a-z])auth|session_?id|(?-i:_KEY|_PASS|_PAT))"
)
_SHORTEST_VALUE = 8  # of a variable; a shorter one, such as `true`, would be found everywhere

_QUOTED = r"""(?<=')(?:\\.|[^'\n])+ | (?<=")(?:\\.|[^"\n])+"""
# Up to a space or the next pair, without the punctuation of the sentence around it.
_BARE = r"""(?=[^\s&]*\w)(?:(?![&;,][\w.-]+=|["'],)\S)+(?<![,;.)\]}>"'])"""
_VALUE = rf"""(?>b?["']|) (?P<found> {_QUOTED} | \([^)\n]*\) | {_BARE} )"""
_HOST = r"(?:[a-z0-9][\w.-]*+(?!=)|\[[0-9a-f:]+\])"  # the options of a backend's name have an =

_PLACES = [
    re.compile(pattern, re.VERBOSE | re.IGNORECASE)
    for pattern in (
        r"-----BEGIN[\w\ ]*PRIVATE\ KEY[\w\ ]*----- (?P<found>(?s:.+?)) (?=-----END|\Z)",
        r":// (?P<found>[\w.%+-]+:(?!\d+\b)[^\s@]*(?:@\w*)?(?:\ [^\s@:]+){1,4}) @",
        # A URL's user-info may have any character, so it reaches to the last @. Only an address
        # that begins with a host's name and a path has none.
        r":// (?![\w-]+(?:\.[\w-]+)+/|localhost/|/) (?P<found>(?:(?!://)\S){1,2000}) @",
        r":// (?P<found>[\w.%+-]+:(?!\d+\b)[^\s@]+) \Z",  # cut off before its @
        rf"""(?<![\w.%+@/-]) (?P<found>[\w.%+@-]{{1,200}}+:(?!//)(?:(?!://)\S){{1,2000}})
            @{_HOST}""",
        r"(?<![\w.%+@/-]) (?P<found>[\w.%+-]{1,2000}) @[\w-]+(?:\.[\w-]+)+(?::\d+)?/",
        rf"""authorization["']?\ ?(?:[=:]|(?<=["']),)\ *+(?>b?["']|)
            (?>(?:bearer|basic|token|negotiate|ntlm|api-?key)\ |)
            (?P<found> (?=[\w-]+\ \w+=)[^\n]+ | {_QUOTED} | {_BARE} )""",
        r"bearer[\ +]++(?!token\b)(?P<found>[\w~+/=-][\w.~+/=-]{4,}[\w~+/=-])",
        rf"""cookie["']?\ ?[=:]\ *["']? (?P<found> {_QUOTED} | [^\n]+ )""",
        rf"""{SECRET_NAME} (?:["']\]?)? \ *(?:=>|=(?!=)|:(?!:))[\ \t]* {_VALUE}""",
        rf"""(?<![\w-])--?[\w-]{{0,40}}{SECRET_NAME} (?:\ +|["'],\ ?) (?!-) {_VALUE}""",
        rf"""(?: \blogin\ \S+\ password\ | (?:password|secret|api.key)\ (?=["'])
            | (?<!\S)(?:-u|--(?:proxy-)?user)[\ =](?=\S+:\S) ) {_VALUE}""",
        r"(?:token|key|secret|password)[\ =:]+ (?P<found>(?=[a-z_-]*\d)[\w-]{16,}+)",
        # In a query, shorter names are secrets too, and so is any long and opaque value.
        rf"""[?&#] (?: (?:[\w-]{{0,40}}[_-])?(?:key|sig|signature|code|pass|pw|jwt|session|ticket)=
            | [\w-]{{1,40}}=(?=[a-z_-]*\d)(?=[\w-]{{24}}) ) (?P<found>{_BARE})""",
        # The forms that GitHub, GitLab, Hugging Face, PyPI, Slack, AWS and Google issue, and JWTs.
        r"""(?-i: (?<![A-Za-z0-9]) (?P<found> (?:gh[pousr]_|hf_|npm_)[A-Za-z0-9]{20,}
            | (?:github_pat_|glpat-|pypi-Ag|sk-|xox[a-z]-|AIza)[\w-]{16,} | A[KS]IA[A-Z0-9]{16}
            | eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]* ))""",
    )
]
# Each of those needs one of these, and most messages of a run have none.
_SIGN = re.compile(
    r"[@%&?#\\]|://|pass|pwd|secret|token|credential|key|auth|session|_pat|bearer|cookie|-u"
    r"|gh._|hf_|npm_|glpat|pypi-|sk-|xox|aiza|a[ks]ia|eyj"
)


def without_credentials(text: str) -> str:
    """Hide credentials, and the values of this process's variables that are named like secrets."""
    for value in _of_environment():
        text = text.replace(value, HIDDEN)
    for pattern in _PLACES if _SIGN.search(text.lower()) else ():
        # As it stands first, since an escape within a password would end it.
        text = replace_in(pattern.sub(_hidden, text), pattern, lambda _: HIDDEN)
    return text


def _hidden(match: re.Match[str]) -> str:
    start, end = match.span("found")
    return match.string[match.start() : start] + HIDDEN + match.string[end : match.end()]


def _of_environment() -> list[str]:
    named = filter(_is_secret, os.environ)
    values = (os.environ[name] for name in named)
    secret = (each for each in values if len(each) >= _SHORTEST_VALUE and not os.path.exists(each))
    return sorted(secret, key=len, reverse=True)


@cache
def _is_secret(variable: str) -> bool:
    return bool(re.search(rf"{SECRET_NAME}$", variable, re.IGNORECASE))
