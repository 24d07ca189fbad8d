"""Writes files so that none is ever left half written."""

import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from opconform.errors import StorageError


def write_whole(path: Path, content: str | bytes) -> None:
    """Write a file. If that fails, it stays as it was."""
    write_together({path: content})


def write_together(contents: dict[Path, str | bytes]) -> None:
    """Write several files. They are replaced in their order, once all have been written out."""
    with ExitStack() as stack:
        for path, content in reversed(contents.items()):
            stack.enter_context(_replaced_on_exit(path, content))


@contextmanager
def drafted(path: Path, suffix: str = "part") -> Iterator[Path]:
    """A hidden file beside ``path``, for the block to fill and rename. Otherwise it is removed.

    An `OSError` of the block becomes a `StorageError` that names ``path``.
    """
    draft = path.with_name(f".{path.name}.{suffix}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        yield draft
    except OSError as error:
        raise StorageError(f"cannot write {path}: {error.strerror}") from None
    finally:
        with suppress(OSError):
            draft.unlink()


@contextmanager
def _replaced_on_exit(path: Path, content: str | bytes) -> Iterator[None]:
    target = path.resolve()  # so that a link stays a link
    with drafted(target) as draft:
        draft.write_bytes(content.encode() if isinstance(content, str) else content)
        if target.exists():
            shutil.copymode(target, draft)
        yield
        draft.replace(target)
