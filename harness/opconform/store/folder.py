"""The care that a run folder needs: one writer at a time, and no file half written."""

import fcntl
import os
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path

from opconform.errors import StorageError, UsageError


def new_folder() -> Path:
    name = datetime.now().strftime("%Y%m%d-%H%M%S")
    folder = Path("runs", name)
    return folder.with_name(f"{name}-{os.getpid()}") if folder.exists() else folder


def require_empty(folder: Path) -> None:
    try:
        if folder.exists() and any(folder.iterdir()):
            raise UsageError(
                f"{folder} is not empty, and a run never overwrites; name another --out, or "
                "finish a stopped run there with run --resume"
            )
    except OSError as error:
        raise UsageError(f"{folder} cannot be the run folder: {error.strerror}") from None


@contextmanager
def claim(folder: Path) -> Iterator[None]:
    """Make the folder and keep other runs out. The system lifts the lock when a run is killed."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        descriptor = os.open(folder, os.O_RDONLY)
    except OSError as error:
        raise UsageError(f"{folder} cannot be the run folder: {error.strerror}") from None
    try:
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise UsageError(f"{folder} is in use by another run") from None
        yield
    finally:
        os.close(descriptor)


def write_whole(path: Path, content: str | bytes) -> None:
    """If it cannot be written, the file stays as it was."""
    write_together({path: content})


def write_together(contents: Mapping[Path, str | bytes]) -> None:
    """No file is replaced until all have been written out."""
    drafts: dict[Path, Path] = {}
    try:
        for path, content in contents.items():
            target = path.resolve()
            drafts[target] = draft = target.with_name(f".{target.name}.part")
            target.parent.mkdir(parents=True, exist_ok=True)
            draft.write_bytes(content.encode() if isinstance(content, str) else content)
            if target.exists():
                shutil.copymode(target, draft)
        for path, draft in drafts.items():
            draft.replace(path)
    except OSError as error:
        for draft in filter(Path.exists, drafts.values()):
            draft.unlink()
        raise StorageError(f"cannot write {path}: {error.strerror}") from None
