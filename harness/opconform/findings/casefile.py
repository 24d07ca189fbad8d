"""The JSON file of a finding's case. It is data: nothing in it is ever executed."""

import base64
import json
import math
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal, Self, TypeVar

import numpy as np
from pydantic import BaseModel, Field, JsonValue, NonNegativeInt, ValidationError, model_validator

from opconform.case import Case, Invalid, Presentation
from opconform.dtypes import DTYPES, NAMES
from opconform.errors import UsageError, explain, newer_format, unknown
from opconform.findings.sequence import CallSequence
from opconform.vocabulary import Kind
from opconform_reference.answer import Array
from opconform_reference.precision import DType

FORMAT = 1
MAX_BYTES = 256 * 2**20

_MOST_UNPACKED_BYTES = 256
_MOST_ROUNDS = 10**7

Record = TypeVar("Record", bound=BaseModel)


def _dtype(name: str) -> DType:
    if name not in DTYPES:
        raise ValueError(unknown("dtype", name, DTYPES))
    return DTYPES[name]


class StoredTensor(BaseModel):
    """``data`` is the elements in row-major order, little-endian, in Base64."""

    dtype: str
    shape: list[NonNegativeInt] = Field(max_length=64)
    data: str

    @classmethod
    def of(cls, array: Array) -> Self:
        data = base64.b64encode(array.tobytes()).decode()
        return cls(dtype=str(array.dtype), shape=list(array.shape), data=data)

    @model_validator(mode="after")
    def _whole(self) -> Self:
        needed = math.prod(self.shape) * _dtype(self.dtype).itemsize
        if (held := len(base64.b64decode(self.data, validate=True))) != needed:
            raise ValueError(f"the shape {self.shape} needs {needed} bytes, not {held}")
        return self

    def array(self) -> Array:
        return np.frombuffer(base64.b64decode(self.data), DTYPES[self.dtype]).reshape(self.shape)


class PackedTensor(BaseModel):
    """A large tensor in a baseline. ``zlib`` is its bytes, compressed, in Base64."""

    dtype: str
    shape: list[NonNegativeInt] = Field(max_length=64)
    zlib: str

    def array(self) -> Array:
        needed = math.prod(self.shape) * _dtype(self.dtype).itemsize
        if needed > MAX_BYTES:
            raise ValueError(f"a tensor is larger than the limit of {MAX_BYTES} bytes")
        stream = zlib.decompressobj()
        try:
            data = stream.decompress(base64.b64decode(self.zlib, validate=True), needed + 1)
        except zlib.error as error:
            raise ValueError(f"a tensor is damaged: {error}") from None
        if len(data) != needed or not stream.eof:
            raise ValueError(f"a tensor does not hold the {needed} bytes that its shape needs")
        return np.frombuffer(data, DTYPES[self.dtype]).reshape(self.shape)


class StoredInvalid(BaseModel):
    rule: str
    changes: dict[str, JsonValue]


class WrongElement(BaseModel):
    output: int
    index: list[int]
    expected: str
    accepted: str
    observed: str


class Documented(BaseModel):
    reason: str
    docs: str


class StoredCall(BaseModel):
    """The arguments of a call, and the way in which to give them."""

    dtype: str
    arguments: dict[str, JsonValue]
    presentations: dict[str, Presentation] = Field(default_factory=dict)
    hidden: dict[str, tuple[NonNegativeInt, ...] | None] = Field(default_factory=dict)
    invalid: StoredInvalid | None = None

    @staticmethod
    def of(case: Case) -> "StoredCall":
        invalid = None
        if case.invalid:
            invalid = StoredInvalid(
                rule=case.invalid.rule, changes=encode_all(case.invalid.changes)
            )
        return StoredCall(
            dtype=case.dtype,
            arguments=encode_all(case.arguments),
            presentations=dict(case.presentations),
            hidden=dict(case.hidden),
            invalid=invalid,
        )

    @model_validator(mode="after")
    def _readable(self) -> Self:
        _dtype(self.dtype)
        operands = self.case().operands
        for name, axes in self.hidden.items():
            if name not in operands or max(axes or [-1]) >= operands[name].ndim:
                raise ValueError(f"'hidden' names what the arguments lack: {name} {axes or ''}")
        return self

    def case(self) -> Case:
        ways = {n: way for n, way in self.presentations.items() if way != Presentation.FED}
        stored = self.invalid
        invalid = Invalid(stored.rule, _decode_all(stored.changes)) if stored else None
        return Case(self.dtype, _decode_all(self.arguments), ways, {}, self.hidden, invalid)


