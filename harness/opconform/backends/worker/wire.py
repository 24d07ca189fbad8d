"""The messages between harness and worker: a JSON document, followed by the arrays' bytes."""

from __future__ import annotations

import json
import socket
import struct
from typing import Any

import numpy as np

from .protocol import Call, DTypeName, Graph, Inferred, Message, Node, Tensor

_LENGTHS = struct.Struct("<QQ")

_RECORDS = (Call, DTypeName, Graph, Inferred, Message, Node, Tensor, slice, complex)
_BUILDERS: dict[str, Any] = {
    "tuple": lambda *items: items,
    "bytes": bytes.fromhex,
    **{record.__name__: record for record in _RECORDS},
}


def pack(message: Any) -> bytes:
    blobs: list[bytes] = []
    document = json.dumps(_encode(message, blobs)).encode()
    return b"".join([_LENGTHS.pack(len(document), sum(map(len, blobs))), document, *blobs])


def _encode(value: Any, blobs: list[bytes]) -> Any:
    if value is None or isinstance(value, (str, int, float)):
        return value
    if isinstance(value, tuple):
        return {"$": type(value).__name__, "of": [_encode(item, blobs) for item in value]}
    if isinstance(value, list):
        return [_encode(item, blobs) for item in value]
    if isinstance(value, dict):
        return {key: _encode(item, blobs) for key, item in value.items()}
    if isinstance(value, np.ndarray):
        blobs.append(value.tobytes())
        return {"$": "array", "of": [value.shape, value.dtype.str]}
    if isinstance(value, slice):
        return {"$": "slice", "of": [value.start, value.stop, value.step]}
    if isinstance(value, complex):
        return {"$": "complex", "of": [value.real, value.imag]}
    if isinstance(value, bytes):
        return {"$": "bytes", "of": [value.hex()]}
    raise TypeError(f"a {type(value).__name__} cannot be sent to a worker")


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
            if item.get("$") != "array":
                return _BUILDERS[item["$"]](*item["of"]) if "$" in item else item
            shape, dtype = item["of"]
            array = np.ndarray(shape, dtype, blob, offset).copy()
            offset += array.nbytes
            return array

        return json.loads(document, object_hook=build)

    def close(self) -> None:
        self._reader.close()
        self.socket.close()

    def _read(self, length: int) -> bytes:
        data = self._reader.read(length)
        if len(data) < length:
            raise EOFError
        return data
