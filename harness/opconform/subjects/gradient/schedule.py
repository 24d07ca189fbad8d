"""Which shapes, values and derivative the cases of a dtype get, one after another."""

from typing import NamedTuple

from opconform.generate.strata import ShapeClass
from opconform.generate.values import PLAIN
from opconform.model.cycle import DtypeCycle
from opconform.model.vocabulary import Form, Reach
from opconform.subjects.gradient import points

# Half precision shows overflow and stalled sums; the finer dtypes show all else better.
DTYPE_WEIGHTS = {"float32": 4, "float64": 3}


class Slot(NamedTuple):
    """A class of cases.

    Attributes:
        values: The classes of values, which take turns.
        extreme: Whether they lie too far apart for a second difference.
        forms: Those that take turns in it, if not the usual ones.
    """

    shape: ShapeClass
    values: tuple[str, ...] = (PLAIN,)
    twist: points.Twist | None = None
    extreme: bool = False
    forms: tuple[Form, ...] = ()

    @property
    def long(self) -> bool:
        return self.shape.is_long

    @property
    def tied(self) -> bool:
        return (
            self.twist in (points.equal_operands, points.ordinary_mixture) or "ties" in self.values
        )

    @property
    def reach(self) -> Reach:
        if self.long:
            return Reach.LONG
        return Reach.SPECIAL if self.twist or self.values != (PLAIN,) else Reach.ORDINARY


_S = ShapeClass
_LONG = Slot(_S.THREADED, forms=(Form.VJP,))  # where it is the gradient that adds up many terms
# A slow mode takes only the first few, so those find the most. Their number is prime to the forms'.
_POINTWISE = (
    Slot(_S.VECTOR, twist=points.ordinary_mixture),
    Slot(_S.VECTOR, twist=points.extreme_mixture, extreme=True),
    Slot(_S.SMALL),
    Slot(_S.SMALL, twist=points.equal_operands),
    Slot(_S.VECTOR, ("moderate", "near-overflow")),
    Slot(_S.VECTOR, twist=points.far_scale, extreme=True),
    Slot(_S.SCALAR),
    Slot(_S.SMALL, ("zeros", "halves")),
    _LONG,
    Slot(_S.VECTOR, ("wide",), extreme=True),
    Slot(_S.EMPTY),
    Slot(_S.SMALL, ("ties", "equal")),
    Slot(_S.UNIT),
    Slot(_S.SMALL, twist=points.equal_operands),
    Slot(_S.VECTOR, twist=points.extreme_mixture, extreme=True),
)
_OTHER = (
    Slot(_S.SMALL),
    Slot(_S.SMALL, twist=points.zero_slice),
    Slot(_S.SMALL),
    Slot(_S.EMPTY, forms=(Form.VJP, Form.JVP, Form.VJP, Form.SECOND)),
    Slot(_S.SMALL, ("zeros",)),
    Slot(_S.SMALL, ("ties", "ties", "equal")),
    Slot(_S.SMALL, twist=points.far_scale, extreme=True),
    _LONG,
    Slot(_S.SMALL, twist=points.zero_slice, forms=(Form.VJP, Form.SECOND, Form.SECOND)),
    Slot(_S.UNIT),
    Slot(_S.SMALL, ("moderate",)),
    Slot(_S.SMALL, twist=points.repeated_slice),
    Slot(_S.HIGH_RANK),
    Slot(_S.SMALL, ("halves", "positive")),
    Slot(_S.VECTOR),
    Slot(_S.SMALL, twist=points.far_scale, extreme=True),
    Slot(_S.SMALL, ("zeros", "halves"), twist=points.equal_operands),
    Slot(_S.SMALL, twist=points.zero_operand, forms=(Form.SECOND, Form.VJP, Form.SECOND, Form.JVP)),
    Slot(_S.SMALL),
)
_FORMS = (Form.VJP, Form.VJP, Form.JVP, Form.SECOND, Form.VJP, Form.JVP, Form.SECOND)


def slot_at(cycle: DtypeCycle, index: int, *, pointwise: bool) -> tuple[Slot, str, Form]:
    """The slot, the class of values and the form of a case."""
    slots, visit = _POINTWISE if pointwise else _OTHER, cycle.position_at(index)
    turn, step = divmod(visit, len(slots))
    slot, offset = slots[step], cycle.names.index(cycle.dtype_at(index))
    form = _FORMS[(visit + (offset if visit > 1 else 0)) % len(_FORMS)]
    if slot.forms:
        form = slot.forms[turn % len(slot.forms)]
    elif slot.extreme and form is Form.SECOND:
        form = Form.JVP
    return slot, slot.values[(turn + offset) % len(slot.values)], form
