"""Chooses the cases of a unit that a slow task takes."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import chain, islice

from opconform.checks.caller import Caller
from opconform.errors import SpecError
from opconform.model.case import Case
from opconform.model.vocabulary import CheckName, Reach
from opconform.presentations.constant import Constant
from opconform.presentations.hidden import Hidden
from opconform.presentations.invalid import Invalid
from opconform.runner import features
from opconform.subjects.subject import Inferable

# Compilers and converters have most of their kernels, and their users, in few dtypes.
_WEIGHTS = {"float32": 10, "int32": 4, "float16": 2, "float64": 2, "int64": 2}
_LONG = {"float32": 3}  # the long cases of a dtype, if more than one
_FURTHER = 8  # times as many cases as were taken are searched for the invalid inputs
_REFUSALS = 16  # the cases of a dtype that must all lack a binding, for it to be unsupported
_OF_A_POINTWISE_OP = 0.12  # the most that an inference takes, which sees only dtypes and shapes


def sample(
    caller: Caller, seed: int, draw: Callable[[int], Case], indices: Sequence[int]
) -> set[int]:
    """The indices of the cases that a task takes."""
    subject, budget = caller.subject, caller.budget
    if budget.share == 1:
        return set(indices)
    chosen = _Sample(caller, seed, draw, indices)
    if (own := subject.sampled(indices, caller.target, budget)) is not None:
        chosen.taken.update(own)
    else:
        _add_usual(chosen, caller, len(indices))
    if subject.check is not CheckName.VALUES:  # whose other cases are drawn and counted anyway
        chosen.add_refusals()
    return chosen.taken


def _add_usual(chosen: "_Sample", caller: Caller, planned: int) -> None:
    """Add the first cases of each dtype that the task can take, which walk the most strata.

    Each of their dtypes gets a long case, and each invalid input a case, if they lack one. Some
    more are taken for the `features` that they add.
    """
    subject, budget = caller.subject, caller.budget
    share, pointwise = budget.share, isinstance(subject, Inferable) and subject.pointwise
    if caller.task.inference and pointwise:
        share = min(share, _OF_A_POINTWISE_OP)
    wanted = max(budget.least, round(share * planned))
    candidates, first_dtype = chosen.in_turn(), subject.dtypes.dtype_at(0)
    chosen.taken.update(islice(candidates, wanted))
    if subject.check in (CheckName.GRADIENTS, CheckName.FORMS):
        chosen.add_for(features.pairs_of_options, [first_dtype], wanted // 2)
    further = list(islice(candidates, _FURTHER * wanted))
    chosen.add_invalid_inputs(further)
    if caller.task.inference:  # which does not look at the elements
        chosen.add_invalid_inputs(further, _can_be_rejected_early)
        return
    chosen.add_first_of(Reach.LONG, _LONG)
    if subject.check is CheckName.VALUES:
        if pointwise:
            chosen.add_first_of(Reach.SPECIAL, {})  # it has every special value and class of values
            chosen.add_for(features.regions, ("float32", "float64", "int32"), wanted // 6)
        if Constant.tag in caller.target.takes:
            for dtype in ("float32", "int32"):
                chosen.add_for(features.neutral_constants, [dtype], wanted // 6)
        chosen.add_for(features.options_apart, [first_dtype], wanted // 3)
        chosen.add_for(features.pairs_of_classes, _WEIGHTS, wanted // 3)


def _can_be_rejected_early(case: Case) -> bool:
    """Whether an inference is held to the invalid call, which takes known shapes and a kernel."""
    return not Hidden.of(case) and case.dtype in _WEIGHTS


class _Sample:
    """The indices that a task has ``taken`` so far, and the ways to add more."""

    def __init__(
        self, caller: Caller, seed: int, draw: Callable[[int], Case], indices: Sequence[int]
    ) -> None:
        self._caller, self._seed, self._draw, self._indices = caller, seed, draw, indices
        self._subject, self._dtype_at = caller.subject, caller.subject.dtypes.dtype_at
        self.taken: set[int] = set()

    def in_turn(self) -> Iterator[int]:
        """The cases that the task can take. The dtypes take turns, as often as their weights."""
        visits: Counter[str] = Counter()
        turns = {}
        for index in self._indices:
            dtype = self._dtype_at(index)
            visits[dtype] += 1
            turns[index] = visits[dtype] / _WEIGHTS.get(dtype, 1)
        return filter(self._is_offered, sorted(turns, key=turns.__getitem__))

    def add_invalid_inputs(
        self, further: Iterable[int], fits: Callable[[Case], bool] = lambda _: True
    ) -> None:
        """Add a ``further`` case for each invalid input that no taken case which ``fits`` has."""
        dialect, rules = self._caller.target.dialect, self._subject.rules
        lacking = {name for name, rule in rules.items() if dialect in rule.rejected_by}
        for index in chain(sorted(self.taken), further):
            if not lacking:
                break
            with suppress(SpecError):
                case = self._draw(index)
                if (invalid := Invalid.of(case)) and invalid.rule in lacking and fits(case):
                    lacking.remove(invalid.rule)
                    self.taken.add(index)

    def add_first_of(self, reach: Reach, counts: Mapping[str, int]) -> None:
        """Add each taken dtype's first case of a reach, or as many as ``counts`` has for it."""
        among = [i for i in self._indices if self._subject.reach(self._seed, i) is reach]
        for dtype in set(map(self._dtype_at, self.taken)):
            its = (i for i in among if self._dtype_at(i) == dtype and self._is_offered(i))
            self.taken.update(islice(its, counts.get(dtype, 1)))

    def add_for(
        self, of: Callable[[Caller, Case], features.Features], dtypes: Collection[str], most: int
    ) -> None:
        """Add the cases of these dtypes that bring the most new features."""

        def features_at(index: int) -> features.Features:
            with suppress(SpecError):
                return of(self._caller, self._draw(index))
            return set()

        among = [i for i in self._indices if self._dtype_at(i) in dtypes and self._is_offered(i)]
        best = features.adding_the_most(features_at, self.taken.intersection(among), among)
        self.taken.update(islice(best, most))

    def add_refusals(self) -> None:
        """Add the first cases of each dtype that has none, if the task can take none of those.

        They cost no call, and show that the dtype is unsupported, and not merely untested.
        """
        for dtype in set(map(self._dtype_at, self._indices)) - set(map(self._dtype_at, self.taken)):
            first = [i for i in self._indices if self._dtype_at(i) == dtype][:_REFUSALS]
            if not any(map(self._is_offered, first)):
                self.taken.update(first)

    def _is_offered(self, index: int) -> bool:
        with suppress(SpecError):  # which running the case reports
            return self._subject.refusal(self._draw(index), self._caller.target) is None
        return True
