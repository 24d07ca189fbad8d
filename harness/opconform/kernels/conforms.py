"""`assert_conforms`: checks a user's kernel on the cases that break kernels."""

import math
import sys
import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from opconform.backends.calls import to_wire
from opconform.errors import BackendError, KernelWarning, Nonconformance, UsageError
from opconform.generate.values import PLAIN
from opconform.kernels.calling import Kernel
from opconform.kernels.domain import Shapes, Where
from opconform.kernels.host import Host
from opconform.kernels.message import failure_text, in_brief, layouts_of
from opconform.kernels.request import Request, name_of, request_of
from opconform.kernels.schedule import SLOTS, Slot
from opconform.kernels.subjects import KernelGradients
from opconform.kernels.trial import Trial
from opconform.model.case import Case
from opconform.model.dtypes import NAMES
from opconform.model.vocabulary import CheckName, Form, Kind, Outcome
from opconform.oracle.verdict import Verdict
from opconform.presentations.invalid import Invalid, last_call
from opconform.presentations.strided import Strided
from opconform.worker.protocol import DTypeName

Draw = Callable[[str, int, Slot], Case | None]

_TIMEOUT = 60.0
# Triton's interpreter takes milliseconds for each row. Rows stop growing once a call takes so long.
_SLOW, _FEW_ROWS = 0.5, 100
_CASES_FOR_A_RULE = 8
_CASES_TO_TRY_A_DTYPE = 12


@dataclass(frozen=True)
class KernelResult:
    """What a kernel has passed.

    Attributes:
        passed: The number of cases, by check and dtype.
        longest: The longest axis among them.
        warnings: The texts of the `KernelWarning`s.
    """

    passed: Mapping[tuple[str, str], int]
    longest: int
    warnings: tuple[str, ...]


def assert_conforms(
    kernel: Callable[..., Any],
    op: str | Callable[..., Any],
    *,
    framework: str,
    dtypes: Iterable[Any] | None = None,
    fixed: Mapping[str, Any] | None = None,
    shapes: Shapes | None = None,
    where: Where = None,
    device: str = "cpu",
    checks: Iterable[str] = (),
    cases: int | None = None,
    seed: int = 0,
    timeout: float = _TIMEOUT,
    only: str | None = None,
) -> KernelResult:
    """Check a kernel against an op of the catalogue, or a fusion written with `opconform.ops`.

    The kernel gets the ``framework``'s tensors on the ``device``, as the keyword arguments that
    its signature names. The op's other arguments stay at ``fixed``, or at their defaults.

    Args:
        dtypes: By default float32, float16 and bfloat16, as far as the kernel takes them.
        shapes: For each tensor a word for each axis, as in ``{"x": "rows n", "bias": "n"}``.
        where: Narrows the cases, as in ``"x.ndim == 2 and contiguous"``.
        checks: What to check besides values: ``gradients``, ``jvp``, ``second`` or ``invalid``.
        cases: For each dtype and check. By default there is one of each class.
        timeout: The seconds after which a call hangs.
        only: The one case to run, as a failure names it.

    Raises:
        Nonconformance: An `AssertionError`, for the first finding.
        UsageError: If the options do not fit the op, or nothing could be checked.
    """
    __tracebackhide__ = True
    request = request_of(
        kernel,
        op,
        framework=framework,
        dtypes=dtypes,
        fixed=fixed,
        shapes=shapes,
        where=where,
        device=device,
        checks=checks,
        cases=cases,
        seed=seed,
        timeout=timeout,
        only=only,
    )
    try:
        with request.tensors.setting(request.device, False):
            request.tensors.placed(np.zeros(1, np.float32), request.device)
    except (LookupError, ValueError) as error:
        raise BackendError(f"the device {device} is absent: {error}") from None
    forks = sys.platform == "linux" and request.tensors.STRIDED and request.device == "cpu"
    placed = Kernel(request.function, request.tensors, request.device)
    with closing(Host(placed, timeout, forks=forks)) as host, np.errstate(all="ignore"):
        run = _Run(request, placed, host)
        failure = run.first_failure()
    if failure:
        raise failure
    for text in run.notes:
        warnings.warn(text, KernelWarning, stacklevel=2)
    return KernelResult(dict(run.passed), run.longest, tuple(run.notes))


