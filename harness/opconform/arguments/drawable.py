"""Searches a spec's ``draw`` section for a way to give arguments of the form of a user's.

That section mixes the op's rules with the generator's taste. The rules are the *form* of what it
draws: which arguments go together, their ranks, lengths, shared sizes, dtypes, words and least
values. How large a number is, is taste. So the arguments are accepted if some way through the
entries that only help to draw gives their form, and the ways are searched depth first.
"""

from collections.abc import Hashable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from opconform.arguments.likeness import Unlike, matched, spelled
from opconform.arguments.unknowns import ANYTHING, Key, Unknown
from opconform.errors import SpecError, unknown
from opconform.spec import draws
from opconform.spec.expression import Expression, free_names, scope_of
from opconform.spec.spec import Spec, caps_work
from opconform_reference.precision import DType

# The progress of one check that passes. It outweighs any `Unlike.closeness` of one that fails.
_STEP = 3


@dataclass
class Contradiction(Exception):
    """A way in which arguments break a spec, found after ``progress`` checks had passed."""

    problem: str
    progress: int = 0


@dataclass
class _Fork(Exception):
    """A branch point of the search, which goes on only once one of the options is chosen."""

    key: Hashable
    options: Sequence[Any]


def drawable(spec: Spec, arguments: Mapping[str, Any], dtype: DType) -> dict[str, Any]:
    """The arguments in the types that are drawn, with all forms. Raises `Contradiction`."""
    furthest, pending = Contradiction("", -1), [dict[Hashable, Any]()]
    while pending:
        way = _Way(spec, dtype, dict(arguments), pending.pop())
        try:
            return way.followed()
        except _Fork as fork:
            pending += (way.chosen | {fork.key: option} for option in reversed(fork.options))
        except Contradiction as found:
            furthest = max(furthest, found, key=lambda each: each.progress)
    raise furthest


