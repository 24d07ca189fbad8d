"""Scaled dot product attention, on tensors with the axes (batch, head, position, feature)."""

import math
from dataclasses import replace

import numpy as np

from opconform_reference.answer import Answer, Array
from opconform_reference.heads import with_joined_heads
from opconform_reference.precision import widen
from opconform_reference.weighting import Operands, Rules, attend


def scaled_dot_product_attention(
    query: Array,
    key: Array,
    value: Array,
    mask: Array | None = None,
    bias: Array | None = None,
    is_causal: bool = False,
    scale: float | None = None,
    softcap: float | None = None,
    left_window: int | None = None,
    right_window: int | None = None,
    key_lengths: Array | None = None,
    past_key: Array | None = None,
    past_value: Array | None = None,
    inner: str = "none",
    with_logsumexp: bool = False,
    joined: bool = False,
    *,
    scales_operands: bool = False,
    zero_if_blind: bool = False,
    or_nan_if_blind: bool = False,
) -> Answer | tuple[Answer, ...]:
    """softmax(cap(query @ key.T * scale) + bias) @ value, over the keys that a query may see.

    The arguments mean what they do in ONNX, where the keys past the end of a mask or bias are not
    seen. With a past, all keys and values are results too, and then comes any ``inner`` stage or
    the logarithm of the softmax's denominator. ``joined`` gives the first result the axes
    (batch, position, head * feature). `Rules` has the other options.
    """
    batch, _, queries, _ = query.shape
    offset = np.zeros((), int)
    if past_key is not None and past_value is not None:
        offset = np.asarray(past_key.shape[2])
        key, value = np.concatenate([past_key, key], 2), np.concatenate([past_value, value], 2)
    if key_lengths is not None:
        offset = key_lengths.reshape(batch) - queries
    places = np.arange(key.shape[2])
    seen = within_reach(
        places - np.arange(queries)[:, None] - offset.reshape(-1, 1, 1, 1),
        is_causal,
        left_window,
        right_window,
    )
    if key_lengths is not None:
        seen &= places < key_lengths.reshape(-1, 1, 1, 1)
    if mask is not None:
        seen = seen & padded(mask, len(places), False)
    if bias is not None:
        bias = padded(widen(bias), len(places), -np.inf)

    operands = Operands(query.dtype, widen(query), widen(key), widen(value), seen, bias)
    inner = "logsumexp" if with_logsumexp else inner
    rules = Rules(scale, softcap, scales_operands, zero_if_blind, or_nan_if_blind, inner)
    result, *stage = attend(operands, rules)
    # With no heads, the size of a group is 0 / 0.
    result = replace(result, may_raise=not key.shape[1])
    cache = () if past_key is None else (operands.key, operands.value)
    results = (
        with_joined_heads(result) if joined else result,
        *(Answer(each, np.zeros(())) for each in cache),
        *stage,
    )
    return results if results[1:] else results[0]


def within_reach(ahead: Array, is_causal: bool, left: int | None, right: int | None) -> Array:
    """Whether a query may see the key that lies so many positions ``ahead`` of it."""
    most = 0 if is_causal else math.inf if right is None else right
    return np.asarray((ahead <= most) & (ahead >= (-math.inf if left is None else -left)))


def padded(mask: Array, keys: int, unseen: float) -> Array:
    """The mask, extended to all keys by the value ``unseen``. A last axis of 1 broadcasts."""
    if not mask.ndim or not 1 < mask.shape[-1] < keys:
        return mask
    rest = np.full((*mask.shape[:-1], keys - mask.shape[-1]), unseen, mask.dtype)
    return np.concatenate([mask, rest], -1)
