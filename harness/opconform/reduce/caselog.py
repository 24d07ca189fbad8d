"""The log of one task in one unit: which cases it ran, in what order, and how they came out."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from opconform.model.case import Case
from opconform.model.outcome import NOT_RUN, CaseOutcome, is_worse
from opconform.model.plan import CaseKey
from opconform.model.vocabulary import Outcome
from opconform.presentations.invalid import valid_call
from opconform.reduce.failure import WorkerPredicate
from opconform.reduce.measures import Measure


@dataclass
class CaseLog:
    """The outcome of each case that a task ran. It keeps no case, since each can be drawn again.

    Attributes:
        recorded: The outcomes in the baseline.
        against: The outcomes on the old build, of the failing cases that were put to it.
        batches: The cases that were run, as they were sent.
        sizes: The size of each case that was run.
        measures: Of each failing case, as triage left it.
        without_a_digit: The cases that lose all the accuracy of some value, as they were drawn.
        findings: The id of the finding that each failing case belongs to.
    """

    check: WorkerPredicate
    recorded: Mapping[CaseKey, CaseOutcome]
    outcomes: dict[CaseKey, CaseOutcome] = field(default_factory=dict)
    against: dict[CaseKey, CaseOutcome] = field(default_factory=dict)
    batches: list[list[CaseKey]] = field(default_factory=list)
    sizes: dict[CaseKey, int] = field(default_factory=dict)
    measures: dict[CaseKey, Measure] = field(default_factory=dict)
    without_a_digit: set[CaseKey] = field(default_factory=set)
    findings: dict[CaseKey, str] = field(default_factory=dict)

    def case(self, key: CaseKey) -> Case:
        """The case, as the task was given it."""
        return self.check.presented(self.check.subject.draw(*key))

    def failing_case(self, key: CaseKey) -> Case:
        """The case, with its invalid call only if that is the one that failed."""
        case = self.case(key)
        return case if self.outcomes[key].invalid else valid_call(case)

    def before(self, key: CaseKey) -> CaseOutcome:
        """The outcome on the old build, or else in the baseline."""
        return self.against.get(key) or self.recorded.get(key, NOT_RUN)

    def unrecorded(self, keys: Iterable[CaseKey]) -> list[CaseKey]:
        """The failing cases among ``keys`` whose failing call the baseline has not made."""

        def made(key: CaseKey) -> bool:
            recorded = self.recorded.get(key, NOT_RUN)
            unreached = recorded.kind and self.outcomes[key].invalid and not recorded.invalid
            return not unreached and recorded.outcome not in (None, Outcome.SKIPPED)

        return [key for key in keys if not made(key)]

    def worse(self, keys: Iterable[CaseKey]) -> list[CaseKey]:
        """The cases that did better before: first those that did not fail, and the smallest."""
        steady = (key for key in keys if not self.before(key).unstable)
        found = (key for key in steady if is_worse(self.before(key), self.outcomes[key]))
        return sorted(found, key=lambda key: (bool(self.before(key).kind), self.sizes.get(key, 0)))