@dataclass
class _Way:
    """One way through the draw, as far as ``chosen`` lays it down."""

    spec: Spec
    dtype: DType
    arguments: dict[str, Any]
    chosen: dict[Hashable, Any]
    _numbers: dict[Key, Any] = field(default_factory=dict)
    _progress: int = 0
    _checking: str = ""

    def followed(self) -> dict[str, Any]:
        """The arguments at its end. Raises `_Fork` at an open choice, or `Contradiction`."""
        # A later argument can settle a number on which an earlier one depends, hence two rounds.
        for name in [name for name in self.spec.arguments if name in self.arguments] * 2:
            self._checking = name
            try:
                self.arguments[name] = self._checked(name, self.arguments[name])
            except Unlike as unlike:
                raise self._contradiction(f"{name} {unlike}", unlike.closeness) from None
            self._progress += _STEP
        rules = [each for each in self.spec.file.require if not caps_work(each)]
        for rule in (*rules, *self.spec.file.domain):
            if (holds := self._evaluated(rule)) is not ANYTHING and not holds:
                raise self._contradiction(f"they must satisfy `{rule}`")
            self._progress += _STEP
        found = {name: self._value(name) for name in self.spec.arguments}
        return {n: None if x is ANYTHING or isinstance(x, Unknown) else x for n, x in found.items()}

    def _contradiction(self, problem: str, closeness: int = 2) -> Contradiction:
        return Contradiction(problem, self._progress + closeness)

    def _choose(self, key: Hashable, options: Sequence[Any]) -> Any:
        if key not in self.chosen:
            raise _Fork(key, options)
        return self.chosen[key]

    def _evaluated(self, expression: Expression, position: int | None = None) -> Any:
        names = [name for name in free_names(expression.tree) if name in self.spec.file.draw]
        scope = {name: self._value(name) for name in names}
        if any(value is ANYTHING for value in scope.values()):
            return ANYTHING
        try:
            return expression(scope_of({**scope, "i": position, draws.CASE_DTYPE: self.dtype}))
        except SpecError:
            return ANYTHING

    def _applies(self, name: str, entry: draws.Entry) -> bool:
        """Whether an entry's ``when`` holds. If the arguments do not say, both ways are tried."""
        holds = ANYTHING if (name, "when") in self.chosen else True
        if entry.when and holds is True:
            holds = self._evaluated(entry.when)
        if holds is ANYTHING or isinstance(holds, Unknown):
            holds = self._choose((name, "when"), (True, False))
        return bool(holds)

    def _checked(self, name: str, value: Any) -> Any:
        """The value, with its numbers of the type that the bindings expect."""
        entry = self.spec.file.draw[name]
        if not self._applies(name, entry):
            wanted = self._evaluated(entry.otherwise) if entry.otherwise else None
            return matched(wanted, value, self._numbers, exactly=True)
        if value is None and entry.optional:
            return None
        match entry:
            case draws.TensorDraw() if value is not None:
                self._check_tensors(entry, value)
                return value
            case draws.TensorDraw():
                raise Unlike("must be given too", 0)
            case draws.Options():
                return _among(name, entry.options, value)
            case draws.AxesDraw(repeat=False) if isinstance(value, list):
                self.chosen.setdefault((name, "length"), max(len(value), entry.count[0]))
            case draws.IntsDraw() | draws.SizesDraw() if isinstance(value, list):
                self._same_size("length", self._evaluated(entry.length), len(value))
            case draws.LetDraw() if not any(map(self._only_helps, free_names(entry.let.tree))):
                return matched(self._evaluated(entry.let), value, self._numbers, exactly=True)
        return matched(self._drawn(name, entry), value, self._numbers, exactly=False)

    def _only_helps(self, name: str) -> bool:
        """Whether a name is that of an entry which is no argument."""
        return name in self.spec.file.draw and name not in self.spec.arguments

    def _same_size(self, what: str, wanted: Any, given: Any) -> None:
        try:
            matched(wanted, given, self._numbers, exactly=True)
        except Unlike as unlike:
            problem = f"has the {what} {spelled(given)}, and must have {spelled(wanted)}"
            raise Unlike(problem, max(unlike.closeness, 1)) from None

    def _check_tensors(self, entry: draws.TensorDraw, value: Any) -> None:
        if entry.count:
            self._same_size("length", self._evaluated(entry.count), len(value))
        for position, x in enumerate(value if entry.count else [value]):
            if entry.shape:
                self._same_size("shape", self._evaluated(entry.shape, position), x.shape)
            elif x.ndim < entry.rank[0]:
                raise Unlike(f"has the rank {x.ndim}, and must have at least {entry.rank[0]}")
            source = entry.tensor[0]
            if self._only_helps(source):
                wanted = self._value(source)
                if isinstance(wanted, np.dtype) and wanted != x.dtype:
                    raise Unlike(f"is {x.dtype}, and must be {wanted}")

    def _value(self, name: str) -> Any:
        if name in self.arguments:
            return self.arguments[name]
        entry = self.spec.file.draw[name]
        if not self._applies(name, entry):
            value = self._evaluated(entry.otherwise) if entry.otherwise else None
            if value is not ANYTHING:
                return value
        elif entry.form and entry.when and not isinstance(entry, draws.Options | draws.LetDraw):
            return None  # a spelling that needs numbers of its own is one that a user asks for
        if entry.optional and self._choose((name, "absent"), (False, True)):
            return None
        return self._drawn(name, entry)

    def _drawn(self, name: str, entry: draws.Entry) -> Any:
        """What the entry gives, with an `Unknown` for each number that is not settled."""
        match entry:
            case draws.LetDraw():
                return self._evaluated(entry.let)
            case draws.Options():
                return self._choose(name, list(dict.fromkeys(entry.options)))
            case draws.IntDraw() if turns := _turns(self.spec, name, entry):
                return self._choose(name, turns)
            case draws.IntDraw() | draws.SizeDraw() | draws.AxisDraw():
                return self._number((name, None), entry)
            case draws.IntsDraw() | draws.SizesDraw():
                length = self._evaluated(entry.length)
                if isinstance(length, Unknown) and length.key:
                    self._numbers[length.key] = self._length(length.key, 0)
                    length = self._evaluated(entry.length)
                if not isinstance(length, int):
                    return ANYTHING
                return [self._number((name, i), entry) for i in range(length)]
            case draws.ShapeDraw():
                rank = self._length((name, "length"), entry.shape[0])
                return tuple(self._number((name, i), entry) for i in range(rank))
            case draws.AxesDraw():
                count = self._length((name, "length"), entry.count[0])
                return [self._number((name, i), entry) for i in range(count)]
        return ANYTHING

    def _length(self, key: Hashable, least: int) -> int:
        return int(self._choose(key, range(least, draws.MAX_RANK + 1)))

    def _number(self, key: Key, entry: draws.Entry) -> Any:
        """The number that the arguments have settled, held to its entry; or else an `Unknown`."""
        if key not in self._numbers:
            return Unknown(int, key)
        number, (name, position) = self._numbers[key], key
        part = name if name == self._checking else f"the {name!r} of {self._checking}"
        if isinstance(entry, draws.AxisDraw | draws.AxesDraw):
            of = self._value(entry.axis if isinstance(entry, draws.AxisDraw) else entry.axes)
            rank = len(getattr(of, "shape", of))
            if not -rank <= number < rank:
                raise self._contradiction(f"{self._checking} names no axis of a rank of {rank}")
        elif isinstance(entry, draws.SizeDraw | draws.SizesDraw | draws.IntDraw | draws.IntsDraw):
            low = entry.bounds[0]
            # A range of plain integers that starts below zero, or at a formula, starts by taste.
            least = (
                self._evaluated(low, position) if isinstance(entry, draws.Sizes) else low.constant
            )
            if isinstance(least, int) and number < least:
                raise self._contradiction(f"{part} must be at least {least}, not {number}")
            if number == getattr(entry, "excluded", None):
                raise self._contradiction(f"{part} must not be {number}")
        return number


def _turns(spec: Spec, name: str, entry: draws.IntDraw) -> range:
    """The values of an integer that only decides which options may come together, if it is one."""
    low, high = (end.constant for end in entry.bounds)
    if name in spec.arguments or low is None or high is None or high - low > draws.MAX_RANK:
        return range(0)
    stated = (pair for each in spec.file.draw.values() for pair in each.expressions())
    uses = {key for key, expression in stated if name in free_names(expression.tree)}
    return range(low, high + 1) if uses == {"when"} else range(0)


def _with_any_number(options: Sequence[Any]) -> list[Any]:
    """The options of a choice, with any number allowed where it lists some as samples."""
    kinds = {type(each) for each in options} & {int, float}
    number = Unknown(next(iter(kinds)) if len(kinds) == 1 else None)
    return [number if type(each) in kinds else each for each in options]


def _among(name: str, options: Sequence[Any], value: Any) -> Any:
    for option in (*options, *_with_any_number(options)):
        with suppress(Unlike):
            return matched(option, value, {}, exactly=True)
    if isinstance(value, str) and any(isinstance(each, str) for each in options):
        raise Unlike(f"is an {unknown(name, value, map(spelled, options))}")
    allowed = " or ".join(dict.fromkeys(map(spelled, _with_any_number(options))))
    raise Unlike("must be given too" if value is None else f"must be {allowed}", 1)
