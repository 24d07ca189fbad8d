"""Makes one call of a graph, from the bindings of its ops."""

import ast
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from opconform_specs.motifs import TAKE_NUMBERS

from opconform.backends.calls import Lowered, filled, plain_arguments
from opconform.errors import SpecError
from opconform.model.case import Case
from opconform.model.dtypes import NAMES
from opconform.model.observation import Refused
from opconform.model.target import Target
from opconform.spec.expression import bound_names
from opconform.spec.template import Template
from opconform.subjects.graph.evaluation import Evaluation
from opconform.subjects.graph.graph import Graph, Step

# A step's binding, the source that stands for each of its names, and the names of its results.
_Bound = tuple[Template, tuple[tuple[str, str], ...], tuple[str, ...]]


def lower(graph: Graph, case: Case, stepwise: Evaluation) -> Lowered | Refused:
    """The call, or the refusal of the first op that the target has no binding for."""
    target, bound, parts, read = stepwise.target, list[_Bound](), dict[str, Any](), set[str]()
    for position, (step, call) in enumerate(zip(graph.steps, stepwise.calls, strict=True)):
        try:
            binding = step.op.op.binding(call, target)
            if isinstance(binding, Refused):
                return Refused(f"{step.op.name}: {binding.message}")
            template = binding[0]
            values = plain_arguments(template, call, target)
        except SpecError as error:  # a variation has left the arguments that the spec draws
            return Refused(f"the binding of {step.op.name} does not take the call: {error}")
        values |= _as_numbers(step, case, target)
        names = {name: f"{name}_{position}" for name in values}
        parts |= {names[name]: value for name, value in values.items()}
        for name in (step.operands.keys() & template.arguments) - values.keys():
            listed = ", ".join(step.operands[name])
            names[name] = f"[{listed}]" if name in step.op.lists else listed
            read.update(step.operands[name])
        bound.append((template, tuple(sorted(names.items())), step.results))
    leaves = tuple(name for name in graph.leaves if name in read)
    results = (stepwise.values[name] for name in graph.outputs)
    types = [(NAMES[x.dtype], x.ndim) for x in results]
    return filled(_template(tuple(bound), leaves, graph.outputs), case, parts, types)


def _as_numbers(step: Step, case: Case, target: Target) -> dict[str, Any]:
    """The last operand as one of Python's numbers, where the dialect's users write it so."""
    parameter, name = list(step.operands)[-1], step.reads[-1]
    x = case.operands.get(name)
    if x is None or x.ndim or x.dtype.kind == "b" or name in case.fed or name in step.reads[:-1]:
        return {}
    return {parameter: x.item()} if step.op.name in TAKE_NUMBERS.get(target.dialect, ()) else {}


@lru_cache(1024)
def _template(
    steps: tuple[_Bound, ...], leaves: tuple[str, ...], outputs: tuple[str, ...]
) -> Template:
    calls = [_renamed(template, names) for template, names, _ in steps]
    lines = [f"{', '.join(step[2])} = {call}" for step, call in zip(steps, calls, strict=True)]
    # In a list, a binding that gives a list where later ops need a tensor is seen to be our fault.
    if steps[1:] and len(outputs) == 1 and steps[-1][2] == outputs:
        lines[-1] = calls[-1]
    else:
        lines.append(f"[{', '.join(outputs)}]")
    first, provided = steps[0][0], frozenset().union(*(step[0].provided for step in steps))
    return Template(first.dialect, first.place, "\n".join(lines), provided, leaves, {}, frozenset())


@lru_cache(4096)
def _renamed(template: Template, names: tuple[tuple[str, str], ...]) -> str:
    return ast.unparse(_Renamer(dict(names)).visit(ast.parse(template.source, mode="eval")))


class _Renamer(ast.NodeTransformer):
    """Puts source in the place of a binding's names, but for those that it binds itself."""

    def __init__(self, names: Mapping[str, str]) -> None:
        self._names = names

    def visit(self, node: ast.AST) -> Any:
        if isinstance(node, ast.Name) and node.id in self._names:
            return ast.parse(self._names[node.id], mode="eval").body
        own = bound_names(node)
        return _Renamer({k: v for k, v in self._names.items() if k not in own}).generic_visit(node)
