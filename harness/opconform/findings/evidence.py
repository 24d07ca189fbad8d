"""Gathers what a reader needs to believe a finding: its case, a reproducer and second opinions."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from opconform.backends.calls import make_call
from opconform.compare.acceptance import comparable
from opconform.compare.examiner import Examiner
from opconform.compare.expected import Expected, distinct
from opconform.compare.verdict import Verdict, portable, wrong_elements
from opconform.findings import casefile
from opconform.findings.finding import Finding
from opconform.findings.reproducer.calls import program
from opconform.findings.reproducer.script import write_script
from opconform.findings.tags import spell
from opconform.findings.triage import Failure
from opconform.spec.expression import scope_of
from opconform.vocabulary import Kind, Outcome, Status
from opconform_reference.answer import Array
from opconform_reference.precision import is_inexact

_MOST_WRONG_ELEMENTS = 6


@dataclass(frozen=True)
class Evidence:
    """``size`` is that of the case: of two cases for one finding, the smaller is kept."""

    finding: Finding
    case_json: str
    reproducer: str
    size: int


@np.errstate(all="ignore")
def gather(
    examiner: Examiner, others: Sequence[Examiner], failure: Failure, status: Status, cases: int
) -> Evidence:
    case, verdict, backend, worker = (
        failure.case,
        failure.verdict,
        examiner.backend,
        examiner.worker,
    )
    assert verdict.kind is not None
    assert verdict.expectation is not None
    independent = [each for each in others if each.backend.framework != backend.framework]
    opinions = {each.backend.name: each.examine(case) for each in independent if verdict.outputs}
    finding = Finding(
        backend=backend.name,
        op=examiner.spec.op,
        dtype=case.dtype,
        kind=verdict.kind,
        trigger=spell(failure.trigger),
        symptom=verdict.symptom,
        status=status,
        cases=cases,
        detail=verdict.detail,
        agreeing=tuple(name for name, opinion in opinions.items() if _agree(verdict, opinion)),
        passing=tuple(name for name, opinion in opinions.items() if _passes_whole(opinion)),
    )
    scope = scope_of({**worker.facts, **case.arguments})
    template = examiner.spec.template(backend.dialect, scope)
    assert not isinstance(template, str)
    code = program(
        backend.dialect, make_call(template, case, scope, backend.presentations), worker.facts
    )
    record = casefile.CaseFile(
        format=1,
        backend=backend.name,
        op=finding.op,
        dtype=case.dtype,
        kind=verdict.kind,
        arguments={name: casefile.encode(value) for name, value in case.arguments.items()},
        presentations=dict(case.presentations),
        id=finding.id,
        trigger=finding.trigger,
        symptom=finding.symptom,
        version=worker.version,
        call=code.call,
        detail=verdict.detail,
        differences=[
            casefile.Documented(reason=each.reason, docs=each.docs)
            for each in verdict.expectation.differences
        ],
        expected=[casefile.StoredTensor.of(each.value) for each in verdict.expectation.outputs],
        observed=[casefile.StoredTensor.of(output) for output in verdict.outputs],
        wrong=_wrong_elements(verdict),
    )
    script = write_script(
        finding, backend, worker.version, worker.timeout, code, case, verdict.expectation
    )
    return Evidence(finding, record.model_dump_json(indent=1) + "\n", script, case.size)


def _passes_whole(opinion: Verdict) -> bool:
    return opinion.outcome is Outcome.PASSED and not opinion.masked


def _agree(verdict: Verdict, opinion: Verdict) -> bool:
    """Whether two frameworks are wrong alike, and nearer each other than the reference."""
    assert verdict.expectation is not None
    if not opinion.fails_like(verdict):
        return False
    for ours, theirs, expected in zip(
        verdict.outputs, opinion.outputs, verdict.expectation.outputs, strict=True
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
    assert verdict.expectation is not None
    if verdict.kind not in (Kind.VALUE, Kind.ACCURACY) or verdict.expectation.checker:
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
