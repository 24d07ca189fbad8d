"""What the ops on batches of matrices share to state their answers, and to check results."""

from dataclasses import replace

import numpy as np

from opconform_reference.answer import Answer, Array
from opconform_reference.precision import DType, finite_size, is_half, roundoff
from opconform_reference.stability import doubles, flushed


def bounded(value: Array, error: Array, dtype: DType, undefined: Array) -> Answer:
    """An answer with this error, plus underflow and, for halves, one more rounding.

    A framework may refuse the call if any element is undefined.
    """
    error = error + flushed(dtype)
    if is_half(dtype):
        error = error + roundoff(dtype) * finite_size(value)
    error, undefined = (np.broadcast_to(each, np.shape(value)) for each in (error, undefined))
    return Answer(np.asarray(value), error, undefined, may_raise=bool(undefined.any()))


def with_nan(answer: Answer, where: Array) -> Answer:
    """The answer with NaN required ``where`` an element depends on one.

    A complex answer is left as it is, since either part or both may be NaN.
    """
    if answer.value.dtype.kind == "c" or not where.any():
        return answer
    assert answer.undefined is not None
    value, undefined = np.where(where, np.nan, answer.value), answer.undefined & ~where
    return replace(answer, value=value, undefined=np.asarray(undefined))


def nan_among_nonzeros(x: Array) -> Array:
    """Where NaN is, in the matrices that have no zero by which a kernel could skip it."""
    return np.asarray(np.isnan(x) & (x != 0).all((-2, -1), keepdims=True))


def check_not_hidden(result: list[Array], x: Array) -> str | None:
    """Say so if a matrix with NaN or an infinity has only finite factors or eigenvalues."""
    hidden = ~np.isfinite(x).all((-2, -1))
    for each in result:
        hidden = hidden & np.isfinite(each).all(tuple(range(x.ndim - 2, each.ndim)))
    return "a matrix with NaN or infinity has finite results" if hidden.any() else None


def finite_ones(x: Array, result: list[Array]) -> list[Array]:
    """The finite matrices of a batch, and their results, in double precision."""
    finite = np.isfinite(x).all((-2, -1))
    return [doubles(each)[finite] for each in (x, *result)]
