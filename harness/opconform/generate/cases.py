"""Draws the case at an index, and draws a case again with some of it changed."""

from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import repeat

import numpy as np

from opconform.errors import SpecError
from opconform.generate.coincidences import coincidences, repeated_along_an_axis
from opconform.generate.drawing import Drawing, Unsatisfied
from opconform.generate.options import options_at
from opconform.generate.proposals import Proposals, RecordedProposals
from opconform.generate.strata import ShapeClass, Stratum, stratum_at
from opconform.generate.values import PLAIN
from opconform.model.case import Case, Choice
from opconform.model.randomness import RandomSource
from opconform.presentations import draw_presentations, presented_like
from opconform.presentations.constant import Constant
from opconform.presentations.strided import EXPANDED, Strided
from opconform.spec import draws
from opconform.spec.expression import free_names
from opconform.spec.spec import Spec
from opconform_reference.answer import Array

_ATTEMPTS_IN_STRATUM = 12
_ATTEMPTS_WHEN_LONG = 6
_ATTEMPTS_FOR_TERMS = 40
_ATTEMPTS_WHEN_SMALL = 29
_ATTEMPTS = 2000
_MOST_WASTED_ELEMENTS = 8 * draws.MAX_ELEMENTS
_SHORTER = (ShapeClass.THREADED, ShapeClass.PAGE, ShapeClass.LONG)
_CHEAP_SHAPES = [kind for kind in ShapeClass if max(kind.lengths, default=0) <= 300]


@np.errstate(all="ignore")
def draw_case(spec: Spec, seed: int, index: int) -> Case:
    """The case at an index. It depends on nothing but the spec, the seed and the index."""
    stratum = stratum_at(spec, seed, index)
    random = RandomSource(spec.op, seed, index)
    case, stratum = draw_in(spec, seed, stratum, random)
    case = _presented(spec, case, stratum, random)
    changed = coincidences(spec, case, stratum, random)
    case = (changed and redraw(spec, case, operands=case.operands | changed)) or case
    repeating = repeated_along_an_axis(spec, case, stratum, random)
    if repeating and (new := redraw(spec, case, operands=case.operands | repeating)):
        return Strided.set(new, Strided.on(repeating, EXPANDED))
    return case


def draw_in(spec: Spec, seed: int, stratum: Stratum, random: RandomSource) -> tuple[Case, Stratum]:
    """A plain call of a stratum, or of the nearest that the spec allows; and that stratum."""
    options = _options(spec, seed, stratum, random)
    shapes, wasted, misses = _shapes_to_try(stratum, random), 0, 0
    while True:
        if misses:
            stratum = stratum._replace(shape=next(shapes))
        options = options if misses < _ATTEMPTS_IN_STRATUM else {}
        focus, terms = _focus(spec, stratum, random)
        drawing = Drawing(spec, Proposals(stratum, random, focus, options))
        try:
            return drawing.draw(terms), stratum
        except Unsatisfied as unsatisfied:
            misses += 1
            if not terms:
                wasted += drawing.elements
            if misses == _ATTEMPTS or wasted > _MOST_WASTED_ELEMENTS:
                raise SpecError(f"{unsatisfied} in {misses} draws of {stratum.dtype}") from None
            if stratum.shape is ShapeClass.EMPTY:  # the spec may allow the zero on another axis
                stratum = stratum._replace(turn=stratum.turn + 1)


def _presented(spec: Spec, case: Case, stratum: Stratum, random: RandomSource) -> Case:
    if not spec.passes_tensors or stratum.plainest:
        return case
    constant = stratum.against_constants or stratum.neutral is not None
    if constant and (later := Constant.on(list(case.operands)[1:])):
        return Constant.set(case, later)
    ordinary = stratum.values == PLAIN and stratum.shape is not ShapeClass.EMPTY
    return draw_presentations(
        case,
        random,
        spec.file.invalid,
        ordinary=ordinary,
        needs_kernel=stratum.for_the_kernel,
        extremes=stratum.is_late and stratum.dtype in _for_extremes(spec),
    )


@lru_cache(maxsize=8)
def _for_extremes(spec: Spec) -> list[str]:
    """The dtypes that get extreme arguments. Sizes are worked out alike for all dtypes."""
    return [name for name in ("float32", "float64") if name in spec.dtypes] or [spec.dtypes[0]]


