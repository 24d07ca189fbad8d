"""A compact baseline: a table of each defect for people to review, and all else in an archive.

The archive holds the two files of a plain baseline, without issues and notes.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace

import tomli_w

from opconform.formats.baseline.model import Baseline, Entry
from opconform.formats.baseline.text import FORMAT, Words, place, table_text

_PREAMBLE = """\
# The defects that opconform takes as known. `opconform baseline` rewrites this file: it keeps what
# you put in `issue` and `note`, but no comments. Commit its record with it, which has the findings.
"""


def defects_text(baseline: Baseline, record: str) -> str:
    """The reviewed file, which names its archive by the hash ``record``."""
    blocks = [_PREAMBLE + tomli_w.dumps({"format": FORMAT, "record": record, "compact": True})]
    for name, entries in _by_defect(baseline.entries).items():
        findings = [entry.finding for entry in entries]
        # A defect is named after its plainest finding, which may since have been fixed.
        plain = next((each for each in findings if each.id[1:] == name[1:]), findings[0])
        # An `issue` is one link, so any others go into the note.
        issue, *links = _distinct(each.issue for each in findings) or [""]
        fields: dict[str, str | int] = {
            "id": name,
            "backends": " ".join(_distinct(each.backend for each in findings)),
            "ops": " ".join(_distinct(each.op for each in findings)),
            "findings": len(findings),
            "example": f"{plain.dtype} {plain.kind} [{plain.trigger}]: {plain.detail}",
            "issue": issue,
            "note": "\n".join([*_distinct(each.note for each in findings), *links]),
        }
        blocks.append(f"[[defect]]\n{table_text(fields)}")
    return "\n".join([*blocks, "[end]\n"])


def without_words(baseline: Baseline) -> Baseline:
    return replace(baseline, entries=tuple(_saying(each, Words()) for each in baseline.entries))


def with_words(baseline: Baseline, words: Mapping[str, Words]) -> Baseline:
    """The findings of the defects that still have a table, each first one with its words."""
    defects = _by_defect(baseline.entries)
    if strangers := sorted(words.keys() - defects.keys()):
        raise ValueError(f"its record has no defect {strangers[0]}; undo the edit")
    entries = []
    for name, (first, *others) in defects.items():
        if name in words:
            entries += [_saying(first, words[name]), *others]
    return replace(baseline, entries=tuple(entries), compact=True)


def _by_defect(entries: Iterable[Entry]) -> dict[str, list[Entry]]:
    defects = defaultdict(list)
    for entry in sorted(entries, key=place):
        defects[entry.finding.defect].append(entry)
    return defects


def _saying(entry: Entry, words: Words) -> Entry:
    return replace(entry, finding=replace(entry.finding, issue=words.issue, note=words.note))


def _distinct(texts: Iterable[str]) -> list[str]:
    return list(filter(None, dict.fromkeys(texts)))
