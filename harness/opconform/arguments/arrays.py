"""Reads a user's .npy and .npz files."""

import zipfile
import zlib
from pathlib import Path
from tokenize import TokenError

import numpy as np

from opconform.errors import UsageError
from opconform.model.dtypes import NAMES
from opconform_reference.answer import Array

MAX_BYTES, MAX_MODEL_BYTES = 4 * 2**30, 8 * 2**30

_DAMAGED = (ValueError, EOFError, TokenError, zipfile.BadZipFile, zlib.error)


def read_array(path: Path) -> Array:
    loaded = _load(path, MAX_BYTES)
    if isinstance(loaded, dict):
        raise UsageError(f"{path}: holds several arrays; save the one that is meant with np.save")
    return loaded


def read_arrays(path: Path) -> dict[str, Array]:
    """A model's inputs or outputs, by name."""
    loaded = _load(path, MAX_MODEL_BYTES)
    if not isinstance(loaded, dict):
        raise UsageError(f"{path}: holds one array with no name; use np.savez(FILE, NAME=array)")
    return loaded


def _load(path: Path, most: int) -> Array | dict[str, Array]:
    try:
        loaded = np.load(path, mmap_mode="r", allow_pickle=False)
        if isinstance(loaded, np.ndarray):
            _require_small(path, loaded.nbytes, most)
            return plain(np.array(loaded), str(path))
        with loaded:
            _require_small(path, sum(member.file_size for member in loaded.zip.infolist()), most)
            return {name: plain(loaded[name], f"{path}: {name}") for name in loaded}
    except OSError as error:
        raise UsageError(f"{path}: {error.strerror or error}") from None
    except MemoryError:
        raise UsageError(f"{path}: holds more than there is memory for") from None
    except _DAMAGED as error:
        if "pickle" in str(error) or "Python objects" in str(error):
            problem = (
                "holds a pickle or Python objects, which are never loaded, or is no array file"
            )
            raise UsageError(f"{path}: {problem}; save an array of numbers with NumPy") from None
        raise UsageError(f"{path}: not a whole NumPy file: {error}") from None


def _require_small(path: Path, size: int, most: int) -> None:
    if size > most:
        raise UsageError(
            f"{path}: holds {size_text(size)}, more than the limit of {size_text(most)}"
        )


def size_text(size: float) -> str:
    unit, name = (2**30, "GiB") if size >= 2**30 else (2**20, "MiB")
    return f"{size / unit:,.4g} {name}"


def plain(given: Array, name: str) -> Array:
    """An array in native byte order and row-major layout."""
    array = np.asarray(given)
    dtype = array.dtype if array.dtype.isnative else array.dtype.newbyteorder("=")
    if dtype not in NAMES:
        advice = "; NumPy cannot save bfloat16, so save float32" if dtype.kind == "V" else ""
        raise UsageError(f"{name}: opconform takes no {array.dtype}{advice}")
    return np.asarray(array, dtype, order="C")
