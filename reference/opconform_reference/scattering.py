"""Combining updates at flat positions of a tensor, and the errors that this may make."""

from dataclasses import replace
from functools import partial

import numpy as np

from opconform_reference.answer import Answer, Array
from opconform_reference.precision import (
    DType,
    accumulator,
    finite_size,
    float_format,
    is_inexact,
    roundoff,
    widen,
)
from opconform_reference.summation import LONG, Method, sum_of_products
from opconform_reference.sums import average


def scatter(
    x: Array,
    targets: Array,
    updates: Array,
    reduction: str,
    *,
    include_self: bool = True,
    alpha: float = 1,
) -> Answer:
    """Combine each update with the element of ``x`` at its target, in any order.

    ``reduction`` is "add", "mul", "max", "min" or "mean". With any other an update replaces the
    element, and one with several updates is undefined, unless ``reduction`` is "last".

    As in ``numpy.ufunc.at``, a sum or a product may be rounded to its dtype after each update.
    Unless ``include_self``, an element that has updates takes no part itself. A sum takes each
    update ``alpha`` times.
    """
    if targets.shape != updates.shape:
        raise ValueError("each target needs one update")
    targets, updates = targets.ravel(), updates.ravel()
    hits = np.bincount(targets, minlength=x.size).reshape(x.shape)
    if not include_self:
        x = x.copy()
        # Meeting one of its updates twice changes no maximum or minimum.
        x.put(targets, updates if reduction in ("max", "min") else reduction == "mul")
    if reduction in ("max", "min"):
        pick = np.maximum if reduction == "max" else np.minimum
        return Answer(combined(pick, widen(x), targets, widen(updates)))
    if reduction == "add":
        return _sum(x, targets, updates, hits, alpha)
    if reduction == "mul":
        return _product(x, targets, updates, hits)
    if reduction == "mean":
        return _mean(x, targets, updates, np.maximum(hits + include_self, 1))
    result = x.copy()
    result.put(targets, updates)
    if reduction == "last":
        return Answer(result)
    return Answer(result, undefined=hits > 1, may_raise=bool((hits > 1).any()))


def totals(
    shape: tuple[int, ...], targets: Array, terms: Array, dtype: DType | None = None
) -> Answer:
    """For each position of a new tensor, the sum of the terms that have it as their target."""
    most = int(np.bincount(targets.ravel()).max(initial=0))
    add_up = partial(_added, shape, targets)
    return sum_of_products(add_up, [terms], most, dtype, method=Method.PLAIN)


def positions(shape: tuple[int, ...]) -> Array:
    """A tensor whose elements are their own flat positions."""
    return np.arange(np.prod(shape, dtype=np.intp)).reshape(shape)


def combined(operation: np.ufunc, x: Array, targets: Array, updates: Array) -> Array:
    """A copy of ``x`` with ``operation`` applied to each update and its target, in turn."""
    result = x.copy()
    operation.at(result.reshape(-1), targets.ravel(), updates.ravel())
    return result


def _added(shape: tuple[int, ...], targets: Array, terms: Array) -> Array:
    return combined(np.add, np.zeros(shape, terms.dtype), targets, terms)


def _sum(x: Array, targets: Array, updates: Array, hits: Array, alpha: float) -> Answer:
    if not is_inexact(x.dtype):
        add_up = partial(_added, x.shape, np.append(np.arange(x.size), targets))
        factors = np.repeat([1, alpha], [x.size, updates.size])
        return sum_of_products(lambda a, b: add_up(a * b), [np.append(x, updates), factors], 0)
    start, terms = widen(x), widen(updates) if alpha == 1 else alpha * widen(updates)
    value = combined(np.add, start, targets, terms)
    size = combined(np.add, finite_size(start), targets, finite_size(terms))
    # A single addition has no rounding but its last. Alpha and its products have one each.
    roundings = np.where(hits > 1, hits, 0) if abs(alpha) == 1 else np.where(hits, hits + 2, 0)
    flushes = hits * float_format(accumulator(x.dtype)).smallest_normal
    error = roundings * (roundoff(x.dtype) + roundoff(value.dtype)) * size + flushes
    if hits.max(initial=0) > LONG and all((each == np.rint(each)).all() for each in (start, terms)):
        error = np.where(size <= 2.0 ** float_format(x.dtype).digits, 0, error)
    overflows = (roundings > 0) & (size + error > float_format(x.dtype).largest)
    certain = np.isnan(value) & (x.dtype.kind != "c")  # an overflow changes no NaN
    mixed = ~np.isfinite(value) & (x.dtype.kind == "c" and alpha != 1)  # by a complex product
    return Answer(value, error, (overflows & ~certain) | mixed)


def _product(x: Array, targets: Array, updates: Array, hits: Array) -> Answer:
    start, factors = widen(x), widen(updates)
    value = combined(np.multiply, start, targets, factors)
    sizes = [
        finite_size(each if is_inexact(x.dtype) else each.astype(np.float64))
        for each in (start, factors)
    ]

    def extreme(side: np.ufunc) -> Array:
        """The product of the sizes on one side of 1, which some order of the updates reaches."""
        first, later = (np.where(size == 0, 1, side(size, 1)) for size in sizes)
        return combined(np.multiply, first, targets, later)

    if not is_inexact(x.dtype):
        limit = float(np.iinfo(x.dtype).max) * (1 - 2.0**-36)  # covers the estimate's rounding
        return Answer(value, undefined=(hits > 0) & (extreme(np.maximum) > limit))
    form = float_format(x.dtype)
    # Each part of a complex product takes two multiplications and an addition.
    roundings = 3 * hits if x.dtype.kind == "c" else np.where(hits > 1, hits, 0)
    relative = np.expm1(roundings * (roundoff(x.dtype) + roundoff(value.dtype)))
    undefined = extreme(np.maximum) * (1 + relative) > form.largest
    undefined |= extreme(np.minimum) * (1 - relative) < form.smallest_normal
    error = relative * finite_size(value)
    if x.dtype.kind == "c":
        undefined |= ~np.isfinite(value)
        error = error + roundings * form.smallest_normal * extreme(np.maximum)
    return Answer(value, error, undefined & (roundings > 0))


def _mean(x: Array, targets: Array, updates: Array, count: Array) -> Answer:
    """The mean at each position. Integers are added in 64 bits, and their mean is rounded down."""
    terms, targets = np.append(x, updates), np.append(np.arange(x.size), targets)
    if is_inexact(x.dtype):
        mean = average(partial(_added, x.shape, targets), terms, count)
        return replace(mean, error=np.where(count > 1, np.asarray(mean.error), 0))
    total = totals(x.shape, targets, terms, np.dtype(f"{x.dtype.kind}8"))
    return replace(total, value=(total.value // count.astype(total.value.dtype)).astype(x.dtype))
