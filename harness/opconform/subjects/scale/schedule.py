"""The schedule of large cases: which size, axes and values each position of a dtype gets."""

from enum import Enum, auto
from typing import NamedTuple

from opconform.model.cycle import DtypeCycle
from opconform.model.dtypes import DTYPES
from opconform.model.vocabulary import Form
from opconform.spec.spec import Spec

# float32 stops counting at 2^24, and a signed 32-bit index ends at 2^31.
STALL_POWER, _HUGE_POWER = 24, 31


class Values(Enum):
    """What the tiles and marks of an operand hold. All but the first two have exact sums."""

    PLAIN = auto()
    PEAK = auto()  # the greatest and the least value come last
    WHOLE = auto()
    ONES = auto()  # and all indices point at one place
    SPARSE = auto()  # a tile has a single one
    MARKS = auto()  # the tiles are zeros
    CANCELLING = auto()  # the halves of the axis have opposite signs


class Extent(Enum):
    """What is to reach the size of a slot."""

    AXIS = auto()
    PLANE = auto()
    TENSOR = auto()  # by one axis, while the others stay as they were drawn


class Slot(NamedTuple):
    """A sort of case. Its size is at or past two to the ``power``."""

    form: Form
    power: int
    extent: Extent
    values: Values

    @property
    def is_huge(self) -> bool:
        """Whether its cases have billions of elements."""
        return self.power >= _HUGE_POWER


_L, _T, _V = Form.LARGE, Form.THREADS, Values
_AXIS, _PLANE, _TENSOR = Extent

# 16-bit counts and offsets end at 2^15 and 2^16, and float32 stops counting at 2^24. Frameworks
# split work from some 10^4 cheap elements on, as torch does at its GRAIN_SIZE of 2^15.
_CHEAP = (
    Slot(_L, 16, _AXIS, _V.PLAIN),
    Slot(_T, 17, _AXIS, _V.WHOLE),
    Slot(_L, 15, _PLANE, _V.PLAIN),
    Slot(_L, 15, _AXIS, _V.PEAK),
    Slot(_T, 17, _PLANE, _V.PLAIN),
    Slot(_L, 16, _AXIS, _V.WHOLE),
    Slot(_T, 18, _TENSOR, _V.ONES),
    Slot(_L, 16, _PLANE, _V.PEAK),
    Slot(_T, 17, _AXIS, _V.CANCELLING),
    Slot(_L, 16, _AXIS, _V.MARKS),
    Slot(_T, 18, _TENSOR, _V.PEAK),
)
_OF_HALVES = (
    Slot(_L, 16, _PLANE, _V.PLAIN),
    Slot(_T, 17, _AXIS, _V.CANCELLING),
    Slot(_L, 16, _AXIS, _V.ONES),
    Slot(_L, 15, _PLANE, _V.PLAIN),
    Slot(_T, 17, _AXIS, _V.CANCELLING),
    Slot(_L, 16, _AXIS, _V.MARKS),
)
_OF_INDICES = (_CHEAP[0], Slot(_T, 20, _AXIS, _V.ONES), Slot(_L, 24, _AXIS, _V.PEAK))
# What each round of a dtype starts with, before its cheap slots.
_FIRST = {
    "float32": (
        Slot(_L, 16, _AXIS, _V.PLAIN),
        Slot(_T, 20, _AXIS, _V.ONES),
        Slot(_L, 24, _AXIS, _V.ONES),
        Slot(_L, 16, _PLANE, _V.PLAIN),
        Slot(_L, 24, _AXIS, _V.PEAK),
        Slot(_T, 20, _AXIS, _V.WHOLE),
        Slot(_L, 24, _TENSOR, _V.SPARSE),
        Slot(_T, 20, _AXIS, _V.ONES),
        Slot(_L, 24, _PLANE, _V.WHOLE),
    ),
    "float16": (*_OF_HALVES, Slot(_L, 24, _AXIS, _V.MARKS)),
    "bfloat16": _OF_HALVES,
    "int32": _OF_INDICES,
    "int64": (*_OF_INDICES[:2], Slot(_L, 24, _TENSOR, _V.ONES)),
}
_ROUND = 48  # the cases of a dtype after which its first slots come again
_WEIGHTS = {"float32": 6, "float16": 4, "bfloat16": 2, "int32": 2, "int64": 2}
_NARROWEST_FIRST = ("int8", "uint8", "bool", "float16", "float32")


def cycle_for(spec: Spec) -> DtypeCycle:
    return DtypeCycle({name: _WEIGHTS.get(name, 1) for name in spec.dtypes})


def slot_at(spec: Spec, seed: int, dtype: str, position: int, *, pointwise: bool) -> Slot:
    """The slot of a dtype's case. In each round, one of the narrowest has one past 2^31.

    Those take seconds each. A framework's ``pointwise`` ops share their loops, so they take turns.
    """
    rounds, place = divmod(position, _ROUND)
    first = _FIRST.get(dtype, ())
    own = [name for name in _NARROWEST_FIRST if name in spec.dtypes]
    narrowest = [name for name in own if DTYPES[name].itemsize == DTYPES[own[0]].itemsize]
    narrowest.sort(key=lambda name: name not in spec.favoured_dtypes)
    every = 3 if pointwise else 1
    turn, waiting = divmod(seed + rounds + sum(spec.op.encode()), every)
    narrow = narrowest and dtype == narrowest[(seed + rounds) // every % len(narrowest)]
    if narrow and place == len(first) and not waiting:
        return Slot(_L, _HUGE_POWER, (_AXIS, _TENSOR, _PLANE)[turn % 3], _V.PEAK)
    if place < len(first):
        return first[place]
    return _CHEAP[(position + seed + 3 * spec.dtypes.index(dtype)) % len(_CHEAP)]
