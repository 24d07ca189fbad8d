"""Smaller graphs: with fewer steps, with fewer options, and with smaller tensors."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any

from opconform.model.case import Case
from opconform.presentations.hidden import Hidden
from opconform.subjects.graph.cases import case_of, constants_in, stepwise
from opconform.subjects.graph.evaluation import corner
from opconform.subjects.graph.graph import INPUT, WEIGHT, Graph
from opconform.subjects.graph.signature import NotValid
from opconform_reference.answer import Array


def pruned(graph: Graph, case: Case) -> Iterator[Case]:
    """The valid cases with fewer steps or outputs, but two steps at least, the smallest first."""
    values = stepwise(graph, case).values
    smaller = [replace(graph, outputs=(name,)) for name in graph.results]
    for name in graph.outputs if graph.outputs[1:] else ():
        smaller.append(replace(graph, outputs=tuple(n for n in graph.outputs if n != name)))
    for step in graph.steps:
        rest = graph.with_steps(step)  # its results become leaves
        smaller += [rest, *(rest.renamed({step.results[0]: name}) for name in step.reads)]
    distinct = {str(each): each for each in map(Graph.live, smaller)}
    for each in sorted(distinct.values(), key=_extent):
        whole = len(each.steps) > 1 and set(each.results).issuperset(each.outputs)
        if whole and _extent(each) < _extent(graph):
            yield from _like(graph, case, each, values)


def simpler(graph: Graph, case: Case) -> Iterator[Iterable[Case]]:
    """The parts of `Subject.simpler`: each size, then the axes of size one, then the options."""
    sizes = list(dict.fromkeys(n for x in case.operands.values() for n in x.shape))
    yield (each for size in sorted(sizes, reverse=True) for each in _resized(graph, case, size))
    yield _without_leading_axes(graph, case)
    yield _without_an_option(graph, case)


def _extent(graph: Graph) -> tuple[int, int]:
    return len(graph.steps), len(graph.outputs)


def _like(old: Graph, case: Case, graph: Graph, values: Mapping[str, Array]) -> Iterator[Case]:
    """The case of another graph, presented as this one is. Nothing, if that is not valid."""
    constants, hidden = constants_in(old, case), Hidden.of(case)
    kinds = {name: WEIGHT if name in constants else INPUT for name in old.results}
    kinds |= {name: name[0] for name in case.operands}
    if hidden:  # what was computed from a tensor of unknown size has one too
        cut = (name for name in graph.leaves if name not in case.operands)
        hidden = Hidden({**hidden.axes, **dict.fromkeys(cut, (0,))})
    tagged = {key: choice for key, choice in case.choices.items() if choice.tag}
    new = case_of(graph, values, kinds, constants, hidden, case.dtype, tagged)
    try:
        stepwise(new.memo[Graph], new)
    except NotValid:
        return
    yield new


def _resized(graph: Graph, case: Case, size: int) -> Iterator[Case]:
    """The cases in which all axes of one size are shorter, and so is that size in the options."""
    for new in sorted(n for n in {1, 2, size // 2, size - 1} if 0 < n < size):
        values = {
            name: corner(x, [new if n == size else n for n in x.shape])
            for name, x in case.operands.items()
        }
        swapped = _in_lists(graph, lambda items: [new if n == size else n for n in items])  # noqa: B023
        for each in {str(each): each for each in (graph, swapped)}.values():
            yield from _like(graph, case, each, values)


def _without_leading_axes(graph: Graph, case: Case) -> Iterator[Case]:
    operands = case.operands
    single = [name for name, x in operands.items() if x.shape[:1] == (1,)]
    for names in dict.fromkeys([tuple(single), *zip(single)] if single else ()):
        yield from _like(graph, case, graph, operands | {n: operands[n][0, ...] for n in names})


def _without_an_option(graph: Graph, case: Case) -> Iterator[Case]:
    for step in graph.steps:
        for name in step.options:
            plainer = replace(step, options={k: v for k, v in step.options.items() if k != name})
            yield from _like(graph, case, graph.with_steps(step, plainer), case.operands)


def _in_lists(graph: Graph, change: Callable[[list[Any]], list[Any]]) -> Graph:
    steps = (
        replace(
            s, options={k: change(v) if isinstance(v, list) else v for k, v in s.options.items()}
        )
        for s in graph.steps
    )
    return replace(graph, steps=tuple(steps))
