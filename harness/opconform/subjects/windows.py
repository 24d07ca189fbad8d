"""Chooses the pieces of a large result: all of them, or at too much work only some windows.

The choice depends on sizes alone, and never on a clock, so a replay checks the same elements.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise, product

import numpy as np
from opconform_specs.divisions.division import Arguments, Cut, Division, Places

from opconform.model.randomness import RandomSource
from opconform_reference.precision import is_inexact

# A piece of up to the least load is not cut. One above the most is, even if that takes longer.
LEAST_LOAD, MOST_LOAD = 2**22, 2**24

# Rough nanoseconds of the reference for a unit of load, and for a product in BLAS and in a loop.
_PER_LOAD, _IN_BLAS, _IN_A_LOOP = 12, 0.15, 4
_BYTES_PER_LOAD = 24
# An inexact result has a bound, a mask and ranges beside it.
_PER_INEXACT_RESULT = 4
# From this length on, the ends of an axis get windows of their own.
_LONG = 32
_MOST_RUNS, _MOST_CONSECUTIVE_RUNS = 4096, 256

# The places that a piece takes on each cut, and the runs of places that a window does.
Piece = tuple[Places, ...]
_Window = list[list[range]]


@dataclass(frozen=True)
class Workload:
    """What the reference of a call costs. Its load is about the count of float64 numbers it holds.

    Attributes:
        operands: The load of each.
        results: The load of the results, and of all that grows with them.
        products: The nanoseconds for its products.
    """

    cuts: Sequence[Cut]
    operands: Mapping[str, float]
    results: float
    products: float

    @classmethod
    def of(cls, division: Division, arguments: Arguments, *, exact: bool = False) -> "Workload":
        """The workload of a call. The reference of an ``exact`` one takes no wider copies."""
        tensors = {name: x for name, x in arguments.items() if isinstance(x, np.ndarray)}
        dtype = max(tensors.values(), key=np.size).dtype if tensors else np.dtype(bool)
        # The reference widens these to long doubles, and BLAS takes neither those nor integers.
        long = dtype.name in ("float64", "complex128")
        width = 1 if exact else (2 if long else 1) * (2 if dtype.kind == "c" else 1)
        looping = division.loops or long or (bool(division.addends) and not is_inexact(dtype))
        results = (division.results + division.scratch) * (1 if exact else _PER_INEXACT_RESULT)
        return cls(
            [cut for cut in division.cuts if division.results and cut.fits(arguments)],
            {name: x.size * width * division.copies.get(name, 1) for name, x in tensors.items()},
            results * width,
            division.products * width * (_IN_A_LOOP if looping else _IN_BLAS),
        )

    @property
    def lengths(self) -> list[int]:
        return [cut.length for cut in self.cuts]

    @property
    def is_one_piece(self) -> bool:
        return self.tile(self.lengths) == self.lengths

    @property
    def memory(self) -> int:
        """The bytes that the largest piece takes."""
        return int(_BYTES_PER_LOAD * self._load(self.tile(self.lengths)))

    def uncut(self) -> "Workload":
        return replace(self, cuts=())

    def seconds(self, counts: Sequence[int]) -> float:
        """The time for so many places on each cut."""
        return self._seconds(counts, self.tile(counts))

    def tile(self, counts: Sequence[int]) -> list[int]:
        """The size of the pieces for so many places. Each halving is the one that costs least."""
        tile = list(counts)
        while (load := self._load(tile)) > LEAST_LOAD:
            halved = (_with(tile, n, -(-size // 2)) for n, size in enumerate(tile) if size > 1)
            lighter = [each for each in halved if self._load(each) < 0.9 * load]
            if not lighter:
                break
            # Rounded, so that the outermost of equal cuts is taken.
            best = min(lighter, key=lambda each: round(self._seconds(counts, each), 6))
            free = self._seconds(counts, best) < 1.02 * self._seconds(counts, tile)
            if load <= MOST_LOAD and not free:
                break
            tile = best
        return tile

    def _shares(self, tile: Sequence[int]) -> list[tuple[Cut, float]]:
        return [(cut, size / cut.length) for cut, size in zip(self.cuts, tile, strict=True)]

    def _products(self, tile: Sequence[int]) -> float:
        return self.products * math.prod(share for _, share in self._shares(tile))

    def _load(self, tile: Sequence[int]) -> float:
        shares = self._shares(tile)
        return self.results * math.prod(share for _, share in shares) + sum(
            load * math.prod(share for cut, share in shares if name in cut.operands)
            for name, load in self.operands.items()
        )

    def _seconds(self, counts: Sequence[int], tile: Sequence[int]) -> float:
        pieces = math.prod(count / size for count, size in zip(counts, tile, strict=True))
        return pieces * (_PER_LOAD * self._load(tile) + self._products(tile)) / 1e9


def _with(sizes: Sequence[int], position: int, size: int) -> list[int]:
    return [*sizes[:position], size, *sizes[position + 1 :]]


def pieces(workload: Workload, seconds: float) -> Iterator[Piece]:
    """Pieces that do not overlap. They make up the whole, if that takes at most ``seconds``."""
    for window in _windows(workload, seconds):
        tile = workload.tile([sum(map(len, runs)) for runs in window])
        yield from product(*map(_batched, window, tile, workload.cuts))


def _windows(workload: Workload, seconds: float) -> Iterator[_Window]:
    """The first and last places of each long axis, across all the others; and then the inside."""
    rest = [[range(length)] for length in workload.lengths]
    if workload.seconds(workload.lengths) <= seconds:
        yield rest
        return
    long = [n for n, length in enumerate(workload.lengths) if length >= _LONG]
    for n in long:
        last = workload.lengths[n] - 1
        ends = [*rest[:n], [range(1), range(last, last + 1)], *rest[n + 1 :]]
        yield _thinned(workload, ends, seconds / 4 / len(long))
        rest[n] = [range(1, last)]
    yield _thinned(workload, rest, seconds * 3 / 4)


def _thinned(workload: Workload, window: _Window, seconds: float) -> _Window:
    """As much of a window as there is time for. The axis with the most places gives way first."""
    counts = [sum(map(len, runs)) for runs in window]
    while (now := workload.seconds(counts)) > seconds:
        fewer = {n: _with(counts, n, size * 7 // 8) for n, size in enumerate(counts) if size > 2}
        gains = {n: now - workload.seconds(each) for n, each in fewer.items()}
        if (best := max(gains.values(), default=0)) <= 0:
            break
        counts = fewer[max((n for n in gains if gains[n] >= best / 3), key=counts.__getitem__)]
    return [
        runs if count == sum(map(len, runs)) else _chosen(runs[0], count, cut)
        for runs, count, cut in zip(window, counts, workload.cuts, strict=True)
    ]


def _chosen(span: range, count: int, cut: Cut) -> list[range]:
    """About so many places of a span: its ends, both sides of borders, and random ones.

    One of the random ones lies in each of some equal stretches, so no gap is as long as two.
    """
    width = -(-count // (_MOST_CONSECUTIVE_RUNS if cut.consecutive else _MOST_RUNS))
    runs, random = count // width, RandomSource("windows", cut.axis, span.start, span.stop, count)
    starts = [span.start, span.stop - width]
    starts += [n + side for n in _borders(span, cut.length, runs // 8) for side in (-width, 0)]
    edges = np.linspace(span.start, span.stop, runs - len(starts) + 1).astype(int).tolist()
    starts += [random.between(low, max(high - width, low)) for low, high in pairwise(edges)]
    merged: list[range] = []
    for start in sorted(starts):
        run = range(max(start, span.start), min(start + width, span.stop))
        if merged and run.start <= merged[-1].stop:
            run = range(merged.pop().start, run.stop)
        merged.append(run)
    return merged


def _borders(span: range, length: int, most: int) -> list[int]:
    """Where blocks of a power of two meet: the first and the last of each size, then the rest."""
    blocks = [2**n for n in range(length.bit_length(), 2, -1)]
    found = [n for block in blocks for n in (block, (length - 1) // block * block)]
    found += [n for block in blocks if length // block <= most for n in range(0, length, block)]
    return list(dict.fromkeys(n for n in found if n in span[1:]))[:most]


def _batched(runs: Sequence[range], size: int, cut: Cut) -> Iterator[Places]:
    """The places of some runs, so many at a time."""
    short = (run[n : n + size] for run in runs for n in range(0, len(run), size))
    if cut.consecutive:
        yield from short
        return
    held, count = list[range](), 0
    for run in short:
        if (count := count + len(run)) > size:
            yield _joined(held)
            held, count = [], len(run)
        held.append(run)
    yield _joined(held)


def _joined(runs: Sequence[range]) -> Places:
    return np.concatenate([np.arange(x.start, x.stop) for x in runs]) if runs[1:] else runs[0]


def arguments_of(cuts: Sequence[Cut], piece: Piece, arguments: Arguments) -> Arguments:
    """The arguments of a piece. Ranges come first, since they copy nothing."""
    for cut, places in sorted(zip(cuts, piece, strict=True), key=lambda x: type(x[1]) is not range):
        arguments = cut.of(arguments, places)
    return arguments