class StoredSequence(BaseModel):
    """A `CallSequence`."""

    before: list[StoredCall] = Field(default_factory=list)
    together: bool = False
    rounds: int = Field(default=1, ge=1, le=_MOST_ROUNDS)

    @classmethod
    def of(cls, sequence: CallSequence) -> Self:
        before = list(map(StoredCall.of, sequence.before))
        return cls(before=before, together=sequence.together, rounds=sequence.rounds)


class _Heading(BaseModel):
    format: Literal[1]
    backend: str
    op: str
    kind: Kind | None


class CaseFile(StoredCall, _Heading):
    """Replaying uses the fields down to ``sequence``. The rest is a record for readers.

    ``kind`` is None for a user's own case that did not fail.
    """

    inference: str = ""
    sequence: StoredSequence | None = None

    id: str = ""
    trigger: str = ""
    symptom: str = ""
    version: str = ""
    call: str = ""
    detail: str = ""
    differences: list[Documented] = Field(default_factory=list)
    expected: list[StoredTensor] = Field(default_factory=list)
    observed: list[StoredTensor] = Field(default_factory=list)
    wrong: list[WrongElement] = Field(default_factory=list)
    inferred: list[str] = Field(default_factory=list)
    to_infer: list[str] = Field(default_factory=list)

    def text(self) -> str:
        return (
            self.model_dump_json(indent=1, exclude=None if self.sequence else {"sequence"}) + "\n"
        )


def encode_all(arguments: Mapping[str, Any]) -> dict[str, JsonValue]:
    return {name: encode(value) for name, value in arguments.items()}


def _decode_all(arguments: Mapping[str, JsonValue]) -> dict[str, Any]:
    return {name: _decode(value) for name, value in arguments.items()}


def encode(value: Any) -> JsonValue:
    """An argument as JSON. Tensors, dtypes and non-finite numbers become objects."""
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
        case {"data": str(data), "dtype": dtype, "shape": shape} if (
            len(data) > _MOST_UNPACKED_BYTES
        ):
            text = base64.b64encode(zlib.compress(base64.b64decode(data), 9)).decode()
            return {"dtype": dtype, "shape": shape, "zlib": text}
        case dict():
            return {name: packed(item) for name, item in value.items()}
        case list():
            return [packed(item) for item in value]
    return value


def _decode(value: JsonValue) -> Any:
    match value:
        case list():
            return [_decode(item) for item in value]
        case {"data": _}:
            return StoredTensor.model_validate(value).array()
        case {"zlib": _}:
            return PackedTensor.model_validate(value).array()
        case {"dtype": str(name)}:
            return _dtype(name)
        case {"float": str(number)}:
            return float(number)
        case dict():
            raise ValueError("an object among the arguments must be a tensor, a dtype or a float")
    return value


def validated(model: type[Record], document: object, path: Path) -> Record:
    try:
        return model.model_validate(document)
    except ValidationError as error:
        raise UsageError(f"{path}: not a case file: {explain(error)}") from None


def read_document(path: Path) -> object:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise UsageError(f"{path}: the file is larger than the limit of {MAX_BYTES} bytes")
        document = json.loads(path.read_bytes())
        if isinstance(document, dict) and document.get("format", FORMAT) != FORMAT:
            raise UsageError(f"{path}: {newer_format(document['format'], FORMAT)}")
        return document
    except OSError as error:
        raise UsageError(f"{path}: {error.strerror}") from None
    except ValueError as error:
        raise UsageError(f"{path}: not valid JSON: {error}") from None
    except RecursionError:
        raise UsageError(f"{path}: nested too deeply to be a case file") from None
