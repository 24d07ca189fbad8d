"""A fusion: a user's function of `opconform.ops`, traced into a graph on each case's own values."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from opconform.errors import UsageError
from opconform.kernels.domain import Shape, Shapes
from opconform.kernels.interface import parameters_of
from opconform.kernels.tensors import as_ours
from opconform.oracle.expectation import Expectation, Undecidable
from opconform.spec.draws import LetDraw, TensorDraw
from opconform.spec.expression import parse
from opconform.spec.model import Accuracy, SpecFile
from opconform.spec.source import Source
from opconform.spec.spec import Spec
from opconform.subjects.catalogue import built_in
from opconform.subjects.graph.evaluation import Evaluation
from opconform.subjects.graph.graph import Graph
from opconform.subjects.graph.hull import expectation_from
from opconform.subjects.graph.signature import NotValid
from opconform.subjects.graph.tracing import Trace, Value
from opconform.subjects.op.pointwise import STANDARD
from opconform_reference.answer import Answer
from opconform_reference.precision import float_format, is_inexact

FUSION = "the fusion"


def apply(name: str, /, *positional: Any, **keywords: Any) -> Any:
    """An op's result: a value of the fusion that is being traced, or else an array."""
    listed, named = as_ours(positional), {key: as_ours(x) for key, x in keywords.items()}
    given = (*listed, *named.values())
    items = (item for x in given for item in (x if isinstance(x, list) else [x]))
    if outer := next((item.trace for item in items if isinstance(item, Value)), None):
        return outer.apply(name, *listed, **named)
    trace = Trace(built_in().signature, STANDARD, guarded=False)
    try:
        with np.errstate(all="ignore"):
            result = trace.apply(name, *listed, **named)
    except NotValid as error:
        raise UsageError(str(error)) from None
    values = trace.evaluation.values
    return (
        values[result.name] if isinstance(result, Value) else tuple(values[x.name] for x in result)
    )


@dataclass(frozen=True)
class Fusion:
    """A user's function. It is ``guarded`` against large results if its cases are drawn."""

    function: Callable[..., Any]
    guarded: bool = True

    def traced(self, arguments: Mapping[str, Any]) -> tuple[Graph, Evaluation]:
        """Its graph, with each value. Raises `Undecidable` if an op refuses what it is given."""
        trace = Trace(built_in().signature, STANDARD, guarded=self.guarded)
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
        return trace.graph(results), trace.evaluation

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
        return _spec_of(self.answers, entries)


def _spec_of(reference: Any, entries: dict[str, Any]) -> Spec:
    """A spec with no file and no binding, whose arguments are these entries of its ``draw``."""
    bound = (Accuracy.model_construct(bound="The hull."),)
    file = SpecFile.model_construct(
        op=FUSION, summary="", draw=entries, accuracy=bound, bindings={}
    )
    return Spec(Source(Path(FUSION), {}, {(): 1}), file, reference, tuple(entries), {}, {})
