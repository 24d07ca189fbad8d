"""A graph: steps that each call one op of the catalogue on named values."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from opconform.model.vocabulary import THEN
from opconform.subjects.graph.signature import Signature

# The first letter of a value's name says what it is. Shrinking leaves a motif's own numbers alone.
INPUT, WEIGHT, NUMBER, RESULT = "x", "w", "c", "t"


@dataclass(frozen=True)
class Step:
    """One call. ``operands`` names a value for each tensor parameter, or several for a list."""

    results: tuple[str, ...]
    op: Signature
    operands: Mapping[str, tuple[str, ...]]
    options: Mapping[str, Any]

    @property
    def reads(self) -> list[str]:
        return [name for names in self.operands.values() for name in names]

    def reading(self, names: list[str]) -> "Step":
        """The same call on other values, which are given in the order of `reads`."""
        rest = iter(names)
        operands = {key: tuple(next(rest) for _ in old) for key, old in self.operands.items()}
        return replace(self, operands=operands)

    def arguments(self, values: Mapping[str, Any]) -> dict[str, Any]:
        """The options, and the operands that are among ``values``."""
        given = dict(self.options)
        for parameter, names in self.operands.items():
            if found := [values[name] for name in names if name in values]:
                given[parameter] = found if parameter in self.op.lists else found[0]
        return given

    def __str__(self) -> str:
        words, positional = [], True
        for name in self.op.parameters:
            if name in self.operands:
                text = ", ".join(self.operands[name])
                text = f"[{text}]" if name in self.op.lists else text
                words.append(text if positional else f"{name}={text}")
                continue
            positional = False
            if name in self.options:
                words.append(f"{name}={_spelled(self.options[name])}")
        return f"{', '.join(self.results)} = {self.op.name}({', '.join(words)})"


@dataclass(frozen=True)
class Graph:
    """Steps in the order in which they run. A value that no step gives is a leaf."""

    steps: tuple[Step, ...]
    outputs: tuple[str, ...]

    @property
    def results(self) -> list[str]:
        return [name for step in self.steps for name in step.results]

    @property
    def leaves(self) -> list[str]:
        made = set(self.results)
        return list(dict.fromkeys(n for step in self.steps for n in step.reads if n not in made))

    @property
    def label(self) -> str:
        return THEN.join(step.op.name for step in self.steps)

    def uses(self) -> Iterator[tuple[Step, int, str]]:
        """Each operand: its step, its position in that step's `Step.reads`, and its name."""
        return ((step, *each) for step in self.steps for each in enumerate(step.reads))

    def with_steps(self, old: Step, *new: Step) -> "Graph":
        """The graph with others, or none, in place of one step."""
        steps = (each for step in self.steps for each in (new if step is old else [step]))
        return replace(self, steps=tuple(steps))

    def renamed(self, names: Mapping[str, str]) -> "Graph":
        def new(old: tuple[str, ...]) -> tuple[str, ...]:
            return tuple([names.get(each, each) for each in old])

        steps = (
            Step(new(s.results), s.op, {k: new(v) for k, v in s.operands.items()}, s.options)
            for s in self.steps
        )
        return Graph(tuple(steps), tuple(dict.fromkeys(new(self.outputs))))

    def live(self) -> "Graph":
        """The graph without the steps that no output needs."""
        needed, kept = set(self.outputs), []
        for step in reversed(self.steps):
            if not needed.isdisjoint(step.results):
                kept.append(step)
                needed.update(step.reads)
        return replace(self, steps=tuple(reversed(kept)))

    def __str__(self) -> str:
        return "\n".join([*map(str, self.steps), f"return {', '.join(self.outputs)}"])


def _spelled(value: Any) -> str:
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_spelled, value))}]"
    return str(value) if isinstance(value, np.dtype) else repr(value)
