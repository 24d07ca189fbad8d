"""Measures the traits of a task's findings, from their cases and from a few more calls."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from statistics import median

import numpy as np
from opconform_specs.native_names import names_in
from opconform_specs.passes import workaround

from opconform.backends.calls import Lowered
from opconform.checks.check import Check
from opconform.formats.reproducer.inlining import binding_of
from opconform.model.finding import Finding
from opconform.model.outcome import alike
from opconform.model.presentation import formless
from opconform.model.severity import HALVES
from opconform.model.traits import Magnitude, Traits
from opconform.model.vocabulary import OF_VALUES, Kind, Outcome
from opconform.reduce.caselog import CaseLog
from opconform.reduce.causes import pattern_of
from opconform.reduce.failure import Failure
from opconform.reduce.groups import FailureGroup
from opconform.reduce.measures import Measure, is_narrowed, measure, milder
from opconform.reduce.shrink import in_dtype
from opconform.reduce.tags import tags_of

_BY_MAGNITUDE = (*OF_VALUES, Kind.SHAPE)
# From so many cases on, the error is at least this multiple of their median.
_MANY, _WHEN_USUAL = 10, 4
_MOST_AXES = 4


def traits_of_a_case(check: Check, failure: Failure, finding: Finding) -> Traits:
    """The traits that one failure shows."""
    case, verdict = failure.case, failure.verdict
    compared = bool(verdict.outputs) or verdict.kind not in OF_VALUES  # unlike a fixed finding's
    measured = measure(check.subject, case, verdict) if compared else None
    results = verdict.expectation.outputs if verdict.expectation else ()
    sizes = (*(x.size for x in case.operands.values()), *(math.prod(x.shape) for x in results))
    # A slow mode shrinks so little that its case may be long for no reason.
    size_tells = verdict.kind is not Kind.TIMEOUT and (check.budget.quick or not failure.trigger)
    return Traits(
        error=measured.error if measured else None,
        magnitude=measured.magnitude if measured else None,
        degenerate=bool(measured and measured.degenerate),
        elements=check.subject.elements(case) or max(sizes if size_tells else (), default=0),
        narrowed=is_narrowed(case, verdict),
        natives=_natives(check, failure),
        convention=check.subject.convention(finding),
    )


def traits_of(
    check: Check,
    log: CaseLog,
    group: FailureGroup,
    finding: Finding,
    groups: Sequence[FailureGroup],
) -> Traits:
    """The traits of a group, among the task's ``groups``. A shrunk case alone barely fails."""
    failure, subject = group.failure, check.subject
    by_key = {key: log.measures[key] for key in group.keys if key in log.measures}
    measures = [measure(subject, failure.case, failure.verdict), *by_key.values()]
    steady = not (group.flaky or finding.unstable or failure.sequence)
    unusual = finding.kind in _BY_MAGNITUDE and _most_everyday(measures) is not Magnitude.ORDINARY
    if steady and unusual and check.budget.shrinking:
        measures += _on_milder_values(check, failure)
    if steady and check.budget.quick and _may_grow(group, measures, groups):
        measures += _on_long_axes(check, failure)
    passes = _passes(check, failure) if steady and finding.motif else ()
    replays = _replays(check, failure, groups) if steady and check.budget.quick else ()
    return replace(
        traits_of_a_case(check, failure, finding),
        error=_error([each.error for each in measures if each.error is not None]),
        magnitude=_most_everyday(measures),
        degenerate=all(each.degenerate for each in by_key.values() or measures),
        pattern=pattern_of(by_key) if finding.kind in OF_VALUES else "",
        replays=tuple(replays),
        passes=passes,
        workaround=workaround(check.worker.backend.optimiser, passes[0]) if passes else "",
    )


def _passes(check: Check, failure: Failure) -> tuple[str, ...]:
    """The optimiser's passes without any one of which the case is right."""
    passes = check.worker.backend.passes if failure.verdict.kind is not Kind.TIMEOUT else ()
    verdicts = {name: check.with_settings(disabled=name)(failure.case) for name in passes}
    return tuple(name for name, each in verdicts.items() if each.outcome is Outcome.PASSED)


def _natives(check: Check, failure: Failure) -> tuple[str, ...]:
    own = check.lower(formless(failure.case), invalid=failure.verdict.invalid)
    if not (isinstance(own, Lowered) and own.template):
        return ()
    return tuple(dict.fromkeys(names_in(binding_of(own), own.template.provided)))


def _error(errors: Sequence[float]) -> float | None:
    """The worst error; or a multiple of the usual one, for an error that many cases have."""
    usual = _WHEN_USUAL * median(errors) if len(errors) >= _MANY else 0
    return max(*errors, usual) if errors else None


def _most_everyday(measures: Sequence[Measure]) -> Magnitude:
    """The most everyday magnitude among the cases that are grossly wrong, or else among all."""
    telling = [each for each in measures if each.gross] or measures
    return min((each.magnitude for each in telling), key=list(Magnitude).index)


def _on_milder_values(check: Check, failure: Failure) -> Iterator[Measure]:
    for case in milder(check.subject, failure.case):
        if (verdict := check(case)).fails_like(failure.verdict):
            yield measure(check.subject, case, verdict)


def _may_grow(
    group: FailureGroup, measures: Sequence[Measure], groups: Sequence[FailureGroup]
) -> bool:
    """Whether it is slight, in half precision, and the only cause that a longer case could show."""
    case, verdict = group.failure.case, group.failure.verdict
    others = (each.failure for each in groups if each is not group)
    rivals = (
        x for x in others if (x.case.dtype, x.verdict.symptom) == (case.dtype, verdict.symptom)
    )
    slight = verdict.kind in OF_VALUES and not any(each.gross for each in measures)
    return slight and case.dtype in HALVES and not any(rivals)


def _on_long_axes(check: Check, failure: Failure) -> Iterator[Measure]:
    """An accumulator that is too narrow loses little of a short sum, and most of a long one."""
    subject = check.subject
    for case in islice(subject.longer(failure.case), _MOST_AXES):
        ones = {name: np.ones_like(x) for name, x in subject.free_operands(case).items()}
        if plain := subject.with_values(case, case.operands | ones):
            verdict = check(plain)
            if verdict.kind is Kind.VALUE and verdict.symptom == failure.verdict.symptom:
                yield measure(subject, plain, verdict)


def _replays(check: Check, failure: Failure, groups: Sequence[FailureGroup]) -> Iterator[str]:
    """The findings that a case shows in other dtypes, where their trigger or symptom differs."""
    ours = (failure.verdict.kind, failure.verdict.symptom, failure.trigger)
    if failure.verdict.kind not in (*OF_VALUES, Kind.SHAPE):
        return
    others = [each.failure for each in groups if alike(each.failure.verdict.kind, ours[0])]
    same = {x.case.dtype for x in others if (x.verdict.kind, x.verdict.symptom, x.trigger) == ours}
    for dtype in sorted({each.case.dtype for each in others} - same):
        if (case := in_dtype(check.subject, failure.case, dtype)) and (verdict := check(case)).kind:
            tags = set(tags_of(check.subject, case))
            shown = [
                each
                for each in others
                if each.case.dtype == dtype and verdict.fails_like(each.verdict)
                if tags.issuperset(each.trigger)
            ]
            if len(shown) == 1:
                yield shown[0].finding(check).id
