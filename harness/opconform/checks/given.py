"""The check of a user's own call: the framework makes it whole, and it is judged in pieces."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TypeVar

from opconform_specs.divisions.division import Arguments

from opconform.backends.memory import SHARE_OF_FREE, free_memory
from opconform.backends.process import Worker
from opconform.checks.exports import ExportCheck
from opconform.checks.observations import verdict_on
from opconform.checks.pieces import Judged, Share, in_pieces, masking_vacuous
from opconform.checks.values import ValueCheck
from opconform.errors import SpecError
from opconform.model.case import Case
from opconform.model.observation import Hung, Observation, Raised, Returned
from opconform.model.target import Target
from opconform.model.vocabulary import Outcome
from opconform.oracle.comparison import compare
from opconform.oracle.expectation import Expectation
from opconform.oracle.verdict import Verdict
from opconform.subjects.op.given import GivenOp, flat, piece
from opconform.subjects.op.long_sums import with_exact_sums
from opconform.subjects.op.reference import expectation_of
from opconform.subjects.windows import arguments_of, pieces
from opconform_reference.answer import Array

T = TypeVar("T")

# A reference that would take longer, by its estimate, is computed in windows.
SECONDS = 20.0
# From this estimate on a call is large, and gets more time and memory than a drawn one.
_LARGE = 0.1
_PATIENCE = 590  # seconds, on top of the worker's own time limit
# If nothing is told of a sum of more terms, its bound is taken to be the reason.
_LONG_SUM = 2**16
# The search for a piece that may raise has this many times as long, so that it seldom skips any.
_SEARCH_TIME = 15


def judged_in_pieces(
    op: GivenOp,
    case: Case,
    target: Target,
    outputs: Sequence[Array],
    judge: Callable[[Case, list[Array], Expectation], tuple[T, Verdict]],
    seconds: float,
) -> Judged[T | None]:
    """Judge the results of a case: all their shapes and dtypes, and then each piece."""
    workload, terms = op.workload(case), op.division(case).terms
    outline = op.expect(case, target)
    due = list(zip(outline.shapes, (each.dtype for each in outline.outputs), strict=True))
    if due != [(y.shape, y.dtype) for y in outputs] and workload.cuts:
        return Judged(None, replace(compare(outputs, outline), outputs=()), Share(0, 0))

    def of_a_piece(arguments: Arguments, results: list[Array]) -> tuple[T | None, Verdict]:
        own = piece(case, arguments) if workload.cuts else case
        expectation = expectation_of(op.spec, own, target)
        kept, verdict = judge(own, results, expectation)
        return kept, masking_vacuous(verdict, expectation, terms)

    found = in_pieces(workload, flat(case), outputs, of_a_piece, seconds)
    if found.verdict.kind or found.share.checked or not found.share.size:
        return found
    if found.verdict.outcome is Outcome.PASSED or terms > _LONG_SUM:
        return found.too_wide(terms)
    return replace(found, verdict=replace(found.verdict, outcome=Outcome.INCONCLUSIVE))


class GivenCheck(ValueCheck):
    """Checks a user's own call. A long sum is made a second time, with terms that it adds exactly.

    Attributes:
        share: What the last call of this check has checked.
        seconds: What the reference may take for the results that it judges.
    """

    subject: GivenOp
    share = Share(0, 0)
    seconds = SECONDS

    def __call__(self, case: Case) -> Verdict:
        own, share = self._once(case, SECONDS)
        self.share = share
        if own.kind or own.fault or not share.size:
            return own
        if own.outcome is Outcome.PASSED:
            own = replace(own, detail=str(share))
        if (exact := with_exact_sums(case, self.subject.division(case))) is None:
            return own
        second, reached = self._once(exact, SECONDS / 4)
        call = "a second call, on terms that add up without rounding in any order"
        if second.kind:
            detail = f"in {call}: {second.detail}"
            return Verdict(Outcome.FAILED, second.kind, second.symptom, detail)
        if second.outcome is not Outcome.PASSED:
            return replace(own, detail=f"{own.detail}; {call}, told nothing: {second.detail}")
        self.share = max(share, reached, key=lambda each: each.checked)
        first = own.detail if share.checked else f"on your values, {own.detail}"
        return Verdict(Outcome.PASSED, detail=f"{first}; in {call}, {reached}")

    def observe(
        self, cases: Sequence[Case], *, invalid: bool = False
    ) -> list[Observation | SpecError]:
        if not any(map(self._is_large, cases)):
            return super().observe(cases, invalid=invalid)
        memory, seconds = int(SHARE_OF_FREE * free_memory()), self.worker.timeout + _PATIENCE
        with self.worker.allowing(memory=memory, seconds=seconds):
            return super().observe(cases, invalid=invalid)

    def judge(self, case: Case, observation: Observation) -> Verdict:
        if isinstance(observation, Hung) and self._is_large(case):
            advice = "which may only be slow at this size; give a longer --timeout"
            return Verdict(Outcome.SKIPPED, detail=f"{observation.message}, {advice}")
        if isinstance(observation, Raised) and (excuse := self._that_may_raise(case)):
            return verdict_on(observation, excuse)
        if not isinstance(observation, Returned):
            return super().judge(case, observation)

        def judge(own: Case, outputs: list[Array], due: Expectation) -> tuple[None, Verdict]:
            return None, self.held_to(due, own, replace(observation, outputs=outputs))

        given = (self.subject, case, self.target, observation.outputs)
        found = judged_in_pieces(*given, judge, self.seconds)
        self.share = found.share
        return found.verdict

    def _once(self, case: Case, seconds: float) -> tuple[Verdict, Share]:
        self.share, self.seconds = Share(0, 0), seconds
        return super().__call__(case), self.share

    def _is_large(self, case: Case) -> bool:
        workload = self.subject.workload(case)
        return workload.seconds(workload.lengths) > _LARGE

    def _that_may_raise(self, case: Case) -> Expectation | None:
        """The expectation of a piece for which an exception is right. No window may miss it."""
        workload = self.subject.workload(case)
        if not workload.cuts or self.subject.division(case).addends:
            return None
        chosen = pieces(workload, _SEARCH_TIME * SECONDS)
        cases = (piece(case, arguments_of(workload.cuts, each, flat(case))) for each in chosen)
        found = (expectation_of(self.subject.spec, each, self.target) for each in cases)
        return next((each for each in found if each.may_raise), None)


class _GivenExportCheck(GivenCheck, ExportCheck):
    """Checks a user's own call through an exporter."""


def given_check(subject: GivenOp, worker: Worker) -> GivenCheck:
    """The check of a user's own call on a backend."""
    return (_GivenExportCheck if worker.backend.exports_to else GivenCheck)(subject, worker)
