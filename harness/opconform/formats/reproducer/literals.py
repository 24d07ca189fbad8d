"""Python source for values. Text is only ever written by ``repr``, so that it stays text."""

import base64
import math
import zlib
from itertools import pairwise
from typing import Any

import numpy as np

from opconform.formats.tensors import compressed
from opconform.model.tensors import period_of, portable, starts_of_runs
from opconform.worker.protocol import Tensor
from opconform.worker.recipes import Recipe
from opconform_reference.answer import Array

_MOST_NESTED, _MOST_SPELLED = 8, 256  # elements
_PACKED_LINE = 88  # characters


def literal(value: Any) -> str:
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, Recipe | np.ndarray):
        return array_literal(value)
    if isinstance(value, np.dtype):
        return f"np.dtype({value.name!r})"
    if isinstance(value, dict):
        return f"{{{', '.join(f'{key!r}: {literal(item)}' for key, item in value.items())}}}"
    if isinstance(value, tuple) and hasattr(value, "_field_defaults"):
        fields = list(zip(value._fields, value, strict=True))  # type: ignore[attr-defined]
        given = (
            f"{name}={literal(item)}" if name in value._field_defaults else literal(item)
            for name, item in fields
            if name not in value._field_defaults or item != value._field_defaults[name]
        )
        return f"{type(value).__name__}({', '.join(given)})"
    if isinstance(value, list | tuple):
        items = ", ".join(literal(item) for item in value)
        if isinstance(value, list):
            return f"[{items}]"
        return f"({items},)" if len(value) == 1 else f"({items})"
    if isinstance(value, complex):
        return f"complex({literal(value.real)}, {literal(value.imag)})"
    if isinstance(value, float) and not math.isfinite(value):
        return number(np.float64(value))
    return repr(value)


def array_literal(array: Array | Recipe) -> str:
    """An expression that gives the same values. NumPy has no bfloat16, so that becomes float32."""
    if isinstance(array, Recipe):
        if period_of(small := portable(array.small)) == 1:
            return f"np.full({array.shape}, {number(small.flat[0])}, {_dtype_of(small)})"
        spelled = array_literal(small)
        return f"stretch({spelled}, {list(array.runs)})" if array.runs else spelled
    dtype = _dtype_of(array := portable(np.asarray(array)))
    if array.size == 0:
        return f"np.zeros({array.shape}, {dtype})"
    if array.size > 4 and period_of(array) == 1:
        return f"np.full({array.shape}, {number(array.flat[0])}, {dtype})"
    if (listed := list_literal(array)) is None:
        packed = compressed(array.tobytes())
        starts = range(0, len(packed), _PACKED_LINE)
        lines = "".join(f'\n    "{packed[i : i + _PACKED_LINE]}"' for i in starts)
        return f"unpack({dtype}, {array.shape},{lines})"
    values, flat = listed
    return f"np.array({values}, {dtype})" + (f".reshape{array.shape}" if flat else "")


def operand_literal(x: Tensor, bfloat16: str = "ml_dtypes.bfloat16") -> str:
    """An expression that gives a tensor in its own dtype. ``bfloat16`` is a name for that one."""
    values = array_literal(x.array)
    return f"{values}.astype({bfloat16})" if x.dtype == "bfloat16" else values


def values_of(array: Array | Recipe) -> Array:
    """The array itself, or the small one whose values a recipe repeats."""
    return array.small if isinstance(array, Recipe) else array


def _dtype_of(array: Array) -> str:
    return "bool" if array.dtype.kind == "b" else f"np.{array.dtype}"


def list_literal(array: Array | Recipe) -> tuple[str, bool] | None:
    """A list of the values, and whether it still needs their shape. None if there are too many.

    Many values are given by a recipe where they have one: as runs, or as a tile.
    """
    if isinstance(array, Recipe):
        return None
    flat, recipe = array.ravel(), None
    if flat.size > _MOST_NESTED and (starts := starts_of_runs(array)):
        runs = ((number(flat[start]), end - start) for start, end in pairwise([*starts, flat.size]))
        recipe = " + ".join(f"[{x}] * {count}" if count > 1 else f"[{x}]" for x, count in runs)
    elif flat.size > _MOST_NESTED and (period := period_of(array)):
        recipe = f"{_nested(flat[:period])} * {math.ceil(flat.size / period)}"
        recipe = f"({recipe})[:{flat.size}]" if flat.size % period else recipe
    if flat.size <= _MOST_SPELLED and (recipe is None or len(recipe) > len(_nested(array))):
        return (_nested(array), False) if flat.size else ("[]", array.ndim > 1)
    return None if recipe is None else (recipe, array.ndim > 1)


def unpack(dtype: Any, shape: tuple[int, ...], text: str) -> Array:
    return np.frombuffer(zlib.decompress(base64.b64decode(text)), dtype).reshape(shape).copy()


def _nested(array: Any) -> str:
    return f"[{', '.join(map(_nested, array))}]" if array.ndim else number(array[()])


def number(value: Any) -> str:
    """The shortest source of a NumPy scalar that gives it back in its own dtype."""
    if np.iscomplexobj(value):
        return f"complex({number(value.real)}, {number(value.imag)})"
    if not np.isfinite(value):
        name = "np.nan" if np.isnan(value) else "np.inf"
        return f"-{name}" if np.signbit(value) else name
    if not isinstance(value, np.floating):
        return str(value)
    # The short form is read through float64, and that second rounding can change it.
    return str(value) if type(value)(float(str(value))) == value else repr(float(value))
