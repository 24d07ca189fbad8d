"""Finds the trigger of a failure: the classes of its case without which it does not happen."""

from collections.abc import Collection, Iterator, Sequence

from opconform.model.case import Case
from opconform.model.target import Target
from opconform.model.vocabulary import Kind, Outcome
from opconform.oracle.verdict import ORDINARY_SYMPTOM, Verdict
from opconform.reduce.failure import Failure, Predicate, failing_call
from opconform.reduce.tags import VALUE_TAGS, tags_of, with_plain_values, with_values_moved, without
from opconform.subjects.subject import Subject

_ATTEMPTS = 3


def triage(
    subject: Subject,
    case: Case,
    verdict: Verdict,
    fails: Predicate,
    *,
    thorough: bool = True,
    likely: Sequence[tuple[str, ...]] = (),
) -> Failure | None:
    """The failure with the fewest tags and ops, or None if the case does not fail again.

    A cure can be luck, and a ``thorough`` triage makes more tries to rule that out. The first of
    the ``likely`` triggers that the case has is tried first, which saves steps.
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
        if (smaller := _pruned(subject, failure, fails)) is failure:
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


def _pruned(subject: Subject, failure: Failure, fails: Predicate) -> Failure:
    """The failure with the fewest ops. An operand that was a result may bring new classes."""
    for candidate in subject.pruned(failure.case):
        if _same_defect(failure.verdict, result := fails(candidate)):
            return _pruned(subject, Failure(candidate, result, tags_of(subject, candidate)), fails)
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


def _same_defect(before: Verdict, after: Verdict) -> bool:
    graver = (before.kind, after.kind) == (Kind.ACCURACY, Kind.VALUE)
    return after.invalid == before.invalid and (after.kind is before.kind or graver)
