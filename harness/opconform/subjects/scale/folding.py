"""Finds where an expected result repeats itself, and folds it as a worker folds the real one."""

from collections.abc import Sequence
from dataclasses import fields, replace

import numpy as np

from opconform.oracle.expected import Expected
from opconform.oracle.folded import Folded
from opconform.worker.protocol import Runs
from opconform_reference.answer import Answer, Array
from opconform_reference.precision import float_format

_WINDOW, _SPREAD = 256, 16  # the length of a window, and the even steps along an axis that get one
# The reference's own rounding may differ from row to row, by this share of the result's.
_NOISE = 2.0**-8


def parts_of(expected: Expected) -> list[Array]:
    """All that says what is right for each element, as arrays of the result's shape."""
    answer = expected.answer
    given = (answer.value, answer.error, answer.undefined, *answer.also)
    return [np.broadcast_to(0 if x is None else x, answer.value.shape) for x in given]


def agree(expected: Expected, ones: Sequence[Array], others: Sequence[Array]) -> Array:
    """True where the `parts_of` two stretches of a result say the same."""
    same = np.ones(ones[0].shape, bool)
    for position, (one, other) in enumerate(zip(ones, others, strict=True)):
        uniform = not (any(one.strides) or any(other.strides))
        if (uniform and (one.flat[:1] == other.flat[:1]).all()) or (equal := one == other).all():
            continue
        equal |= (one != one) & (other != other)
        if position == 1:  # the error bounds
            equal |= abs(one - other) <= 1e-9 * abs(one)
        elif expected.rounding and one.dtype.kind in "fc":
            noise = float_format(expected.dtype).eps * abs(ones[0]) + ones[1]
            equal |= abs(one - other) <= _NOISE * np.where(np.isfinite(noise), noise, 0)
        same &= equal
    return same


def runs_along(expected: Expected, axis: int, period: int) -> Runs:
    """The stretches of an axis in which each slice repeats the one a period before it."""
    parts = [np.moveaxis(x, axis, 0) for x in parts_of(expected)]
    if len(parts[0]) < 2 * period:
        return ()
    same = agree(expected, [x[:-period] for x in parts], [x[period:] for x in parts])
    repeats = same.reshape(len(same), -1).all(1)
    edges = np.flatnonzero(np.diff(repeats, prepend=False, append=False)).reshape(-1, 2)
    found, free, removed = [], 0, 0
    for first, stop in edges[edges[:, 1] - edges[:, 0] >= period].tolist():
        start = max(first, free)
        if (extra := stop - start) >= period:
            found.append((axis, start + period - removed, period, extra))
            free, removed = stop + period, removed + extra
    return tuple(found)


def windows_along(axis: int, length: int) -> Runs:
    """Windows at both ends of an axis, at even distances, and round each large power of two."""
    evenly = (length * n // _SPREAD for n in range(_SPREAD + 1))
    centres = sorted({*evenly, *(2**n for n in range(15, length.bit_length()))})
    found, seen, removed = [], 0, 0
    for centre in centres:
        if (gap := centre - _WINDOW // 2 - seen) > 0:
            found.append((axis, seen - removed, 0, gap))
            removed += gap
        seen = centre + _WINDOW // 2
    return tuple(found)


def folded_shape(shape: Sequence[int], runs: Runs) -> tuple[int, ...]:
    return tuple(n - sum(run[3] for run in runs if run[0] == axis) for axis, n in enumerate(shape))


def first_repeats(x: Array, runs: Runs) -> Array:
    """An array without what its runs repeat or leave out."""
    for axis, length in enumerate(folded_shape(x.shape, runs)):
        places = np.arange(length)
        moves = [(places >= at) * extra for along, at, _, extra in runs if along == axis]
        x = np.moveaxis(np.moveaxis(x, axis, 0)[places + sum(moves)], 0, axis) if moves else x
    return x


def folded(like: Expected, parts: Sequence[Array], shape: tuple[int, ...], runs: Runs) -> Folded:
    """The expectation of a result of a shape, given the `parts_of` its first repeats."""
    value, error, undefined, *also = (np.stack([x, x]) if runs else np.array(x) for x in parts)
    answer = Answer(
        value,
        None if like.answer.error is None else error,
        undefined.astype(bool) if undefined.any() else None,
        tuple(also),
        like.answer.may_raise,
    )
    kept = {each.name: getattr(like, each.name) for each in fields(Expected)}
    return replace(Folded(**kept), answer=answer, whole=shape, runs=runs)
