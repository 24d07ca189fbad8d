"""Tells which known finding another one may be a variant of.

One defect has many ids, and a seed shows only some of them: each dtype has its own, and so has a
trigger that kept a tag by luck. Resembling a known finding does not make one known, since that is
also what a defect looks like when it spreads. `execution.control` or `rare` has to decide.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable

from opconform.findings.finding import Finding
from opconform.findings.tags import INVALID, PLAIN
from opconform.findings.tally import Counts
from opconform.vocabulary import Kind

_MOST_RARE_CASES = 8


class Variants:
    """Of the known findings, those whose ids are ``fixed`` have none."""

    def __init__(self, known: Iterable[Finding], fixed: Collection[str] = ()) -> None:
        self._known: dict[tuple[object, ...], list[Finding]] = defaultdict(list)
        for each in known:
            if each.id not in fixed:
                self._known[_family(each)].append(each)

    def original_of(self, finding: Finding) -> Finding | None:
        """The nearest of the findings in its family whose triggers have something in common."""

        def distance(known: Finding) -> tuple[object, ...]:
            tags = len(_tags(known) ^ _tags(finding))
            unlike = (
                getattr(known, n) != getattr(finding, n) for n in ("symptom", "kind", "dtype")
            )
            return tags, *unlike, known.id

        family = self._known.get(_family(finding), ())
        return min((each for each in family if _related(each, finding)), key=distance, default=None)


def rare(finding: Finding, counts: Counts) -> bool:
    """Whether so few of its cell's cases show it that another seed may well have had none."""
    return finding.cases <= min(_MOST_RARE_CASES, counts.checks / 8)


def _family(finding: Finding) -> tuple[object, ...]:
    kind = Kind.VALUE if finding.kind is Kind.ACCURACY else finding.kind
    rules = [tag for tag in _tags(finding) if tag.startswith(INVALID)]
    return finding.backend, finding.op, kind, *rules


def _related(one: Finding, other: Finding) -> bool:
    ours, theirs = _subjects(one), _subjects(other)
    if ours and theirs:
        return bool(ours & theirs)
    # A plain trigger fits any other, so something else must be alike.
    return one.dtype == other.dtype or one.symptom == other.symptom


def _tags(finding: Finding) -> set[str]:
    return set(finding.trigger.split("+")) - {PLAIN}


def _subjects(finding: Finding) -> set[str]:
    """What its tags are about: the name of an enum, whatever its value; NaN and inf as one."""
    return {"nan" if tag == "inf" else tag.partition("=")[0] for tag in _tags(finding)}
