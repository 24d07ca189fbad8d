"""Collects the classified failures of one op on one backend into findings."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field

from opconform.case import Case
from opconform.compare.verdict import Verdict
from opconform.findings.triage import Failure
from opconform.generate.plan import CaseKey
from opconform.vocabulary import Kind


@dataclass
class Sighting:
    """The failures of one finding. ``classes`` holds each one's tags from before triage."""

    smallest: Failure
    classes: list[frozenset[str]] = field(default_factory=list)
    keys: list[CaseKey] = field(default_factory=list)

    def explains(self, other: "Sighting") -> bool:
        """Whether the further tags in ``other``'s trigger are better put down to luck.

        Changing a mode also changes sizes and positions, which can cure a case by chance. That is
        the likelier story if at least as many cases had those tags and failed without them.
        """
        ours, theirs = self.smallest, other.smallest
        if _manner(ours) != _manner(theirs) or not set(ours.trigger) < set(theirs.trigger):
            return False
        return sum(tags.issuperset(theirs.trigger) for tags in self.classes) >= len(other.classes)


class Sightings:
    def __init__(self) -> None:
        self._seen: dict[tuple[object, ...], Sighting] = {}

    def add(self, failure: Failure, tags: Collection[str], key: CaseKey) -> None:
        case, verdict = failure.case, failure.verdict
        rule = case.invalid and case.invalid.rule
        identity = (case.dtype, verdict.kind, verdict.symptom, failure.trigger, rule)
        sighting = self._seen.setdefault(identity, Sighting(failure))
        sighting.keys.append(key)
        sighting.classes.append(frozenset(tags))
        if failure.case.size < sighting.smallest.case.size:
            sighting.smallest = failure

    def known(self, case: Case, verdict: Verdict, tags: Collection[str]) -> Failure | None:
        """An earlier failure in the same manner whose trigger the case has."""
        manner = _manner(Failure(case, verdict, ()))
        for each in (sighting.smallest for sighting in self._seen.values()):
            if _manner(each) == manner and set(each.trigger) <= set(tags):
                return each
        return None

    def triggers_like(self, verdict: Verdict) -> list[tuple[str, ...]]:
        """The triggers of the failures of this kind and symptom, in any dtype, shortest first."""
        failures = (sighting.smallest for sighting in self._seen.values())
        alike = dict.fromkeys(each.trigger for each in failures if verdict.fails_like(each.verdict))
        return sorted(alike, key=len)

    def distinct(self) -> list[Sighting]:
        kept: list[Sighting] = []
        for sighting in sorted(self._seen.values(), key=lambda each: len(each.smallest.trigger)):
            if coarser := next((each for each in kept if each.explains(sighting)), None):
                coarser.classes += sighting.classes
                coarser.keys += sighting.keys
            else:
                kept.append(Sighting(sighting.smallest, list(sighting.classes), sighting.keys[:]))
        return kept


def _manner(failure: Failure) -> tuple[object, ...]:
    verdict = failure.verdict
    told_by_message = verdict.kind in (Kind.ERROR, Kind.CRASH)
    words = re.findall(r"[A-Za-z]+", verdict.detail) if told_by_message else None
    return failure.case.dtype, verdict.kind, verdict.symptom, verdict.invalid, words
