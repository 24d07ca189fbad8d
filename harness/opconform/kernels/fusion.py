"""A fusion: a user's function of `opconform.ops`, traced into a graph on each case's own values."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np

from opconform.arguments.fitting import attribute_of
from opconform.errors import UsageError, unknown
from opconform.kernels.domain import Shape, Shapes
from opconform.kernels.interface import parameters_of
from opconform.kernels.tensors import as_ours
from opconform.model.target import Target
from opconform.oracle.expectation import Expectation, Undecidable
from opconform.spec.draws import LetDraw, TensorDraw
from opconform.spec.expression import parse
from opconform.spec.model import Accuracy, SpecFile
from opconform.spec.source import Source
from opconform.spec.spec import Spec
from opconform.subjects.catalogue import Catalogue
from opconform.subjects.graph.evaluation import Evaluation
from opconform.subjects.graph.graph import Graph, Step
from opconform.subjects.graph.hull import expectation_from
from opconform.subjects.graph.signature import NotValid, Signature
from opconform.subjects.op.pointwise import STANDARD
from opconform_reference.answer import Answer, Array
from opconform_reference.precision import DType, float_format, is_inexact

FUSION = "the fusion"
# The hull runs a graph up to 30 times, so a drawn case has no result of more elements than this.
_MOST_ELEMENTS = 300_000

catalogue = cache(Catalogue)


@dataclass(frozen=True, eq=False)
class Value:
    """A tensor in a fusion. It has a shape and a dtype, and the operators of arithmetic."""

    trace: "Trace"
    name: str
    shape: tuple[int, ...]
    dtype: DType
    __array_ufunc__ = None

    @property
    def ndim(self) -> int:
        return len(self.shape)

    def __neg__(self) -> Any:
        return apply("negative", self)

    def __bool__(self) -> bool:
        raise UsageError("a fusion cannot branch on a tensor's values; use ops.where")


_OPERATORS = {"add": "add", "sub": "subtract", "mul": "multiply", "truediv": "divide"}
for _method, _op in (_OPERATORS | {"pow": "pow", "matmul": "matmul"}).items():
    setattr(Value, f"__{_method}__", lambda x, y, op=_op: apply(op, x, y))
    setattr(Value, f"__r{_method}__", lambda x, y, op=_op: apply(op, y, x))
setattr(Value, "__lt__", lambda x, y: apply("less", x, y))  # noqa: B010
setattr(Value, "__gt__", lambda x, y: apply("greater", x, y))  # noqa: B010


class Trace:
    """The steps that a fusion has taken so far, with their results."""

    def __init__(self, target: Target, *, guarded: bool) -> None:
        self.evaluation, self.steps = Evaluation({}, target, guarded), list[Step]()

    def leaf(self, array: Array) -> Value:
        self.evaluation.values[name := f"x{len(self.evaluation.values)}"] = array
        return Value(self, name, array.shape, array.dtype)

    def call(self, op: Signature, given: Mapping[str, Any]) -> list[Value]:
        """The results of an op. Raises `NotValid`."""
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
        return self.call(catalogue().signature("astype"), {"x": exact, "to": dtype})[0]


def apply(name: str, /, *positional: Any, **keywords: Any) -> Any:
    """An op's result: a value of the fusion that is being traced, or else an array."""
    op = catalogue().signature(name)
    if len(positional) > len(op.parameters):
        raise UsageError(f"{name} takes only {', '.join(op.parameters)}")
    for key in keywords.keys() - set(op.parameters[len(positional) :]):
        raise UsageError(f"{name}: {unknown('argument', key, op.parameters[len(positional) :])}")
    pairs = (*zip(op.parameters, positional, strict=False), *keywords.items())
    given = {key: as_ours(value) for key, value in pairs}
    items = (item for x in given.values() for item in (x if isinstance(x, list) else [x]))
    outer = next((item.trace for item in items if isinstance(item, Value)), None)
    results: list[Any]
    if outer:
        results = outer.call(op, given)
    else:
        trace = Trace(STANDARD, guarded=False)
        try:
            with np.errstate(all="ignore"):
                results = [trace.evaluation.values[x.name] for x in trace.call(op, given)]
        except NotValid as error:
            raise UsageError(str(error)) from None
    return tuple(results) if results[1:] else results[0]


