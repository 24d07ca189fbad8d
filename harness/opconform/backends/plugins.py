"""Finds other people's backends without importing them: only a worker imports a runtime."""

import ast
import re
from collections.abc import Iterator
from importlib.metadata import entry_points
from pathlib import Path

from opconform.errors import UsageError

GROUP = "opconform.backends"
MAX_BYTES = 2**20

_NAME = re.compile(r"[a-z][a-z0-9_.-]*(:[a-z0-9_.-]+)?")


def installed() -> Iterator[tuple[str, str]]:
    """The name and the address of each installed backend's entry point."""
    for entry in entry_points(group=GROUP):
        yield _checked(entry.name, f"the entry point {entry.value}"), entry.value


def in_file(path: Path) -> list[tuple[str, str]]:
    """The name and the address of each top-level class that sets ``name`` to a string."""
    try:
        if path.stat().st_size > MAX_BYTES:
            raise UsageError(f"{path}: the file is larger than the limit of {MAX_BYTES} bytes")
        module = ast.parse(path.read_bytes())
    except OSError as error:
        raise UsageError(f"{path}: {error.strerror}") from None
    except SyntaxError as error:
        raise UsageError(f"{path}:{error.lineno or 1}: not valid Python: {error.msg}") from None
    except (ValueError, RecursionError, MemoryError) as error:
        reason = str(error) or "nested too deeply"
        raise UsageError(f"{path}: not valid Python: {reason}") from None
    if path.suffix.lower() != ".py":
        raise UsageError(f"{path}: the name of a plugin file ends in .py")
    found = []
    for definition in (each for each in module.body if isinstance(each, ast.ClassDef)):
        for line in definition.body:
            match line:
                case ast.Assign([ast.Name("name")], ast.Constant(str(name))) | ast.AnnAssign(
                    ast.Name("name"), _, ast.Constant(str(name))
                ):
                    place = f"{path}:{line.lineno}"
                    found.append((_checked(name, place), f"{path.resolve()}:{definition.name}"))
    if not found:
        raise UsageError(f'{path}: no backend; a plugin is a class with the line: name = "NAME"')
    return found


def _checked(name: str, place: str) -> str:
    if not _NAME.fullmatch(name.lower()):
        rule = "FRAMEWORK or FRAMEWORK:MODE, in letters, digits and _ . -"
        raise UsageError(f"{place}: {name!r} cannot name a backend; use {rule}")
    return name.lower()
