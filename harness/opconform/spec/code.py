"""Finds the Python functions that a spec names, and tells one version of them from another."""

import hashlib
import importlib
import inspect
import runpy
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from opconform.errors import describe, unknown
from opconform.spec.source import Source, Trail

Function = Callable[..., Any]


def find_function(address: str, source: Source, trail: Trail) -> Function:
    """Load ``FILE.py:NAME``, relative to the spec, or ``MODULE:NAME``."""
    home, _, name = address.rpartition(":")
    if not home:
        raise source.error(trail, f"expected FILE.py:FUNCTION or MODULE:FUNCTION, not {address!r}")
    try:
        if home.lower().endswith(".py"):
            path = source.path.parent / home
            members = _run_file(path.resolve(), path.stat().st_mtime_ns)
        else:
            members = vars(importlib.import_module(home))
    except (Exception, SystemExit) as error:
        raise source.error(trail, f"cannot load {home}: {describe(error)}") from None
    functions = {key: value for key, value in members.items() if inspect.isfunction(value)}
    if name not in functions:
        raise source.error(trail, f"{unknown('function', name, functions)} in {home}")
    return functions[name]


def source_of(function: Function) -> str:
    """The whole file, for the function may call others in it."""
    return "".join(inspect.findsource(inspect.unwrap(function))[0])


def digest(*texts: str) -> str:
    return hashlib.sha256("\0".join(texts).encode(errors="replace")).hexdigest()[:12]


@cache
def _run_file(path: Path, _modified: int) -> dict[str, Any]:
    return runpy.run_path(str(path))
