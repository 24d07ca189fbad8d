"""The files beside a case file, for what is too large for JSON. Each is named by its hash."""

import hashlib
import shutil
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from stat import S_ISREG
from typing import Annotated

import numpy as np
from pydantic import Field

from opconform.arguments.arrays import read_arrays, size_text
from opconform.errors import StorageError, UsageError
from opconform.formats.writing import drafted
from opconform.model.tensors import portable
from opconform_reference.answer import Array

MOST_EMBEDDED_TENSORS = 24 * 2**20

Hash = Annotated[str, Field(pattern="^[0-9a-fA-F]{64}$")]


def too_large_to_embed(arrays: Mapping[str, Array]) -> bool:
    return sum(x.nbytes for x in arrays.values()) > MOST_EMBEDDED_TENSORS


def require_room(arrays: Mapping[str, Array], case_file: Path) -> None:
    """Raises `StorageError` if the disk has no room for these tensors."""
    folder = next(each for each in case_file.absolute().parents if each.exists())
    needed, free = sum(x.nbytes for x in arrays.values()), shutil.disk_usage(folder).free
    if needed > free:
        problem = f"its tensors take {size_text(needed)}, and {size_text(free)} are free"
        raise StorageError(f"cannot write {case_file}: {problem}")


@contextmanager
def arrays_beside(arrays: Mapping[str, Array], case_file: Path) -> Iterator[str]:
    """Write HASH.npz, and give the hash. If the block fails, a file that is new goes again."""
    with drafted(case_file, "npz") as draft:
        # Any name will do for an input, and not for a keyword of np.savez.
        with zipfile.ZipFile(draft, "w") as archive:
            for name, x in arrays.items():
                with archive.open(zipfile.ZipInfo(f"{name}.npy"), "w", force_zip64=True) as member:
                    np.save(member, portable(x))
        digest = hash_of(draft)
        file = case_file.with_name(f"{digest}.npz")
        new = not file.exists()
        draft.replace(file)
    try:
        yield digest
    except BaseException:
        if new:
            file.unlink(missing_ok=True)
        raise


def read_beside(digest: str, case_file: Path) -> dict[str, Array]:
    return read_arrays(intact(case_file.with_name(f"{digest}.npz"), digest, case_file, "data"))


def hash_of(file: Path) -> str:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def intact(file: Path, stated: str, case_file: Path, what: str) -> Path:
    """The file, if it has the ``stated`` hash. Otherwise raises `UsageError`."""
    try:
        if not S_ISREG(file.stat().st_mode) or hash_of(file) != stated:
            raise damaged(case_file, what)
    except OSError as error:
        raise UsageError(f"{case_file}: its {what} {error.filename}: {error.strerror}") from None
    return file


def damaged(case_file: Path, what: str) -> UsageError:
    return UsageError(f"{case_file}: its {what} is damaged, for it does not have the stated hash")
