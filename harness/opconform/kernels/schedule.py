"""Draws the cases that break kernels: lengths round each block size, layouts, and hard values.

A narrow ``where`` would reject nearly all such cases if they were drawn afresh. So small outlines
that it accepts are found first, and a case is one of those with an axis or two stretched.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import cycle
from typing import Any

import numpy as np

from opconform.errors import UsageError
from opconform.generate.drawing import Drawing, Unsatisfied
from opconform.generate.proposals import Proposals
from opconform.generate.strata import ShapeClass, Stratum
from opconform.generate.values import ONES, PLAIN, SPARSE, WHOLE, classes_for
from opconform.kernels.domain import LONGEST, SIZE, Domain
from opconform.model.case import Case, Choice, Role
from opconform.model.dtypes import DTYPES
from opconform.model.randomness import RandomSource
from opconform.oracle.expectation import Undecidable
from opconform.presentations.strided import Strided, fitting
from opconform.spec.expression import scope_of
from opconform_reference.answer import Array
from opconform_reference.precision import DType, is_half, is_inexact

_BLOCKS: list[int] = [2**n for n in range(3, 14)]
_LENGTHS = sorted({n + d for n in _BLOCKS for d in (-1, 0, 1)} | {96, 100, 768, 1000, 3000, 5120})
_PAST = (10_007, 12_288, LONGEST)  # lengths beyond the largest block
# The search for outlines ends with so many of them, or after so many tries or drawn elements.
_OUTLINES, _MOST_TRIES, _MOST_WASTE = 120, 3000, 2**25
_TRIES_FOR_AN_OUTLINE = 40  # if they are rarer than that, `where` may well ask for larger sizes
_TRIES_FOR_A_CASE, _MOST_ELEMENTS = 16, 300_000
_LONG = 200  # beside an axis that is longer, the others are kept short
_KINDS = (*[ShapeClass.SMALL] * 5, ShapeClass.UNIT, ShapeClass.HIGH_RANK, ShapeClass.SCALAR)


def _far_from_zero(sign: int) -> Callable[[Array, RandomSource], Array]:
    return lambda x, random: x + sign * 2.0 ** random.between(7, 11 if is_half(x.dtype) else 20)


def _faint(x: Array, random: RandomSource) -> Array:
    """A variance as small as a usual epsilon, or smaller."""
    return np.asarray(x * 2.0 ** -random.between(6, 11 if is_half(x.dtype) else 16))


def _heavy_ends(x: Array, random: RandomSource) -> Array:
    """The largest values last along the longest axis, and first too, so that losing one shows."""
    ends = np.moveaxis(x := x.copy(), int(np.argmax(x.shape)), 0)
    ends[0], ends[-1] = 10 + ends[0] / 8, 12 + ends[-1] / 8
    return x


def _masked(x: Array, random: RandomSource) -> Array:
    """Minus infinity at the start or the end of each row, as a mask leaves it."""
    cut = np.arange(x.shape[-1]) < 0.9 * x.shape[-1] - 1
    return np.where(cut if random.chance(0.7) else cut[::-1], np.asarray(-np.inf, x.dtype), x)


# What becomes of the ordinary values of a case's first tensor.
_TWISTS = {
    "large mean": _far_from_zero(1),
    "far below zero": _far_from_zero(-1),
    "faint": _faint,
    "nearly constant": lambda x, random: 1 + _faint(x, random),
    "heavy ends": _heavy_ends,
    "masked": _masked,
}
_FOR_SUMS = (WHOLE, SPARSE, ONES)


@dataclass(frozen=True)
class Slot:
    """A class of cases.

    Attributes:
        lengths: Those that axes are stretched to. If it is ``main``, the first goes to an axis that
            the op runs along, and else to another.
    """

    lengths: tuple[int, ...] = ()
    values: str = PLAIN
    main: bool = True
    layout: str = ""

    @property
    def longest(self) -> int:
        return max(self.lengths, default=0)

    @property
    def rows(self) -> int:
        """Its one length, if that lies across the op's axis; and else 0."""
        return 0 if self.main or len(self.lengths) > 1 else self.longest


def is_past_a_block(length: int) -> bool:
    """Whether the last block of an axis may hold a single element."""
    return length % _BLOCKS[0] == 1


