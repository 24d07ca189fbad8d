"""Judges a large result piece by piece, and counts the elements that this has checked."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Generic, TypeVar

import numpy as np
from opconform_specs.divisions.division import Arguments, Cut

from opconform.checks.gravity import graver
from opconform.checks.wrong_element import wrong_element
from opconform.model.vocabulary import OF_VALUES, Kind, Outcome
from opconform.oracle.expectation import Expectation
from opconform.oracle.verdict import Verdict
from opconform.subjects.op.long_sums import vacuous
from opconform.subjects.windows import Piece, Workload, arguments_of, pieces
from opconform.text import counted
from opconform_reference.answer import Array
from opconform_reference.precision import is_inexact

T = TypeVar("T")

_STRETCHES = 16


@dataclass(frozen=True)
class Share:
    """How many elements of a result were checked, and how many lay in no window."""

    checked: int
    size: int
    outside: int = 0

    def __str__(self) -> str:
        if self.checked == self.size:
            elements = counted(self.size, "element")
            return f"checked all {elements}" if self.size > 1 else f"checked {elements}"
        # Rounded down, so that nearly all is not given as all.
        percent = 10_000 * self.checked // self.size / 100
        text = f"checked {self.checked:,} of {counted(self.size, 'element')} ({percent:g}%)"
        if self.outside:
            text += ", in windows"
        if untold := self.size - self.checked - self.outside:
            text += f"; for {untold:,} the reference tells nothing"
        return text


@dataclass(frozen=True)
class Judged(Generic[T]):
    """The gravest verdict on the pieces, with what its judge has ``kept`` of that piece."""

    kept: T
    verdict: Verdict
    share: Share

    def too_wide(self, terms: int) -> "Judged[T]":
        """The same with no verdict, since the bound of a long sum has left nothing to check."""
        why = f"the error bound for {terms:,} terms is too wide to tell anything"
        verdict = replace(self.verdict, outcome=Outcome.INCONCLUSIVE, detail=why)
        return replace(self, verdict=verdict)


def masking_vacuous(verdict: Verdict, expectation: Expectation, terms: int) -> Verdict:
    """The verdict, in which a pass masks the elements whose bound accepts nearly anything."""
    if verdict.outcome is not Outcome.PASSED:
        return verdict
    return replace(verdict, masked=verdict.masked + vacuous(expectation, terms))


def in_pieces(
    workload: Workload,
    arguments: Arguments,
    outputs: Sequence[Array],
    judge: Callable[[Arguments, list[Array]], tuple[T, Verdict]],
    seconds: float,
) -> Judged[T]:
    """Put each piece of the arguments and results to ``judge``, until one is grossly wrong.

    The results must have the lengths of the cuts. A pass counts for more than no verdict.
    """
    cuts, in_windows = workload.cuts, workload.seconds(workload.lengths) > seconds
    chosen = ((each, True) for each in pieces(workload, seconds))
    # These may lie in a window too, so they do not count towards the share.
    further = _not_finite(cuts, arguments, outputs) if in_windows else ()
    found: tuple[T, Verdict] | None = None
    checked = reached = 0
    for piece, counts in chain(chosen, ((each, False) for each in further)):
        own = [_part_of(y, cuts, piece) for y in outputs]
        kept, verdict = judge(arguments_of(cuts, piece, arguments), own)
        if counts:
            size = sum(y.size for y in own)
            reached += size
            checked += size - verdict.masked if verdict.outcome is Outcome.PASSED else 0
        if not found or graver(verdict, found[1]) or found[1].outcome is Outcome.INCONCLUSIVE:
            whole = list(map(len, piece)) == workload.lengths
            found = kept, verdict if whole else _in_the_whole(verdict, cuts, piece, own[0])
        if found[1].kind not in (None, Kind.ACCURACY):
            break
    assert found is not None
    size = sum(y.size for y in outputs)
    return Judged(*found, Share(checked, size, size - reached))


def _part_of(y: Array, cuts: Sequence[Cut], piece: Piece) -> Array:
    alike = [Cut(cut.axis, cut.length, {"y": cut.axis}) for cut in cuts]
    return np.asarray(arguments_of(alike, piece, {"y": y})["y"])


def _not_finite(
    cuts: Sequence[Cut], arguments: Arguments, outputs: Sequence[Array]
) -> Iterator[Piece]:
    """Pieces of one place, where NaNs and infinities lie in the results or in the operands."""
    for y in outputs:
        for index in _some_not_finite(y):
            yield tuple(range(index[cut.axis], index[cut.axis] + 1) for cut in cuts)
    for name, x in arguments.items():
        for index in _some_not_finite(x) if isinstance(x, np.ndarray) else ():
            axes = (cut.operands.get(name) for cut in cuts)
            places = (
                0 if axis is None else index[axis] * cut.length // x.shape[axis]
                for cut, axis in zip(cuts, axes, strict=True)
            )
            yield tuple(range(n, n + 1) for n in places)


def _some_not_finite(x: Array) -> Iterator[list[int]]:
    """The indices of the first NaN and the first infinity in each of some equal stretches."""
    if not is_inexact(x.dtype):
        return
    flat, step = x.reshape(-1), -(-x.size // _STRETCHES) or 1
    for start in range(0, x.size, step):
        if not np.isfinite(stretch := flat[start : start + step]).all():
            for marked in filter(np.any, (np.isnan(stretch), np.isinf(stretch))):
                yield list(map(int, np.unravel_index(start + marked.argmax(), x.shape)))


def _in_the_whole(verdict: Verdict, cuts: Sequence[Cut], piece: Piece, first: Array) -> Verdict:
    """The verdict on a piece, with the index that its wrong element has in the whole result."""
    if verdict.kind not in OF_VALUES:
        return verdict
    element = wrong_element(verdict)
    index = list(element.place) if element else [0] * first.ndim
    for cut, places in zip(cuts, piece, strict=True):
        index[cut.axis] = int(places[index[cut.axis]])
    if element:
        count = f"{element.wrong:,} wrong in a piece of {element.size:,}"
        detail = f"{element.words} at {index} ({count})"
    elif first.size == 1:
        detail = f"{verdict.detail} at {index}"
    else:  # a property, which is about no one element
        detail = f"in a piece of {list(first.shape)} from {index} on: {verdict.detail}"
    return replace(verdict, detail=detail)
