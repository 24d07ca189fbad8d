"""The JSON file of a finding's case. It is data: nothing in it is ever executed."""

import json
from pathlib import Path
from typing import Any, Literal, Self, TypeVar

from pydantic import (
    BaseModel,
    Field,
    JsonValue,
    NonNegativeInt,
    PrivateAttr,
    model_validator,
)

from opconform.arguments.arrays import size_text
from opconform.errors import UsageError, explain, newer_format
from opconform.formats.beside import Hash, read_beside
from opconform.formats.tensors import (
    MAX_BYTES,
    StoredTensor,
    decode_all,
    encode_all,
    known_dtype,
    require_within_limits,
)
from opconform.model.case import Case
from opconform.model.vocabulary import Kind
from opconform.presentations import load_presentations, store_presentations
from opconform.presentations.invalid import last_call
from opconform.reduce.failure import CallSequence
from opconform_reference.answer import Array

FORMAT = 1

_MOST_ROUNDS = 10**7

Model = TypeVar("Model", bound=BaseModel)


class StoredInvalid(BaseModel):
    """The invalid call of a stored case: the rule that it breaks, and the changed arguments."""

    rule: str
    changes: dict[str, JsonValue]


class WrongElement(BaseModel):
    output: int
    index: list[int]
    expected: str
    accepted: str
    observed: str


class StoredDifference(BaseModel):
    reason: str
    docs: str


class StoredCall(BaseModel):
    """The arguments of a call, and the way in which to give them."""

    dtype: str
    arguments: dict[str, JsonValue]
    presentations: dict[str, str] = Field(default_factory=dict)
    hidden: dict[str, tuple[NonNegativeInt, ...] | None] = Field(default_factory=dict)
    invalid: StoredInvalid | None = None
    call_form: dict[str, JsonValue] = Field(default_factory=dict)

    @staticmethod
    def of(case: Case) -> "StoredCall":
        fields: dict[str, Any] = store_presentations(case)
        if "invalid" in fields:
            fields["invalid"]["changes"] = encode_all(fields["invalid"]["changes"])
        fields["call_form"] = encode_all(fields.get("call_form", {}))
        return StoredCall(dtype=case.dtype, arguments=encode_all(case.arguments), **fields)

    @model_validator(mode="after")
    def _readable(self) -> Self:
        known_dtype(self.dtype)
        case = self.case()
        for name, axes in self.hidden.items():
            if name not in case.operands or max(axes or [-1]) >= case.operands[name].ndim:
                raise ValueError(f"'hidden' names what the arguments lack: {name} {axes or ''}")
        read = store_presentations(case).get("presentations", {})
        for name, words in self.presentations.items():
            if lost := set(words.split()) - {"fed", *read.get(name, "").split()}:
                raise ValueError(
                    f"presentations: {name} is {min(lost)!r}, which is no presentation"
                )
        return self

    def case(self) -> Case:
        stored = self.invalid
        invalid = stored and {"rule": stored.rule, "changes": decode_all(stored.changes)}
        fields: dict[str, Any] = {"presentations": self.presentations, "hidden": self.hidden}
        fields["invalid"] = invalid
        fields["call_form"] = decode_all(self.call_form)
        return load_presentations(Case(self.dtype, self._decoded()), fields)

    def _decoded(self) -> dict[str, Any]:
        return decode_all(self.arguments)

    def last_call(self) -> Case:
        """The call that a reader is shown: the invalid one, if there is one."""
        return last_call(self.case())


class StoredSequence(BaseModel):
    """A `CallSequence` as a case file holds it."""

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
    motif: str = ""
    kind: Kind | None


class CaseFile(StoredCall, _Heading):
    """A case file. Replaying uses the fields down to ``sequence``, and the rest is for readers.

    ``kind`` is None for a user's own case that did not fail. If its tensors are too large for it,
    they are in the file ``tensors``.npz beside it.
    """

    tensors: Hash | None = None
    inference: str = ""
    sequence: StoredSequence | None = None

    id: str = ""
    trigger: str = ""
    symptom: str = ""
    version: str = ""
    call: str = ""
    detail: str = ""
    differences: list[StoredDifference] = Field(default_factory=list)
    expected: list[StoredTensor] = Field(default_factory=list)
    observed: list[StoredTensor] = Field(default_factory=list)
    wrong: list[WrongElement] = Field(default_factory=list)
    inferred: list[str] = Field(default_factory=list)
    to_infer: list[str] = Field(default_factory=list)

    _beside: dict[str, Array] = PrivateAttr(default_factory=dict)

    def model_post_init(self, path: Any, /) -> None:
        if self.tensors and isinstance(path, Path):
            self._beside = read_beside(self.tensors, path)

    def _decoded(self) -> dict[str, Any]:
        return decode_all(self.arguments, self._beside)

    def text(self) -> str:
        optional = ("motif", "call_form", "tensors", "sequence")
        unused = {name for name in optional if not getattr(self, name)}
        return self.model_dump_json(indent=1, exclude=unused) + "\n"


def validated(model: type[Model], document: object, path: Path) -> Model:
    try:
        require_within_limits(document)
        return model.model_validate(document, context=path)
    except ValueError as error:
        raise UsageError(f"{path}: not a case file: {explain(error)}") from None


def read_document(path: Path) -> object:
    """The JSON of a case file of either sort. Raises `UsageError` if there is none."""
    try:
        if path.stat().st_size > MAX_BYTES:
            raise UsageError(f"{path}: the file is larger than the limit of {size_text(MAX_BYTES)}")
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
