"""What all softmax attention shares: scores, weights and their bounds.

Tensors have the axes (batch, head, position, feature).
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from opconform_reference.answer import Answer, Array
from opconform_reference.precision import DType, accumulator, finite_size, float_format, roundoff

# The most scores and keys that are held at once. A model's prompt has hundreds of millions.
_MOST_IN_A_BLOCK = 2**21


@dataclass(frozen=True)
class Operands:
    """Widened operands of ``dtype``. Each head of the keys serves a run of the queries' heads.

    Attributes:
        seen: True for the keys that a query may see. It broadcasts to the scores, as ``bias`` does.
        sinks: For each head, the score of one more key, whose value is zero.
        errors: Bounds on the errors of query and key, if an earlier step has rounded them.
    """

    dtype: DType
    query: Array
    key: Array
    value: Array
    seen: Array
    bias: Array | None = None
    sinks: Array | None = None
    errors: tuple[Array, Array] | None = None

    def of(self, heads: Array, rows: slice) -> Self:
        """Some heads and queries, each head with keys and values of its own."""
        shared = heads // (self.query.shape[1] // max(self.key.shape[1], 1))
        scores = (*self.query.shape[:3], self.key.shape[2])

        def part(x: Array) -> Array:
            return np.broadcast_to(x, scores)[:, :, rows][:, heads]

        return replace(
            self,
            query=self.query[:, heads, rows],
            key=self.key[:, shared],
            value=self.value[:, shared],
            seen=part(self.seen),
            bias=None if self.bias is None else part(self.bias),
            sinks=None if self.sinks is None else self.sinks[heads],
            errors=self.errors and (self.errors[0][:, heads, rows], self.errors[1][:, shared]),
        )


@dataclass(frozen=True)
class Rules:
    """How scores are made and used.

    Attributes:
        scales_operands: Whether query and key are each multiplied by the root of the scale, which
            is taken in float32, and every step is rounded to their dtype.
        zero_if_blind: Whether a query that sees no key gives zeros. Otherwise it is undefined.
        or_nan_if_blind: Whether NaN is right in place of those zeros.
        inner: The stage that is a result too: product, capped, biased, weights or logsumexp.
    """

    scale: float | None = None
    softcap: float | None = None
    scales_operands: bool = False
    zero_if_blind: bool = False
    or_nan_if_blind: bool = False
    inner: str = "none"


def attend(operands: Operands, rules: Rules) -> list[Answer]:
    """softmax(cap(query @ key.T * scale) + bias) @ value, and then any inner stage."""
    (batch, heads, queries, features), key = operands.query.shape, operands.key
    if key.shape[::3] != (batch, features) or operands.value.shape[:3] != key.shape[:3]:
        raise ValueError("keys have the features of the queries, and one value each")
    if heads != key.shape[1] and not (0 < key.shape[1] <= heads and heads % key.shape[1] == 0):
        raise ValueError("each head of the keys serves equally many of the queries")
    each = np.arange(heads)
    if batch * heads * (queries + features) * key.shape[2] <= _MOST_IN_A_BLOCK or not queries:
        return _block(operands.of(each, slice(None)), rules)
    step = max(_MOST_IN_A_BLOCK // (batch * key.shape[2]), 1)
    runs = [slice(first, first + step) for first in range(0, queries, step)]
    by_head = (
        _joined([_block(operands.of(head, rows), rules) for rows in runs], 2)
        for head in each[:, None]
    )
    return _joined(list(by_head), 1)


def _block(operands: Operands, rules: Rules) -> list[Answer]:
    """`attend` for operands that have as many heads of keys as of queries."""
    dtype, seen, values = operands.dtype, operands.seen, operands.value
    u, working = roundoff(dtype), float_format(accumulator(dtype))
    largest = float_format(dtype).largest if rules.scales_operands else working.largest
    scores, slip, overflows = _product(operands, rules, largest)
    stages = {"product": Answer(scores, slip, overflows | np.isinf(scores))}
    # What is not seen is skipped by some kernels. Others add -inf to it, or multiply it by zero.
    spoilt = overflows | ~np.isfinite(scores)
    if rules.softcap:
        scores = rules.softcap * np.tanh(scores / rules.softcap)
        slip = np.minimum(slip, 2 * rules.softcap) + 12 * u * _size(scores)
    stages["capped"] = Answer(scores, slip, overflows | np.isinf(stages["product"].value))
    if operands.bias is not None:
        seen, scores = seen & (operands.bias != -np.inf), scores + operands.bias
        slip = slip + u * _size(scores)
        overflows = overflows | (np.isfinite(scores) & (scores > largest / 2))
        spoilt |= overflows | ~(operands.bias < np.inf)
    scores, slip = np.where(seen, scores, -np.inf), np.where(seen & ~overflows, slip, 0)
    if rules.inner == "biased":
        doubtful = spoilt | (_size(scores) > largest / 2)
        stages["biased"] = Answer(scores, slip, doubtful & ~np.isnan(scores))
    blind = ~seen.any(3, keepdims=True)
    undefined = (seen & overflows).any(3, keepdims=True)
    if operands.sinks is not None:
        scores = _appended(scores, operands.sinks[:, None, None], 3)
        slip, seen, values = _appended(slip, 0, 3), _appended(seen, 0, 3), _appended(values, 0, 2)

    # A mask is often the lowest number. Its sum may overflow, which only matters in the best score.
    undefined |= scores.max(3, keepdims=True, initial=-np.inf) < -largest / 4
    weights, error, vague = _softmax(scores, slip, dtype)
    undefined = (undefined | vague) & ~np.isnan(scores).any(3, keepdims=True)
    undefined = np.where(blind, not rules.zero_if_blind, undefined)
    spoilt = np.asarray(spoilt.any(3, keepdims=True))
    weights, error = np.where(blind, 0, weights), np.where(blind, 0, error)
    if rules.inner == "weights":
        stages["weights"] = Answer(weights, error, undefined, _or_nan(weights, spoilt))
    if rules.inner == "logsumexp":
        stages["logsumexp"] = _logsumexp(scores, slip, dtype, undefined | blind | spoilt)

    sizes, finite = _size(values), np.isfinite(values)
    mixed = weights @ np.where(finite, values, 0)
    if not finite.all():
        for special in (np.inf, -np.inf, np.nan):
            where = np.isnan(values) if np.isnan(special) else values == special
            mixed += np.where(seen @ where, special, 0)
        spoilt = spoilt | ~finite.all(2, keepdims=True)
    undefined = np.broadcast_to(undefined, mixed.shape)
    if sizes.max(initial=0) > working.largest / 2:  # rounded weights may add up to more than one
        reach = (_size(weights) + error) @ sizes
        undefined = undefined | (~(reach < working.largest) & ~np.isnan(mixed))
    also = _or_nan(mixed, spoilt | (blind & rules.or_nan_if_blind))
    result = Answer(mixed, error @ sizes + seen.shape[3] * _tiniest(dtype), undefined, also)
    return [result] if rules.inner == "none" else [result, stages[rules.inner]]


def _product(operands: Operands, rules: Rules, largest: float) -> tuple[Array, Array, Array]:
    """The scaled products, their errors, and where one may overflow."""
    q, k, dtype = operands.query, operands.key.swapaxes(2, 3), operands.dtype
    u, features = roundoff(dtype), q.shape[3]
    factor = 1 / np.sqrt(q.dtype.type(features)) if rules.scale is None else rules.scale
    scores, q_size, k_size, factor = q @ k * factor, _size(q), _size(k), abs(float(factor))
    size = q_size @ k_size
    # Either operand or their product may be scaled, and each may overflow or underflow.
    reach = q_size.sum(3, keepdims=True) + k_size.sum(2, keepdims=True)
    overflows = size * (factor if rules.scales_operands else max(factor, 1)) > largest / 2
    overflows |= size * max(factor, 1) > float_format(accumulator(dtype)).largest / 2
    overflows |= reach * max(factor, 1) > largest
    relative = (features + 4) * roundoff(accumulator(dtype)) + 4 * u * rules.scales_operands
    of_scale = 4 * roundoff(np.dtype(np.float32)) * rules.scales_operands
    slip = relative * size * factor + (2 * u + of_scale) * _size(scores)
    slip += (reach + features) * _tiniest(dtype)
    if operands.errors:
        of_q, of_k = operands.errors[0], operands.errors[1].swapaxes(2, 3)
        slip += factor * (of_q @ (k_size + of_k) + q_size @ of_k)
    return scores, slip, overflows | ~np.isfinite(slip)


def _softmax(scores: Array, slip: Array, dtype: DType) -> tuple[Array, Array, Array]:
    """The weights for scores that may be off by ``slip``, their errors, and the rows they swamp.

    A weight is largest when its own score is high and all others are low. It also takes the
    roundings of a softmax: of score - max, of two exponentials (4 ulp), of a sum and a division.
    """
    count, u = scores.shape[-1], roundoff(dtype)
    shifted = scores - scores.max(-1, keepdims=True, initial=-np.inf)
    weights = np.exp(shifted)
    weights /= weights.sum(-1, keepdims=True)
    logs, shares = shifted.astype(np.float64), weights.astype(np.float64)
    slip = slip + u * finite_size(logs)

    def against(own: Array, others: Array) -> Array:
        peak = others.max(-1, keepdims=True, initial=-np.inf)
        total = np.exp(others - peak).sum(-1, keepdims=True)
        return np.asarray(np.minimum(np.exp(own - peak) / total, 1))

    high, low = logs + slip, logs - slip
    drift = np.maximum(against(high, low) - shares, shares - against(low, high))
    # The weights add up to one, so none moves further than all the others together.
    # That is known only to float64's precision, which a tiny weight lies below.
    others = drift.sum(-1, keepdims=True) - drift + 4 * count * np.finfo(np.float64).eps
    drift = np.minimum(drift, others)
    relative = 20 * u + 2 * count * roundoff(accumulator(dtype))
    error = drift + relative * (shares + drift) + _tiniest(dtype)
    return weights, np.where(error == error, error, 0), drift.sum(-1, keepdims=True) > 1


def _logsumexp(scores: Array, slip: Array, dtype: DType, undefined: Array) -> Answer:
    """The logarithm of the softmax's denominator.

    It is increasing and convex, so raising every score by its error moves it furthest.
    """
    value, highest = (np.logaddexp.reduce(each, 3) for each in (scores, scores + slip))
    roundings = 20 + scores.shape[3] + 2 * _size(value)
    error = _size(highest - value) + roundings * roundoff(accumulator(dtype))
    return Answer(value, error, undefined[..., 0])


def _or_nan(value: Array, where: Array) -> tuple[Array, ...]:
    return (np.where(where, np.nan, value),) if where.any() else ()


def _appended(x: Array, last: Array | int, axis: int) -> Array:
    shape = (*x.shape[:axis], 1, *x.shape[axis + 1 :])
    return np.concatenate([x, np.broadcast_to(last, shape).astype(x.dtype)], axis)


def _joined(blocks: Sequence[Sequence[Answer]], axis: int) -> list[Answer]:
    """The results of several blocks, each concatenated along an axis."""

    def whole(parts: Sequence[Answer]) -> Answer:
        value, error, undefined, other = (
            np.concatenate(field, axis) for field in zip(*map(_fields, parts), strict=True)
        )
        return Answer(value, error, undefined, (other,) if any(x.also for x in parts) else ())

    return [whole(parts) for parts in zip(*blocks, strict=True)]


def _fields(answer: Answer) -> tuple[Array, ...]:
    """The value, error, mask and other value of one of these answers, in one shape."""
    assert answer.error is not None
    assert answer.undefined is not None
    other = answer.also[0] if answer.also else answer.value
    return np.broadcast_arrays(answer.value, answer.error, answer.undefined, other)


def _tiniest(dtype: DType) -> float:
    stored = float_format(dtype)
    return stored.smallest_normal * stored.eps + float_format(accumulator(dtype)).smallest_normal


def _size(x: Array) -> Array:
    """`finite_size` in float64: a bound needs few digits, and longdouble is slow."""
    return finite_size(x).astype(np.float64, copy=False)
