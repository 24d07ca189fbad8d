"""The JSON file of a case that is a whole ONNX model. It is data, as any case file is."""

import base64
import hashlib
import shutil
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel

from opconform.formats.beside import (
    Hash,
    arrays_beside,
    damaged,
    hash_of,
    intact,
    read_beside,
    too_large_to_embed,
)
from opconform.formats.tensors import StoredTensor
from opconform.formats.writing import drafted
from opconform.model.vocabulary import Kind
from opconform_reference.answer import Array

MOST_EMBEDDED = 128 * 2**20


def _base64(text: str) -> str:
    base64.b64decode(text, validate=True)
    return text


def _relative(name: str) -> str:
    if PurePosixPath(name).is_absolute() or ".." in PurePosixPath(name).parts:
        raise ValueError(f"{name!r} lies outside the model's folder")
    return name


class StoredModel(BaseModel):
    """A model: as Base64 in ``data``, or if it is large, in the file ``sha256``.onnx beside it.

    One with its weights in other ``files`` lies with those in a folder beside it.
    """

    sha256: Hash
    data: Annotated[str, AfterValidator(_base64)] | None = None
    files: dict[Annotated[str, AfterValidator(_relative)], Hash] = {}

    def beside(self, case_file: Path) -> Path:
        folder = hashlib.sha256(repr(sorted(self.files.items())).encode()).hexdigest()
        return case_file.parent / (folder if self.files else "") / f"{self.sha256}.onnx"


class ModelFile(BaseModel):
    """A model's case file. Replaying uses the fields down to ``node``; the rest is for readers.

    Tensors that are too large for it are in the file HASH.npz beside it.
    """

    format: Literal[1]
    backend: str
    kind: Kind | None
    inputs: dict[str, StoredTensor] | Hash
    expected: dict[str, StoredTensor] | Hash | None = None
    model: StoredModel
    node: str = ""

    version: str = ""
    detail: str = ""


def arrays_of(stored: Mapping[str, StoredTensor] | str, case_file: Path) -> dict[str, Array]:
    if isinstance(stored, str):
        return read_beside(stored, case_file)
    return {name: each.array() for name, each in stored.items()}


def require_intact(model: StoredModel, case_file: Path) -> None:
    """Raises `UsageError` if a part of a stored model is missing, or is not what it was."""
    if model.data is None:
        file = intact(model.beside(case_file), model.sha256, case_file, "model")
        for name, stated in model.files.items():
            intact(file.parent / name, stated, case_file, "model")
    elif hashlib.sha256(base64.b64decode(model.data)).hexdigest() != model.sha256:
        raise damaged(case_file, "model")


@contextmanager
def on_disk(model: StoredModel, case_file: Path) -> Iterator[Path]:
    """The file of a stored model."""
    if model.data is None:
        yield model.beside(case_file)
        return
    with tempfile.TemporaryDirectory(prefix="opconform-") as folder:
        (file := Path(folder, "model.onnx")).write_bytes(base64.b64decode(model.data))
        yield file


def embedded(content: bytes) -> StoredModel:
    data = base64.b64encode(content).decode()
    return StoredModel(sha256=hashlib.sha256(content).hexdigest(), data=data)


def copied(file: Path, names: Sequence[str], case_file: Path) -> StoredModel:
    """Copy a model, and the files that it names, to their places beside a case file."""
    files = {name: hash_of(file.parent / name) for name in names}
    model = StoredModel(sha256=hash_of(file), files=files)
    target = model.beside(case_file)
    for source, copy in ((file, target), *((file.parent / n, target.parent / n) for n in names)):
        with drafted(case_file, "onnx") as draft:
            shutil.copyfile(source, draft)
            copy.parent.mkdir(parents=True, exist_ok=True)
            draft.replace(copy)
    return model


@contextmanager
def stored_arrays(
    arrays: Mapping[str, Array], case_file: Path
) -> Iterator[dict[str, StoredTensor] | str]:
    """The tensors as a case file has them, for the block that writes it."""
    if too_large_to_embed(arrays):
        with arrays_beside(arrays, case_file) as digest:
            yield digest
    else:
        yield {name: StoredTensor.of(x) for name, x in arrays.items()}
