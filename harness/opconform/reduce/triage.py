"""Finds the trigger of a failure: the classes of its case without which it does not happen."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from itertools import zip_longest

import numpy as np

from opconform.model.case import Case
from opconform.model.target import Target
from opconform.model.vocabulary import Kind, Outcome
from opconform.model.wording import gist
from opconform.oracle.acceptance import comparable
from opconform.oracle.verdict import ORDINARY_SYMPTOM, Verdict
from opconform.reduce.failure import Failure, Predicate, failing_call
from opconform.reduce.tags import VALUE_TAGS, tags_of, with_plain_values, with_values_moved, without
from opconform.subjects.subject import Subject
from opconform_reference.answer import Array

# Gives the verdicts on some cases. They end early after a crash or a hang.
Batch = Callable[[Sequence[Case]], list[Verdict]]

_ATTEMPTS = 3
_ALIKE = 0.02  # the tolerance within which two wrong answers are the same, in any precision


def triage(
    subject: Subject,
    case: Case,
    verdict: Verdict,
    fails: Predicate,
    *,
    thorough: bool = True,
    likely: Sequence[tuple[str, ...]] = (),
    irreducible: Collection[str] = (),
    together: Batch | None = None,
) -> Failure | None:
    """The failure with the fewest tags and ops, or None if the case does not fail again.

    A cure can be luck, and a ``thorough`` triage makes more tries to rule that out. The first of
    the ``likely`` triggers that the case has is tried first, which saves steps. So does leaving
    the ops of a label that has proved ``irreducible``. `prune` says what ``together`` is.
    """
    case, attempts = failing_call(case, verdict), _ATTEMPTS if thorough else 1
    failure = original = Failure(case, verdict, tags_of(subject, case))

    def tried(candidate: Case | None) -> Failure | None:
        tags = tags_of(subject, candidate) if candidate else ()
        if candidate is None or not set(tags) < set(failure.trigger):
            return None
        result = fails(candidate)
        return Failure(candidate, result, tags) if _same_defect(failure.verdict, result) else None

    guess = next((each for each in likely if set(each) <= set(failure.trigger)), failure.trigger)
    if len(failure.trigger) > len(guess) + 1:
        failure = tried(_with_only(subject, failure, guess)) or failure
    while True:
        while found := next(filter(None, map(tried, _simpler(subject, failure, attempts))), None):
            failure = found
        if subject.label(failure.case) in irreducible:
            break
        if (smaller := prune(subject, failure, fails, together)) is failure:
            break
        failure = smaller
    if failure.verdict.kind is Kind.ACCURACY:
        # An error in proportion to the result looks like rounding wherever the result is small.
        for attempt in range(_ATTEMPTS, _ATTEMPTS + attempts):
            other = with_plain_values(subject, failure.case, attempt)
            if other and (result := fails(other)).kind is Kind.VALUE:
                return triage(subject, other, result, fails, thorough=thorough)
    if failure is original and not fails(case).fails_like(verdict):
        return None
    return failure


def prune(
    subject: Subject, failure: Failure, fails: Predicate, together: Batch | None = None
) -> Failure:
    """The failure with the fewest ops. An operand that was a result may bring new classes.

    With ``together``, all candidates are tried as one batch, and only those that fail there alone.
    """
    candidates: Iterable[Case] = subject.pruned(failure.case)
    if together and (candidates := list(candidates)):
        verdicts = zip_longest(candidates, together(candidates))
        candidates = [case for case, verdict in verdicts if verdict is None or verdict.kind]
    for candidate in candidates:
        result = fails(candidate)
        if _same_defect(failure.verdict, result) and not _goes_another_way(failure.verdict, result):
            smaller = Failure(candidate, result, tags_of(subject, candidate), cause=failure.cause)
            return prune(subject, smaller, fails, together)
    return failure


def lacks_kernel(subject: Subject, target: Target, failure: Failure, fails: Predicate) -> bool:
    """Whether an exception only came before the framework's refusal of the dtype.

    Then the case without any one part of its trigger is refused, and no fix would make it pass.
    """
    case, verdict = failure.case, failure.verdict
    if verdict.kind is not Kind.ERROR or verdict.invalid or case.dtype == "float32":
        return False
    ordinary = filter(None, (without(subject, case, tag) for tag in failure.trigger))
    bound = [each for each in ordinary if subject.refusal(each, target) is None]
    return bool(bound) and all(fails(each).outcome is Outcome.UNSUPPORTED for each in bound)


def _with_only(subject: Subject, failure: Failure, kept: Collection[str]) -> Case | None:
    case: Case | None = failure.case
    for tag in failure.trigger:
        if case and tag not in kept and tag in tags_of(subject, case):
            case = without(subject, case, tag)
    return case


def _simpler(subject: Subject, failure: Failure, attempts: int) -> Iterator[Case | None]:
    """The case without each of its classes, and then the tries that rule out a lucky cure."""
    removed = {}
    for tag in failure.trigger:
        removed[tag] = without(subject, failure.case, tag)
        yield removed[tag]
    if failure.verdict.kind not in (Kind.VALUE, Kind.ACCURACY):
        return
    special = set(failure.trigger) & set(VALUE_TAGS)
    for attempt in range(attempts):
        # A small error shows on some values and not on others.
        if special and failure.verdict.symptom == ORDINARY_SYMPTOM:
            yield with_plain_values(subject, failure.case, attempt)
        # Another mode may merely leave out the element at which the failure shows.
        for tag, case in removed.items():
            if case and tag not in special:
                yield (with_values_moved if special else with_plain_values)(subject, case, attempt)


def _goes_another_way(before: Verdict, after: Verdict) -> bool:
    """Whether fewer ops give another message, or another wrong answer where the same one is due.

    They have then met another pattern of the optimiser, and the first would be lost.
    """
    if before.kind is Kind.ERROR:
        return gist(before.detail) != gist(after.detail)
    if not (before.expectation and after.expectation):
        return False
    was_due = [each.value.tobytes() for each in before.expectation.outputs]
    is_due = [each.value.tobytes() for each in after.expectation.outputs]
    return was_due == is_due and not all(map(_near, before.outputs, after.outputs))


def _near(one: Array, other: Array) -> bool:
    return one.shape == other.shape and np.allclose(
        comparable(one), comparable(other), _ALIKE, _ALIKE, equal_nan=True
    )


def _same_defect(before: Verdict, after: Verdict) -> bool:
    graver = (before.kind, after.kind) == (Kind.ACCURACY, Kind.VALUE)
    return after.invalid == before.invalid and (after.kind is before.kind or graver)
