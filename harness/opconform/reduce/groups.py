"""Sorts the triaged failures of one task into groups, each of which becomes a finding."""

import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field

from opconform.model.case import Case
from opconform.model.plan import CaseKey
from opconform.model.triggers import REVERSED
from opconform.model.vocabulary import THEN, Kind
from opconform.oracle.verdict import Verdict
from opconform.reduce.failure import Failure, broken_rule
from opconform.subjects.subject import Subject


@dataclass
class FailureGroup:
    """The failing cases that make one finding.

    Attributes:
        failure: The smallest of them, which gives the finding its id.
        classes: The tags that each case had before triage.
        regressed: One of its cases that did better before, where ``failure`` may not have.
        flaky: Whether the failure never came back.
    """

    failure: Failure
    keys: list[CaseKey] = field(default_factory=list)
    classes: list[frozenset[str]] = field(default_factory=list)
    regressed: Failure | None = None
    flaky: bool = False

    def explains(self, other: "FailureGroup") -> bool:
        """Whether the further tags in ``other``'s trigger are better put down to luck.

        Changing a mode also changes sizes and positions, which can cure a case by chance. That is
        the likelier story if at least as many cases had those tags and failed without them.
        """
        ours, theirs = self.failure, other.failure
        if _manner(ours) != _manner(theirs) or not set(ours.trigger) < set(theirs.trigger):
            return False
        return sum(tags.issuperset(theirs.trigger) for tags in self.classes) >= len(other.classes)


class FailureGroups:
    """The groups so far, by ops, dtype, kind, symptom and trigger."""

    def __init__(self, subject: Subject) -> None:
        self._label = subject.label
        self._seen: dict[tuple[object, ...], FailureGroup] = {}

    def add(self, failure: Failure, tags: Collection[str], key: CaseKey) -> None:
        case, verdict = failure.case, failure.verdict
        identity = (case.dtype, verdict.kind, verdict.symptom, failure.trigger, broken_rule(case))
        group = self._seen.setdefault((self._label(case), *identity), FailureGroup(failure))
        group.keys.append(key)
        group.classes.append(frozenset(tags))
        if failure.case.size < group.failure.case.size:
            group.failure = failure

    def known(self, case: Case, verdict: Verdict, tags: Collection[str]) -> Failure | None:
        """An earlier failure in the same manner whose trigger and ops the case has."""
        manner, ops = _manner(Failure(case, verdict, ())), Counter(self._label(case).split(THEN))
        for each in (group.failure for group in self._seen.values()):
            fits = _manner(each) == manner and set(each.trigger) <= set(tags)
            fits &= (REVERSED in tags) == (REVERSED in each.trigger)
            if fits and Counter(self._label(each.case).split(THEN)) <= ops:
                return each
        return None

    def triggers_like(self, verdict: Verdict) -> list[tuple[str, ...]]:
        """The triggers of the failures of this kind and symptom, in any dtype, shortest first."""
        failures = (group.failure for group in self._seen.values())
        alike = dict.fromkeys(each.trigger for each in failures if verdict.fails_like(each.verdict))
        return sorted(alike, key=len)

    def labels_like(self, verdict: Verdict) -> set[str]:
        """The labels of the failures of this kind and symptom."""
        failures = (group.failure for group in self._seen.values())
        return {self._label(each.case) for each in failures if verdict.fails_like(each.verdict)}

    def distinct(self) -> list[FailureGroup]:
        """The groups, with each folded into one of a shorter trigger that explains it."""
        kept: list[FailureGroup] = []
        for group in sorted(self._seen.values(), key=lambda each: len(each.failure.trigger)):
            label = self._label(group.failure.case)
            peers = (each for each in kept if self._label(each.failure.case) == label)
            if coarser := next((each for each in peers if each.explains(group)), None):
                coarser.classes += group.classes
                coarser.keys += group.keys
            else:
                kept.append(FailureGroup(group.failure, group.keys[:], group.classes[:]))
        return kept


def _manner(failure: Failure) -> tuple[object, ...]:
    """How it fails, apart from its trigger."""
    verdict = failure.verdict
    told_by_message = verdict.kind in (Kind.ERROR, Kind.CRASH)
    words = re.findall(r"[A-Za-z]+", verdict.detail) if told_by_message else None
    return failure.case.dtype, verdict.kind, verdict.symptom, verdict.invalid, words
