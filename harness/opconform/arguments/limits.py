"""The limits on the values that a caller passes in Python. Checking them copies nothing."""

import math
from collections.abc import Mapping
from typing import Any

from opconform.arguments.arrays import size_text
from opconform.defaults import MOST_CASES
from opconform.errors import UsageError

# The most that NumPy's `broadcast` takes.
MAX_AXES = 32


def require_cases_within(cases: int | None) -> None:
    """Raises `UsageError` for more cases than a record holds."""
    if (cases or 0) > MOST_CASES:
        raise UsageError(f"cases may be at most {MOST_CASES:,}, not {cases:,}")


def require_within(values: Mapping[str, Any], most: float = math.inf) -> None:
    """Raises `UsageError` for too many axes or levels of lists, or more than ``most`` bytes.

    A broadcast view counts in full, since it is about to be copied.
    """
    if (size := sum(_size(name, value, 0) for name, value in values.items())) > most:
        problem = f"they hold {size_text(size)}, and the limit is {size_text(most)}"
        raise UsageError(f"the tensors are too large: {problem}")


def _size(name: str, value: Any, depth: int) -> int:
    if isinstance(value, list | tuple):
        if depth == MAX_AXES:
            raise UsageError(f"{name} is nested deeper than the limit of {MAX_AXES} levels")
        return sum(_size(name, x, depth + 1) for x in value if not isinstance(x, int | float))
    # A tensor may be of any framework. A dtype such as np.float32 has descriptors of these names.
    axes, size = getattr(value, "ndim", None), getattr(value, "nbytes", None)
    if isinstance(axes, int) and axes > MAX_AXES:
        raise UsageError(f"{name} has {axes} axes, and the limit is {MAX_AXES}")
    return size if isinstance(size, int) else 0
