"""Moves between the axes (batch, position, head * feature) and (batch, head, position, feature)."""

from dataclasses import replace

import numpy as np

from opconform_reference.answer import Answer, Array


def split_heads(x: Array, heads: int) -> Array:
    batch, positions, features = x.shape
    if heads < 1 or features % heads:
        raise ValueError(f"{features} features are not those of {heads} heads")
    return x.reshape(batch, positions, heads, features // heads).swapaxes(1, 2)


def join_heads(x: Array) -> Array:
    batch, heads, positions, features = x.shape
    return x.swapaxes(1, 2).reshape(batch, positions, heads * features)


def with_joined_heads(answer: Answer) -> Answer:
    """`join_heads` of each array in an answer."""

    def joined(part: Array | None) -> Array | None:
        return None if part is None else join_heads(np.broadcast_to(part, answer.value.shape))

    return replace(
        answer,
        value=join_heads(answer.value),
        error=joined(answer.error),
        undefined=joined(answer.undefined),
        also=tuple(map(join_heads, answer.also)),
    )