@dataclass(frozen=True)
class Fusion:
    """A user's function. It is ``guarded`` against large results if its cases are drawn."""

    function: Callable[..., Any]
    guarded: bool = True

    def traced(self, arguments: Mapping[str, Any]) -> tuple[Graph, Evaluation]:
        """Raises `Undecidable` if an op does not take what it is given."""
        trace = Trace(STANDARD, guarded=self.guarded)
        given = {n: trace.leaf(x) if isinstance(x, np.ndarray) else x for n, x in arguments.items()}
        try:
            returned = self.function(**given)
        except NotValid as error:
            raise Undecidable(str(error)) from None
        except (AttributeError, TypeError) as error:
            raise UsageError(f"{FUSION} must be written with opconform.ops: {error}") from error
        results = returned if isinstance(returned, tuple | list) else [returned]
        if not (results and all(isinstance(each, Value) for each in results)):
            raise UsageError(f"{FUSION} must return what opconform.ops give for its arguments")
        made = trace.evaluation.expected
        names = [x.name if x.name in made else apply("identity", x).name for x in results]
        return Graph(tuple(trace.steps), tuple(names)), trace.evaluation

    def expectation(self, arguments: Mapping[str, Any]) -> Expectation:
        return expectation_from(*self.traced(arguments))

    def answers(self, **arguments: Any) -> tuple[Answer, ...]:
        """The fusion as a reference for differences, with the error of the hull's first runs."""
        found = self.expectation(arguments)
        if found.looser:
            found = next(iter(found.looser(found, [x.value for x in found.outputs])), found)
        answers = []
        for each in found.outputs:
            eps = float_format(each.dtype).eps if is_inexact(each.dtype) else 0
            error = abs(each.answer.value) * (each.ulps or 0) * eps
            answers.append(
                replace(each.answer, error=error) if each.answer.error is None else each.answer
            )
        return tuple(answers)

    def spec(self, shapes: Shapes, fixed: Mapping[str, Any]) -> Spec:
        """The spec of its arguments. A tensor with no stated shape has that of the first."""
        parameters = parameters_of(self.function)
        unset = (n for n, each in parameters.items() if each.default is inspect.Parameter.empty)
        names = [name for name in dict.fromkeys([*unset, *shapes]) if name not in fixed]
        for name in {*names, *fixed} - parameters.keys():
            raise UsageError(f"{FUSION} has no parameter {name!r}")
        dtypes = {name: Shape.read(name, each).dtype for name, each in shapes.items()}
        if not (usual := [name for name in names if not dtypes.get(name)]):
            raise UsageError(f"{FUSION} needs a tensor in the dtype of the case")
        first, entries = usual[0], dict[str, Any]()
        entries[first] = TensorDraw.model_construct(tensor=("any",), rank=(1, 3))
        like = partial(TensorDraw.model_construct, shape=parse(f"{first}.shape", FUSION))
        entries |= {n: like(tensor=(dtypes.get(n) or first,)) for n in names if n != first}
        entries |= {name: LetDraw.model_construct(let=parse(None, "")) for name in fixed}
        return _spec_of(self.answers, entries, list(entries))


def _spec_of(reference: Any, entries: dict[str, Any], arguments: Sequence[str]) -> Spec:
    bound = (Accuracy.model_construct(bound="The hull."),)
    file = SpecFile.model_construct(
        op=FUSION, summary="", draw=entries, accuracy=bound, bindings={}
    )
    return Spec(Source(Path(FUSION), {}, {(): 1}), file, reference, tuple(arguments), {}, {})
