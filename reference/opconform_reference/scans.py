"""Running reductions along one axis, and differences, which undo a running sum."""

from collections.abc import Callable

import numpy as np

from opconform_reference.answer import Answer, Array
from opconform_reference.multiplication import product
from opconform_reference.precision import (
    DType,
    accumulator,
    finite_size,
    float_format,
    is_half,
    is_inexact,
    roundoff,
    widen,
)
from opconform_reference.summation import GROSS, promoted
from opconform_reference.sums import sum_of_terms


def cumulative_sum(
    x: Array,
    axis: int | None = None,
    reverse: bool = False,
    exclusive: bool = False,
    include_initial: bool = False,
    to: DType | None = None,
    *,
    dtype: DType | None = None,
    narrow: bool = False,
) -> Answer:
    x, dtype = promoted(x, to, dtype)
    way = (axis, reverse, exclusive, include_initial)
    running, counts = _running(np.add, *way), _counts(x, *way)
    return sum_of_terms(running, x, counts, dtype, narrow=narrow)


def nancumsum(
    x: Array,
    axis: int | None = None,
    to: DType | None = None,
    *,
    dtype: DType | None = None,
    narrow: bool = False,
) -> Answer:
    numbers = np.where(np.isnan(x), np.zeros_like(x), x)
    return cumulative_sum(numbers, axis, to=to, dtype=dtype, narrow=narrow)


def cumulative_prod(
    x: Array,
    axis: int | None = None,
    reverse: bool = False,
    exclusive: bool = False,
    include_initial: bool = False,
    to: DType | None = None,
    *,
    dtype: DType | None = None,
    narrow: bool = False,
) -> Answer:
    x, dtype = promoted(x, to, dtype)
    way = (axis, reverse, exclusive, include_initial)
    return product(_running(np.multiply, *way), x, _counts(x, *way), dtype, narrow=narrow)


def cummax(
    x: Array, axis: int, reverse: bool = False, indexed: bool = False
) -> Array | tuple[Array, Answer]:
    return _running_extreme(np.maximum, x, axis, reverse, indexed)


def cummin(
    x: Array, axis: int, reverse: bool = False, indexed: bool = False
) -> Array | tuple[Array, Answer]:
    return _running_extreme(np.minimum, x, axis, reverse, indexed)


def logcumsumexp(
    x: Array,
    axis: int,
    reverse: bool = False,
    exclusive: bool = False,
    *,
    finite_identity: bool = False,
) -> Answer:
    """log(cumulative_sum(exp(x))). With ``finite_identity`` the lowest number may stand for -inf.

    The bound admits a scan of log(exp(a) + exp(b)) in any order. A step rounds its result and errs
    by 10u besides, with exp and log off by 3 ulp. An earlier error counts by its share of the sum.
    """
    value = _running(np.logaddexp, axis, reverse, exclusive)(widen(x))
    unit = roundoff(accumulator(x.dtype)) + roundoff(value.dtype)
    step = unit * (finite_size(value) + 10)
    error = _counts(x, axis, reverse, exclusive) * step
    if is_half(x.dtype):  # rounded twice, as a sum is
        error = error + 2 * roundoff(x.dtype) * finite_size(value)
        # The running result may be kept in half precision. An error in it is a relative one in
        # the sum, and each of the three steps rounds it.
        steps = 3 * (_counts(x, axis, reverse, exclusive) - 1).clip(0)
        error = error + np.minimum(steps * roundoff(x.dtype), GROSS) * finite_size(value).clip(1)
    also = (np.maximum(value, -float_format(x.dtype).largest),) if finite_identity else ()
    return Answer(value, error, also=also)


def diff(
    x: Array, axis: int = -1, n: int = 1, prepend: Array | None = None, append: Array | None = None
) -> Answer:
    """The ``n``-th differences along an axis.

    Integers wrap around. Floats may be rounded to their dtype between the ``n`` steps.
    """
    joined = np.concatenate([each for each in (prepend, x, append) if each is not None], axis)
    if not is_inexact(x.dtype):
        return Answer(np.diff(joined, n, axis))
    value = np.moveaxis(widen(joined), axis, 0)
    error = np.zeros(value.shape, value.real.dtype)
    for step in range(n):
        if step:  # an infinite error masks whatever depends on a difference that overflows
            size = finite_size(value) + error
            overflows = size > float_format(x.dtype).largest
            error = np.where(overflows, np.inf, error + roundoff(x.dtype) * size)
        value, error = value[1:] - value[:-1], error[1:] + error[:-1]
    value, error = np.moveaxis(value, 0, axis), np.moveaxis(error, 0, axis)
    return Answer(value, error, np.isinf(error))


def _running(
    step: np.ufunc,
    axis: int | None,
    reverse: bool,
    exclusive: bool = False,
    include_initial: bool = False,
) -> Callable[[Array], Array]:
    def scan(terms: Array) -> Array:
        terms = terms.ravel() if axis is None else np.moveaxis(terms, axis, 0)
        forwards = slice(None, None, -1 if reverse else 1)
        totals = step.accumulate(terms[forwards], dtype=terms.dtype)
        if exclusive or include_initial:
            initial = np.full((1, *terms.shape[1:]), step.identity, terms.dtype)
            totals = np.concatenate([initial, totals])[: len(terms) + include_initial]
        return np.moveaxis(totals[forwards], 0, axis or 0)

    return scan


def _running_extreme(
    pick: np.ufunc, x: Array, axis: int, reverse: bool, indexed: bool
) -> Array | tuple[Array, Answer]:
    """The running maximum or minimum.

    If ``indexed``, also where each was found: at the last of equal elements, or at the first.
    """
    wide = widen(x)
    values = _running(pick, axis, reverse)(wide)
    if not indexed:
        return values
    if reverse:
        raise ValueError("only a scan that runs forwards has indices")

    def same(left: Array, right: Array) -> Array:
        return np.asarray((left == right) | (np.isnan(left) & np.isnan(right)))

    places: Array = np.indices(x.shape, np.int64, sparse=True)[axis]
    last = np.maximum.accumulate(places * same(wide, values), axis)
    first = np.maximum.accumulate(places * ~same(np.roll(values, 1, axis), values), axis)
    return values, Answer(last, also=(first,))


def _counts(x: Array, axis: int | None, *way: bool) -> Array:
    """How many elements go into each result."""
    shape = [n if axis is None or i == axis % x.ndim else 1 for i, n in enumerate(x.shape)]
    return _running(np.add, axis, *way)(np.ones(shape))
