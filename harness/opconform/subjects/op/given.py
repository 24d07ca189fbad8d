"""An op on a user's own arguments, which may be too large for the reference to take at once."""

from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np
from opconform_specs.divisions import RULES
from opconform_specs.divisions.division import Arguments, Division, pointwise

from opconform.arguments.arrays import MAX_BYTES, size_text
from opconform.backends.memory import free_memory
from opconform.errors import UsageError
from opconform.model.case import Case
from opconform.model.target import Target
from opconform.oracle.expectation import Expectation
from opconform.oracle.expected import Expected
from opconform.spec.spec import Spec
from opconform.subjects.op.pointwise import is_pointwise
from opconform.subjects.op.reference import expectation_of, is_exact, most_given
from opconform.subjects.op.subject import Op
from opconform.subjects.windows import Workload, arguments_of
from opconform_reference.answer import Answer
from opconform_reference.precision import BFLOAT16

MOST_RESULTS = 2**31
_MOST_SECONDS = 300
# Of operands and results: the worker's, the framework's, and one to tell if it was overwritten.
_COPIES = 3


class GivenOp(Op):
    """The subject of a user's own call. Unless it is to stay ``whole``, a large one is cut.

    What it expects of a case that is cut is only shapes and dtypes. Each `piece` has the values.
    To tell an exporter's fault from its runtime's takes the whole.
    """

    def __init__(self, spec: Spec, *, whole: bool = False) -> None:
        super().__init__(spec)
        self._whole = whole

    def expect(self, case: Case, target: Target) -> Expectation:
        workload = self.workload(case)
        if not workload.cuts:
            return super().expect(case, target)
        corner = arguments_of(workload.cuts, (range(1),) * len(workload.cuts), flat(case))
        found = expectation_of(self.spec, piece(case, corner), target)
        outputs = []
        for each, shape in zip(found.outputs, map(list, found.shapes), strict=True):
            for cut in workload.cuts:
                shape[cut.axis] = cut.length
            blank = np.broadcast_to(np.zeros((), each.dtype), shape)
            outputs.append(Expected(Answer(blank, undefined=np.asarray(True)), each.dtype))
        return Expectation(tuple(outputs), differences=found.differences)

    def settings(self, facts: Mapping[str, Any]) -> dict[str, Any]:
        return super().settings(facts) | {"most_elements": MOST_RESULTS}

    def division(self, case: Case) -> Division:
        # A user's own op may have the name of one of ours.
        ours = self.spec.reference.__module__.startswith("opconform_reference.")
        size = max((x.size for x in case.operands.values()), default=0)
        # Arguments that make no sense are left for the reference to refuse.
        with suppress(ValueError, IndexError, ZeroDivisionError):
            if ours and self.name in RULES:
                return RULES[self.name](**self.spec.without_forms(case.arguments))
            each = pointwise(case.operands)
            # Finding that out takes longer than a small case.
            if not Workload.of(each, flat(case)).is_one_piece and is_pointwise(self.spec):
                return each
        return Division((), size)

    def workload(self, case: Case) -> Workload:
        """What the case's reference costs. It has cuts only if it is not computed whole."""
        if (key := (self, Workload)) not in case.memo:
            found = Workload.of(self.division(case), flat(case), exact=is_exact(self.spec, case))
            small = found.is_one_piece and found.seconds(found.lengths) < 1
            case.memo[key] = found.uncut() if small or self._whole else found
        workload: Workload = case.memo[key]
        return workload

    def require_within_limits(self, case: Case, *, in_a_worker: bool = True) -> None:
        """Raises `UsageError` if the case is too large. It computes nothing."""
        results, workload = self.division(case).results, self.workload(case)
        refusal = partial(_too_large, self.name)
        # bfloat16 is sent and stored as float32.
        given = sum(x.nbytes * (2 if x.dtype == BFLOAT16 else 1) for x in case.operands.values())
        if in_a_worker and given > MAX_BYTES:
            raise refusal(f"its tensors hold {size_text(given)}", size_text(MAX_BYTES))
        most, why = MOST_RESULTS, ""
        if not workload.cuts:
            most, why = most_given(self.spec, case), " where it cannot be cut into pieces"
        if results > most:
            raise refusal(f"its result has about {results:,} elements", f"{most:,}{why}")
        if (seconds := workload.seconds([1] * len(workload.cuts))) > _MOST_SECONDS:
            problem = f"the reference cannot cut it finer, and would take about {seconds:,.0f} s"
            raise refusal(problem, f"{_MOST_SECONDS} s")
        returned = results * max((x.itemsize for x in case.operands.values()), default=0)
        needed = workload.memory
        if in_a_worker:
            needed = max(needed, _COPIES * (given + returned)) + returned
        if needed > (free := free_memory()):
            problem = f"checking it takes about {size_text(needed)} of memory"
            raise refusal(problem, f"the {size_text(free)} that are free")


def _too_large(op: str, problem: str, limit: str) -> UsageError:
    return UsageError(f"this call of {op} is too large: {problem}, and the limit is {limit}")


def flat(case: Case) -> Arguments:
    """The arguments, with the tensors of lists among them."""
    return {**case.arguments, **case.operands}


def piece(case: Case, arguments: Arguments) -> Case:
    """The case with the `flat` arguments of a piece."""
    own = Case(case.dtype, {name: arguments[name] for name in case.arguments})
    return own.with_operands({name: arguments[name] for name in own.operands})
