"""A case: the arguments of one call of an op."""

from collections.abc import Mapping
from dataclasses import dataclass, field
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
class Case:
    """``dtype`` is the first operand's. ``choices`` is empty unless the generator drew the case."""

    dtype: str
    arguments: Mapping[str, Any]
    presentations: Mapping[str, Presentation] = field(default_factory=dict)
    choices: Mapping[str, Choice] = field(default_factory=dict)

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
