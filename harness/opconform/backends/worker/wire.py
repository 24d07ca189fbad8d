"""The messages between harness and worker: a JSON document, followed by the tensors' bytes."""

from __future__ import annotations

import json
import socket
import struct
from typing import Any, NamedTuple

import numpy as np

_LENGTHS = struct.Struct("<QQ")


class Tensor(NamedTuple):
    """``array`` holds the bits of a bfloat16 tensor as uint16, since NumPy has no such dtype."""

    dtype: str
    array: np.ndarray[Any, Any]
    presentation: str = "fed"


class DTypeName(NamedTuple):
    name: str


def pack(message: Any) -> bytes:
    blobs: list[bytes] = []
    document = json.dumps(_encode(message, blobs)).encode()
    return b"".join([_LENGTHS.pack(len(document), sum(map(len, blobs))), document, *blobs])


def _encode(value: Any, blobs: list[bytes]) -> Any:
    if value is None or isinstance(value, (str, int, float)):
        return value
    if isinstance(value, Tensor):
        blobs.append(value.array.tobytes())
        return {"$": "tensor", "of": [value.dtype, value.array.shape, value.presentation]}
    if isinstance(value, list):
        return [_encode(item, blobs) for item in value]
    if isinstance(value, dict):
        return {key: _encode(item, blobs) for key, item in value.items()}
    if isinstance(value, tuple):
        kind = "dtype" if isinstance(value, DTypeName) else "tuple"
        return {"$": kind, "of": [_encode(item, blobs) for item in value]}
    if isinstance(value, slice):
        return {"$": "slice", "of": [value.start, value.stop, value.step]}
    if isinstance(value, complex):
        return {"$": "complex", "of": [value.real, value.imag]}
    raise TypeError(f"a {type(value).__name__} cannot be sent to a worker")


_BUILDERS: dict[str, Any] = {
    "tuple": lambda *items: items,
    "dtype": DTypeName,
    "slice": slice,
    "complex": complex,
}


class Channel:
    """One end of a socket pair. Receiving raises EOFError once the other end has gone."""

    def __init__(self, connection: socket.socket) -> None:
        self.socket = connection
        self._reader = connection.makefile("rb")

    def send(self, message: Any) -> None:
        self.socket.sendall(pack(message))

    def receive(self) -> Any:
        document_length, blob_length = _LENGTHS.unpack(self._read(_LENGTHS.size))
        document, blob = self._read(document_length), self._read(blob_length)
        offset = 0

        def build(item: dict[str, Any]) -> Any:
            nonlocal offset
            if item.get("$") != "tensor":
                return _BUILDERS[item["$"]](*item["of"]) if "$" in item else item
            dtype, shape, presentation = item["of"]
            array = np.ndarray(
                shape, "uint16" if dtype == "bfloat16" else dtype, blob, offset
            ).copy()
            offset += array.nbytes
            return Tensor(dtype, array, presentation)

        return json.loads(document, object_hook=build)

    def close(self) -> None:
        self._reader.close()
        self.socket.close()

    def _read(self, length: int) -> bytes:
        data = self._reader.read(length)
        if len(data) < length:
            raise EOFError
        return data
