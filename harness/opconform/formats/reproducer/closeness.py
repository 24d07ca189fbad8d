"""Finds the call of `np.array_equal` or `np.allclose` that can stand for some accepted ranges."""

import math
from collections.abc import Iterator

import numpy as np

from opconform.oracle import acceptance
from opconform.oracle.expected import Range, from_comparable
from opconform_reference.answer import Array

# How much wider than a wrong element's own range one tolerance for all elements may be.
_MOST_SLACK = 3


def closeness_test(value: Array, ranges: list[Range], wrong: Array, seen: Array | None) -> str:
    """A call that accepts the ranges and little more for the ``wrong`` elements, or else nothing.

    It has a ``{}`` for the observed array and one for the expected ``value``, and it refuses the
    values that were ``seen``.
    """
    center = acceptance.comparable(value)
    nan = ", equal_nan=True" if (value != value).any() else ""
    ends = [end for each in ranges for end in each]
    if all(np.array_equal(end, center, equal_nan=bool(nan)) for end in ends):
        return "" if nan and value.dtype.kind == "c" else f"np.array_equal({{}}, {{}}{nan})"
    if value.dtype.kind not in "fc" or (value.dtype.kind == "c" and not np.isfinite(value).all()):
        return ""
    reach = np.max([np.where(np.isfinite(center), abs(end - center), 0) for end in ends], 0)
    size = np.abs(np.where(np.isfinite(value), value, 1).astype(np.result_type(value, np.float64)))
    if value.dtype.kind == "c":
        reach, ends = np.hypot(*reach.T), [from_comparable(end, value.dtype) for end in ends]
    for relative, absolute in _tolerances(reach, size):
        accepts = all(
            np.allclose(end.astype(value.dtype), value, relative, absolute, bool(nan))
            for end in ends
        )
        slack = (absolute + relative * size > _MOST_SLACK * reach) & wrong & np.isfinite(value)
        tells = (
            seen is None
            or not wrong.any()
            or not np.allclose(seen, value, relative, absolute, bool(nan))
        )
        if accepts and tells and not slack.any():
            return f"np.allclose({{}}, {{}}, rtol={relative:g}, atol={absolute:g}{nan})"
    return ""


def _tolerances(reach: Array, size: Array) -> Iterator[tuple[float, float]]:
    """The least relative tolerance and the least absolute one, rounded up to two digits."""
    for relative, least in (
        (True, np.max(reach[reach > 0] / size[reach > 0], initial=0)),
        (False, reach.max()),
    ):
        if 0 < least < (0.5 if relative else math.inf):
            rounded = float(f"{least * 1.1:.1e}")
            yield (rounded, 0.0) if relative else (0.0, rounded)
