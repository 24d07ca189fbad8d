"""A target: all that a subject or a presentation may know of the backend that a case is for."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any


@dataclass(frozen=True, eq=False)
class Target:
    """One task of one backend, once that has started.

    Attributes:
        facts: What conditions in a spec may ask, such as ``device`` and ``opset``.
        inference: The name of the inference, or empty if the task runs the case.
        takes: The tags of the presentations that its driver implements.
        most_embedded: The largest operand that it embeds as a constant.
    """

    dialect: str
    facts: Mapping[str, Any] = field(default_factory=dict)
    inference: str = ""
    takes: tuple[str, ...] = ()
    most_embedded: int = 0


@dataclass(frozen=True)
class Budget:
    """How much work a task can afford. It is counted, not timed, so as to be the same anywhere.

    Attributes:
        share: The part of a unit's cases that the task takes, and ``least`` their smallest number.
        shrinking: The evaluations that shrinking one finding may use.
        foreign: The part of its share that it takes of a motif for other optimisers.
        dear: Whether a case takes so long that it is seldom repeated, even if all are taken.
    """

    share: float = 1.0
    shrinking: int = 200
    least: int = 32
    foreign: float = 1.0
    dear: bool = False

    @property
    def quick(self) -> bool:
        """Whether it takes every case, and can afford to repeat them."""
        return self.share == 1 and not self.dear

    def for_a_slow_op(self) -> "Budget":
        """The far smaller budget of an op whose spec calls it slow in the task's dialect."""
        if self.share == 1:
            return Budget(0.016, 4, least=16, dear=self.dear)
        return replace(self, share=self.share / 20, shrinking=min(self.shrinking, 4), least=6)
