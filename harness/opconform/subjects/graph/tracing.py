"""Makes a graph of ops that are called one after another on real values."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from opconform.arguments.fitting import attribute_of
from opconform.errors import UsageError, unknown
from opconform.model.target import Target
from opconform.subjects.graph.evaluation import Evaluation
from opconform.subjects.graph.graph import Graph, Step
from opconform.subjects.graph.reading import Ops
from opconform.subjects.graph.signature import NotValid, Signature
from opconform_reference.answer import Array
from opconform_reference.precision import DType, is_inexact

# The hull runs a graph up to 30 times, so a drawn case has no result of more elements than this.
_MOST_ELEMENTS = 300_000


@dataclass(frozen=True, eq=False)
class Value:
    """A tensor of a trace. It has a shape and a dtype, and the operators of arithmetic."""

    trace: "Trace"
    name: str
    shape: tuple[int, ...]
    dtype: DType
    __array_ufunc__ = None

    @property
    def ndim(self) -> int:
        return len(self.shape)

    def __neg__(self) -> Any:
        return self.trace.apply("negative", self)

    def __bool__(self) -> bool:
        raise UsageError("a fusion cannot branch on a tensor's values; use ops.where")


_OPERATORS = {"add": "add", "sub": "subtract", "mul": "multiply", "truediv": "divide"}
for _method, _op in (_OPERATORS | {"pow": "pow", "matmul": "matmul"}).items():
    setattr(Value, f"__{_method}__", lambda x, y, op=_op: x.trace.apply(op, x, y))
    setattr(Value, f"__r{_method}__", lambda x, y, op=_op: x.trace.apply(op, y, x))
setattr(Value, "__lt__", lambda x, y: x.trace.apply("less", x, y))  # noqa: B010
setattr(Value, "__gt__", lambda x, y: x.trace.apply("greater", x, y))  # noqa: B010


class Trace:
    """The steps so far, with their results. If it is ``guarded``, none may be large."""

    def __init__(self, ops: Ops, target: Target, *, guarded: bool) -> None:
        self._ops = ops
        self.evaluation, self.steps = Evaluation({}, target, guarded), list[Step]()

    def leaf(self, array: Array) -> Value:
        self.evaluation.values[name := f"x{len(self.evaluation.values)}"] = array
        return Value(self, name, array.shape, array.dtype)

    def apply(self, name: str, /, *positional: Any, **keywords: Any) -> Any:
        """An op's result, or a tuple of them. Raises `NotValid`."""
        op = self._ops(name)
        if len(positional) > len(op.parameters):
            raise UsageError(f"{name} takes only {', '.join(op.parameters)}")
        for key in keywords.keys() - set(left := op.parameters[len(positional) :]):
            raise UsageError(f"{name}: {unknown('argument', key, left)}")
        results = self._call(op, dict(zip(op.parameters, positional, strict=False)) | keywords)
        return tuple(results) if results[1:] else results[0]

    def graph(self, results: Sequence[Value]) -> Graph:
        made = self.evaluation.expected
        own = [x if x.name in made else self.apply("astype", x, x.dtype) for x in results]
        return Graph(tuple(self.steps), tuple(x.name for x in own))

    def _call(self, op: Signature, given: Mapping[str, Any]) -> list[Value]:
        tensors = {name: given[name] for name in op.tensors if given.get(name) is not None}
        others = (name for name in given if name not in op.tensors)
        options = {name: attribute_of(op.op.spec, name, given[name]) for name in others}
        operands = {}
        for name, value in tensors.items():
            items = value if name in op.lists else [value]
            operands[name] = tuple(self._operand(op, name, x, tensors).name for x in items)
        step, evaluation = Step((), op, operands, options), self.evaluation
        call = op.call(step.arguments(evaluation.values))
        outputs = evaluation.expect(step, call).outputs
        if evaluation.guarded and any(x.value.size > _MOST_ELEMENTS for x in outputs):
            raise NotValid(f"the result of {op.name} is too large")
        names = tuple(f"t{len(evaluation.values) + n}" for n in range(len(outputs)))
        self.steps.append(step := replace(step, results=names))
        evaluation.add(step, call)
        return [Value(self, n, x.value.shape, x.dtype) for n, x in zip(names, outputs, strict=True)]

    def _operand(self, op: Signature, name: str, value: Any, tensors: Mapping[str, Any]) -> Value:
        """A tensor as it is, and a number in the dtype of its peers."""
        if isinstance(value, Value | np.ndarray):
            return value if isinstance(value, Value) else self.leaf(value)
        typed = {n: x for n, x in tensors.items() if isinstance(x, Value | np.ndarray)}
        exact = np.asarray(value)
        usual = next((x.dtype for x in typed.values() if x.dtype.kind != "b"), exact.dtype)
        rounded = exact.astype(dtype := op.dtype_for(name, typed, usual))
        if np.array_equal(rounded.astype(exact.dtype), exact) or not is_inexact(dtype):
            return self.leaf(rounded)
        # A kernel may keep all the digits of a number, as the hull's wider run then does.
        return self._call(self._ops("astype"), {"x": exact, "to": dtype})[0]
