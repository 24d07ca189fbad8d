"""A graph as a case: its text under one argument, and its leaves as the operands."""

from collections import Counter
from collections.abc import Collection, Mapping

from opconform.model.case import Case, Choice
from opconform.model.target import Target
from opconform.presentations.constant import Constant
from opconform.presentations.hidden import Hidden
from opconform.subjects.graph.evaluation import USUAL, Evaluation, evaluate
from opconform.subjects.graph.graph import RESULT, Graph
from opconform_reference.answer import Array

STEPS = "steps"


def case_of(
    graph: Graph,
    values: Mapping[str, Array],
    kinds: Mapping[str, str],
    constants: Collection[str],
    hidden: Hidden | None,
    dtype: str,
    choices: Mapping[str, Choice],
) -> Case:
    """The case of a graph. Its values are numbered in order, each leaf after its ``kinds``."""
    leaves, counts, names = graph.leaves, Counter[str](), {}
    for name in (*leaves, *graph.results):
        letter = kinds[name] if name in leaves else RESULT
        names[name] = f"{letter}{counts[letter]}"
        counts[letter] += 1
    graph = graph.renamed(names)
    arguments = {STEPS: str(graph), **{names[name]: values[name] for name in leaves}}
    embedded = Constant.on(names[name] for name in leaves if name in constants)
    axes = hidden.axes.items() if hidden else ()
    hidden = Hidden.on({names[n]: x for n, x in axes if n in leaves and n not in constants})
    case = Case(dtype, arguments, choices=choices)
    case.memo[Graph] = graph
    return case.with_presentations((embedded, hidden and hidden.refitted(case, {})))


def stepwise(graph: Graph, case: Case, target: Target = USUAL) -> Evaluation:
    """The evaluation of a case for a target. Raises `NotValid`."""
    memo: dict[object, Evaluation] = case.memo
    if (found := memo.get(target)) is None:
        earlier = case.memo.get(Evaluation, ())
        found = memo[target] = evaluate(graph, case.operands, target, earlier=earlier)
        case.memo.setdefault(Evaluation, found.calls)
    return found


def constants_in(graph: Graph, case: Case) -> set[str]:
    """The values that an optimiser knows: the constants, and what follows from them alone."""
    known = case.operands.keys() - case.fed.keys()
    for step in graph.steps:
        if known.issuperset(step.reads):
            known.update(step.results)
    return known
