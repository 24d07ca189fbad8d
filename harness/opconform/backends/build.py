"""The hash of a backend's files, which tells two builds apart where a version string does not."""

import base64
import csv
import hashlib
import os
import re
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

from opconform.backends.backend import Backend
from opconform.spec.code import digest

# The packages of a framework or an engine, where they are not just the one of its name.
_PACKAGES = {
    "caffe2": ("caffe2", "torch"),
    "jax": ("jax", "jaxlib"),
    "litert": ("ai_edge_litert",),
    "nnef": ("nnef", "_nnef", "nnef_tools"),
    "xla": (),
}
_CODE = re.compile(r"\.(py|so[.\d]*|dylib|c|cc|cpp|cu|cl|metal|ptx|cubin|wasm)$")


def packages_of(backend: Backend) -> list[str]:
    """The installed packages that a built-in backend consists of."""
    if backend.driver == "plugin":
        return []
    parts = {backend.framework, backend.dialect, *backend.engines}
    return sorted({name for part in parts for name in _PACKAGES.get(part, (part,))})


def hash_of(paths: Iterable[str]) -> str:
    """Of the content of some files, and of the code in some folders, wherever they lie."""
    files = {file for path in paths for file in _files(path)}
    return digest(*sorted(map(_content_hash, files)))


def _files(path: str) -> Iterator[str]:
    if not os.path.isdir(path):
        yield path
    for folder, _, names in os.walk(path):
        yield from (os.path.join(folder, name) for name in names if _CODE.search(name))


def _content_hash(file: str) -> str:
    """The hash of a file. A wheel has gigabytes, so RECORD's hash serves if it is untouched."""
    if not os.path.exists(file):  # a link to nothing
        return ""
    site, found, within = file.rpartition("-packages/")
    status = os.stat(file)
    if found and (listed := _listed(site + found, within.partition("/")[0]).get(within)):
        content, size, installed = listed
        if str(status.st_size) == size and status.st_mtime <= installed:
            return content
    with open(file, "rb") as stream:
        if not found and file.lower().endswith(".py"):
            # Git may check a source file out with CRLF, which Python reads as LF.
            raw = hashlib.sha256(stream.read().replace(b"\r\n", b"\n")).digest()
        else:
            raw = hashlib.file_digest(stream, "sha256").digest()
    return "sha256=" + base64.urlsafe_b64encode(raw).decode().rstrip("=")


@cache
def _listed(site: str, top: str) -> dict[str, tuple[str, str, float]]:
    """The hash and size that a RECORD has for each path under ``top``, and when it was written.

    https://packaging.python.org/en/latest/specifications/recording-installed-packages/
    """
    listed = {}
    for text, installed in _records(site):
        for row in csv.reader(text.splitlines() if f"\n{top}" in text else ()):
            if len(row) == 3 and row[0].startswith(top) and row[1].startswith("sha256="):
                listed[row[0]] = row[1], row[2], installed
    return listed


@cache
def _records(site: str) -> list[tuple[str, float]]:
    files = Path(site).glob("*.dist-info/RECORD")
    return [("\n" + file.read_text("utf-8"), file.stat().st_mtime) for file in files]
