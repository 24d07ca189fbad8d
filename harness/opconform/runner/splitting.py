"""Gives each cause in a group of failures a group of its own, and so a finding."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from opconform.checks.check import Check
from opconform.model.case import Case
from opconform.model.finding import Finding
from opconform.model.triggers import BATCHED
from opconform.model.vocabulary import Outcome
from opconform.oracle.verdict import Verdict
from opconform.reduce.caselog import CaseLog
from opconform.reduce.causes import Cause, causes_in
from opconform.reduce.failure import Predicate
from opconform.reduce.groups import FailureGroup
from opconform.reduce.triage import triage


def split(
    check: Check, log: CaseLog, whole: FailureGroup, known: Sequence[Finding]
) -> list[tuple[FailureGroup, Predicate]]:
    """A group for each cause of one that has several, with the predicate that keeps to the cause.

    One keeps the group's id: the one that the baseline has under it, if that can be told.
    """
    if BATCHED in whole.failure.trigger:
        return []
    parts: list[tuple[FailureGroup, Predicate]] = []
    for cause in causes_in(whole, log):
        fails = partial(only, cause, check)
        case = log.failing_case(min(cause.keys, key=log.sizes.__getitem__))
        verdict = fails(case)
        failure = verdict.kind and triage(check.subject, case, verdict, fails, thorough=False)
        if failure and failure.verdict.fails_like(whole.failure.verdict):
            parts.append((FailureGroup(replace(failure, cause=cause.name), cause.keys), fails))
    if len(parts) < 2:
        return []

    known_ids = {each.id for each in known}

    def reasons_against(group: FailureGroup) -> tuple[object, ...]:
        """Why a part should not keep the group's id, the weightiest first. Names break a tie."""
        other_trigger = group.failure.trigger != whole.failure.trigger
        has_its_own_id = group.failure.finding(check).id in known_ids
        all_regressed = len(log.worse(group.keys)) == len(group.keys)
        return other_trigger, has_its_own_id, all_regressed, group.failure.cause

    first = min((group for group, _ in parts), key=reasons_against)
    if first.failure.trigger != whole.failure.trigger:  # triage has led them all elsewhere
        return []
    first.failure = replace(first.failure, cause="")
    first.keys += sorted(set(whole.keys).difference(*(group.keys for group, _ in parts)))
    return parts


def only(cause: Cause, check: Check, case: Case) -> Verdict:
    """The verdict on a case, in which a failure counts only if it is of the cause's sort."""
    verdict = check(case)
    return verdict if verdict.kind and cause.holds(case, verdict) else Verdict(Outcome.SKIPPED)
