"""The errors that opconform reports to its user in one message, without a traceback."""

from collections.abc import Callable, Iterable
from difflib import get_close_matches
from typing import Any


class OpconformError(Exception):
    """The base of every error that opconform raises on purpose."""


class UsageError(OpconformError):
    """An option or a file is not usable. The command line exits 2."""


class SpecError(UsageError):
    """A spec is broken. The message starts with the file and the line."""


class BackendError(OpconformError):
    """A backend cannot start. The command line exits 3."""


class StorageError(OpconformError):
    """A result cannot be written, as on a full disk. The command line exits 3."""


class Nonconformance(AssertionError):
    """A finding in a user's kernel.

    Attributes:
        kind: How it failed.
        trigger: The tags that the failure needs.
        arguments: Makes the kernel's arguments for the smallest case.
    """

    kind: str | None = None
    trigger: tuple[str, ...] = ()
    arguments: Callable[[], dict[str, Any]] = dict


class KernelWarning(UserWarning):
    """A failure of a kernel that nearly every honest one has, or a dtype that it refuses."""


def unknown(what: str, name: str, known: Iterable[str]) -> str:
    """Say that ``name`` is not a known ``what``, and offer the nearest one."""
    by_lower = {option.lower(): str(option) for option in known}
    nearest = get_close_matches(name.lower(), by_lower, n=1, cutoff=0.5)
    if nearest:
        return f"unknown {what} {name!r} (did you mean {by_lower[nearest[0]]!r}?)"
    if 0 < len(by_lower) <= 20:
        return f"unknown {what} {name!r} (choose from {', '.join(by_lower.values())})"
    return f"unknown {what} {name!r}"


def require_positive(**numbers: float | None) -> None:
    for name, value in numbers.items():
        if value is not None and not 0 < value < 2**31:
            raise UsageError(f"{name} must be a positive number below 2^31, not {value}")


def describe(error: BaseException) -> str:
    return f"{type(error).__name__}: {error}"


def explain(error: Exception) -> str:
    """The first complaint of a pydantic error, with its place; or else the message."""
    if not hasattr(error, "errors"):
        return str(error)
    first = error.errors()[0]
    return "".join(f"{step}: " for step in first["loc"][:3]) + str(first["msg"])


def newer_format(stated: object, known: int) -> str:
    problem = f"this opconform reads the format numbered {known}, not format {stated!r}"
    newer = isinstance(stated, int) and stated > known
    return f"{problem}, which a newer release wrote; upgrade opconform" if newer else problem
