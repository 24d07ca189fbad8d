"""The JSON file of a case that is a whole ONNX model. It is data, as any case file is."""

import base64
import hashlib
import shutil
import tempfile
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from typing import Annotated, Literal

import numpy as np
from pydantic import AfterValidator, BaseModel, Field

from opconform.arguments.arrays import read_arrays
from opconform.errors import StorageError, UsageError
from opconform.formats.tensors import StoredTensor
from opconform.model.tensors import portable
from opconform.model.vocabulary import Kind
from opconform_reference.answer import Array

MOST_EMBEDDED = 128 * 2**20
_MOST_EMBEDDED_TENSORS = 24 * 2**20


def _base64(text: str) -> str:
    base64.b64decode(text, validate=True)
    return text


def _relative(name: str) -> str:
    if PurePosixPath(name).is_absolute() or ".." in PurePosixPath(name).parts:
        raise ValueError(f"{name!r} lies outside the model's folder")
    return name


Hash = Annotated[str, Field(pattern="^[0-9a-fA-F]{64}$")]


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
        return read_arrays(_intact(case_file.with_name(f"{stored}.npz"), stored, case_file, "data"))
    return {name: each.array() for name, each in stored.items()}


def require_intact(model: StoredModel, case_file: Path) -> None:
    """Raises `UsageError` if a part of a stored model is missing, or is not what it was."""
    if model.data is None:
        file = _intact(model.beside(case_file), model.sha256, case_file, "model")
        for name, stated in model.files.items():
            _intact(file.parent / name, stated, case_file, "model")
    elif hashlib.sha256(base64.b64decode(model.data)).hexdigest() != model.sha256:
        raise _damaged(case_file, "model")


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
    files = {name: _hash_of(file.parent / name) for name in names}
    model = StoredModel(sha256=_hash_of(file), files=files)
    target = model.beside(case_file)
    for source, copy in ((file, target), *((file.parent / n, target.parent / n) for n in names)):
        with _drafted(copy.parent) as draft:
            shutil.copyfile(source, draft)
            draft.replace(copy)
    return model


def stored_arrays(arrays: Mapping[str, Array], case_file: Path) -> dict[str, StoredTensor] | str:
    if sum(x.nbytes for x in arrays.values()) <= _MOST_EMBEDDED_TENSORS:
        return {name: StoredTensor.of(x) for name, x in arrays.items()}
    with _drafted(case_file.parent) as draft:
        # Any name will do for an input, and not for a keyword of np.savez.
        with zipfile.ZipFile(draft, "w") as archive:
            for name, x in arrays.items():
                with archive.open(zipfile.ZipInfo(f"{name}.npy"), "w", force_zip64=True) as member:
                    np.save(member, portable(x))
        draft.replace(case_file.with_name(f"{(digest := _hash_of(draft))}.npz"))
    return digest


@contextmanager
def _drafted(folder: Path) -> Iterator[Path]:
    """A file to write and then rename, which is gone if that fails."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".", dir=folder) as scratch:
            yield Path(scratch, "part")
    except OSError as error:
        raise StorageError(f"cannot write to {folder}: {error.strerror}") from None


def _hash_of(file: Path) -> str:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def _intact(file: Path, stated: str, case_file: Path, what: str) -> Path:
    try:
        if not file.is_file() or _hash_of(file) != stated:
            file.stat()
            raise _damaged(case_file, what)
    except OSError as error:
        raise UsageError(f"{case_file}: its {what} {error.filename}: {error.strerror}") from None
    return file


def _damaged(case_file: Path, what: str) -> UsageError:
    return UsageError(f"{case_file}: its {what} is damaged, for it does not have the stated hash")
