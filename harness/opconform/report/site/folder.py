"""The folder of a site: puts a new site in place of an earlier one, and keeps the user's files."""

import shutil
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from opconform.errors import StorageError, UsageError

# By this file a folder is known to be a site.
_MARK = "support.schema.json"
# It names the files that the site was written with, which are those that the next may remove.
_LISTING = "site-files.txt"
# A site that has no listing has these parts alone.
_UNLISTED = (
    *("ops/", "findings/", "badges/", "index.html", "changes.html", "method.html"),
    *("report.css", "report.js", "search.js", "support.csv", "support.json", _MARK),
)


def require_replaceable(folder: Path) -> None:
    """Raises `UsageError` unless the folder is new, empty or a site."""
    if (
        folder.exists()
        and not (folder / _MARK).exists()
        and (folder.is_file() or any(folder.iterdir()))
    ):
        raise UsageError(f"{folder} is not empty and holds no report; name another --out")


def write_files(folder: Path, files: Iterable[tuple[str, str]]) -> None:
    """Write a site's files, each a path and a text. The folder changes only once all are made."""
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=folder.parent, prefix=".report-") as draft:
            for name, text in files:
                (file := Path(draft, name)).parent.mkdir(parents=True, exist_ok=True)
                file.write_text(text, encoding="utf-8", errors="replace", newline="")
            _replace(Path(draft), folder)
    except OSError as error:
        raise StorageError(f"cannot write {folder}: {error.strerror}") from None


def _replace(draft: Path, folder: Path) -> None:
    new, present = _files_in(draft), _files_in(folder)
    if _LISTING in present:
        listing = (folder / _LISTING).read_text("utf-8-sig", errors="replace")
        earlier = present.intersection(map(str.strip, listing.splitlines()))
    else:
        earlier = {name for name in present if name.startswith(_UNLISTED)}
    if foreign := sorted(new & (present - earlier)):
        raise UsageError(f"the site would overwrite your {folder / foreign[0]}; move that away")
    folder.mkdir(exist_ok=True)
    _list(folder, earlier | new)  # so that a write that is cut off can be done again
    for name in sorted(new, key=lambda name: name != _MARK):  # the mark first, for the same reason
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.move(draft / name, folder / name)
    for name in earlier - new:
        (folder / name).unlink()
        for parent in Path(name).parents[:-1]:
            with suppress(OSError):  # it holds other files
                (folder / parent).rmdir()
    _list(folder, new)


def _files_in(folder: Path) -> set[str]:
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}


def _list(folder: Path, names: Iterable[str]) -> None:
    (folder / _LISTING).write_text("".join(f"{name}\n" for name in sorted(names)), "utf-8")
