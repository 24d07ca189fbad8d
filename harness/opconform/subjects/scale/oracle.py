"""Says what is right for a large call, where it can without running the reference at that size.

The operands repeat themselves, so the results of most ops do too. The reference is run on two short
twins of the case, which give the runs of each result and how those grow, and on a much longer twin,
which must bear that out to the last element. Only whole numbers, such as a count or an index, may
change with the size. Any other result is computed in full, where the spec affords that.
"""

import math
import tracemalloc
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from itertools import repeat
from typing import NamedTuple

import numpy as np

from opconform.model.case import Case
from opconform.model.target import Target
from opconform.model.tensors import portable
from opconform.oracle.expectation import Expectation, Undecidable
from opconform.oracle.expected import Expected
from opconform.oracle.folded import Folded, Unmade
from opconform.subjects.op.pointwise import STANDARD
from opconform.subjects.op.subject import Op
from opconform.subjects.scale import folding
from opconform.subjects.scale.growth import (
    Irregular,
    in_full,
    recipes_of,
    shifted,
    size_on_curve,
    stretch_of,
)
from opconform.subjects.scale.trend import Trend
from opconform.worker.protocol import Runs
from opconform.worker.recipes import Recipe
from opconform_reference.answer import Answer, Array
from opconform_reference.precision import finite_size

# A pass shows nothing if the usual element may be off by this share of the largest.
LOOSEST = 1 / 8

_MOST_WHOLE = 2**18  # the elements of a result that come back as they are
_MOST_WITH_TERMS = 2**24 + 2**23  # of a sum, which is computed in full past float32's last count
# Of a case that was drawn to be extrapolated, and that one target's twins refute.
_MOST_EVER = 2**21
_SPARE_BYTES = 32  # for each element: the operands, and the folding of the result
_CONFIRMING = 48  # the twins in a row that a failure is held to, beside some longer ones
_FAR = 2**11  # the length of the long twin, or the area of its plane
# The twins differ by whole tiles in each half of an axis, times one of these for strides or blocks.
_STRIDES = (1, 2, 3, 6)


class _Peak(NamedTuple):
    """The size of a twin, and the most bytes that the reference takes for it."""

    elements: int
    memory: int


class _Trends(NamedTuple):
    """How each result grows, between twins that lie at the `Twins.places` of some stride."""

    first: int
    step: int
    steps: int
    results: list[Trend]


