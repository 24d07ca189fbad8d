"""The steps that normalisation layers share, each with its error bound."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from opconform_reference.answer import Answer, Array
from opconform_reference.precision import (
    DType,
    accumulator,
    finite_size,
    float_format,
    is_half,
    roundoff,
    underflow,
    widen,
)
from opconform_reference.reduced_axes import count_over
from opconform_reference.summation import GROSS


@dataclass(frozen=True)
class Moments:
    """A mean and a deviation, which broadcast with the values that they standardise.

    Attributes:
        mean_error: The absolute error of the mean.
        deviation_error: The relative error of the deviation.
        undefined: True where a prescribed cast overflows, or the error has no bound.
    """

    mean: Array
    deviation: Array
    mean_error: Array | float
    deviation_error: Array | float
    undefined: Array

    def as_results(self) -> tuple[Answer, Answer]:
        """The mean and the reciprocal deviation, which layers hand to their backward pass."""
        inverse = 1 / self.deviation
        # Updating an infinite mean gives NaN, and adding up does not.
        mean = Answer(self.mean, np.asarray(self.mean_error), self.undefined | np.isinf(self.mean))
        return mean, Answer(inverse, inverse * self.deviation_error, self.undefined)


@dataclass(frozen=True)
class Steps:
    """What a standard or a framework's documentation says of how the moments are computed.

    A square that leaves the range is never an excuse: values can be scaled, as in BLAS's nrm2.

    Attributes:
        statistics: The dtype that they are computed in, if that is not the accumulator's.
        stored: Whether they may be kept in half precision, if x has that.
        stepwise: Whether the squares may be rounded to it too.
        one_pass: Whether the variance may be mean(x^2) - mean(x)^2, until cancellation has taken
            `GROSS` of the deviation.
    """

    statistics: DType | None = None
    stored: bool = False
    stepwise: bool = False
    one_pass: bool = False

    def working(self, x: Array) -> DType:
        return accumulator(x.dtype) if self.statistics is None else self.statistics

    def out_of_range(self, x: Array, axes: tuple[int, ...], squares: Array) -> Array:
        """The rows with a value that is too large for the dtype of the statistics.

        The reference's own ``squares`` overflow too, if a platform has nothing wider than float64.
        """
        peak = finite_size(widen(x)).max(axes, keepdims=True, initial=0)
        own = np.isinf(squares) & (peak**2 * count_over(x, axes) > np.finfo(peak.dtype).max / 4)
        return np.asarray(own | (peak > float_format(self.working(x)).largest))


def under_root(epsilon: float) -> Callable[[Array], Array]:
    """The usual way from a variance to a deviation."""
    return lambda variance: np.sqrt(variance + epsilon)


def half_roundoff(x: Array) -> float:
    """The unit roundoff of ``x`` if it has half precision, and otherwise 0."""
    return roundoff(x.dtype) if is_half(x.dtype) else 0


def moments_of(
    x: Array,
    axes: tuple[int, ...],
    guarded: Callable[[Array], Array],
    steps: Steps,
    where: Array | None = None,
    inexact: Array | None = None,
) -> Moments:
    """The mean, and the deviation that ``guarded`` makes of the variance.

    The bound admits the two-pass and the updating (Welford) variance, whose relative error grows
    with n * u * |mean| / deviation. It does not admit mean(x^2) - mean(x)^2, where it grows with
    the square (Chan, Golub and LeVeque, "Algorithms for computing the sample variance", 1983).
    Where rounding hides the spread, the variance of those methods is still not negative, so the
    result is bounded and is no NaN.

    Only the elements ``where`` count. ``inexact`` is the error that each has come with.
    """
    wide, working = widen(x), float_format(steps.working(x))
    count = count_over(x, axes) if where is None else where.sum(axes, keepdims=True)

    def average(terms: Array) -> Array:
        kept = terms if where is None else np.where(where, terms, 0)
        return np.asarray(kept.sum(axes, keepdims=True) / count)

    mean = average(wide)
    variance = average((wide - mean) ** 2)
    deviation, size = guarded(variance), np.sqrt(variance + mean**2)
    stored = half_roundoff(x) * (steps.stored or steps.stepwise)
    summation = (count + 4) * (working.eps / 2 + roundoff(wide.dtype))
    drift = summation * size + working.smallest_normal
    if inexact is not None:  # neither the mean nor the deviation moves by more than its norm
        drift = drift + np.sqrt(average(inexact**2))
    mean_error = drift + stored * np.abs(mean) + (underflow(x.dtype) if stored else 0)
    doubt = mean_error / deviation
    # A reciprocal square root may be off by 2 ulp.
    relative = (drift / deviation + doubt**2 + summation / 2) + 2 * working.eps + 2 * stored
    if steps.stepwise:
        relative += 2 * stored
    if steps.one_pass:  # the mean of the squares errs once, and the square of the mean twice
        cancelled = 1.5 * (summation + 2 * stored * steps.stepwise) * (size / deviation) ** 2
        relative += np.minimum(cancelled, GROSS)
    least, hidden = guarded(np.zeros_like(variance)), doubt > 0.25
    relative = np.where(hidden, deviation / least + 0.25, relative * (1 + 2 * doubt))
    undefined = steps.out_of_range(x, axes, size**2)
    undefined |= hidden & (steps.one_pass | (least == 0))
    if inexact is not None:
        mean_error = mean_error + inexact
    return Moments(mean, deviation, mean_error, relative, undefined)


def standardised(
    x: Array,
    moments: Moments,
    scale: Array | None,
    bias: Array | None,
    folded: float,
    dtype: DType | None = None,
) -> Answer:
    """(x - mean) / deviation * scale + bias, of which each step may be rounded to ``dtype``.

    That is the dtype of x by default. It may also be computed as x * a + b, with the unit roundoff
    ``folded``. That rounds x * a and mean * a, which can be far larger than their difference. An
    element is undefined if one of these groupings overflows the accumulator.
    """
    dtype = x.dtype if dtype is None else dtype
    wide, working = widen(x), float_format(accumulator(dtype))
    gain = np.ones((), wide.dtype) if scale is None else widen(scale)
    shift = np.zeros((), wide.dtype) if bias is None else widen(bias)
    slope = gain / moments.deviation
    scaled = (wide - moments.mean) * slope
    value = scaled + shift

    # Sizes need no more than float64, and longdouble is slow.
    steepness, gain, shift, size = (
        np.abs(v.astype(np.float64)) for v in (slope, gain, shift, scaled)
    )
    reach = finite_size(x.astype(np.float64)) + finite_size(moments.mean.astype(np.float64))
    relative = np.asarray(moments.deviation_error, np.float64)
    error = steepness * np.asarray(moments.mean_error, np.float64) * (1 + relative)
    error = error + (relative + 3 * roundoff(dtype)) * size + roundoff(dtype) * shift
    error = error + 2 * folded * steepness * reach * (1 + relative)
    lost = underflow(dtype) if folded >= roundoff(dtype) else working.smallest_normal
    error = error + underflow(dtype) * gain + lost * (reach + 1)

    inverse = np.asarray(1 / moments.deviation, np.float64)
    growth = np.maximum(np.maximum(steepness, inverse) * (1 + finite_size(relative)), 1)
    undefined = (reach + 1) * growth > working.largest / 2
    # A standardised value is of the order of 1, unless its bound says nothing.
    undefined |= moments.mean_error * inverse * (1 + relative) > float_format(dtype).largest
    undefined |= np.isinf(size) & (steepness < lost)
    # An overflow changes no NaN, but rounding may change 0 / 0.
    certain = (np.isnan(size) & (moments.deviation != 0)) | np.isnan(shift)
    # An infinite scale magnifies the last rounding of a distance that may be zero.
    unsigned = np.isinf(gain) & (np.abs(wide - moments.mean) <= moments.mean_error)
    return Answer(value, error, ((undefined | moments.undefined) & ~certain) | unsigned)


def root_mean_square(
    x: Array, axes: tuple[int, ...], epsilon: float, steps: Steps, inexact: Array | None = None
) -> Moments:
    """sqrt(mean(x^2) + epsilon) as the deviation from zero, with a reciprocal root within 2 ulp."""
    count, total = count_over(x, axes), np.sum(widen(x) ** 2, axes, keepdims=True)
    working, deviation = float_format(steps.working(x)), np.sqrt(total / count + epsilon)
    relative = (count / 2 + 8) * (working.eps / 2 + roundoff(total.dtype))
    undefined = steps.out_of_range(x, axes, total)
    if inexact is None:
        return Moments(np.zeros(()), deviation, working.smallest_normal, relative, undefined)
    doubt = np.sqrt(np.mean(inexact**2, axes, keepdims=True)) / deviation
    moved = relative + doubt * (1 + 2 * doubt)
    lost = working.smallest_normal + inexact
    return Moments(np.zeros(()), deviation, lost, moved, undefined | (doubt > 0.25))
