"""The words that results are reported in."""

from collections.abc import Iterable
from enum import StrEnum

from opconform.errors import UsageError, unknown

# The exit code that `git bisect run` takes for "skip".
CANNOT_TELL = 125


class Outcome(StrEnum):
    """What became of one case on one backend."""

    PASSED = "passed"
    FAILED = "failed"
    UNSUPPORTED = "unsupported"
    SKIPPED = "skipped"
    INCONCLUSIVE = "inconclusive"


class Kind(StrEnum):
    """How a case failed, the gravest first."""

    CRASH = "crash"
    TIMEOUT = "timeout"
    ERROR = "error"
    SUPPORT_LOST = "support-lost"
    SHAPE = "shape"
    DTYPE = "dtype"
    VALUE = "value"
    ACCEPTS_INVALID = "accepts-invalid"
    STATIC_SHAPE = "static-shape"
    STATIC_TYPE = "static-type"
    ACCURACY = "accuracy"
    LATE_REJECTION = "late-rejection"
    STATIC_IMPRECISE = "static-imprecise"


class Status(StrEnum):
    """How a finding stands, the most urgent first.

    It is known if the baseline holds it, and fixed if its witness there now passes. It is flaky if
    its case does not keep failing when it runs alone.
    """

    NEW = "new"
    FLAKY = "flaky"
    FIXED = "fixed"
    KNOWN = "known"


def kind_named(name: str) -> Kind:
    try:
        return Kind(name.strip().lower())
    except ValueError:
        raise UsageError(unknown("kind", name, Kind)) from None


def kinds_named(lists: Iterable[str]) -> tuple[Kind, ...]:
    """The kinds in some comma-separated lists."""
    lists = [lists] if isinstance(lists, str) else lists
    named = {kind_named(name) for each in lists for name in each.strip(", ").split(",")}
    return tuple(kind for kind in Kind if kind in named)
