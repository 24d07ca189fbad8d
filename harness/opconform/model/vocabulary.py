"""The words that results are reported in."""

from collections.abc import Iterable
from enum import StrEnum
from typing import Literal

from opconform.errors import UsageError, unknown

# The exit code that `git bisect run` takes for "skip".
CANNOT_TELL = 125


# Joins the ops of a graph, where a finding has the name of one op.
THEN = ">"


class CheckName(StrEnum):
    """What a run can check. The first three share an op's cases."""

    VALUES = "values"
    INFERENCE = "inference"
    INVALID = "invalid"
    GRAPHS = "graphs"
    GRADIENTS = "gradients"
    FORMS = "forms"
    SCALE = "scale"


OF_OPS = (CheckName.VALUES, CheckName.INFERENCE, CheckName.INVALID)
# Their subjects are made of one op each.
DERIVED = (CheckName.GRADIENTS, CheckName.FORMS, CheckName.SCALE)


# What an `out` holds before the call, and the cells round it hold after it too.
GUARD = 77


class Form(StrEnum):
    """What is made of an op's call: a derivative, another way of writing it, or a larger one."""

    VJP = "vjp"
    JVP = "jvp"
    SECOND = "second"
    IN_PLACE = "in-place"
    OUT = "out"
    ALIASED = "aliased"
    SCALAR = "scalar"
    MIXED = "mixed"
    VMAP = "vmap"
    LARGE = "large"
    THREADS = "threads"

    @property
    def check(self) -> CheckName:
        if self in (Form.LARGE, Form.THREADS):
            return CheckName.SCALE
        return CheckName.GRADIENTS if self in (Form.VJP, Form.JVP, Form.SECOND) else CheckName.FORMS


class Outcome(StrEnum):
    """What became of one case on one backend."""

    PASSED = "passed"
    FAILED = "failed"
    UNSUPPORTED = "unsupported"
    SKIPPED = "skipped"
    INCONCLUSIVE = "inconclusive"

    @property
    def exit_code(self) -> int:
        """That of a check of one case: 0 on a pass, 1 on a failure, and 3 with no verdict."""
        return {Outcome.PASSED: 0, Outcome.FAILED: 1}.get(self, 3)


class Kind(StrEnum):
    """How a case failed, the gravest first."""

    CRASH = "crash"
    TIMEOUT = "timeout"
    ERROR = "error"
    SUPPORT_LOST = "support-lost"
    SHAPE = "shape"
    DTYPE = "dtype"
    VALUE = "value"
    OVERWRITES_INPUT = "overwrites-input"
    ACCEPTS_INVALID = "accepts-invalid"
    STATIC_SHAPE = "static-shape"
    STATIC_TYPE = "static-type"
    ACCURACY = "accuracy"
    LATE_REJECTION = "late-rejection"
    STATIC_IMPRECISE = "static-imprecise"


OF_VALUES = (Kind.VALUE, Kind.ACCURACY)
OF_INFERENCE = (Kind.STATIC_SHAPE, Kind.STATIC_TYPE, Kind.STATIC_IMPRECISE, Kind.LATE_REJECTION)
DEATHS = (Kind.CRASH, Kind.TIMEOUT)


class Severity(StrEnum):
    """How much a failure matters to those who use the framework, the worst first."""

    CRITICAL = "critical"
    MAJOR = "major"
    MINOR = "minor"
    CONVENTION = "convention"


class Reach(StrEnum):
    """The coarse groups of cases, in each of which a cell must pass before it conforms."""

    ORDINARY = "ordinary"
    SPECIAL = "special"
    LONG = "long"


class Status(StrEnum):
    """How a finding stands against the baseline, the most urgent first."""

    NEW = "new"  # the baseline lacks it, and nothing shows that it is old
    REGRESSED = "regressed"  # the baseline holds it, but some of its cases did better then
    STALE = "stale"  # the baseline holds it, and its witness cannot tell
    DISCOVERED = "discovered"  # the baseline lacks it, and the old build had it too
    FLAKY = "flaky"  # it never came back, alone or in its sequence
    FIXED = "fixed"  # the baseline holds it, and its witness now passes
    KNOWN = "known"


# What --fail-on takes.
FailOn = tuple[Kind | Severity | Literal[Status.DISCOVERED], ...]


def kind_named(name: str) -> Kind:
    try:
        return Kind(name.strip().lower())
    except ValueError:
        raise UsageError(unknown("kind", name, Kind)) from None


def checks_named(lists: Iterable[str]) -> tuple[CheckName, ...]:
    """The checks that some comma-separated lists name; given none, those of ops."""
    names = _names_in(lists)
    for name in sorted(names.difference((*CheckName, "all"))):
        raise UsageError(unknown("check", name, (*CheckName, "all")))
    return tuple(each for each in CheckName if each in names or "all" in names) or OF_OPS


def _names_in(lists: Iterable[str]) -> set[str]:
    lists = [lists] if isinstance(lists, str) else lists
    return {name.strip().lower() for each in lists for name in each.strip(", ").split(",")}


def fail_on_named(lists: Iterable[str]) -> FailOn:
    """What some comma-separated lists name. A severity brings the worse ones with it.

    With no kind and no severity among them, every kind fails.
    """
    names = _names_in(lists)
    known = [*Kind, *Severity, Status.DISCOVERED]
    for name in sorted(names.difference(known)):
        raise UsageError(unknown("kind or severity", name, known))
    count = max((n for n, each in enumerate(Severity, 1) if each in names), default=0)
    kinds, severities = [kind for kind in Kind if kind in names], list(Severity)[:count]
    chosen: FailOn = (*kinds, *severities) if kinds or severities else tuple(Kind)
    return (*chosen, Status.DISCOVERED) if Status.DISCOVERED in names else chosen
