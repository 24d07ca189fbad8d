"""The norms of a matrix."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from opconform_reference.answer import Answer, Array
from opconform_reference.decompositions import singular_values
from opconform_reference.precision import (
    DType,
    accumulator,
    finite_size,
    float_format,
    is_half,
    roundoff,
    widen,
)
from opconform_reference.summation import half_drift


def matrix_norm(
    x: Array,
    ord: str | float = "fro",
    axis: Sequence[int] | None = None,
    keepdims: bool = False,
    to: DType | None = None,
) -> Answer:
    """The norm ``ord`` of each matrix, once it is cast ``to`` another dtype if one is given.

    ``axis`` holds the axis of the rows and that of the columns: by default the last two.
    """
    axes = (-2, -1) if axis is None else tuple(axis)
    stack = np.moveaxis(x if to is None else x.astype(to), axes, (-2, -1))
    if ord == "fro":
        answer = _frobenius(stack)
    elif ord in ("nuc", 2, -2):
        answer = _spectral(stack, ord)
    else:
        answer = _combined(_absolute_sums(stack, -2 if ord in (1, -1) else -1), ord)
    if not keepdims:
        return answer
    value, error, undefined, *also = (
        np.expand_dims(np.asarray(each), axes)
        for each in (answer.value, answer.error, answer.undefined, *answer.also)
    )
    return Answer(value, error, undefined, tuple(also), answer.may_raise)


def _frobenius(x: Array) -> Answer:
    """The Frobenius norm. LAPACK's xLANGE scales the squares, so a norm that fits is defined."""
    form, terms = float_format(accumulator(x.dtype)), np.count_nonzero(x, (-2, -1))
    size = np.abs(widen(x))
    scale = np.maximum(finite_size(size).max((-2, -1), initial=0), form.smallest_normal)
    value = scale * np.sqrt(np.square(size / scale[..., None, None]).sum((-2, -1)))
    # The root halves the relative error of the sum, which has two terms for a complex element.
    relative = (terms * (1 + (x.dtype.kind == "c")) + 6) * form.eps / 4
    relative += 2 * roundoff(x.dtype) * is_half(x.dtype) + half_drift(terms, x.dtype) / 2
    # An infinite element times its conjugate has a NaN for its imaginary part.
    undefined = np.asarray(~np.isfinite(x).all((-2, -1)) & (x.dtype.kind == "c"))
    return Answer(value, relative * finite_size(value), undefined)


def _spectral(x: Array, ord: str | float) -> Answer:
    """A norm of the singular values. With an infinite element the largest is infinite, or NaN."""
    answer, infinite = _combined(singular_values(x), ord), np.isinf(x).any((-2, -1))
    also = (np.where(infinite, np.inf, answer.value),)
    return replace(answer, undefined=np.asarray(infinite & (ord == -2)), also=also)


def _absolute_sums(x: Array, axis: int) -> Answer:
    form, terms = float_format(accumulator(x.dtype)), np.count_nonzero(x, axis)
    value = np.abs(widen(x)).sum(axis)
    relative = (terms + 4) * form.eps / 2 + roundoff(x.dtype) * is_half(x.dtype)
    relative += half_drift(terms, x.dtype)
    error = relative * finite_size(value) + x.shape[axis] * form.smallest_normal
    return Answer(value, error, np.zeros(value.shape, bool))


def _combined(terms: Answer, ord: str | float) -> Answer:
    """The sum, the greatest or the least along the last axis, which hold no negative number."""
    assert terms.error is not None
    assert terms.undefined is not None
    if isinstance(ord, str):
        value, error = terms.value.sum(-1), terms.error.sum(-1)
    elif ord > 0:
        value, error = terms.value.max(-1, initial=0), terms.error.max(-1, initial=0)
    else:
        value = terms.value.min(-1)
        error = value - (terms.value - terms.error).min(-1)
        error = np.where(np.isfinite(error), error, 0)
    return Answer(value, error, np.asarray(terms.undefined.any(-1)), may_raise=terms.may_raise)
