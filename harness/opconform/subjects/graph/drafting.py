"""Makes drafts of the text in a motif, and joins one draft to a value of another."""

import ast
from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any

from opconform.errors import unknown
from opconform.model.dtypes import DTYPES
from opconform.spec.draws import CASE_DTYPE
from opconform.spec.expression import Expression, Scope, free_names, parse
from opconform.spec.functions import FUNCTIONS
from opconform.spec.motifs import Tensor
from opconform.subjects.graph.draft import Draft, Leaf, Open
from opconform.subjects.graph.graph import INPUT, NUMBER, WEIGHT, Graph
from opconform.subjects.graph.reading import Ops, read_graph, require_live
from opconform.subjects.graph.signature import NotValid

# In the text of a link, the value that it is joined to.
JOINT = "v"


def leaves_of(inputs: Mapping[str, Tensor], weights: Mapping[str, Tensor]) -> dict[str, Leaf]:
    return {
        name: Leaf(kind, kind == WEIGHT, each.shape, None, each.dtype, each.positive)
        for kind, tensors in ((INPUT, inputs), (WEIGHT, weights))
        for name, each in tensors.items()
    }


def draft_of(
    text: str, leaves: Mapping[str, Leaf], sizes: Collection[str], ops: Ops, place: str
) -> Draft:
    """The draft of a graph's text, which may use the `JOINT`. Raises `NotValid` or `SpecError`."""
    graph, numbers = read_graph(text, ops, [*leaves, JOINT])
    for name in set(sizes).intersection(graph.results):
        raise NotValid(f"{name} is the name of a size, and so cannot be that of a value")
    tensors = [*leaves, *graph.results, JOINT]

    def expression(tree: ast.expr) -> Expression:
        found = parse(ast.unparse(tree), place)
        found.check_names([*tensors, *sizes, *DTYPES, CASE_DTYPE])
        return found

    for tree in numbers.values():
        if isinstance(tree, ast.Name) and tree.id not in sizes:
            raise NotValid(unknown("value", tree.id, [n for n in tensors[:-1] if n[0] != "_"]))
        if set(tensors).intersection(free_names(tree)) and "shape" not in ast.unparse(tree):
            raise NotValid(f"`{ast.unparse(tree)}` computes with a tensor; write it with ops")
    require_live(graph)
    own = {name: Leaf(NUMBER, True, number=expression(tree)) for name, tree in numbers.items()}
    steps = (
        replace(step, options={name: expression(tree) for name, tree in step.options.items()})
        for step in graph.steps
    )
    used = {name: leaf for name, leaf in leaves.items() if name in graph.leaves}
    return Draft(replace(graph, steps=tuple(steps)), used | own, dict.fromkeys(sizes))


def sizes_in(tensors: Collection[Tensor], values: Collection[str]) -> list[str]:
    """The names in some shapes that stand for sizes."""
    names = (name for each in tensors for name in free_names(each.shape.tree))
    return [n for n in dict.fromkeys(names) if n not in (*values, *FUNCTIONS, JOINT)]


def joined(draft: Draft, link: Draft, value: str) -> tuple[Draft, str]:
    """The draft with a link's steps after one of its values, and the link's output."""
    suffix = f"#{len(draft.graph.steps)}"
    names = {name: name + suffix for name in (*link.leaves, *link.graph.results)} | {JOINT: value}

    def aliased(part: Open | None) -> Any:
        def under_old_names(scope: Scope) -> Any:
            assert part is not None
            return part(scope | {old: scope[new] for old, new in names.items() if new in scope})

        return part and under_old_names

    graph, steps = link.graph.renamed(names), list(draft.graph.steps)
    new = (replace(s, options={k: aliased(v) for k, v in s.options.items()}) for s in graph.steps)
    after = next((i + 1 for i, step in enumerate(steps) if value in step.results), 0)
    steps[after:after] = new
    leaves = {
        names[name]: replace(leaf, shape=aliased(leaf.shape), number=aliased(leaf.number))
        for name, leaf in link.leaves.items()
    }
    whole = Graph(tuple(steps), draft.graph.outputs)
    return replace(draft, graph=whole, leaves={**draft.leaves, **leaves}), graph.outputs[0]