def _slots() -> Iterator[Slot]:
    """All classes. The small come first, so that what fails on any input fails on a plain one."""
    special = (*classes_for(DTYPES["float32"]), *_TWISTS)
    yield from [Slot()] * 6
    yield from (Slot((n,), main=main) for n in (1, 0) for main in (True, False, False))
    for layout in ("transposed", "stepped", "padded"):
        yield from (Slot(lengths, layout=layout) for lengths in ((), (), (33,), (128,), (65, 33)))
    for lengths in ((5,), (20,), (300,)):
        yield from (Slot(lengths, name) for name in (special if lengths != (20,) else _TWISTS))
    yield from (Slot(pair) for pair in ((33, 17), (64, 64), (65, 65), (129, 70), (17, 130, 67)))
    yield from (Slot(pair, main=False) for pair in ((65, 130), (129, 33), (257, 129), (128, 128)))
    usual, telling = cycle((PLAIN, "positive", PLAIN, "negative")), cycle((WHOLE, "heavy ends"))
    for n in (*_LENGTHS, *_PAST):
        yield Slot((n,), next(usual))
        yield Slot((n,), next(telling))
        if is_past_a_block(n):
            yield Slot((n,), next(telling))
            yield from [Slot((n,), main=False)] * (2 if n < 300 else 1)
        elif n in _BLOCKS[:5]:
            yield Slot((n,), main=False)
    late = (SPARSE, ONES, "positive", "large mean", "masked", "nan-last", "moderate", "spike")
    yield from (Slot((n,), name) for n, name in zip(cycle((8193, 5000, 8192)), late))


SLOTS = tuple(_slots())


class _Stretched(Proposals):
    """Suggests the choices of an outline, and fresh values, which may be made ``positive``."""

    def __init__(
        self, stratum: Stratum, random: RandomSource, choices: dict[str, Choice], *, positive: bool
    ) -> None:
        super().__init__(stratum, random)
        self._choices, self._twist, self._positive = choices, _TWISTS.get(stratum.values), positive

    def recorded(self, key: str) -> tuple[int, ...] | None:
        return self._choices[key].values if key in self._choices else None

    def tensor(self, name: str, shape: tuple[int, ...], dtype: DType, several: bool) -> Array:
        x = super().tensor(name, shape, dtype, several)
        if self._twist and is_inexact(dtype) and x.size and x.ndim:
            x, self._twist = self._twist(x, self.random).astype(dtype), None
        return np.asarray(abs(x), dtype) if self._positive else x


