"""NumPy's arrays as a kernel's tensors."""

from contextlib import AbstractContextManager, nullcontext
from typing import Any

import numpy as np

from opconform.model.dtypes import DTYPES
from opconform_reference.answer import Array

TYPES, STRIDED = (np.ndarray, np.generic), True


def setting(device: str, wide: bool) -> AbstractContextManager[Any]:
    return nullcontext()


def placed(array: Array, device: str) -> Array:
    if device != "cpu":
        raise LookupError("NumPy has only the CPU")
    return array.copy()


def view(memory: Array, shape: tuple[int, ...], strides: list[int]) -> Array:
    return np.ndarray(shape, memory.dtype, memory, 0, [n * memory.itemsize for n in strides])


def array(tensor: Any) -> Array:
    return np.array(tensor, order="C")


def dtype(name: str) -> Any:
    return DTYPES[name]
