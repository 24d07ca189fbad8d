"""A case: the arguments of one call of an op."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import Enum, StrEnum, auto
from functools import cached_property
from typing import Any

import numpy as np

from opconform_reference.answer import Array


class Presentation(StrEnum):
    """How an operand reaches the framework. A backend feeds what it cannot present."""

    FED = "fed"
    CONSTANT = "constant"
    TRANSPOSED = "transposed"
    STEPPED = "stepped"


# The tags by which triggers, and the tasks that take them, name the presentations.
PRESENTATION_TAGS = {
    Presentation.CONSTANT: "constant",
    Presentation.TRANSPOSED: "strided",
    Presentation.STEPPED: "strided",
}
UNKNOWN_RANK, UNKNOWN_DIM = "unknown-rank", "unknown-dim"


class Role(Enum):
    """What a recorded choice decides, which says how to simplify it."""

    SHAPE = auto()
    SIZE = auto()
    NUMBER = auto()
    OPTION = auto()


@dataclass(frozen=True, slots=True)
class Choice:
    """One decision of the generator. ``tag`` is set for an enum or flag away from its default."""

    role: Role
    values: tuple[int, ...]
    simplest: int = 0
    tag: str | None = None


@dataclass(frozen=True)
class Invalid:
    """The arguments that break one of the spec's rules, to be given in place of the valid ones."""

    rule: str
    changes: Mapping[str, Any]


@dataclass(frozen=True)
class Case:
    """Valid arguments, and the way in which to give them.

    Attributes:
        dtype: The first operand's.
        choices: Empty unless the generator drew the case.
        hidden: For some fed operands, the axes whose sizes are not declared, or None for the rank.
        invalid: A second call to make if the valid one passes, which must then be rejected.
    """

    dtype: str
    arguments: Mapping[str, Any]
    presentations: Mapping[str, Presentation] = field(default_factory=dict)
    choices: Mapping[str, Choice] = field(default_factory=dict)
    hidden: Mapping[str, tuple[int, ...] | None] = field(default_factory=dict)
    invalid: Invalid | None = None

    @cached_property
    def operands(self) -> dict[str, Array]:
        """Every tensor among the arguments, by its ``operand_name``."""
        found: dict[str, Array] = {}
        for name, value in self.arguments.items():
            if isinstance(value, np.ndarray):
                found[name] = value
            elif is_tensor_list(value):
                found.update((operand_name(name, i), item) for i, item in enumerate(value))
        return found

    @property
    def fed(self) -> dict[str, Array]:
        constant = Presentation.CONSTANT
        if constant not in self.presentations.values():
            return self.operands
        return {n: x for n, x in self.operands.items() if self.presentations.get(n) != constant}

    def put(
        self,
        presentations: Mapping[str, Presentation],
        hidden: Mapping[str, tuple[int, ...] | None] | None = None,
        invalid: Invalid | None = None,
    ) -> "Case":
        """The same arguments, given in another way."""
        case = Case(self.dtype, self.arguments, presentations, self.choices, hidden or {}, invalid)
        vars(case)["operands"] = self.operands  # the cached property, which is the same
        return case

    def broken(self) -> "Case":
        """The invalid call. If the valid one hides anything, it hides as much of every operand."""
        assert self.invalid is not None
        case = Case(self.dtype, {**self.arguments, **self.invalid.changes}, self.presentations)
        if not self.hidden:
            return case
        case = replace(case, hidden=dict.fromkeys(case.fed))
        return case if None in self.hidden.values() else case.with_known_ranks()

    def with_known_ranks(self) -> "Case":
        """Where a rank is hidden, every axis is hidden instead."""
        hidden = {
            name: tuple(range(self.operands[name].ndim)) if axes is None else axes
            for name, axes in self.hidden.items()
        }
        return self.put(self.presentations, {n: x for n, x in hidden.items() if x}, self.invalid)

    @property
    def size(self) -> int:
        return sum(operand.size + operand.ndim for operand in self.operands.values())

    def arguments_with(self, operands: Mapping[str, Any]) -> dict[str, Any]:
        """The arguments, with every tensor replaced by its namesake in ``operands``."""
        return {
            name: [operands[operand_name(name, i)] for i in range(len(value))]
            if is_tensor_list(value)
            else operands.get(name, value)
            for name, value in self.arguments.items()
        }


def operand_name(argument: str, position: int | None) -> str:
    return argument if position is None else f"{argument}_{position}"


def is_tensor_list(value: object) -> bool:
    return isinstance(value, list) and bool(value) and isinstance(value[0], np.ndarray)
