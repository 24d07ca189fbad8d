"""A derivative of a call, which the framework is asked for in place of the call's result."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Self

from opconform.model.case import Case
from opconform.model.presentation import FormPresentation, Rule
from opconform.model.vocabulary import CheckName, Form

# Where a second derivative has its forward mode. With neither, it is reverse mode twice.
FORWARD_INSIDE, FORWARD_OUTSIDE = "forward-inside", "forward-outside"
TOGETHER = "moved-together"
WEIGHTS = ONES, SINGLE, DENSE = "ones", "single", "dense"


@dataclass(frozen=True)
class Derivative(FormPresentation):
    """The derivative by some arguments, which are the ``operands``.

    Attributes:
        weights: The pattern of the tangents and the cotangents.
        nesting: Where a second derivative has its forward mode.
        together: Whether it is taken by one number that is added to all those operands. At a tie,
            that shows whether the shares of the tied elements add up.
    """

    check = CheckName.GRADIENTS

    weights: str = DENSE
    nesting: str = ""
    together: bool = False

    def __post_init__(self) -> None:
        nestings = ("", FORWARD_INSIDE, FORWARD_OUTSIDE) if self.form is Form.SECOND else ("",)
        if self.weights not in WEIGHTS or self.nesting not in nestings:
            raise ValueError(f"no {self.form} has {self.weights!r} and {self.nesting!r}")

    def tags(self) -> tuple[str, ...]:
        together = TOGETHER if self.together else ""
        return tuple(filter(None, (self.form.value, self.nesting, together)))

    def without(self, tag: str, case: Case) -> Self | None:
        if tag == self.form:
            return self
        return replace(self, together=False) if tag == TOGETHER else replace(self, nesting="")

    def simpler(self) -> Iterator[Self | None]:
        return (replace(self, weights=each) for each in WEIGHTS[: WEIGHTS.index(self.weights)])

    def refitted(self, case: Case, rules: Mapping[str, Rule]) -> Self | None:
        names = tuple(name for name in self.operands if case.arguments.get(name) is not None)
        return replace(self, operands=names) if names else None

    def in_words(self) -> Iterator[str]:
        details = "".join(f", {tag}" for tag in self.tags()[1:])
        yield f"{self.form} by {' and '.join(self.operands)}{details}, weights {self.weights}"
