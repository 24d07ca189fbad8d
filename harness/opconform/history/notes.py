"""The notes that come with opconform, on defects of the frameworks as published.

A note is for reading. It decides no status, no severity and no grouping.
"""

import re
import tomllib
from dataclasses import dataclass
from functools import cache

from opconform.model.finding import Finding
from opconform.spec.files import BUILT_IN

NOTES = BUILT_IN / "notes"
SEEN = NOTES / "seen.txt"


@dataclass(frozen=True, kw_only=True)
class Note:
    """A ``[[defect]]`` table. The three texts are patterns.

    An empty list takes anything, but that of ``forms`` only a plain call: a note on an op's result
    says nothing of its derivative.
    """

    note: str
    issue: str = ""
    backends: tuple[str, ...] = ()
    ops: tuple[str, ...] = ()
    kinds: tuple[str, ...] = ()
    dtypes: tuple[str, ...] = ()
    forms: tuple[str, ...] = ()
    trigger: str = ""
    symptom: str = ""
    detail: str = ""

    def fits(self, finding: Finding) -> bool:
        if finding.form not in (self.forms or ("",)):
            return False
        lists = (self.backends, self.kinds, self.dtypes)
        values = (finding.backend, finding.kind, finding.dtype)
        return all(
            not each or value in each for each, value in zip(lists, values, strict=True)
        ) and all(
            re.search(getattr(self, key), getattr(finding, key))
            for key in ("trigger", "symptom", "detail")
        )


def note_on(finding: Finding) -> Note | None:
    """Our note on a finding that we have seen ourselves. A new defect may fit an old pattern."""
    return fitting_note(finding) if finding.id in seen_ids() else None


def fitting_note(finding: Finding) -> Note | None:
    return next((each for each in _notes_for(finding.op) if each.fits(finding)), None)


@cache
def seen_ids() -> frozenset[str]:
    return frozenset(SEEN.read_text(encoding="utf-8").split())


@cache
def _notes_for(op: str) -> list[Note]:
    return [each for each in _all_notes() if not each.ops or op in each.ops]


@cache
def _all_notes() -> list[Note]:
    """The notes, with those that name their ops first."""
    files = (
        tomllib.loads(each.read_text(encoding="utf-8")) for each in sorted(NOTES.glob("*.toml"))
    )
    notes = (Note(**table) for each in files for table in each["defect"])
    return sorted(notes, key=lambda each: not each.ops)
