"""Operands that are not contiguous in memory: with their axes reversed, or with gaps."""

from typing import Self

from opconform.model.case import Case
from opconform.model.presentation import DrawContext, OperandPresentation
from opconform.worker.protocol import Tensor


class Strided(OperandPresentation):
    """The operands that are ``transposed`` or ``stepped`` in memory, or whose rows are ``padded``.

    Only a user's own kernel gets the last.
    """

    tag, variants = "strided", ("transposed", "stepped", "padded")
    draw_order, tag_order = 1, 3

    @classmethod
    def draw(cls, case: Case, context: DrawContext) -> Self | None:
        if context.turn != cls.tag:
            return None
        # Transposing changes nothing unless two axes are longer than 1.
        planes = [n for n, x in case.operands.items() if x.size > max(x.shape, default=1)]
        if planes and context.random.chance(0.65):
            return cls.on(context.random.some_of(planes), "transposed")
        return cls.on(context.random.some_of(list(case.operands)), "stepped")

    def mark(self, name: str, tensor: Tensor) -> Tensor:
        return (
            tensor._replace(presentation=self.operands[name]) if name in self.operands else tensor
        )