class Twins:
    """The shorter calls that have the same recipe as a large one, with what is right for each.

    Attributes:
        most: The most elements at which a case is drawn, if it has to be computed in full.
    """

    def __init__(self, op: Op, case: Case, target: Target) -> None:
        self._op, self._case, self._target, self._how = op, case, target, stretch_of(case)
        self._confirmed = False
        self.most = op.spec.file.large.most or (
            _MOST_WITH_TERMS if op.spec.file.terms else _MOST_WHOLE
        )

    def call(self, extra: int) -> Case:
        """A twin. All sizes of a case share them, as all backends do."""
        if (key := ("twin", extra)) not in self._case.memo:
            self._case.memo[key] = in_full(self._case, extra)
        twin: Case = self._case.memo[key]
        return twin

    def _outputs(self, extra: int) -> tuple[Expected, ...]:
        return self._op.expect(self.call(extra), self._target).outputs

    def places(self, stride: int) -> tuple[int, int, int]:
        """The ``extra`` of the first twin, the step to the next, and the steps to the long one."""
        step = 2 * self._how.period * stride
        return self._how.extra % step + 2 * step, step, max(self._far // step - 2, 3)

    @cached_property
    def _far(self) -> int:
        """The ``extra`` of the long twin."""
        plane = len(self._how.sizes) > 1 or self.elements(_FAR) > _FAR**2 // 2
        return math.isqrt(_FAR) if plane else _FAR

    @cached_property
    def _growing(self) -> list[tuple[Expected, ...]]:
        """The results of three short twins, which show how their shapes grow."""
        twins = [self._outputs(2 * self._how.period * n) for n in (0, 1, 2)]
        if len(set(map(len, twins))) > 1:
            raise Irregular  # it is the number of results that grows
        return twins

    def _tensors(self, extra: int) -> tuple[list[tuple[int, int]], list[tuple[int, int]]]:
        """The elements of each operand and of each result at a size, with the bytes of one."""
        how, steps = replace(self._how, extra=extra), extra / (2 * self._how.period)
        operands = [Recipe(x, how.runs(n, x.shape)) for n, x in self._case.operands.items()]
        results = []
        for each in zip(*self._growing, strict=False):
            axes = zip(*(x.shape for x in each), strict=False)
            size = math.prod(size_on_curve(axis, steps) for axis in axes)
            results.append((size, each[0].dtype.itemsize))
        return [(x.size, portable(x.small).itemsize) for x in operands], results

    def bytes_at(self, extra: int) -> tuple[int, int]:
        """The bytes of all operands and of all results at a size."""
        operands, results = (sum(n * each for n, each in side) for side in self._tensors(extra))
        return operands, results

    def elements(self, extra: int) -> int:
        """The size of the largest operand or result."""
        operands, results = self._tensors(extra)
        return max(size for size, _ in (*operands, *results))

    @property
    def gathers(self) -> bool:
        """Whether the results do not grow with the size, and yet change."""
        first, _, last = self._growing
        fixed = [x.shape for x in first] == [x.shape for x in last]
        pairs = zip(first, last, strict=True)
        return fixed and not all(np.array_equal(x.value, y.value) for x, y in pairs)

    @cached_property
    def _peaks(self) -> list[_Peak]:
        """Those of a twin of half the long one's ``extra``, and of the long one."""
        peaks, sizes, tracing = [], (self._far // 2, self._far), tracemalloc.is_tracing()
        for call in (in_full(self._case, extra) for extra in sizes):
            tracemalloc.start()
            tracemalloc.reset_peak()
            before = tracemalloc.get_traced_memory()[0]
            try:
                self._op.expect(call, self._target)
                peaks.append(tracemalloc.get_traced_memory()[1] - before)
            finally:
                if not tracing:
                    tracemalloc.stop()
        return list(map(_Peak, map(self.elements, sizes), peaks))

    @property
    def quadratic(self) -> bool:
        """Whether the reference takes memory with the square of the size, as for a DFT's matrix."""
        short, long = self._peaks
        return long.memory > max(1.5 * short.memory * long.elements / short.elements, 2**20)

    @property
    def memory(self) -> int:
        """The bytes that the reference is likely to take at full size, with its operands."""
        short, long = self._peaks
        each = max(long.memory - short.memory, 0) / max(long.elements - short.elements, 1)
        return round((each + _SPARE_BYTES) * self.elements(self._how.extra))

    def too_long(self, extra: int) -> bool:
        """Whether the reference is too dear at a size, or a property needs too many results."""
        results = sum(size for size, _ in self._tensors(extra)[1])
        tested = self._op.expect(self.call(0), self._target).checker is not None
        return self.elements(extra) > self.most or (tested and results > 2 * _MOST_WHOLE)

    def looseness(self, extra: int) -> float:
        """What `looseness_of` is likely to be at a size, if it grows with that as in the twins."""
        first, step, steps = self.places(1)
        near, far = (first + step * n for n in (steps, 2 * steps))
        less, more = (looseness_of(self._outputs(n)) for n in (near, far))
        sizes = [self.elements(n) for n in (near, far, extra)]
        return more + max(more - less, 0) * (sizes[2] - sizes[1]) / max(sizes[1] - sizes[0], 1)

    @cached_property
    def _trends(self) -> _Trends | None:
        """The trends at the least stride at which all results grow evenly, if there is one."""
        for stride in _STRIDES:
            first, step, steps = self.places(stride)
            if self._op.expect(self.call(first), self._target).checker:
                break
            if self._how.extra <= first + step * steps:
                break
            with suppress(Irregular):
                pairs = _paired([self._outputs(first + step * n) for n in (0, 1)])
                return _Trends(first, step, steps, [Trend.of(*pair) for pair in pairs])
        return None

    def _bear_out(self, trends: _Trends, counts: Iterable[int]) -> bool:
        """Whether the twins after these numbers of steps are as the first two foretell."""
        for count in counts:
            twin = in_full(self._case, trends.first + trends.step * count)
            outputs = self._op.expect(twin, self._target).outputs
            foretold = map(Trend.foretells, trends.results, outputs, repeat(count))
            if len(outputs) != len(trends.results) or not all(foretold):
                return False
        return True

    @property
    def needs_computing(self) -> bool:
        """Whether the expectation still takes a run of the reference at full size."""
        return not self.extrapolated and "computed" not in vars(self)

    @cached_property
    def extrapolated(self) -> Expectation | None:
        """The expectation of the large call, if the twins determine it."""
        if self._trends is None:
            return None
        first, step, steps, trends = self._trends
        if self._op.spec.file.terms and any(_holds_only_while_short(x.like) for x in trends):
            return None
        with suppress(Irregular):
            outputs = [each.folded((self._how.extra - first) // step) for each in trends]
            if self._bear_out(self._trends, [steps]):
                return _of_folded(self._op.expect(self.call(first), self._target), outputs)
        return None

    def refuted(self) -> bool:
        """Hold an extrapolation to many more twins, and give it up if one differs.

        Three twins can agree by chance, as where a few pixels are picked from a growing image.
        """
        if self.extrapolated is None or self._trends is None or self._confirmed:
            return False
        first, step, steps, _ = self._trends
        counts = range(steps if self.quadratic else (self._how.extra - first) // step)
        last = bisect_left(counts, _MOST_WHOLE, key=lambda n: self.elements(first + step * n))
        spread = np.geomspace(2, max(last, 8), _CONFIRMING // 4).astype(int).tolist()
        tried = sorted({*range(2, min(last, _CONFIRMING)), *spread})
        self._confirmed = self._bear_out(self._trends, tried)
        if not self._confirmed:
            self.extrapolated = None
        return not self._confirmed

    @cached_property
    def computed(self) -> Expectation:
        """The expectation of the large call, from the reference at its full size."""
        elements = self.elements(self._how.extra)
        if elements > max(self.most, _MOST_EVER) or (self._how.extra > _FAR and self.quadratic):
            raise Undecidable(f"the reference cannot be run on {elements:,} elements")
        whole = self._op.expect(in_full(self._case), self._target)
        if checker := whole.checker:
            recipes = {
                n: Recipe(portable(x), runs) for n, (x, runs) in recipes_of(self._case).items()
            }
            given = shifted(self._case).arguments_with(recipes)
            unmade = Unmade(
                {n: given.get(n, x) if n in recipes else x for n, x in checker.arguments.items()}
            )
            whole = replace(whole, checker=replace(checker, arguments=unmade))
        return _of_folded(whole, [self._cut_down(each, whole) for each in whole.outputs])

    def _cut_down(self, output: Expected, whole: Expectation) -> Folded:
        """A result as it is, if it is small; or else folded if it repeats; or else its windows."""
        shape, runs = output.shape, Runs()
        if math.prod(shape) > _MOST_WHOLE and not whole.checker:
            long = [axis for axis, n in enumerate(shape) if n > math.isqrt(_MOST_WHOLE) // 4]
            period = self._how.period * _STRIDES[-1]
            for axis in long:
                own = folding.runs_along(output, axis, period)
                short = folding.folded_shape(shape, own)[axis] <= 16 * period
                runs += own if short else folding.windows_along(axis, shape[axis])
        parts = [folding.first_repeats(x, runs) for x in folding.parts_of(output)]
        return folding.folded(output, parts, shape, runs)


def twins_of(op: Op, case: Case, target: Target) -> Twins:
    """The twins of a case, which all targets share that expect the same of it."""
    own = target if op.spec.differences.get(target.dialect) else STANDARD
    if (key := (Twins, stretch_of(case).extra, own)) not in case.memo:
        case.memo[key] = Twins(op, case, own)
    twins: Twins = case.memo[key]
    return twins


def forget_twins(case: Case) -> None:
    """Let go of a case's twins, but not of what they have told. A unit holds all its cases."""
    for key in [key for key in case.memo if isinstance(key, tuple) and key[0] == "twin"]:
        del case.memo[key]


def looseness_of(outputs: Sequence[Expected]) -> float:
    """The error that the usual element of any result may have, as a share of the largest."""
    return max((_looseness(each.answer) for each in outputs), default=0.0)


def _looseness(answer: Answer) -> float:
    if answer.error is None or not answer.value.size:
        return 0.0
    errors = np.nan_to_num(np.asarray(answer.error, np.float64), nan=0.0)
    return float(np.median(errors) / (finite_size(answer.value).max() or 1))


def _of_folded(like: Expectation, outputs: Sequence[Folded]) -> Expectation:
    """The expectation of folded outputs. It is in doubt if their bounds are too loose."""

    def flushing(strict: Expectation, _: Sequence[Array]) -> list[Expectation]:
        return [replace(strict, outputs=tuple(x.allowing_flushes(()) for x in strict.outputs))]

    loose = not like.checker and looseness_of(outputs) > LOOSEST
    doubt = "at this size, the error bound accepts nearly anything" if loose else like.doubt
    looser = None if like.checker else flushing
    return Expectation(tuple(outputs), like.checker, like.differences, looser, doubt)


def _paired(twins: Sequence[tuple[Expected, ...]]) -> list[tuple[Expected, ...]]:
    """Each result in all the twins."""
    forms = {tuple((x.dtype, len(x.shape), len(x.answer.also)) for x in each) for each in twins}
    if len(forms) > 1:
        raise Irregular
    return list(zip(*twins, strict=True))


def _holds_only_while_short(output: Expected) -> bool:
    """Whether it is a sum that is exact, or fits its integers, in any order of this many terms."""
    if output.answer.error is not None:
        return not np.all(output.answer.error)
    narrow = output.dtype.kind in "iu" and output.dtype.itemsize < 8
    return narrow and output.answer.undefined is not None
