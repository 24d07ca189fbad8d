"""Gathers what a reader needs to believe a finding: its case, a reproducer and second opinions."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from opconform.checks.check import Check
from opconform.checks.values import ValueCheck
from opconform.formats.casefile import (
    CaseFile,
    StoredCall,
    StoredDifference,
    StoredSequence,
    WrongElement,
)
from opconform.formats.reproducer.choice import program_of
from opconform.formats.reproducer.script import write_script
from opconform.formats.tensors import StoredTensor
from opconform.model.case import Case
from opconform.model.finding import Finding
from opconform.model.results import Evidence
from opconform.model.tensors import portable
from opconform.model.traits import Traits
from opconform.model.vocabulary import Kind, Outcome, Status
from opconform.oracle.acceptance import comparable
from opconform.oracle.claims import spell_inferred
from opconform.oracle.expectation import Expectation
from opconform.oracle.expected import Expected, distinct
from opconform.oracle.verdict import Verdict
from opconform.presentations.invalid import valid_call
from opconform.reduce.failure import Failure, failing_call
from opconform.runner.traits import traits_of_a_case
from opconform.spec.draws import MAX_ELEMENTS
from opconform_reference.answer import Array
from opconform_reference.precision import is_inexact

_MOST_WRONG_ELEMENTS = 6
_MOST_OF_A_RECIPE = 2**10  # elements in a result of a large call that is stored


@np.errstate(all="ignore")
def gather(
    check: Check,
    others: Sequence[ValueCheck],
    failure: Failure,
    finding: Finding,
    traits: Traits | None = None,
) -> Evidence:
    """The evidence that a failure gives for a finding. The ``others`` give second opinions.

    Without the ``traits`` of all its cases, the finding has those of this one.
    """
    case, verdict, backend = failure.case, failure.verdict, check.worker.backend
    independent = [
        each
        for each in others
        if verdict.outputs and verdict.expectation
        if each.worker.backend.independent_of(backend) and each.budget.share == 1
    ]
    valid = valid_call(case)
    opinions = {each.backend: each(valid) for each in independent}
    finding = replace(
        finding,
        detail=verdict.detail,
        traits=traits or traits_of_a_case(check, failure, finding),
        agreeing=tuple(name for name, opinion in opinions.items() if _agree(verdict, opinion)),
        passing=tuple(name for name, opinion in opinions.items() if _passes_whole(opinion)),
    )
    steady = finding.status not in (Status.FIXED, Status.FLAKY) and not finding.unstable
    code = program_of(check, failure, failing=steady and not failure.sequence)
    names = {"id": finding.id, "trigger": finding.trigger, "call": code.call if code else ""}
    sequence = failure.sequence and StoredSequence.of(failure.sequence)
    record = case_file(check, case, verdict).model_copy(update={**names, "sequence": sequence})
    script = write_script(finding, check.worker, code, failure) if code else ""
    return Evidence(finding, record.text(), script, case.size)


@np.errstate(all="ignore")
def case_file(check: Check, case: Case, verdict: Verdict) -> CaseFile:
    expectation = verdict.expectation or Expectation(())
    stored = StoredCall.of(failing_call(case, verdict))
    expected, observed = [each.value for each in expectation.outputs], verdict.outputs
    if check.subject.elements(case):  # it is the recipe of a large call
        expected, observed = (
            each if all(x.size <= _MOST_OF_A_RECIPE for x in each) else []
            for each in (expected, list(observed))
        )
    imprecise = verdict.kind is Kind.STATIC_IMPRECISE
    return CaseFile(
        format=1,
        backend=check.backend,
        op=(label := check.subject.label(case)),
        motif="" if stored.call_form or label == check.subject.name else check.subject.name,
        kind=verdict.kind,
        **dict(stored),
        inference=check.task.inference,
        symptom=verdict.symptom,
        version=check.worker.version,
        detail=verdict.detail,
        differences=[StoredDifference(**each._asdict()) for each in expectation.differences],
        expected=list(map(StoredTensor.of, expected)),
        observed=[StoredTensor.of(output) for output in observed if output.size <= MAX_ELEMENTS],
        wrong=_wrong_elements(verdict),
        inferred=[spell_inferred(each.inferred) for each in verdict.claims],
        to_infer=[spell_inferred(c.least if imprecise else c.truth) for c in verdict.claims],
    )


def with_expectation(check: Check, case: Case, verdict: Verdict) -> Verdict:
    """The verdict on a case that gave no wrong result, with what its reproducer has to expect."""
    if check.task.inference:
        return verdict
    return replace(verdict, expectation=check.subject.expect(case, check.target))


def _passes_whole(opinion: Verdict) -> bool:
    return opinion.outcome is Outcome.PASSED and not opinion.masked


def _agree(verdict: Verdict, opinion: Verdict) -> bool:
    """Whether two frameworks are wrong alike, and nearer each other than the reference."""
    assert verdict.expectation is not None
    if not opinion.fails_like(verdict) or len(opinion.outputs) != len(verdict.outputs):
        return False
    for ours, theirs, expected in zip(
        verdict.outputs, opinion.outputs, verdict.expectation.outputs, strict=False
    ):
        if ours.shape != theirs.shape or (
            verdict.kind is Kind.DTYPE and ours.dtype != theirs.dtype
        ):
            return False
        if verdict.kind in (Kind.VALUE, Kind.ACCURACY):
            wrong = expected.wrong_in(ours)
            a, b, truth = (comparable(x[wrong]) for x in (ours, theirs, expected.value))
            same = (a == b) | ((a != a) & (b != b))
            if is_inexact(ours.dtype):
                same |= np.isfinite(truth) & (4 * np.abs(a - b) < np.abs(a - truth))
            if not same.all():
                return False
    return True


def _wrong_elements(verdict: Verdict) -> list[WrongElement]:
    compared = verdict.kind in (Kind.VALUE, Kind.ACCURACY)
    if not (compared and verdict.outputs and verdict.expectation) or verdict.expectation.checker:
        return []
    pairs = enumerate(zip(verdict.outputs, verdict.expectation.outputs, strict=True))
    return [
        WrongElement(
            output=position,
            index=index,
            expected=str(portable(expected.value)[tuple(index)]),
            accepted=_accepted(expected, tuple(index)),
            observed=str(portable(observed)[tuple(index)]),
        )
        for position, (observed, expected) in pairs
        for index in np.argwhere(expected.wrong_in(observed))[:_MOST_WRONG_ELEMENTS].tolist()
    ]


def _accepted(expected: Expected, index: tuple[int, ...]) -> str:
    def spelled(end: Array) -> str:
        number = complex(*end) if expected.dtype.kind == "c" else end
        return str(portable(np.array(number, expected.dtype))[()])

    ranges = distinct([(low[index], high[index]) for low, high in expected.ranges])
    ends = (tuple(map(spelled, each)) for each in ranges)
    return " or ".join(
        dict.fromkeys(low if low == high else f"{low} to {high}" for low, high in ends)
    )
