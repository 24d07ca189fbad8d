"""Gathers what a reader needs to believe a finding: its case, a reproducer and second opinions."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from opconform.case import Case
from opconform.compare.acceptance import comparable
from opconform.compare.claims import spell_inferred
from opconform.compare.examiner import Examiner
from opconform.compare.expected import Expected, distinct
from opconform.compare.oracle import Expectation, Oracle
from opconform.compare.verdict import Verdict, portable, wrong_elements
from opconform.findings import casefile
from opconform.findings.finding import Finding
from opconform.findings.reproducer.program import program
from opconform.findings.reproducer.script import write_script
from opconform.findings.tags import spell
from opconform.findings.triage import Failure
from opconform.spec.draws import MAX_ELEMENTS
from opconform.vocabulary import Kind, Outcome, Status
from opconform_reference.answer import Array
from opconform_reference.precision import is_inexact

_MOST_WRONG_ELEMENTS = 6


@dataclass(frozen=True)
class Evidence:
    """``size`` is that of the case: of two cases for one finding, the smaller is kept.

    The case or the reproducer is empty where there is none, as of an op whose binding is gone.
    """

    finding: Finding
    case_json: str
    reproducer: str
    size: int


def finding_of(examiner: Examiner, failure: Failure, status: Status, cases: int) -> Finding:
    assert failure.verdict.kind is not None
    return Finding(
        backend=examiner.backend.name,
        op=examiner.spec.op,
        dtype=failure.case.dtype,
        kind=failure.verdict.kind,
        trigger=spell(failure.trigger),
        symptom=failure.verdict.symptom,
        status=status,
        cases=cases,
        detail=failure.verdict.detail,
    )


@np.errstate(all="ignore")
def gather(
    examiner: Examiner, others: Sequence[Examiner], failure: Failure, finding: Finding
) -> Evidence:
    """The evidence that a failure gives for a finding."""
    case, verdict, backend = failure.case, failure.verdict, examiner.backend
    witnesses = [
        each
        for each in others
        if verdict.outputs and verdict.expectation
        if each.backend.independent_of(backend) and each.caller.pace.quick
    ]
    valid = replace(case, invalid=None)
    opinions = {each.backend.name: each.examine(valid) for each in witnesses}
    finding = replace(
        finding,
        detail=verdict.detail,
        agreeing=tuple(name for name, opinion in opinions.items() if _agree(verdict, opinion)),
        passing=tuple(name for name, opinion in opinions.items() if _passes_whole(opinion)),
    )
    code = program(examiner, failure)
    names = {"id": finding.id, "trigger": finding.trigger, "call": code.call if code else ""}
    sequence = failure.sequence and casefile.StoredSequence.of(failure.sequence)
    record = case_file(examiner, case, verdict).model_copy(update={**names, "sequence": sequence})
    script = write_script(finding, examiner.worker, code, failure) if code else ""
    return Evidence(finding, record.text(), script, case.size)


@np.errstate(all="ignore")
def case_file(examiner: Examiner, case: Case, verdict: Verdict) -> casefile.CaseFile:
    expectation = verdict.expectation or Expectation((), None, ())
    stored = casefile.StoredCall.of(case if verdict.invalid else replace(case, invalid=None))
    imprecise = verdict.kind is Kind.STATIC_IMPRECISE
    return casefile.CaseFile(
        format=1,
        backend=examiner.backend.name,
        op=examiner.spec.op,
        kind=verdict.kind,
        **dict(stored),
        inference=examiner.caller.task.inference,
        symptom=verdict.symptom,
        version=examiner.worker.version,
        detail=verdict.detail,
        differences=[
            casefile.Documented(reason=each.reason, docs=each.docs)
            for each in expectation.differences
        ],
        expected=[casefile.StoredTensor.of(each.value) for each in expectation.outputs],
        observed=[
            casefile.StoredTensor.of(output)
            for output in verdict.outputs
            if output.size <= MAX_ELEMENTS
        ],
        wrong=_wrong_elements(verdict),
        inferred=[spell_inferred(each.inferred) for each in verdict.claims],
        to_infer=[spell_inferred(c.least if imprecise else c.truth) for c in verdict.claims],
    )


def with_expectation(examiner: Examiner, case: Case, verdict: Verdict) -> Verdict:
    """For the reproducer of a case that gave no wrong result. An inference needs none."""
    if examiner.caller.task.inference:
        return verdict
    oracle, facts = Oracle(examiner.spec, case), examiner.caller.facts
    strict = oracle.expectation(examiner.backend.dialect, facts)
    return replace(verdict, expectation=oracle.allowing_flushes(strict, facts))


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
            wrong = wrong_elements(ours, expected)
            a, b, truth = (comparable(x[wrong]) for x in (ours, theirs, expected.value))
            same = (a == b) | ((a != a) & (b != b))
            if is_inexact(ours.dtype):
                same |= np.isfinite(truth) & (4 * np.abs(a - b) < np.abs(a - truth))
            if not same.all():
                return False
    return True


def _wrong_elements(verdict: Verdict) -> list[casefile.WrongElement]:
    compared = verdict.kind in (Kind.VALUE, Kind.ACCURACY)
    if not (compared and verdict.outputs and verdict.expectation) or verdict.expectation.checker:
        return []
    pairs = enumerate(zip(verdict.outputs, verdict.expectation.outputs, strict=True))
    return [
        casefile.WrongElement(
            output=position,
            index=index,
            expected=str(portable(expected.value)[tuple(index)]),
            accepted=_accepted(expected, tuple(index)),
            observed=str(portable(observed)[tuple(index)]),
        )
        for position, (observed, expected) in pairs
        for index in np.argwhere(wrong_elements(observed, expected))[:_MOST_WRONG_ELEMENTS].tolist()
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
