"""A motif as a `Subject`: its cases are its graph, and that graph with one detail changed."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, cached_property
from pathlib import Path

import numpy as np
from opconform_specs import motifs

from opconform import defaults
from opconform.generate.values import LARGEST_ORDINARY, SMALLEST_ORDINARY
from opconform.model.case import Case, Choice, Role
from opconform.model.cycle import DtypeCycle
from opconform.model.dtypes import expand
from opconform.model.randomness import RandomSource
from opconform.model.target import Budget, Target
from opconform.model.triggers import REVERSED
from opconform.model.vocabulary import CheckName, Reach
from opconform.spec.code import digest
from opconform.spec.definitions import module_code
from opconform.spec.motifs import MotifSpec
from opconform.subjects.graph.draft import Built, Draft, build
from opconform.subjects.graph.drafting import JOINT, draft_of, joined, leaves_of, sizes_in
from opconform.subjects.graph.graph import Graph
from opconform.subjects.graph.reading import Ops
from opconform.subjects.graph.signature import NotValid
from opconform.subjects.graph.subject import Graphs
from opconform.subjects.graph.variations import EQUAL_SIZES, Variation, mirror, variations
from opconform_reference.answer import Array

# How often each dtype has its turn. Optimisers have most of their patterns in few dtypes.
_WEIGHTS = {"float32": 18, "int32": 7, "float16": 3}
# A slow mode goes through the variations of a dtype at this pace, where that of the first is 1.
_PACE = {"int32": 0.45, "float16": 0.2}
_SLOWEST_PACE = 0.04
# A slow mode takes as many cases of a smaller motif as of one with so many variations.
_FEWEST = 50
_LINKS, _TRIES = (2, 5), 12
_DRAWN_AT = "drawn at"

_Plan = tuple[Variation, ...]


class Motif(Graphs):
    """The subject of one motif.

    In each dtype its first case is the graph as written. Then come its variations, one of each
    kind in turn, and then pairs of them. A motif of uniform chains draws a new graph for each case.
    """

    def __init__(self, spec: MotifSpec, ops: Ops) -> None:
        super().__init__(f"{CheckName.GRAPHS}.{spec.name}", ops)
        self.spec, self.summary = spec, str(spec.file.summary)
        self.dtypes = DtypeCycle({name: _WEIGHTS.get(name, 1) for name in expand(spec.file.dtypes)})
        file, tensors = spec.file, {**spec.file.inputs, **spec.file.weights}
        self._sizes = [*dict.fromkeys([*file.sizes, *sizes_in(tensors.values(), tensors)])]
        self._leaves = leaves_of(file.inputs, file.weights)
        self._orders: dict[tuple[int, str], list[_Plan]] = {}
        self._reached: dict[tuple[int, int], Reach] = {}
        try:
            texts, place = file.chain or ["\n".join(file.graph)], self.place("graph")
            self._drafts = [draft_of(t, self._leaves, self._sizes, ops, place) for t in texts]
        except NotValid as error:
            raise spec.error(str(error), "graph", "chain") from None
        if not file.chain and (JOINT in self._drafts[0].graph.leaves) and JOINT not in tensors:
            raise spec.error(f"unknown value {JOINT!r}", "graph")
        if not (file.chain or self._drafts[0].graph.steps[1:]):
            raise spec.error(
                "a graph needs two ops at least; one op is checked by its spec", "graph"
            )

    @cached_property
    def op_names(self) -> set[str]:
        """The ops that its text calls."""
        return {step.op.name for draft in self._drafts for step in draft.graph.steps}

    def draw(self, seed: int, index: int) -> Case:
        built, plan = self._drawn(seed, index)
        reaches = (each.reach for each in plan)
        self._reached[seed, index] = max(reaches, key=list(Reach).index, default=Reach.ORDINARY)
        return self._case(built, plan, seed, index)

    def reach(self, seed: int, index: int) -> Reach:
        if (seed, index) not in self._reached:
            self.draw(seed, index)
        return self._reached[seed, index]

    def sampled(self, indices: Sequence[int], target: Target, budget: Budget) -> list[int]:
        """The first cases of each dtype. A share of a half has every variation in the first."""
        passes, first = self.spec.file.passes, self.dtypes.names[0]
        own = not passes or target.facts.get("optimiser") in passes
        share = budget.share if own else budget.share * budget.foreign
        size = _FEWEST if self.spec.file.chain else max(len(self._singles), _FEWEST)
        reach = 2 * share * (size + 1) * max(len(indices) / defaults.OTHER_CASES[self.check], 1)

        def turn(index: int) -> float:
            dtype = self.dtypes.dtype_at(index)
            pace = 1 if dtype == first else _PACE.get(dtype, _SLOWEST_PACE)
            return (self.dtypes.position_at(index) + 0.25) / pace

        order = sorted(indices, key=turn)
        wanted = sum(turn(each) - turn(order[0]) < reach for each in order)
        return order[: max(wanted, budget.least)]

    def without(self, case: Case, tag: str) -> Case | None:
        if _DRAWN_AT not in case.choices or tag not in case.choices or tag == REVERSED:
            return None
        seed, index = case.choices[_DRAWN_AT].values
        kept = {"", *case.choices} - {tag}
        plan = tuple(each for each in self._drawn(seed, index)[1] if each.tag in kept)
        # Triage may have taken the special values and the presentations away already.
        if all(map(_is_ordinary, self.free_operands(case).values())):
            plan = tuple(each for each in plan if each.reach is not Reach.SPECIAL)
        try:
            new = self._case(
                self._varied(self._base(seed, index), plan, seed, index), plan, seed, index
            )
        except NotValid:
            return None
        left = set(map(type, case.presentations))
        return new.with_presentations(each for each in new.presentations if type(each) in left)

    def digest(self, dialect: str | None = None) -> str:
        kin = (name for group in motifs.KIN if self.op_names.intersection(group) for name in group)
        ops = (self.ops(name).op.digest(dialect) for name in sorted({*self.op_names, *kin}))
        return digest(json.dumps(self.spec.acted_on), *ops, _digest_of_the_code())

    def place(self, *trail: str) -> str:
        return self.spec.place(*trail)

    def _case(self, built: Built, plan: _Plan, seed: int, index: int) -> Case:
        choices = {each.tag: Choice(Role.OPTION, (), tag=each.tag) for each in plan if each.tag}
        choices = dict(sorted(choices.items())) | {_DRAWN_AT: Choice(Role.NUMBER, (seed, index))}
        return built.case(self.dtypes.dtype_at(index), choices)

    def _drawn(self, seed: int, index: int) -> tuple[Built, _Plan]:
        base, problem = self._base(seed, index), None
        for plan in self._plans(base, seed, index):
            try:
                return self._varied(base, plan, seed, index), plan
            except NotValid as error:
                problem = error
        dtype = self.dtypes.dtype_at(index)
        raise self.spec.error(f"the graph is not valid in {dtype}: {problem}", "graph", "chain")

    def _plans(self, base: Draft, seed: int, index: int) -> Iterator[_Plan]:
        """The variations of a case, and those that take their place if they are not valid."""
        dtype, position = self.dtypes.dtype_at(index), self.dtypes.position_at(index)
        random = RandomSource(self.name, seed, index, "variations")
        if self.spec.file.chain:
            with suppress(NotValid):
                every = list(variations(self._varied(base, (), seed, index), self.ops))
                yield from ((random.one_of(every),) for _ in range(_TRIES * (position % 2)))
        else:
            yield from self._order(seed, dtype)[position : position + 1]
            for _ in range(_TRIES if position and self._singles else 0):
                yield (*random.one_of(self._singles), *random.one_of(self._singles))
        yield ()

    def _varied(self, draft: Draft, plan: _Plan, seed: int, index: int) -> Built:
        for variation in plan:
            draft = variation.apply(draft)
        random = RandomSource(self.name, seed, index)
        built = build(draft, self.dtypes.dtype_at(index), random, self.ops)
        if not built.graph.steps[1:]:
            raise NotValid("only one op is left")
        return built

    def _base(self, seed: int, index: int) -> Draft:
        """The graph as written, or a chain of links that are drawn one by one."""
        if not self.spec.file.chain:
            return self._drafts[0]
        random, start = RandomSource(self.name, seed, index, "links"), next(iter(self._leaves))
        draft = Draft(Graph((), (start,)), {start: self._leaves[start]}, dict.fromkeys(self._sizes))
        links = random.between(*_LINKS)
        for _ in range(links * _TRIES):
            longer, output = joined(draft, random.one_of(self._drafts), draft.graph.outputs[0])
            longer = replace(longer, graph=replace(longer.graph, outputs=(output,)))
            with suppress(NotValid):
                random_values = RandomSource(self.name, seed, index)
                if build(longer, self.dtypes.dtype_at(index), random_values, self.ops).defined:
                    draft, links = longer, links - 1
            if not links:
                break
        return draft

    @cached_property
    def _singles(self) -> list[_Plan]:
        """The variations that are valid in the first dtype: as they are, or with equal sizes."""
        base, found = self._drafts[0], []
        try:
            written = self._varied(base, (), 0, 0)
        except NotValid as error:
            problem = f"the graph is not valid in {self.dtypes.names[0]}: {error}"
            raise self.spec.error(problem, "graph") from None
        seen = {self._identity(written)}
        wanted: list[_Plan] = [(each,) for each in variations(written, self.ops)]
        if mirrored := mirror(base):
            wanted += [(*plan, mirrored) for plan in wanted if plan[0].weight > 1]
        for first in wanted:
            for plan in [first] if first[0].reach is Reach.LONG else [first, (*first, EQUAL_SIZES)]:
                with suppress(NotValid):
                    if (identity := self._identity(self._varied(base, plan, 0, 0))) not in seen:
                        found.append(plan)
                    seen.add(identity)
                    break
        return found

    def _identity(self, built: Built) -> object:
        case = built.case("", {})
        tensors = ((x.shape, x.dtype, x.tobytes()) for x in case.operands.values())
        return hash((str(self.graph(case)), *tensors, repr(case.presentations)))

    def _order(self, seed: int, dtype: str) -> list[_Plan]:
        """The graph as written, and then the variations, such that any first few are diverse."""
        if (seed, dtype) not in self._orders:
            plans, taken = (
                RandomSource(self.name, seed, dtype).shuffled(self._singles),
                Counter[str](),
            )

            def turn(plan: _Plan) -> float:
                taken[plan[0].tag] += 1
                return taken[plan[0].tag] / plan[0].weight

            self._orders[seed, dtype] = [(), *sorted(plans, key=turn)]
        return self._orders[seed, dtype]


@cache
def _digest_of_the_code() -> str:
    """A hash of how graphs are drawn and judged. No sample of cases has every variation."""
    files = (*sorted(Path(__file__).parent.glob("*.py")), Path(motifs.__file__))
    return digest(*map(module_code, files))


def _is_ordinary(x: Array) -> bool:
    sizes = np.abs(x).astype(np.float64)
    return bool(((sizes >= SMALLEST_ORDINARY) & (sizes <= LARGEST_ORDINARY)).all())
