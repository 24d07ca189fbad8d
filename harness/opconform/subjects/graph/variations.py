"""The ways of changing one detail of a motif, which is where an optimiser's pattern goes wrong.

They know no op. One that leaves the graph not valid is dropped by whoever builds it.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from opconform_specs import motifs

from opconform.model.triggers import OTHER_OP, REVERSED
from opconform.model.vocabulary import Reach
from opconform.spec.expression import Scope
from opconform.subjects.graph.draft import Built, Draft, Leaf, Open
from opconform.subjects.graph.drafting import draft_of, joined
from opconform.subjects.graph.graph import INPUT, NUMBER, WEIGHT, Step
from opconform.subjects.graph.options import other_options
from opconform.subjects.graph.reading import Ops
from opconform.subjects.graph.values import Values
from opconform_reference.answer import Array

Shape = tuple[int, ...]


class Variation(NamedTuple):
    """A change of a draft.

    Attributes:
        tag: Its kind, and its word in triggers. It is empty where the engine has its own word.
        weight: How many of its kind come in each round. Patterns most often overlook an option,
            and then the rank of a number. Such a change is tried in the `mirror` too.
    """

    tag: str
    apply: Callable[[Draft], Draft]
    reach: Reach = Reach.ORDINARY
    weight: int = 1


EQUAL_SIZES = Variation("equal-sizes", partial(replace, equal=True))

_SWAPPED = "swapped-operands"
_OF_AN_OPTION, _OF_A_RANK = 5, 2
# A vector's width and a length with a tail, and one just past the largest of the usual blocks.
_LENGTHS = (16, 65, 2**15 + 1)
_SPECIAL = (Values.SMALL, Values.TINY, Values.LARGE, Values.ZEROS, Values.NOT_FINITE)
# The last is near enough for a careless comparison, and beyond any deliberate tolerance.
_NUMBERS: tuple[Callable[[Any], Any], ...] = (
    *(partial(np.full_like, fill_value=n) for n in (0, 1, 2, 0.5, -1)),
    np.negative,
    lambda number: number * (1 + 2**-7),
)
_HIGHER_RANKS: tuple[Callable[[Array, Shape], Array], ...] = (
    lambda x, other: x.reshape((1,) * (len(other) + 1 - x.ndim) + x.shape),
    lambda x, other: np.broadcast_to(x, (2, *other)),
)
_SPREAD: tuple[Callable[[Array, Shape], Array], ...] = (
    lambda x, other: x.reshape((1,) * (len(other) - x.ndim) + x.shape),
    lambda x, other: np.broadcast_to(x, other),
    lambda x, other: x + np.arange(other[-1]) % 3 / 2,
    lambda x, other: x + (np.arange(other[0]) % 3 / 2).reshape(-1, *[1] * len(other[1:])),
)


def variations(base: Built, ops: Ops) -> Iterator[Variation]:
    """Every variation of a motif. They depend on the ranks in ``base``, and not on its sizes."""
    yield from _of_leaves(base)
    yield from _of_sizes(base.draft)
    yield from _of_steps(base, ops)
    yield from _of_wiring(base, ops)
    yield Variation("", partial(replace, dynamic=True))
    for values in (Values.ORDINARY, Values.ALL_DIGITS):
        yield Variation("", partial(replace, values=values))
    yield from (Variation("", partial(replace, values=each), Reach.SPECIAL) for each in _SPECIAL)


def mirror(draft: Draft) -> Variation | None:
    """The change to the other order of each commutative op, if there is one with no constant.

    Optimisers put a constant last themselves.
    """
    constants = {name for name, leaf in draft.leaves.items() if leaf.constant}
    steps = (step for step in draft.graph.steps if step.op.name in motifs.COMMUTATIVE)
    edits: list[Callable[[Draft], Draft]] = [
        partial(_swapped, step.results[0]) for step in steps if len(set(step.reads) - constants) > 1
    ]
    return Variation(_SWAPPED, partial(_all_of, edits)) if edits else None


def _of_leaves(base: Built) -> Iterator[Variation]:
    for name in base.graph.leaves:
        leaf, rank = base.draft.leaves[name], base.evaluation.values[name].ndim
        other_way = partial(_with_leaf, name, constant=not leaf.constant)
        yield Variation("fed-constant" if leaf.constant else "constant-input", other_way)
        if leaf.number:
            for number in (_then(leaf.number, each) for each in _NUMBERS):
                yield Variation("other-constant", partial(_with_leaf, name, number=number))
            for way in _HIGHER_RANKS:
                edit = partial(_with_leaf, name, beside=way)
                yield Variation("constant-rank", edit, weight=_OF_A_RANK)
            for way in _SPREAD:
                yield Variation("constant-shape", partial(_with_leaf, name, beside=way))
            continue
        assert leaf.shape is not None
        for tag, change in _other_shapes(rank):
            tag = f"{'constant' if leaf.constant else 'input'}-{tag}"
            yield Variation(tag, partial(_with_leaf, name, shape=_then(leaf.shape, change)))
        for value in (0, 1) if leaf.kind == WEIGHT else ():
            uniform = _then(leaf.shape, partial(np.full, fill_value=value))
            edit = partial(_with_leaf, name, kind=NUMBER, shape=None, number=uniform)
            yield Variation("other-constant", edit)
    for change in (lambda shape: [2, *shape], lambda shape: shape[1:]):
        yield Variation("input-rank", partial(_with_all_inputs, change))


def _other_shapes(rank: int) -> Iterator[tuple[str, Callable[[Any], Any]]]:
    for lead in ([1], [2], [1, 1], [1] * 4)[: 4 if rank < 2 else 2]:
        yield "rank", lambda shape, lead=lead: [*lead, *shape]  # type: ignore[misc]
    if rank:
        yield from (("rank", lambda shape: shape[1:]), ("shape", lambda shape: [*shape, 1]))
    if rank > 1:
        yield from (("rank", lambda shape: shape[:-1]), ("shape", lambda shape: [1] * len(shape)))
    for axis in range(rank):
        yield "shape", lambda shape, axis=axis: [*shape[:axis], 1, *shape[axis + 1 :]]  # type: ignore[misc]


def _of_sizes(draft: Draft) -> Iterator[Variation]:
    yield EQUAL_SIZES
    for name in draft.sizes:
        yield Variation("size-one", partial(_with_size, name, 1))
        for length in _LENGTHS:
            yield Variation("long-axis", partial(_with_size, name, length), Reach.LONG)


def _of_steps(base: Built, ops: Ops) -> Iterator[Variation]:
    together: dict[tuple[str, int], list[Callable[[Draft], Draft]]] = {}
    for step, call in zip(base.graph.steps, base.evaluation.calls, strict=True):
        result, reads = step.results[0], step.reads
        if len(set(reads)) > 1:
            tag = _SWAPPED if step.op.name in motifs.COMMUTATIVE else REVERSED
            yield Variation(tag, partial(_swapped, result))
        for group in (group for group in motifs.KIN if step.op.name in group):
            at = group.index(step.op.name)
            for other in (*group[at + 1 :], *group[:at])[: motifs.MOST_KIN]:
                yield Variation(OTHER_OP, partial(_with_op, result, other, ops))
        for parameter in step.operands:
            if step.op.op.spec.tensors[parameter].optional:
                yield Variation("absent-operand", partial(_without_operand, result, parameter))
        for name, changes, held in other_options(step, call):
            for number, change in enumerate(changes):
                edit = partial(_with_option, result, name, call.arguments[name], change, held)
                together.setdefault((name, number), []).append(edit)
                yield Variation(f"other-{name}", edit, weight=_OF_AN_OPTION)
    for (name, _), edits in together.items():
        if edits[1:]:
            yield Variation(f"other-{name}", partial(_all_of, edits), weight=_OF_AN_OPTION)


def _of_wiring(base: Built, ops: Ops) -> Iterator[Variation]:
    graph, values, leaves = base.graph, base.evaluation.values, base.draft.leaves
    like = {"y": Leaf(INPUT, False, lambda scope: scope["v"].shape)}
    no_ops, followers, [consumer] = (
        [draft_of(text, like, (), ops, "specs/motifs/__init__.py") for text in texts]
        for texts in (motifs.NO_OPS, motifs.FOLLOWERS, [motifs.CONSUMER])
    )
    read = [name for _, _, name in graph.uses()]
    for number, (step, position, name) in enumerate(graph.uses()):
        use, kind = (step.results[0], position), leaves[name].kind if name in leaves else None
        if kind != NUMBER:
            for link in (no_ops[0], no_ops[1 + number % len(no_ops[1:])]):
                yield Variation("no-op", partial(_through, *use, link))
        if read.count(name) > 1 and name in read[:number]:
            yield Variation("unshared-operand", partial(_from_a_new_input, *use))
        earlier = (each for each in dict.fromkeys(read[:number]) if each != name)
        twins = [each for each in earlier if values[each].shape == values[name].shape]
        if twins and kind != NUMBER:
            yield Variation("shared-operand", partial(_reading, *use, twins[-1]))
    for name in graph.results:
        if name not in graph.outputs:
            yield Variation("also-returned", partial(_also_returned, name))
            yield Variation("second-consumer", partial(_consumed, name, consumer))
    for name in (name for name in graph.leaves if leaves[name].kind == WEIGHT):
        yield Variation("second-consumer", partial(_consumed, name, consumer))
    yield from (Variation("later-op", partial(_followed, link)) for link in followers)


def _then(part: Open, change: Callable[[Any], Any]) -> Open:
    return lambda scope: change(np.asarray(x, float) if np.isscalar(x := part(scope)) else x)


def _with_leaf(name: str, draft: Draft, **changes: Any) -> Draft:
    return draft.with_leaf(name, replace(draft.leaves[name], **changes))


def _with_all_inputs(change: Callable[[Any], Any], draft: Draft) -> Draft:
    for name, leaf in draft.leaves.items():
        if leaf.kind == INPUT and leaf.shape:
            draft = _with_leaf(name, draft, shape=_then(leaf.shape, change))
    return draft


def _with_size(name: str, size: int, draft: Draft) -> Draft:
    return replace(draft, sizes={**draft.sizes, name: size})


def _swapped(result: str, draft: Draft) -> Draft:
    """The draft with a step's last two operands in the other order."""
    step = draft.step(result)
    return draft.with_steps(step, step.reading([*step.reads[:-2], *step.reads[:-3:-1]]))


