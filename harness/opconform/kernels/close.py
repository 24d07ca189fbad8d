"""`assert_close`: holds one result to the tolerance that its op and its operands give."""

import warnings
from collections.abc import Callable
from typing import Any

import numpy as np

from opconform.arguments.fitting import case_of
from opconform.arguments.limits import require_within
from opconform.backends.memory import free_memory
from opconform.checks.given import SECONDS, judged_in_pieces
from opconform.checks.pieces import Judged, Share
from opconform.errors import KernelWarning, Nonconformance, UsageError
from opconform.kernels.allowances import without_another_call
from opconform.kernels.domain import for_a_kernel
from opconform.kernels.fusion import FUSION, Fusion
from opconform.kernels.indices import with_wide_indices
from opconform.kernels.interface import parameters_of
from opconform.kernels.message import in_brief, results
from opconform.kernels.request import spec_named, target_for
from opconform.kernels.tensors import as_ours, framework_of
from opconform.model.case import Case
from opconform.model.dtypes import name_of
from opconform.model.target import Target
from opconform.model.vocabulary import Outcome
from opconform.oracle.comparison import compare
from opconform.oracle.expectation import Expectation, Undecidable
from opconform.oracle.verdict import Verdict
from opconform.spec.draws import MAX_GIVEN_ELEMENTS
from opconform.subjects.op.given import GivenOp
from opconform.subjects.op.subject import Op
from opconform_reference.answer import Array

# About what the hull of two or three ops holds.
_BYTES_PER_FUSED_ELEMENT = 256


def assert_close(result: Any, op: str | Callable[..., Any], /, **arguments: Any) -> None:
    """Check the result of one call of an op or a fusion, given that call's arguments by name.

    Tensors may be of torch, TensorFlow, JAX or NumPy, on any device. Several results are a tuple.
    If the result is so large that it is checked only in windows, a `KernelWarning` says so.

    Raises:
        Nonconformance: An `AssertionError`, if the result is wrong.
        UsageError: If the arguments do not fit the op, are too large, or let nothing be checked.
    """
    __tracebackhide__ = True
    several = result if isinstance(result, tuple | list) else [result]
    for each in several:
        if not framework_of(each):
            raise UsageError(f"the result must be a tensor, and is {type(each).__name__}")
    outputs = [np.asarray(as_ours(each)) for each in several]
    require_within(arguments, free_memory())
    given = {name: as_ours(value) for name, value in arguments.items()}
    target = target_for(next(map(framework_of, several), None) or "numpy", "cpu")
    try:
        with np.errstate(all="ignore"):
            if callable(op):
                name, case = FUSION, _case_of_a_fusion(op, given)
                found = _of_a_fusion(op, case, target, outputs)
            else:
                spec = spec_named(op)
                name, case = spec.op, case_of(spec, given)
                found = _of_an_op(GivenOp(for_a_kernel(spec)), case, target, outputs)
    except Undecidable as why:
        raise UsageError(f"nothing was checked: {why}") from None
    what, verdict = f"{name} of {in_brief(case)}", found.verdict
    if verdict.kind:
        lines = [f"the result is not {what}:", f"    {verdict.detail}", *results(verdict)]
        error = Nonconformance("\n".join(lines))
        error.kind = verdict.kind
        raise error
    if verdict.outcome is not Outcome.PASSED:
        raise UsageError(f"nothing was checked: {verdict.detail}")
    if found.kept:
        warnings.warn(f"{what}: {found.kept}", KernelWarning, stacklevel=2)
    if found.share.outside:
        warnings.warn(f"{what}: {found.share}", KernelWarning, stacklevel=2)


def _of_an_op(op: GivenOp, case: Case, target: Target, outputs: list[Array]) -> Judged[str]:
    """The verdict, and the first allowance that was made."""
    op.require_within_limits(case, in_a_worker=False)
    arguments = op.spec.without_forms(case.arguments)
    outputs = with_wide_indices(outputs, op.expect(case, target), case.dtype, arguments)
    allowances = []

    def judge(piece: Case, results: list[Array], due: Expectation) -> tuple[None, Verdict]:
        allowance, verdict = _allowing(Op(op.spec), piece, target, compare(results, due))
        allowances.append(allowance)
        return None, verdict

    found = judged_in_pieces(op, case, target, outputs, judge, SECONDS)
    return Judged(next(filter(None, allowances), ""), found.verdict, found.share)


def _of_a_fusion(
    function: Callable[..., Any], case: Case, target: Target, outputs: list[Array]
) -> Judged[str]:
    """The verdict, and any allowance. A fusion is computed whole, as nothing says how to cut it."""
    size, fitting = sum(y.size for y in outputs), free_memory() // _BYTES_PER_FUSED_ELEMENT
    if size > (most := min(MAX_GIVEN_ELEMENTS, fitting)):
        limit = f"the limit is {most:,}" + (" in the free memory" if most == fitting else "")
        problem = f"its result has {size:,} elements, and {limit}"
        raise UsageError(f"{FUSION} is too large: {problem}; check some rows of it")
    due = Fusion(function, guarded=False).expectation(case.arguments)
    verdict = compare(with_wide_indices(outputs, due, case.dtype, case.arguments), due)
    return Judged(*_allowing(None, case, target, verdict), Share(size - verdict.masked, size))


def _case_of_a_fusion(function: Callable[..., Any], given: dict[str, Any]) -> Case:
    """The call as a case. Its dtype is that of the fusion's first tensor that is not a mask."""
    in_order = {name: given[name] for name in parameters_of(function) if name in given} | given
    dtypes = (name_of(x.dtype) for x in Case("", in_order).operands.values())
    return Case(next((dtype for dtype in dtypes if dtype != "bool"), "bool"), given)


def _allowing(op: Op | None, case: Case, target: Target, verdict: Verdict) -> tuple[str, Verdict]:
    """The allowance that a failure gets, if any, and the verdict after it."""
    if reason := without_another_call(op, case, target, verdict):
        return f"{reason}: {verdict.detail}", Verdict(Outcome.PASSED)
    return "", verdict
