"""A group: the failing cases that make one finding."""

from dataclasses import dataclass

from opconform.findings.triage import Failure
from opconform.generate.plan import CaseKey


@dataclass
class Group:
    """``failure`` gives the finding its id.

    Attributes:
        regressed: One of its cases that did better before, where ``failure`` may not have.
        flaky: Whether the failure never came back.
    """

    failure: Failure
    keys: list[CaseKey]
    regressed: Failure | None = None
    flaky: bool = False
