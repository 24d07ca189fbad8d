"""Spares a framework most of the cases of a dtype for which it has no kernel."""

import math
from collections import defaultdict
from collections.abc import Hashable
from dataclasses import dataclass, field

import numpy as np

from opconform.model.case import Case

_REFUSALS = 4  # before any case is left out
_PROBE_EVERY = 8
_NAMING = (str, bool, type(None), np.dtype)


@dataclass
class _Group:
    """The cases of one dtype, either with or without an empty operand.

    Attributes:
        alike: How many had only features that refused ones had.
        taken_on: Whether the framework has done anything else than refuse one.
    """

    refusals: int = 0
    refused_features: set[Hashable] = field(default_factory=set)
    alike: int = 0
    taken_on: bool = False


class Probing:
    """Decides which cases of one task in one unit are taken to be unsupported without a call.

    That is only while the framework has refused every case of the dtype. Even then it gets each
    case with a feature that no refused one had, and one in eight of the others. Empty cases count
    apart, as they are often dealt with before a kernel is looked for.
    """

    def __init__(self) -> None:
        self._groups: defaultdict[tuple[str, bool], _Group] = defaultdict(_Group)
        self._supported: set[str] = set()

    def spares(self, case: Case) -> bool:
        """Whether to leave the case out."""
        if case.dtype in self._supported:
            return False
        group = self._groups[case.dtype, case.has_empty_operand]
        if group.taken_on or group.refusals < _REFUSALS:
            return False
        if not group.refused_features.issuperset(_features(case)):
            return False
        group.alike += 1
        return group.alike % _PROBE_EVERY != 0

    def note(self, case: Case, *, refused: bool) -> None:
        """Learn from a case that the framework was given."""
        if case.dtype in self._supported:
            return
        group = self._groups[case.dtype, case.has_empty_operand]
        if refused:
            group.refusals += 1
            group.refused_features.update(_features(case))
        elif case.has_empty_operand:
            group.taken_on = True
        else:
            self._supported.add(case.dtype)


def _features(case: Case) -> list[Hashable]:
    """What a framework may pick its way by: modes, presentations, dtypes, ranks and rough sizes."""
    found: list[Hashable] = [tag for each in case.presentations for tag in each.tags()]
    found.append(bool(case.fed))
    for name, x in case.operands.items():
        index_bytes = math.ceil((x.size - 1).bit_length() / 8)  # the size, in powers of 256
        found += (name, x.dtype), (name, "rank", x.ndim), (name, index_bytes)
    for name, value in case.arguments.items():
        if isinstance(value, _NAMING):
            found.append((name, "is", str(value)))
        elif isinstance(value, int | float):
            found.append((name, "is", _roughly(value)))
        elif isinstance(value, list | tuple):
            found.append((name, min(len(value), 2), frozenset(map(_roughly, value))))
    return found


def _roughly(value: object) -> object:
    """A zero or a one, which may leave a framework nothing to do; and None for all else."""
    return value if isinstance(value, int | float) and value in (0, 1) else None