class _Run:
    """One call of `assert_conforms`."""

    def __init__(self, request: Request, kernel: Kernel, host: Host) -> None:
        self._request, self._kernel, self._host = request, kernel, host
        self.passed, self.longest, self.notes = Counter[tuple[str, str]](), 0, list[str]()
        self._dtypes, self._most_rows = list(request.dtypes), math.inf

    def first_failure(self) -> Nonconformance | None:
        request = self._request
        for check, trial, draw, slots in self._parts():
            for dtype in list(self._dtypes):
                if failure := self._in_dtype(check, dtype, trial, draw, slots):
                    return failure
            for reason, (case, verdict) in trial.allowed.items():
                detail = verdict.detail.partition("\n")[0]
                self.notes.append(f"{request.name}: {reason}. For {in_brief(case)}: {detail}")
        if request.only and not self.passed:
            raise UsageError(f"nothing was checked: these options have no case {request.only}")
        return None

    def _parts(self) -> Iterator[tuple[str, Trial, Draw, Sequence[Slot]]]:
        """Each check, with its trial, what draws its cases, and their classes."""
        request, op = self._request, self._request.op
        trial = partial(Trial, op=op, host=self._host, target=request.target)
        for check in request.checks:
            if check == CheckName.VALUES:
                yield check, trial(op), request.schedule.case, SLOTS
            elif check == CheckName.INVALID:
                count = _CASES_FOR_A_RULE * max(len(op.rules), 1)
                yield check, trial(op), self._invalid, [Slot()] * count
            else:
                form = Form.VJP if check == CheckName.GRADIENTS else Form(check)
                gradients = KernelGradients(op, form, request.schedule)
                yield check, trial(gradients), gradients.case, list(gradients.slots())

    def _invalid(self, dtype: str, index: int, slot: Slot) -> Case | None:
        """A case that breaks a rule which torch holds to, in the arguments that the kernel gets."""
        op, rules = self._request.op, self._request.op.spec.file.invalid
        if not (rules and (case := self._request.schedule.case(dtype, index, slot))):
            return None
        name, rule = list(rules.items())[index % len(rules)]
        taken = rule.changes.keys() <= set(op.domain.interface.names)
        invalid = taken and "torch" in rule.rejected_by and Invalid.breaking(case, name, rules)
        return Invalid.set(case, invalid) if invalid else None

    def _in_dtype(
        self, check: str, dtype: str, trial: Trial, draw: Draw, slots: Sequence[Slot]
    ) -> Nonconformance | None:
        """Run the cases of one check in one dtype, up to the first that fails."""
        request, doubt = self._request, "the domain has no such case"
        for index in request.indices(check, dtype, len(slots)):
            slot, name = slots[index % len(slots)], f"{check}-{dtype}-{index}"
            if slot.rows > self._most_rows or (slot.layout and not request.tensors.STRIDED):
                continue
            if (case := draw(dtype, index, slot)) is None:
                continue
            verdict = trial(case, f"opconform's case {name}")
            if slot.rows > _FEW_ROWS and self._is_slow(trial, case):
                self._most_rows = slot.rows
                note = f"{request.name} is slow, so it got no more than {slot.rows} rows"
                self.notes.append(note)
            raises = verdict.kind is Kind.ERROR and slot.values == PLAIN
            if raises and self._is_refused(check, dtype):
                self._dtypes.remove(dtype)
                reason = verdict.detail.partition("\n")[0]
                self.notes.append(f"{request.name} was not checked in {dtype}, for {reason}")
                return None
            if verdict.kind:
                return self._failure(trial, case, verdict, name)
            if verdict.outcome is Outcome.PASSED and not verdict.empty:
                self.passed[check, dtype] += 1
                lengths = [n for x in case.operands.values() for n in x.shape]
                self.longest = max([self.longest, *lengths])
            doubt = verdict.detail or doubt
        if not (self.passed[check, dtype] or request.only):
            raise UsageError(f"nothing was checked of the {check} in {dtype}: {doubt}")
        return None

    def _is_slow(self, trial: Trial, case: Case) -> bool:
        """Whether the last call took long, and takes as long again, once it has been compiled."""
        if self._host.seconds > _SLOW:
            trial(case)
        return self._host.seconds > _SLOW

    def _is_refused(self, check: str, dtype: str) -> bool:
        """Whether an exception says that the kernel lacks a dtype which its user did not name.

        That is so if it raises for each of the first cases, and does not in some other dtype.
        """
        request = self._request
        if request.named_dtypes or request.only or check != CheckName.VALUES:
            return False
        trial = Trial(request.op, request.op, self._host, request.target)

        def runs(dtype: str) -> bool:
            cases = (request.schedule.case(dtype, n, Slot()) for n in range(_CASES_TO_TRY_A_DTYPE))
            return any(trial(case).outcome is Outcome.PASSED for case in cases if case)

        return not runs(dtype) and any(map(runs, self._dtypes))

    def _failure(self, trial: Trial, case: Case, verdict: Verdict, name: str) -> Nonconformance:
        request = self._request
        failure, repeats = trial.reduced(case, verdict)
        told = request.op.spec.without_forms(failure.case.arguments)
        failure = replace(failure, case=replace(failure.case, arguments=told))
        text = failure_text(request.name, name_of(request.op), failure, repeats=repeats)
        advice = []
        if failure.verdict.kind is Kind.ERROR:
            example = "contiguous" if Strided.of(failure.case) else "x.ndim == 2"
            advice = [f"If the kernel is not meant for it, say so, as in where={example!r}."]
        error = Nonconformance("\n".join([text, *advice, "To repeat it:", request.line(name)]))
        error.kind, error.trigger = failure.verdict.kind, failure.trigger
        error.arguments = partial(self._arguments, last_call(failure.case))
        return error

    def _arguments(self, case: Case) -> dict[str, Any]:
        """A case's arguments as the kernel gets them, made in the user's own process."""
        layouts = layouts_of(case)
        operands = {n: to_wire(x, layouts.get(n, "fed")) for n, x in case.operands.items()}
        given = case.arguments_with(operands)
        named = {name: given[name] for name in self._request.op.domain.interface.names}
        typed = {n: DTypeName(NAMES[x]) if isinstance(x, np.dtype) else x for n, x in named.items()}
        return {name: self._kernel.argument(value) for name, value in typed.items()}
