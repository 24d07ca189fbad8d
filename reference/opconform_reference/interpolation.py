"""The filters that resampling ops share, and the error bound of applying them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from opconform_reference.answer import Answer, Array
from opconform_reference.precision import (
    DType,
    accumulator,
    finite_size,
    float_format,
    roundoff,
    widen,
)


@dataclass(frozen=True)
class Filter:
    """The linear filter, or with the parameter ``a`` Keys's cubic one."""

    a: float | None = None

    @property
    def radius(self) -> int:
        return 1 if self.a is None else 2

    @property
    def roundings(self) -> int:
        """The error of one weight, in roundoffs. The cubic's terms reach 24 |a| and then cancel."""
        return 4 if self.a is None else 48

    def __call__(self, d: Array) -> Array:
        """The weights at the distances ``d``, in pixels."""
        if (a := self.a) is None:
            return np.asarray(np.maximum(1 - d, 0))
        near = ((a + 2) * d - (a + 3)) * d * d + 1
        far = ((a * d - 5 * a) * d + 8 * a) * d - 4 * a
        return np.where(d <= 1, near, np.where(d < 2, far, 0))


def interpolate(
    apply: Callable[[Array, Sequence[Array]], Array],
    pixels: Array,
    weights: Sequence[Array],
    errors: Sequence[Array],
    dtype: DType,
) -> Answer:
    """Resample pixels, and bound the error.

    ``apply(pixels, weights)`` filters each axis in turn, and ``errors`` bounds those of each axis's
    weights. An implementation may read any pixel whose weight has an error, even a weight of zero.
    """
    wide = widen(pixels)
    finite, size = np.isfinite(wide), finite_size(wide)
    value = apply(np.where(finite, wide, 0), weights)
    least = [np.abs(each) for each in weights]
    most = [each + error for each, error in zip(least, errors, strict=True)]
    total = apply(size, least)
    # Each pass may store its weights and its sums in the result's dtype.
    error = 2 * len(weights) * roundoff(dtype) * total
    for axis, own in enumerate(errors):
        error = error + apply(size, [*least[:axis], own, *most[axis + 1 :]])
    form = float_format(accumulator(dtype))
    read = [(each > 0) * 1.0 for each in errors]
    undefined = total > float_format(dtype).largest
    if size.sum() > form.largest / 4:
        undefined |= apply(size, read) > form.largest / 4
    if not finite.all():
        # A NaN with real weight must show. 0 * NaN and inf - inf depend on the formula.
        poisoned = apply(np.isnan(wide) * 1.0, [(each > 0.01) * 1.0 for each in least]) > 0
        undefined |= (apply(~finite * 1.0, read) > 0) & ~poisoned
        value = np.where(poisoned, np.nan, value)
    return Answer(value, error + 32 * form.smallest_normal, undefined)


def either(first: Answer, second: Answer) -> Answer:
    """An answer that accepts, element by element, either of two readings of a definition."""
    also = (*first.also, second.value, *second.also)
    if first.error is None or second.error is None:
        return Answer(first.value, also=also)
    undefined = np.asarray(first.undefined) | np.asarray(second.undefined)
    return Answer(first.value, np.maximum(first.error, second.error), undefined, also)