def _with_op(result: str, name: str, ops: Ops, draft: Draft) -> Draft:
    step, op = draft.step(result), ops(name)
    operands = dict(zip(op.tensors, step.operands.values(), strict=False))
    options = {key: each for key, each in step.options.items() if key in op.parameters}
    return draft.with_steps(step, Step(step.results, op, operands, options))


def _without_operand(result: str, parameter: str, draft: Draft) -> Draft:
    step = draft.step(result)
    operands = {key: names for key, names in step.operands.items() if key != parameter}
    return draft.with_steps(step, replace(step, operands=operands))


def _with_option(
    result: str, name: str, usual: Any, change: Callable[[Any], Any], held: bool, draft: Draft
) -> Draft:
    step = draft.step(result)
    if name not in step.op.parameters:
        return draft
    old = step.options.get(name)

    def changed(scope: Scope) -> Any:
        return change(old(scope) if old else usual)

    draft = draft.with_steps(step, replace(step, options={**step.options, name: changed}))
    return replace(draft, altered=draft.altered | {result}) if held else draft


def _all_of(edits: list[Callable[[Draft], Draft]], draft: Draft) -> Draft:
    for edit in edits:
        draft = edit(draft)
    return draft


def _reading(result: str, position: int, name: str, draft: Draft) -> Draft:
    step = draft.step(result)
    reads = [name if at == position else each for at, each in enumerate(step.reads)]
    return draft.with_steps(step, step.reading(reads))


def _through(result: str, position: int, link: Draft, draft: Draft) -> Draft:
    reads = draft.step(result).reads
    draft, output = joined(draft, link, reads[position % len(reads)])
    return _reading(result, position, output, draft)


def _from_a_new_input(result: str, position: int, draft: Draft) -> Draft:
    reads = draft.step(result).reads
    old, new = reads[position % len(reads)], f"{result}#{position}#other"
    draft = draft.with_leaf(new, Leaf(INPUT, False, lambda scope: scope[old].shape))
    return _reading(result, position, new, draft)


def _also_returned(name: str, draft: Draft) -> Draft:
    outputs = tuple(dict.fromkeys((*draft.graph.outputs, name)))
    return replace(draft, graph=replace(draft.graph, outputs=outputs))


def _consumed(name: str, link: Draft, draft: Draft) -> Draft:
    draft, output = joined(draft, link, name)
    return _also_returned(output, draft)


def _followed(link: Draft, draft: Draft) -> Draft:
    first, *others = draft.graph.outputs
    draft, output = joined(draft, link, first)
    return replace(draft, graph=replace(draft.graph, outputs=(output, *others)))
