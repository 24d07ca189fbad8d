"""The slope of a function along one direction, from its differences, with the doubt that is left.

Two steps, one 8 times the other, are taken to each side. The gap between the quotients from the
right and from the left shrinks with the step where the function is smooth, stays at a kink, and
grows at a jump or a pole. Every array has an entry for each result.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from opconform_reference.answer import Array
from opconform_reference.precision import DType

DOUBLE = 2.0**-53  # the unit roundoff of the differences themselves
FINER = 8  # how many times the coarse step is longer than the fine one
_FAR = 1024  # how many times the step that tests for a straight line is longer than the reach


class Sample(NamedTuple):
    """A function's results at one point. They are NaN where it has none.

    Attributes:
        noise: A bound on the error of the values.
        size: That of the terms whose rounding they bear: in a dtype of roundoff u, an honest
            kernel errs by u times this. It is zero for an exact op.
    """

    value: Array
    noise: Array
    size: Array


class Slope(NamedTuple):
    """A derivative, within ``doubt`` of ``value``. The doubt is NaN where there is none.

    Attributes:
        kink: Where the two sides differ. The doubt then spans all between them.
        size: That of the terms which may cancel in a formula for it.
        moves: Where the result depends on the direction at all.
    """

    value: Array
    doubt: Array
    kink: Array
    size: Array
    moves: Array


# Gives the sample at a displacement. It is told whether the step is the finer one.
Line = Callable[[Array, bool], Sample]


class Steps(NamedTuple):
    """How far to step from a point.

    Attributes:
        ladder: Rising steps. Each is tried, since a small one is lost in a large result.
        position: The size of the coordinate that moves.
        rounding: How far from it a kernel may in effect evaluate, by its own rounding.
        length: The distance over which the function is taken to change by its own size.
        reach: A length beyond all the operands, over which to test for a straight line, if at all.
    """

    ladder: Sequence[Array]
    position: Array
    rounding: Array
    length: Array
    reach: float | None


def slope_of(line: Line, centres: tuple[Sample, Sample], steps: Steps) -> Slope:
    """The slope at a point. ``centres`` are the samples there, for the two sizes of step."""
    best = _at_one_step(line, centres, steps.ladder[0], steps)
    for step in steps.ladder[1:]:
        new = _at_one_step(line, centres, step, steps)
        better = (new.doubt < best.doubt) & (abs(new.value - best.value) <= new.doubt + best.doubt)
        chosen = Slope(
            *(np.where(better, one, other) for one, other in zip(new, best, strict=True))
        )
        best = chosen._replace(moves=best.moves | new.moves)
    if steps.reach is None:
        return best._replace(moves=np.ones_like(best.moves))
    return _if_straight(line, centres[0], best, power_of_two(np.asarray(_FAR * steps.reach)), steps)


def double_of(dtype: DType) -> DType:
    """The dtype of double precision that is real or complex as this one is."""
    return np.dtype(np.complex128 if dtype.kind == "c" else np.float64)


def in_double(x: Array) -> Array:
    return x.astype(double_of(x.dtype))


def power_of_two(x: Array) -> Array:
    """The power of two just above. A step of that size adds to most coordinates exactly."""
    return np.asarray(np.ldexp(1.0, np.frexp(x)[1]))


def _sides(
    line: Line, centre: Sample, step: Array, steps: Steps, *, fine: bool
) -> tuple[Array, Array, Array, Sample]:
    """The quotients to the right and to the left, their noise, and the sample to the right."""
    ahead, behind = line(step, fine), line(-step, fine)
    double = double_of(centre.value.dtype)
    right = ((ahead.value - centre.value) / step).astype(double)
    left = ((centre.value - behind.value) / step).astype(double)
    misplaced = 2 * DOUBLE * (steps.position + step) * np.maximum(abs(right), abs(left))
    noise = (centre.noise + np.maximum(ahead.noise, behind.noise) + misplaced) / step
    return right, left, noise, ahead


def _at_one_step(line: Line, centres: tuple[Sample, Sample], step: Array, steps: Steps) -> Slope:
    """The slope from one step and the finer one that goes with it."""
    far_right, far_left, _, ahead = _sides(line, centres[0], step, steps, fine=False)
    right, left, noise, beside = _sides(line, centres[1], step / FINER, steps, fine=True)
    wide, narrow = far_right - far_left, right - left
    coarse, fine = (far_right + far_left) / 2, (right + left) / 2
    # Where the function is smooth, the gap between the sides shrinks to an eighth.
    kink = abs(narrow) > abs(wide) / 4 + 4 * noise
    # At a jump or a pole, a quotient grows as the step shrinks.
    steeper = abs(right) > 1.02 * abs(far_right) + 2 * noise
    steeper |= abs(left) > 1.02 * abs(far_left) + 2 * noise
    unbounded = (kink & steeper) | (abs(fine) > 1.1 * abs(coarse) + 2 * noise)
    unbounded |= centres[1].noise > 16 * beside.noise  # beside a pole
    # A kink between the two steps leaves a gap that the finer one does not predict.
    truncation = abs(coarse - fine) + 1.5 * abs(wide - FINER * narrow)
    smooth = truncation + abs(wide) * (steps.rounding / step)
    between = abs(wide) / 2 + 1.5 * np.maximum(abs(far_right - right), abs(far_left - left))
    doubt = np.where(unbounded, np.nan, np.where(kink, between, smooth) + noise)
    moves = (far_right != 0) | (far_left != 0) | (ahead.size != centres[0].size)
    return Slope(np.where(kink, coarse, fine), doubt, kink, centres[0].size / steps.length, moves)


def _if_straight(line: Line, centre: Sample, near: Slope, step: Array, steps: Steps) -> Slope:
    """The slope, from a very long step where the function is a straight line.

    That has next to no noise, and the terms that do not move drop out of its size.
    """
    right, left, noise, ahead = _sides(line, centre, step, steps, fine=False)
    far = (right + left) / 2
    agrees = (abs(far - near.value) <= near.doubt + noise) & (noise <= near.doubt)
    # A bump is flat on both sides too, so a slope that may be zero proves nothing.
    straight = (abs(right - left) <= 2 * noise) & agrees & (abs(far) > near.doubt) & ~near.kink
    changes = (right != 0) | (left != 0) | (ahead.size != centre.size)
    moves = near.moves | (changes & np.isfinite(far))
    return Slope(
        np.where(straight, far, near.value),
        np.where(straight, noise + 2 * abs(far - near.value), near.doubt),
        near.kink,
        np.where(straight, ahead.size / step, near.size) * moves,
        moves,
    )
