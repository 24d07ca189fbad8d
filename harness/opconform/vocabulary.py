"""The words that results are reported in."""

from enum import StrEnum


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
    """A finding is flaky if its case did not fail again, alone, in a fresh worker."""

    NEW = "new"
    FLAKY = "flaky"
