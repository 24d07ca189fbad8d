"""Splits a group of failures where its cases show more than one cause.

They have one trigger and one symptom, so the evidence is finer: other messages, other patterns in
the wrong values, slight and gross errors with none between, or small and large results that fail
while those in between pass.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, pairwise, starmap

from opconform.model.case import Case
from opconform.model.plan import CaseKey
from opconform.model.traits import GROSS, conflicting
from opconform.model.triggers import EMPTY
from opconform.model.vocabulary import OF_VALUES, Kind, Outcome
from opconform.oracle.verdict import Verdict
from opconform.reduce.caselog import CaseLog
from opconform.reduce.groups import FailureGroup
from opconform.reduce.measures import Measure, measure
from opconform.reduce.tags import VALUE_TAGS, tags_of
from opconform.subjects.subject import Subject

# A pattern is believed once it fits this many different values. One cause may give many patterns,
# as a mean that divides by the wrong count does, so a few of them must cover nearly all the cases.
_LEAST_CASES, _MOST_PATTERNS, _COVERED = 3, 3, 0.75
# Two ranges of sizes are apart if one starts at this many times the other, past so many passes.
_GAP, _LEAST_PASSES = 8, 8
# Slight and gross errors are apart if no case lies within this factor below the gross ones.
_ERROR_GAP = 1000


@dataclass(frozen=True)
class Cause:
    """Some cases of a group. ``holds`` tells whether another failure is of their sort."""

    name: str
    keys: list[CaseKey]
    holds: Callable[[Case, Verdict], bool]


def causes_in(group: FailureGroup, log: CaseLog) -> list[Cause]:
    """The causes of a group that has several, or else nothing."""
    kind, subject = group.failure.verdict.kind, log.check.subject
    measures = {key: log.measures[key] for key in group.keys}
    classes = _by_signature(measures, 1 if kind is Kind.ERROR else _LEAST_CASES)
    covered = sum(map(len, classes.values())) >= _COVERED * len(measures)
    few = covered and len(classes) <= _MOST_PATTERNS
    pairs = combinations(classes, 2)
    if len(classes) > 1 and (kind is Kind.ERROR or (few and all(starmap(conflicting, pairs)))):

        def showing(signature: str) -> Callable[[Case, Verdict], bool]:
            return lambda case, verdict: signature in measure(subject, case, verdict).signatures

        return [
            Cause(_word(signature), keys, showing(signature)) for signature, keys in classes.items()
        ]
    return (_by_error(measures, subject) or _by_size(group, log)) if kind in OF_VALUES else []


def _by_error(measures: Mapping[CaseKey, Measure], subject: Subject) -> list[Cause]:
    """A slight error that nearly every case has would hide a gross one from triage."""
    errors = {key: each.error for key, each in measures.items() if each.error is not None}
    gross = [key for key, error in errors.items() if error >= GROSS]
    slight = [key for key, error in errors.items() if error < GROSS / _ERROR_GAP]
    if min(len(gross), len(slight)) < _LEAST_CASES or len(gross) + len(slight) < len(errors):
        return []
    return [
        Cause("slight", slight, lambda *failure: not measure(subject, *failure).gross),
        Cause("gross", gross, lambda *failure: measure(subject, *failure).gross),
    ]


def pattern_of(measures: Mapping[CaseKey, Measure]) -> str:
    """The one pattern that the wrong values of nearly all these cases have, if there is one."""
    commonest, keys = next(iter(_by_signature(measures, _LEAST_CASES).items()), ("", []))
    return commonest if len(keys) >= _COVERED * len(measures) else ""


def _by_signature(measures: Mapping[CaseKey, Measure], least: int) -> dict[str, list[CaseKey]]:
    """The cases by the commonest signature that each has, of those that ``least`` values share."""
    classes, left = dict[str, list[CaseKey]](), dict(measures)
    while True:
        having = defaultdict(list)
        for key, each in left.items():
            for signature in sorted(each.signatures):
                having[signature].append(key)
        shared = {
            signature: len({left[key].right for key in keys}) for signature, keys in having.items()
        }
        signature = max(shared, key=lambda each: (shared[each], len(having[each])), default="")
        if shared.get(signature, 0) < least:
            return classes
        classes[signature] = having[signature]
        left = {key: each for key, each in left.items() if signature not in each.signatures}


def _word(signature: str) -> str:
    """A signature as a part of a trigger."""
    return re.sub(r"[^\w.-]+", "-", signature.replace("e+", "e"))


def _by_size(group: FailureGroup, log: CaseLog) -> list[Cause]:
    check, failure = log.check, group.failure
    if not _gaps([log.sizes[key] for key in group.keys]):
        return []

    def size(case: Case) -> int:
        results = check.subject.expect(case, check.target).outputs
        return max(x.size for x in (*case.operands.values(), *(each.value for each in results)))

    failing = {key: size(log.case(key)) for key in group.keys}
    passed = (key for key, each in log.outcomes.items() if each.outcome is Outcome.PASSED)
    cases = (
        log.case(key)
        for key in passed
        if check.subject.dtypes.dtype_at(key[1]) == failure.case.dtype
    )
    passing = [
        size(case) for case in cases if _as_exposed(tags_of(check.subject, case), failure.trigger)
    ]
    for small, large in _gaps(list(failing.values())):
        # Where a failure is a matter of luck or of values, some cases pass among those that fail.
        least, most = min(failing.values()), max(failing.values())
        between = sum(small < n < large for n in passing)
        if between >= _LEAST_PASSES and between == sum(least <= n <= most for n in passing):
            return _either_side(failing, small, size)
    return []


def _either_side(
    sizes: Mapping[CaseKey, int], most: int, size: Callable[[Case], int]
) -> list[Cause]:
    few = [key for key, n in sizes.items() if n <= most]
    many = [key for key, n in sizes.items() if n > most]
    return [
        Cause("few-elements", few, lambda case, _: size(case) <= most),
        Cause("many-elements", many, lambda case, _: size(case) > most),
    ]


def _gaps(sizes: Sequence[int]) -> list[tuple[int, int]]:
    """The wide gaps among some sizes that have several on each side."""
    inner = sorted(sizes)[_LEAST_CASES - 1 : len(sizes) - _LEAST_CASES + 1]
    return [(small, large) for small, large in pairwise(inner) if large >= _GAP * max(small, 1)]


def _as_exposed(tags: Collection[str], trigger: Collection[str]) -> bool:
    """Whether a case has the trigger, and no other special value that may hide a fault."""
    special = set(tags).intersection((EMPTY, *VALUE_TAGS))
    return special <= set(trigger) <= set(tags)
