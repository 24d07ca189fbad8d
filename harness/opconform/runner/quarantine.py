"""Stops running a class of cases that keeps killing or hanging the worker."""

from collections.abc import Collection
from dataclasses import dataclass

from opconform.model.vocabulary import Kind

# The deaths that close a class.
_TIMEOUTS = 2
_CRASHES = 4
_MOST_CRASHES = 16


@dataclass
class _Class:
    """The counts of one class. Once it is ``closed``, its further cases are skipped."""

    kind: Kind
    trigger: frozenset[str]
    deaths: int = 0
    survivors: int = 0
    regressions: int = 0

    @property
    def closed(self) -> bool:
        if self.kind is Kind.TIMEOUT:
            return self.deaths >= _TIMEOUTS
        # A crash is cheap, and where most cases survive, skipping them would hide other defects.
        return self.deaths >= min(max(_CRASHES, self.survivors), _MOST_CRASHES)


class Quarantine:
    """The deaths so far, by class: the cases of one dtype that have all the tags of a trigger."""

    def __init__(self) -> None:
        self._classes: dict[str, dict[tuple[Kind, frozenset[str]], _Class]] = {}
        self._long_closed = self._long_regressed = False

    def watches(self, dtype: str) -> bool:
        return dtype in self._classes or self._long_closed

    def bars(self, dtype: str, tags: Collection[str], *, owed: bool, long: bool) -> bool:
        """Whether to skip a case. One ``owed`` to a baseline is skipped only after a regression."""
        if long and self._long_closed and (self._long_regressed or not owed):
            return True
        classes = self._holding(dtype, tags)
        return any(each.closed and (each.regressions or not owed) for each in classes)

    def survived(self, dtype: str, tags: Collection[str]) -> None:
        for each in self._holding(dtype, tags):
            each.survivors += 1

    def died(self, dtype: str, kind: Kind, trigger: Collection[str], *, regressed: bool) -> None:
        key = (kind, frozenset(trigger))
        struck = self._classes.setdefault(dtype, {}).setdefault(key, _Class(*key))
        struck.deaths += 1
        struck.regressions += regressed

    def unrolled(self, *, regressed: bool) -> None:
        """Close the long cases of all dtypes, since a compiler has run out of time on one.

        It may be unrolling a loop over the length, and each wait for it takes minutes.
        """
        self._long_closed = True
        self._long_regressed |= regressed

    def _holding(self, dtype: str, tags: Collection[str]) -> list[_Class]:
        own = self._classes.get(dtype, {}).values()
        return [each for each in own if each.trigger.issubset(tags)]
