"""`assert_close`: holds one result to the tolerance that its op and its operands give."""

import warnings
from collections.abc import Callable
from typing import Any

import numpy as np

from opconform.arguments.fitting import case_of
from opconform.errors import KernelWarning, Nonconformance, UsageError
from opconform.kernels.allowances import without_another_call
from opconform.kernels.domain import for_a_kernel
from opconform.kernels.fusion import FUSION, Fusion
from opconform.kernels.message import in_brief, results
from opconform.kernels.request import spec_named, target_for
from opconform.kernels.tensors import as_ours, framework_of
from opconform.kernels.trial import widened
from opconform.model.case import Case
from opconform.model.vocabulary import Outcome
from opconform.oracle.comparison import compare
from opconform.oracle.expectation import Undecidable
from opconform.subjects.op.subject import Op


def assert_close(result: Any, op: str | Callable[..., Any], /, **arguments: Any) -> None:
    """Check the result of one call of an op or a fusion, given that call's arguments by name.

    Tensors may be of torch, TensorFlow, JAX or NumPy, on any device. Several results are a tuple.

    Raises:
        Nonconformance: An `AssertionError`, if the result is wrong.
        UsageError: If the arguments do not fit the op, or leave no element of the result defined.
    """
    __tracebackhide__ = True
    several = result if isinstance(result, tuple | list) else [result]
    for each in (each for each in several if not framework_of(each)):
        raise UsageError(f"the result must be a tensor, and is {type(each).__name__}")
    outputs = [np.asarray(as_ours(each)) for each in several]
    given = {name: as_ours(value) for name, value in arguments.items()}
    target = target_for(next(map(framework_of, several), None) or "numpy", "cpu")
    try:
        with np.errstate(all="ignore"):
            if callable(op):
                subject, case = None, Case("", given)
                expectation = Fusion(op, guarded=False).expectation(given)
            else:
                subject, case = Op(for_a_kernel(spec := spec_named(op))), case_of(spec, given)
                expectation = subject.expect(case, target)
            verdict = compare(widened(outputs, expectation), expectation)
            reason = without_another_call(subject, case, target, verdict)
    except Undecidable as why:
        raise UsageError(f"nothing was checked: {why}") from None
    what = f"{subject.name if subject else FUSION} of {in_brief(case)}"
    if reason:
        warnings.warn(f"{what}: {reason}: {verdict.detail}", KernelWarning, stacklevel=2)
    elif verdict.kind:
        lines = [f"the result is not {what}:", f"    {verdict.detail}", *results(verdict)]
        error = Nonconformance("\n".join(lines))
        error.kind = verdict.kind
        raise error
    elif verdict.outcome is not Outcome.PASSED:
        raise UsageError(f"nothing was checked: {verdict.detail}")
