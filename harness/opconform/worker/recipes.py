"""Large tensors that are made of a small one, and large results that are folded into a small one.

A run ``(axis, at, period, extra)`` says that along an axis of the small tensor, the ``period``
slices before ``at`` go on repeating for ``extra`` slices more. In a result, a period of 0 stands
for slices that are not looked at. Reproducers copy `stretch`, `fold` and `extremes`.
"""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from .protocol import Fold, Large, Oversized, Runs, Tensor

# Larger inputs are not read again to see whether the call has changed them.
_MOST_REREAD = 2**27


class Recipe(NamedTuple):
    """A large tensor that has not been made. It answers for its shape and dtype like an array."""

    small: np.ndarray[Any, np.dtype[Any]]
    runs: Runs

    @property
    def shape(self) -> tuple[int, ...]:
        more = [sum(run[3] for run in self.runs if run[0] == n) for n in range(self.small.ndim)]
        return tuple(n + extra for n, extra in zip(self.small.shape, more))

    @property
    def size(self) -> int:
        return int(np.prod(self.shape, dtype=object))

    @property
    def dtype(self) -> np.dtype[Any]:
        return self.small.dtype


def stretch(x: Any, runs: Runs) -> Any:
    """Lengthen axes: in each run, the ``period`` slices before ``at`` repeat for ``extra`` more."""
    for axis in sorted({run[0] for run in runs}, reverse=True):
        own, old = [run[1:] for run in runs if run[0] == axis], np.moveaxis(x, axis, 0)
        length = len(old) + sum(extra for _, _, extra in own)
        x = np.empty((*x.shape[:axis], length, *x.shape[axis + 1 :]), x.dtype)
        new, read, done = np.moveaxis(x, axis, 0), 0, 0
        for at, period, extra in [*own, (len(old), 0, 0)]:
            new[done : done + at - read] = old[read:at]
            done, read = done + at - read, at
            start, end = done - period, done + extra
            while done < end:
                count = min(done - start, end - done)
                new[done : done + count] = new[start : start + count]
                done += count
    return x


def fold(x: Any, runs: Runs, pick: Any) -> Any:
    """The reverse of `stretch`. ``pick`` chooses among the elements that repeat each other."""
    for axis in sorted({run[0] for run in runs}):
        rest, parts, read = np.moveaxis(x, axis, 0), [], 0
        for at, period, extra in (run[1:] for run in runs if run[0] == axis):
            parts.append(rest[: at - read - period])
            body, rest = rest[at - read - period : at - read + extra], rest[at - read + extra :]
            while len(body) > period > 0:
                step = period * -(-len(body) // (64 * period))
                whole, body = body, body[:step].copy()
                for block in (whole[n : n + step] for n in range(step, len(whole), step)):
                    pick(body[: len(block)], block, out=body[: len(block)])
            parts.append(body[:period])
            read = at
        x = np.moveaxis(np.concatenate([*parts, rest]), 0, axis)
    return x


def extremes(x: Any, runs: Runs) -> Any:
    """The least and the greatest of each element's repeats. One NaN among them is the least."""
    if x.dtype.kind == "c":
        parts = np.stack([extremes(x.real, runs), extremes(x.imag, runs)], -1)
        return np.ascontiguousarray(parts).view(x.dtype)[..., 0]
    return np.stack([fold(x, runs, np.minimum), fold(x, runs, np.fmax)])


def _extremes(x: Any, runs: Runs) -> Any:
    """`extremes`, by way of the bits if they all repeat, since NumPy compares float16 slowly."""
    if x.dtype == np.float16 and np.array_equal(*(bits := extremes(x.view(np.uint16), runs))):
        return bits.view(np.float16)
    return extremes(x, runs)


def repeats_of(place: Any, runs: Runs) -> tuple[slice, ...]:
    """Where the repeats of an element of the small tensor lie in the large one."""
    found = []
    for axis, index in enumerate(map(int, place)):
        own = [run[1:] for run in runs if run[0] == axis]
        before = sum(extra for at, _, extra in own if at <= index)
        within = ((at + extra, period) for at, period, extra in own if at - period <= index < at)
        end, step = next(within, (index + 1, 1))
        found.append(slice(index + before, end + before, step))
    return tuple(found)


def built(inputs: dict[str, Tensor], large: Large) -> dict[str, Tensor]:
    """The inputs at their full size."""
    return {
        name: x._replace(array=stretch(x.array.copy(), large.recipes.get(name, ())))
        for name, x in inputs.items()
    }


def changed(given: dict[str, Tensor], inputs: dict[str, Tensor], large: Large) -> list[str]:
    """The inputs that no longer hold what was `built` of the ``given`` ones."""

    def same(name: str, x: Any) -> bool:
        recipe = Recipe(given[name].array, large.recipes.get(name, ()))
        if x.shape != recipe.shape:
            return False
        return np.array_equal(_extremes(x, recipe.runs), [recipe.small] * 2, equal_nan=True)

    read = ((name, x.array) for name, x in inputs.items() if x.array.size <= _MOST_REREAD)
    return [name for name, x in read if not same(name, x)]


def summary(outputs: list[Tensor], large: Large) -> list[Tensor | Oversized]:
    """The folded results, and after them a tensor that tells where the first is wrong.

    That holds the number of the output, the flat position of a folded element, how many of its
    repeats are out of bounds, how many it has, and the index of the first. It is empty if none is.
    Of a result of the wrong shape, only that is told.
    """
    found: list[Tensor | Oversized] = []
    where: list[int] = []
    for position, (dtype, x, _, _) in enumerate(outputs):
        wanted = large.folds[position] if position < len(large.folds) else None
        if wanted is None or x.shape != wanted.shape:
            found.append(Oversized(dtype, x.shape))
            continue
        ends = _extremes(x, wanted.runs) if wanted.runs else x
        found.append(Tensor(dtype, ends))
        if not where and (place := _out_of_bounds(x, ends, wanted)):
            where = [position, *place]
    return [*found, Tensor("int64", np.array(where, np.int64))]


def _out_of_bounds(x: Any, ends: Any, wanted: Fold) -> list[int]:
    """What `summary` tells of the first folded element whose ``ends`` miss its bounds, if any."""
    if wanted.bounds is None or x.dtype.kind == "c":
        return []
    low, high = wanted.bounds.array
    within = (low <= ends[0]) & (ends[1] <= high)
    if not len(places := np.argwhere(~within & (low <= high))):  # NaN bounds mask an element
        return []
    place = tuple(places[0])
    cuts = repeats_of(place, wanted.runs)
    wrong = ~((low[place] <= x[cuts]) & (x[cuts] <= high[place]))
    first = np.unravel_index(np.argmax(wrong), wrong.shape)
    index = [cut.start + cut.step * int(n) for cut, n in zip(cuts, first)]
    return [int(np.ravel_multi_index(place, low.shape)), int(wrong.sum()), wrong.size, *index]
