"""The catalogue's ops as functions, in which a fusion is written: ``ops.silu(gate)``.

Each takes the arguments of its op's reference. On tensors that are not a fusion's, it gives the
reference's result as a NumPy array.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

from opconform.errors import unknown
from opconform.kernels.fusion import apply
from opconform.subjects.catalogue import built_in


def __getattr__(name: str) -> Callable[..., Any]:
    if name not in built_in().ops:
        raise AttributeError(unknown("op", name, built_in().ops))
    return partial(apply, name)


def __dir__() -> list[str]:
    return built_in().ops
