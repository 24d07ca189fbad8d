"""Puts a kernel to its cases, and reduces the first failure that counts."""

from dataclasses import dataclass, field, replace

from opconform.backends.calls import Lowered
from opconform.checks.observations import stopped, verdict_on
from opconform.errors import UsageError
from opconform.kernels.allowances import allowance
from opconform.kernels.host import Host
from opconform.kernels.indices import with_wide_indices
from opconform.kernels.message import in_brief
from opconform.kernels.subjects import KernelOp
from opconform.model.case import Case
from opconform.model.observation import Misused, Observation, Raised, Returned
from opconform.model.presentation import form_of, formless
from opconform.model.target import Target
from opconform.model.vocabulary import Kind, Outcome
from opconform.oracle.expectation import Undecidable
from opconform.oracle.verdict import Verdict
from opconform.presentations.invalid import Invalid
from opconform.presentations.strided import Strided
from opconform.reduce.failure import Failure
from opconform.reduce.shrink import shrink
from opconform.reduce.tags import tags_of
from opconform.reduce.triage import triage
from opconform.subjects.subject import Subject

_SHRINKING = 250  # the evaluations that it may use


@dataclass
class Trial:
    """The check of one subject of a kernel. Calling it with a case gives the verdict.

    Attributes:
        allowed: The first case of each allowance that was made, with its verdict.
        passed: The first case that passed.
    """

    subject: Subject
    op: KernelOp
    host: Host
    target: Target
    allowed: dict[str, tuple[Case, Verdict]] = field(default_factory=dict)
    passed: Case | None = None

    def __call__(self, case: Case, label: str = "") -> Verdict:
        verdict = self._strictly(case, label)
        if self.passed is None and verdict.outcome is Outcome.PASSED:
            self.passed = case
        if not verdict.kind or Invalid.of(case):
            return verdict
        if reason := allowance(self.subject, case, self.target, verdict, self._strictly):
            self.allowed.setdefault(reason, (case, verdict))
            return Verdict(Outcome.INCONCLUSIVE, detail=reason)
        if form_of(case):  # a derivative is not held against values that have an allowance
            own = Trial(self.op, self.op, self.host, self.target)
            if not own(formless(case)).kind and own.allowed:
                return Verdict(Outcome.INCONCLUSIVE, detail=min(own.allowed))
        return verdict

    def reduced(self, case: Case, verdict: Verdict) -> tuple[Failure, bool]:
        """The smallest failure, and whether the case fails again. A hang is too dear to repeat."""
        whole = Failure(case, verdict, tags_of(self.subject, case))
        if verdict.kind is Kind.TIMEOUT:
            return whole, True
        if verdict.kind is Kind.ERROR and not self._recovers():
            return whole, True
        if failure := triage(self.subject, case, verdict, self):
            return shrink(self.subject, failure, self, _SHRINKING), True
        return whole, False

    def _recovers(self) -> bool:
        """Whether the kernel still runs. After a CUDA error every call of the process raises."""
        return self.passed is None or not self(self.passed).kind

    def _strictly(self, case: Case, label: str = "") -> Verdict:
        """The verdict with no allowance made."""
        try:
            expectation = self.subject.expect(case, self.target)
            lowered = self.subject.lower(case, self.target)
            if not isinstance(lowered, Lowered):
                raise Undecidable(lowered.message)
            observation = self._observe(case, lowered, label)
            if Invalid.of(case):
                return _on_invalid(observation)
            if isinstance(observation, Returned):
                arguments = self.op.spec.without_forms(case.arguments)
                outputs = with_wide_indices(observation.outputs, expectation, case.dtype, arguments)
                observation = replace(observation, outputs=outputs)
            return verdict_on(observation, expectation)
        except Undecidable as reason:
            return Verdict(Outcome.INCONCLUSIVE, detail=str(reason))

    def _observe(self, case: Case, lowered: Lowered, label: str) -> Observation:
        call = lowered.call
        if Strided.of(case):  # a backward pass gets gradients with any strides too
            weights = (name for name in call.inputs if name not in case.operands)
            stepped = {n: call.inputs[n]._replace(presentation="stepped") for n in weights}
            call = call._replace(inputs=call.inputs | stepped)
        wide = case.dtype in ("float64", "int64", "uint64", "complex128")
        observation = self.host.observe(
            call, f"{label or 'opconform'}: {in_brief(case)}", wide=wide
        )
        if isinstance(observation, Misused):
            raise UsageError(observation.message)
        return observation


def _on_invalid(observation: Observation) -> Verdict:
    if isinstance(observation, Raised):
        return Verdict(Outcome.PASSED, invalid=True)
    if isinstance(observation, Returned):
        detail = "expected an error, and the kernel returned"
        return Verdict(Outcome.FAILED, Kind.ACCEPTS_INVALID, detail=detail, invalid=True)
    return replace(stopped(observation), invalid=True)
