"""Makes a failing case smaller, by a predicate. Its ops, kind, trigger and symptom stay the same.

The subject proposes simpler structure, and then presentations and values are simplified here.
Every candidate is valid, since only the subject makes cases.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice

import numpy as np

from opconform.model.case import Case
from opconform.model.dtypes import DTYPES
from opconform.model.tensors import LONGEST_TILE, period_of
from opconform.model.vocabulary import Kind
from opconform.oracle.acceptance import comparable
from opconform.oracle.expected import from_comparable
from opconform.oracle.verdict import Verdict
from opconform.reduce.failure import Failure, Predicate
from opconform.reduce.tags import tags_of, without
from opconform.subjects.subject import Subject
from opconform_reference.answer import Array

# The budget counts evaluations, not time, so that every machine shrinks to the same case.
_COST_OF_FAILING: dict[Kind | None, int] = {Kind.CRASH: 6, Kind.TIMEOUT: 100}
_MOST_BORROWED = 2
_MOST_UNTILED, _TILES = 128, (1, 2, 3, 7, 13)


def shrink(
    subject: Subject,
    failure: Failure,
    fails: Predicate,
    budget: int,
    shrunk: Sequence[Failure] = (),
) -> Failure:
    """The smallest failure that ``budget`` evaluations of the predicate find.

    One defect often shows in many dtypes, so the cases that were ``shrunk`` before are tried first.
    """
    shrinker = _Shrinker(subject, failure, fails, budget)
    alike = [
        each.case
        for each in shrunk
        if each.trigger == failure.trigger and each.verdict.fails_like(failure.verdict)
    ]
    return shrinker.borrow(alike[::-1][:_MOST_BORROWED]) or shrinker.run()


def in_dtype(subject: Subject, case: Case, dtype: str) -> Case | None:
    """The nearest valid case with the same values in another dtype."""
    old, new = DTYPES[case.dtype], DTYPES[dtype]
    operands = {
        name: (x if new.kind == "c" else x.real).astype(new) if x.dtype == old else x
        for name, x in case.operands.items()
    }
    return subject.with_values(replace(case, dtype=dtype), operands)


class _Shrinker:
    """The search for a smaller failure: the best one so far, and the budget that is left."""

    def __init__(self, subject: Subject, failure: Failure, fails: Predicate, budget: int) -> None:
        self._subject, self._best, self._fails, self._budget = subject, failure, fails, budget
        self._seen = {_identity(failure.case)}
        self._budget_for_tiles = min(budget, 4 * len(_TILES))

    @property
    def _case(self) -> Case:
        return self._best.case

    def borrow(self, cases: Sequence[Case]) -> Failure | None:
        """The failure of the first case that, in our dtype, is no larger and fails alike."""
        for case in cases:
            candidate = in_dtype(self._subject, case, self._case.dtype)
            if candidate and candidate.size <= self._case.size and self._accept(candidate):
                return self._best
        return None

    def run(self) -> Failure:
        while self._each_part(self._subject.simpler):
            pass
        self._each_part(_less_presented)
        free = self._subject.free_operands(self._case)
        tiled = [name for name, x in free.items() if x.size > _MOST_UNTILED and self._tile(name)]
        for simplify in (np.ones_like, np.rint, _two_digits):
            for name, array in self._subject.free_operands(self._case).items():
                if name not in tiled:
                    self._simplify_values(name, simplify, 0, comparable(array).size)
        if self._best.verdict.kind is not Kind.TIMEOUT and not self._best.verdict.unsteady:
            self._subject.shorten(self._case, self._fails_alike)
        return self._best

    def _fails_alike(self, candidate: Case) -> bool:
        verdict = self._fails(candidate)
        if alike := verdict.fails_like(self._best.verdict) and not verdict.unsteady:
            trigger = tags_of(self._subject, candidate)  # which may name the size
            self._best = replace(self._best, case=candidate, verdict=verdict, trigger=trigger)
        return alike

    def _tile(self, name: str) -> bool:
        """Make a large operand repeat a few values, which a reproducer can spell out.

        That matters more than any other step, so it has a budget of its own.
        """
        array, left = self._case.operands[name], self._budget
        if period_of(array) == 1 or self._best.verdict.kind is Kind.TIMEOUT:
            return True
        flat, self._budget = array.ravel(), self._budget_for_tiles
        largest = flat[[np.argmax(np.abs(comparable(flat)).reshape(flat.size, -1).max(1))]]
        tiles = (np.ones_like(largest), *(flat[:n] for n in _TILES), largest, flat[-LONGEST_TILE:])
        candidates = (
            self._subject.with_values(self._case, self._case.operands | {name: values})
            for values in (np.resize(tile, array.shape) for tile in tiles)
        )
        done = any(map(self._accept, candidates))
        self._budget = left
        return done

    def _each_part(self, simpler: Callable[[Case], Iterator[Iterable[Case]]]) -> bool:
        """Simplify each part in turn, as far as it goes. Returns whether any became simpler."""
        before, done = self._best, 0
        while self._budget > 0:
            if (part := next(islice(simpler(self._case), done, None), None)) is None:
                break
            if not any(map(self._accept, part)):
                done += 1
        return self._best is not before

    def _simplify_values(
        self, name: str, simplify: Callable[[Array], Array], start: int, stop: int
    ) -> None:
        """Simplify a run of elements at once if the failure survives that, and else its halves."""
        array = self._case.operands[name]
        parts = comparable(array).copy()
        run = parts.reshape(-1)[start:stop]
        if self._budget <= 0 or (array.dtype.kind in "iu" and simplify is not np.ones_like):
            return
        run[:] = simplify(run)
        changed = from_comparable(parts, array.dtype)
        if changed.tobytes() == array.tobytes():
            return
        candidate = self._subject.with_values(self._case, self._case.operands | {name: changed})
        if not self._accept(candidate) and stop - start > max(parts.size // 64, 1):
            middle = (start + stop) // 2
            self._simplify_values(name, simplify, start, middle)
            self._simplify_values(name, simplify, middle, stop)

    def _accept(self, candidate: Case | None) -> bool:
        best = self._best
        if candidate is None or self._budget <= 0 or (key := _identity(candidate)) in self._seen:
            return False
        self._seen.add(key)
        same_ops = self._subject.label(candidate) == self._subject.label(best.case)
        if not same_ops or tags_of(self._subject, candidate) != best.trigger:
            return False
        verdict = self._evaluate(candidate)
        less_steady = verdict.unsteady and not best.verdict.unsteady
        if less_steady or not verdict.fails_like(best.verdict):
            return False
        # A smaller case can fail for another reason, which needs less of the trigger.
        rest = filter(None, (without(self._subject, candidate, tag) for tag in best.trigger))
        if any(self._evaluate(case).fails_like(verdict) for case in rest):
            return False
        self._best = replace(best, case=candidate, verdict=verdict)
        return True

    def _evaluate(self, case: Case) -> Verdict:
        verdict = self._fails(case)
        self._budget -= _COST_OF_FAILING.get(verdict.kind, 1) * self._subject.cost(case)
        return verdict


def _less_presented(case: Case) -> Iterator[Iterable[Case]]:
    return (map(partial(each.set, case), each.simpler()) for each in case.presentations)


def _identity(case: Case) -> int:
    tensors = {name: (array.shape, hash(array.tobytes())) for name, array in case.operands.items()}
    presentations = [words for each in case.presentations for words in each.in_words()]
    return hash(repr((case.arguments_with(tensors), presentations)))


def _two_digits(values: Array) -> Array:
    if values.size > 64:
        return values
    return np.array([float(f"{value:.1e}") for value in values])
