"""What a failing run says first: what got worse, and the command that finds the guilty release."""

import shlex
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from opconform.backends.table import BACKENDS
from opconform.history.changes import Regression
from opconform.history.result import RunResult
from opconform.model.vocabulary import Outcome
from opconform.text import one_line

# The earlier outcomes that were no failure, in the order in which their regressions are listed.
_RANKS = {"passed": 0, "inconclusive": 1, "unsupported": 2}


@dataclass(frozen=True)
class Worsening:
    """The regressions of one op on one backend that went the same way, over all dtypes.

    ``finding`` is the id of the one with the most cases.
    """

    op: str
    backend: str
    dtypes: str
    before: str
    after: str
    cases: int
    finding: str


def worsenings(regressions: Iterable[Regression]) -> list[Worsening]:
    """Group regressions: first those whose cases did not fail before, and the largest first."""
    groups: dict[tuple[str, str, str, str], list[Regression]] = {}
    for each in regressions:
        groups.setdefault((each.op, each.backend, each.before, each.after), []).append(each)
    rows = (
        Worsening(
            op,
            backend,
            ", ".join(dict.fromkeys(each.dtype for each in group)),
            before,
            after,
            sum(each.cases for each in group),
            group[0].finding,
        )
        for (op, backend, before, after), group in groups.items()
    )
    return sorted(rows, key=lambda row: (_RANKS.get(row.before, len(_RANKS)), -row.cases))


def bisect_command(result: RunResult, folder: Path) -> str:
    """The command that bisects the widest regression with a case file in the real ``folder``."""
    stored = (r for r in result.regressions if (folder / _case_file(r)).exists())
    if not (widest := min(stored, key=lambda r: r.before != Outcome.PASSED, default=None)):
        return ""
    old, new = (version.partition(" ")[0] for version in widest.versions)
    # Two builds of one version do not tell which releases to search.
    ends = (
        ["--from", old, "--to", new] if old not in ("", new) else ["--from", "GOOD", "--to", "BAD"]
    )
    words = ["opconform", "bisect", str(result.folder / _case_file(widest)), *ends]
    if widest.before != Outcome.PASSED:
        words.append("--changed")
    given = pairwise(shlex.split(result.provenance.command))
    words += [word for pair in given if pair[0] in ("--specs", "--plugin") for word in pair]
    if widest.backend.partition("@")[0] not in BACKENDS:
        words += ["--package", "PACKAGE"]
    return one_line(shlex.join(words))


def _case_file(regression: Regression) -> str:
    return f"findings/{regression.finding}.json"
