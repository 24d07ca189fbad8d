"""Arguments as JSON. Tensors, dtypes and numbers that are not finite become objects."""

import base64
import math
import zlib
from collections.abc import Mapping
from typing import Annotated, Any, Self

import numpy as np
from pydantic import BaseModel, Field, JsonValue, NonNegativeInt, TypeAdapter, model_validator

from opconform.arguments.arrays import size_text
from opconform.errors import unknown
from opconform.model.dtypes import DTYPES, NAMES
from opconform_reference.answer import Array
from opconform_reference.precision import DType

MAX_BYTES = 256 * 2**20
MAX_DEPTH = 64

_LONGEST_UNPACKED = 256  # characters of Base64

_Shape = Annotated[list[NonNegativeInt], Field(max_length=64)]
_SHAPE: TypeAdapter[list[int]] = TypeAdapter(_Shape)


def known_dtype(name: str) -> DType:
    if name not in DTYPES:
        raise ValueError(unknown("dtype", name, DTYPES))
    return DTYPES[name]


def compressed(data: bytes) -> str:
    """Bytes as zlib in Base64, in which baselines and reproducers hold a large tensor."""
    return base64.b64encode(zlib.compress(data, 9)).decode()


class StoredTensor(BaseModel):
    """A tensor. Its elements are row-major and little-endian, in Base64.

    They are under ``data``, or `compressed` under ``zlib``.
    """

    dtype: str
    shape: _Shape
    data: str = ""
    zlib: str | None = Field(default=None, exclude=True)

    @classmethod
    def of(cls, array: Array) -> Self:
        data = base64.b64encode(array.tobytes()).decode()
        return cls(dtype=str(array.dtype), shape=list(array.shape), data=data)

    @model_validator(mode="after")
    def _whole(self) -> Self:
        self.array()
        return self

    def array(self) -> Array:
        needed = math.prod(self.shape) * known_dtype(self.dtype).itemsize
        data = base64.b64decode(self.zlib or self.data, validate=True)
        if self.zlib:
            data = _decompressed(data, needed)
        if len(data) != needed:
            raise ValueError(f"the shape {self.shape} needs {needed} bytes, not {len(data)}")
        return np.frombuffer(data, DTYPES[self.dtype]).reshape(self.shape)


def _decompressed(data: bytes, needed: int) -> bytes:
    if needed > MAX_BYTES:
        raise ValueError(f"a tensor is larger than the limit of {MAX_BYTES} bytes")
    stream = zlib.decompressobj()
    try:
        data = stream.decompress(data, needed + 1)
    except zlib.error as error:
        raise ValueError(f"a tensor is damaged: {error}") from None
    if len(data) != needed or not stream.eof:
        raise ValueError(f"a tensor does not hold the {needed} bytes that its shape needs")
    return data


def require_within_limits(document: object) -> None:
    """Raises `ValueError` if a case's JSON nests too deeply, or its tensors unpack to too much."""
    if _unpacked_size(document, 0) > MAX_BYTES:
        raise ValueError(f"its tensors unpack to more than the limit of {size_text(MAX_BYTES)}")


def _unpacked_size(value: object, depth: int) -> int:
    if not isinstance(value, dict | list):
        return 0
    if depth == MAX_DEPTH:
        raise ValueError(f"it is nested deeper than the limit of {MAX_DEPTH} levels")
    match value:
        case {"zlib": str(), "dtype": str(dtype), "shape": list(shape)}:
            size: int = math.prod(_SHAPE.validate_python(shape)) * known_dtype(dtype).itemsize
            return size
    items = value.values() if isinstance(value, dict) else value
    return sum(_unpacked_size(item, depth + 1) for item in items)


def encode_all(arguments: Mapping[str, Any]) -> dict[str, JsonValue]:
    return {name: encode(value) for name, value in arguments.items()}


def decode_all(
    arguments: Mapping[str, JsonValue], beside: Mapping[str, Array] | None = None
) -> dict[str, Any]:
    """The arguments. Those of a large case name their tensors, which lie ``beside`` its file."""
    return {name: _decode(value, beside or {}) for name, value in arguments.items()}


def named(name: str, array: Array) -> JsonValue:
    """What stands for a tensor that lies beside the case file."""
    return {"tensor": name, "as": NAMES[array.dtype], "shape": list(array.shape)}


def encode(value: Any) -> JsonValue:
    if isinstance(value, np.ndarray):
        return StoredTensor.of(value).model_dump()
    if isinstance(value, np.dtype):
        return {"dtype": NAMES[value]}
    if isinstance(value, list | tuple):
        return [encode(item) for item in value]
    value = value.item() if isinstance(value, np.generic) else value
    if isinstance(value, float) and not math.isfinite(value):
        return {"float": str(value)}
    return str(value) if isinstance(value, str) else value


def packed(value: JsonValue) -> JsonValue:
    """The same arguments, with their large tensors compressed."""
    match value:
        case {"data": str(data), "dtype": dtype, "shape": shape} if len(data) > _LONGEST_UNPACKED:
            text = compressed(base64.b64decode(data))
            return {"dtype": dtype, "shape": shape, "zlib": text}
        case dict():
            return {name: packed(item) for name, item in value.items()}
        case list():
            return [packed(item) for item in value]
    return value


def _decode(value: JsonValue, beside: Mapping[str, Array]) -> Any:
    match value:
        case list():
            return [_decode(item, beside) for item in value]
        case {"tensor": str(name), "as": str(dtype), "shape": shape}:
            if name not in beside or list(beside[name].shape) != shape:
                raise ValueError(f"no tensor {name!r} of the shape {shape} lies beside it")
            return beside[name].astype(known_dtype(dtype), copy=False)
        case {"data": _} | {"zlib": _}:
            return StoredTensor.model_validate(value).array()
        case {"dtype": str(name)}:
            return known_dtype(name)
        case {"float": str(number)}:
            return float(number)
        case dict():
            raise ValueError("an object among the arguments must be a tensor, a dtype or a float")
    return value
