"""The archive of a compact baseline, which holds the two files of a plain one."""

import io
import lzma
import shutil
import zipfile
import zlib
from collections.abc import Iterable

from opconform.arguments.arrays import size_text

MEMBERS = ("baseline.toml", "baseline.record.jsonl")

# zipfile unpacks all that it is asked to read before it heeds a member's stated size. In small
# steps, a member that understates it is soon found out, unless it is packed as densely as by bzip2.
_STEP = 4096  # bytes
_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zipfile.ZIP_LZMA)
_DAMAGE = (zipfile.BadZipFile, lzma.LZMAError, zlib.error, EOFError, KeyError, RuntimeError)


def archived(texts: Iterable[str]) -> bytes:
    """An archive of the `MEMBERS`. They have no date, so the same texts give the same bytes."""
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, text in zip(MEMBERS, texts, strict=True):
            archive.writestr(zipfile.ZipInfo(name), text, zipfile.ZIP_LZMA)
    return content.getvalue()


def unarchived(content: bytes, limit: int) -> list[str]:
    """The texts of the `MEMBERS`, of up to ``limit`` bytes each. Raises `ValueError` otherwise."""
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            members = list(map(archive.getinfo, MEMBERS))
            if any(each.file_size > limit for each in members):
                raise ValueError(f"it holds a file larger than the limit of {size_text(limit)}")
            return [_text(archive, each) for each in members]
    except _DAMAGE as error:
        raise ValueError(f"it is damaged, or no record of opconform: {error}") from None


def _text(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> str:
    if member.compress_type not in _METHODS:
        raise zipfile.BadZipFile(f"{member.filename} is packed with neither LZMA nor deflate")
    content = io.BytesIO()
    with archive.open(member) as stream:
        shutil.copyfileobj(stream, content, _STEP)
    content.seek(0)
    return io.TextIOWrapper(content, "utf-8-sig").read()