def _shapes_to_try(stratum: Stratum, random: RandomSource) -> Iterator[ShapeClass]:
    """The shape classes to try after a miss: the stratum's, shorter long ones, small, then any."""
    own = _ATTEMPTS_FOR_TERMS if stratum.many_terms else _ATTEMPTS_IN_STRATUM
    yield from repeat(stratum.shape, own - 1)
    for shorter in _SHORTER:
        if stratum.shape.is_long and shorter.lengths < stratum.shape.lengths:
            yield from repeat(shorter, _ATTEMPTS_WHEN_LONG)
    yield from repeat(ShapeClass.SMALL, _ATTEMPTS_WHEN_SMALL)
    while True:
        yield random.one_of(_CHEAP_SHAPES)


@np.errstate(all="ignore")
def redraw(
    spec: Spec,
    case: Case,
    *,
    choices: Mapping[str, Choice] | None = None,
    operands: Mapping[str, Array] | None = None,
    from_end: bool = False,
    attempt: int = 0,
) -> Case | None:
    """The nearest valid case with these choices and values, if there is one.

    Operands that ``operands`` leaves out get plain values, other ones for each ``attempt``.
    """
    choices = case.choices if choices is None else choices
    operands = case.operands if operands is None else operands
    try:
        new = Drawing(
            spec, RecordedProposals(case.dtype, choices, operands, from_end, attempt)
        ).draw()
    except Unsatisfied:
        return None
    return presented_like(case, new, spec.file.invalid)


def _options(spec: Spec, seed: int, stratum: Stratum, random: RandomSource) -> dict[str, int]:
    """Choose a case's enums: 3 cases in 4 cover pairs; the 4th, as most calls, favours defaults."""
    enums = _enums(spec)
    if stratum.with_defaults or not enums:
        return dict.fromkeys(enums, 0)
    block, step = divmod(stratum.visit, 4)
    if step == 3:
        chosen = {}
        for name, count in enums.items():
            position = random.between(0, count - 1)
            chosen[name] = position if random.chance(0.4) else 0
        return chosen
    walked = options_at(tuple(enums.values()), 3 * block + step, spec.op, seed, stratum.dtype)
    return dict(zip(enums, walked, strict=True))


@lru_cache(maxsize=8)
def _enums(spec: Spec) -> dict[str, int]:
    return {name: n for name, entry in spec.file.draw.items() if (n := len(entry.options))}


def _focus(spec: Spec, stratum: Stratum, random: RandomSource) -> tuple[str | None, int]:
    """The entry that takes the stratum's edge, and the fewest terms that the case needs."""
    if not stratum.shape.lengths:
        return None, 0
    counted = stratum.many_terms and (stratum.shape.is_long or stratum.shape in _SHORTER)
    candidates, length = _able_to_take(spec, stratum.shape, counted)
    return random.one_of(candidates) if candidates else None, length if counted else 0


@lru_cache(maxsize=64)
def _able_to_take(spec: Spec, kind: ShapeClass, counted: bool) -> tuple[list[str], int]:
    """The entries that can be as short or as long as the class asks, or else the longest ones.

    Their length comes second. If ``counted``, those that the spec's terms name are preferred.
    """
    ranges = {}
    for name, entry in spec.file.draw.items():
        if isinstance(entry, draws.SizeDraw | draws.SizesDraw):
            low, high = (end.constant for end in entry.bounds)
            ranges[name] = (1 if low is None else low, draws.MAX_ELEMENTS if high is None else high)
        elif isinstance(entry, draws.TensorDraw) and entry.shape:
            continue
        elif isinstance(entry, draws.FreeShape) and (
            kind is ShapeClass.EMPTY or not entry.broadcast
        ):
            ranges[name] = (0, entry.longest)
    if kind is ShapeClass.EMPTY:
        return [name for name, (low, _) in ranges.items() if low == 0], 0
    if counted and spec.file.terms:
        named = set(free_names(spec.file.terms.tree))
        ranges = {name: ends for name, ends in ranges.items() if name in named} or ranges
    needed = min(kind.lengths[0], max((high for _, high in ranges.values()), default=0))
    return [name for name, (_, high) in ranges.items() if high >= needed], needed