class Schedule:
    """The cases of a domain, by dtype and slot. ``expect`` raises for one with no right result."""

    def __init__(
        self,
        domain: Domain,
        expect: Callable[[Case], object],
        dtypes: list[str],
        dialect: str,
        seed: int,
    ) -> None:
        self._domain, self._spec, self._expect = domain, domain.spec, expect
        self._dtypes, self._dialect, self._seed = dtypes, dialect, seed
        self._misses = Counter[str]()

    def case(self, dtype: str, index: int, slot: Slot) -> Case | None:
        """A case of a slot, unless the domain has none."""
        random = RandomSource(self._spec.op, self._seed, dtype, index)
        for attempt in range(_TRIES_FOR_A_CASE):
            outline = self.outlines[(index + 7 * attempt) % len(self.outlines)]
            # A class of values is worth checking at any size, and a length with any values.
            last = attempt >= _TRIES_FOR_A_CASE - 4
            lengths = () if last and slot.values not in (PLAIN, *_FOR_SUMS) else slot.lengths
            choices = _stretched(outline, lengths, slot.main, random, lean=attempt % 4 < 3)
            stratum = Stratum(dtype, ShapeClass.SMALL, slot.values)
            positive = attempt % 4 == 2 and attempt > 4  # for a domain such as a logarithm's
            drawing = Drawing(self._spec, _Stretched(stratum, random, choices, positive=positive))
            case = self._drawn(drawing)
            if case and self._reaches(case, drawing, replace(slot, lengths=lengths), not last):
                if not slot.layout:
                    return case
                if strided := self._laid_out(case, slot.layout, random):
                    return strided
        return None

    @cached_property
    def outlines(self) -> list[Case]:
        """Small cases of the domain. Raises `UsageError` if it seems to have none."""
        found, waste = list[Case](), 0
        for n in range(_MOST_TRIES):
            random = RandomSource(self._spec.op, self._seed, "outline", n)
            kind, dtype = _KINDS[n % len(_KINDS)], self._dtypes[n % len(self._dtypes)]
            stratum = Stratum(dtype, kind, "positive" if n % 3 == 2 else PLAIN)
            rare = n > _TRIES_FOR_AN_OUTLINE * (len(found) + 1)
            proposals = (_AnySize if rare else Proposals)(stratum, random)
            if case := self._drawn(drawing := Drawing(self._spec, proposals)):
                try:
                    self._expect(case)
                    found.append(case)
                except Undecidable as reason:
                    self._misses[str(reason)] += _MOST_TRIES  # it says more than any other
            waste += drawing.elements
            if len(found) == _OUTLINES or waste > _MOST_WASTE:
                break
        if not found:
            misses = "; or ".join(miss for miss, _ in self._misses.most_common(2))
            raise UsageError(f"nothing was checked, for no case was found: {misses}")
        usual = [case for case in found if self._is_usual(case)] or found
        return sorted(usual, key=lambda case: not all(x.ndim for x in case.operands.values()))

    def _drawn(self, drawing: Drawing) -> Case | None:
        try:
            case = drawing.draw()
        except Unsatisfied as miss:
            self._misses[str(miss).removeprefix("the call: ")] += 1
            return None
        return case if case.size <= _MOST_ELEMENTS else None

    def _is_usual(self, case: Case) -> bool:
        """Whether torch or the kernel's own framework has such a call, or the kernel asks for it.

        The other calls are those of one runtime, such as a scale that ONNX alone broadcasts.
        """
        whole, facts = self._domain.whole, {"backend": "", "device": "cpu", "eager": True}
        scope = scope_of({**facts, "inference": "", **case.arguments})
        if any(not isinstance(whole.template(x, scope), str) for x in ("torch", self._dialect)):
            return True
        named = (case.choices.get(name) for name in self._domain.interface.names)
        options = zip(self._domain.interface.names, named, strict=True)
        return any(x and x.tag and isinstance(case.arguments[n], bool | str) for n, x in options)

    def _reaches(self, case: Case, drawing: Drawing, slot: Slot, strictly: bool) -> bool:
        """Whether the operands have a slot's lengths, and ``strictly`` on the axes that it asks."""
        shapes, terms = [x.shape for x in case.operands.values()], self._spec.file.terms
        sizes = {n for shape in shapes for n in shape}.union(_named_sizes(case).values())
        if not (slot.lengths and strictly):
            return sizes.issuperset(slot.lengths[:1])
        length = slot.lengths[0]
        if terms and not self._domain.symbols and length > 1:
            along = drawing.terms() >= length
        else:
            along = any(shape[-1:] == (length,) for shape in shapes)
        return sizes.issuperset(slot.lengths) and along == slot.main

    def _laid_out(self, case: Case, layout: str, random: RandomSource) -> Case | None:
        """The case with all or some operands in a layout, unless the domain has none such."""
        if not self._domain.where.holds({**case.arguments, **_named_sizes(case)}, contiguous=False):
            return None
        names = fitting(case, layout)
        chosen = names if random.chance(0.6) or not names else random.some_of(names)
        return Strided.set(case, Strided.on(chosen, layout)) if chosen else None


def _named_sizes(case: Case) -> dict[str, int]:
    named = ((key, choice) for key, choice in case.choices.items() if key.startswith(SIZE))
    return {key.removeprefix(SIZE): choice.values[0] for key, choice in named}


class _AnySize(Proposals):
    """Suggests the round sizes that a kernel may be made for, as often as small ones."""

    def _any(self, size: int) -> int:
        usual = (*_BLOCKS[:5], *_BLOCKS, 96, 768, 1000)
        return self.random.one_of(usual) if self.random.chance(0.5) else size

    def sizes(self, *arguments: Any, **keywords: Any) -> list[int]:
        return list(map(self._any, super().sizes(*arguments, **keywords)))

    def shape(self, *arguments: Any, **keywords: Any) -> list[int]:
        return list(map(self._any, super().shape(*arguments, **keywords)))


def _stretched(
    outline: Case, lengths: tuple[int, ...], main: bool, random: RandomSource, *, lean: bool
) -> dict[str, Choice]:
    """An outline's choices, with some axes stretched. If ``lean``, a long case is narrow."""
    sizes = {
        k: list(x.values) for k, x in outline.choices.items() if x.role in (Role.SHAPE, Role.SIZE)
    }
    axes = random.shuffled([(key, n) for key, each in sizes.items() for n in range(len(each))])
    if main and random.chance(0.6):  # the last axes first, since most ops run along those
        axes.sort(key=lambda axis: axis[1] < len(sizes[axis[0]]) - 1)
    if lean and max(lengths, default=0) > _LONG:
        for turn, (key, n) in enumerate(axes[len(lengths) :]):
            if sizes[key][n] < _BLOCKS[0]:
                sizes[key][n] = min(sizes[key][n], max(3 - turn, 1))
    for (key, n), length in zip(axes, lengths, strict=False):
        sizes[key][n] = length
    changed = {k: outline.choices[k]._replace(values=tuple(x)) for k, x in sizes.items()}
    return {**outline.choices, **changed}
