"""Branches and loops, with the smallest bodies that show which way they went."""

import numpy as np

from opconform_reference.answer import Array


def cond(pred: Array, x: Array, y: Array) -> Array:
    return x if pred.item() else y


def merge(pred: Array, x: Array, y: Array) -> Array:
    """`cond`, for a graph that has a switch and a merge in place of branches."""
    return cond(pred, x, y)


def while_loop(steps: Array, x: Array, y: Array, most: int | None = None) -> tuple[Array, Array]:
    """Swap ``x`` and ``y`` in each step. The loop is cut short after ``most`` of them."""
    for _ in range(steps.item())[:most]:
        x, y = y, x
    return x, y


def scan(
    x: Array,
    init: Array,
    axis: int = 0,
    out_axis: int = 0,
    reverse: bool = False,
    mirrored: bool = False,
    *,
    with_state: bool = True,
) -> tuple[Array, ...]:
    """The last state, and the states that the slices of ``x`` met, stacked along ``out_axis``.

    Each slice becomes the next state. What it met goes to its own place, or to the mirrored one.
    """
    rows = np.moveaxis(x, axis, 0)
    if init.shape != rows.shape[1:]:
        raise ValueError("the state has the shape of a slice")
    state, met = init, np.empty_like(rows)
    for place in range(len(rows))[:: -1 if reverse else 1]:
        state, met[place] = rows[place, ...], state
    stacked = np.moveaxis(met[::-1] if mirrored else met, 0, out_axis)
    return (state, stacked) if with_state else (stacked,)
