"""Finds the trigger of a failure: the classes of its case without which it does not happen."""

from dataclasses import dataclass, replace

from opconform.case import Case
from opconform.compare.examiner import Examiner
from opconform.compare.verdict import ORDINARY_SYMPTOM, Verdict
from opconform.findings.tags import VALUE_TAGS, tags_of, with_plain_values, without
from opconform.vocabulary import Kind

_PLAIN_ATTEMPTS = 3


@dataclass(frozen=True)
class Failure:
    """A failing case that belongs to the classes of its trigger and to no others."""

    case: Case
    verdict: Verdict
    trigger: tuple[str, ...]


def triage(examiner: Examiner, case: Case, verdict: Verdict) -> Failure | None:
    """None if the case, seen to fail in a batch, does not fail alone."""
    spec, ways = examiner.spec, examiner.backend.presentations
    case = replace(case, presentations={n: w for n, w in case.presentations.items() if w in ways})
    failure = original = Failure(case, verdict, tags_of(spec, case))

    def tried(candidate: Case | None) -> Failure | None:
        tags = tags_of(spec, candidate) if candidate else ()
        if candidate is None or not set(tags) < set(failure.trigger):
            return None
        result = examiner.examine(candidate)
        return Failure(candidate, result, tags) if _same_defect(failure.verdict, result) else None

    def simpler() -> Failure | None:
        for tag in failure.trigger:
            if found := tried(without(spec, failure.case, tag)):
                return found
        # A small error shows on some values and not on others, so one cure may have been luck.
        if failure.verdict.symptom == ORDINARY_SYMPTOM and set(failure.trigger) & set(VALUE_TAGS):
            for attempt in range(_PLAIN_ATTEMPTS):
                if found := tried(with_plain_values(spec, failure.case, attempt)):
                    return found
        return None

    while found := simpler():
        failure = found
    if failure.verdict.kind is Kind.ACCURACY:
        # An error in proportion to the result looks like rounding wherever the result is small.
        other = with_plain_values(spec, failure.case, _PLAIN_ATTEMPTS)
        if other and (result := examiner.examine(other)).kind is Kind.VALUE:
            return triage(examiner, other, result)
    if failure is original and not examiner.examine(case).fails_like(verdict):
        return None
    return failure


def _same_defect(before: Verdict, after: Verdict) -> bool:
    return after.kind is before.kind or (before.kind, after.kind) == (Kind.ACCURACY, Kind.VALUE)
