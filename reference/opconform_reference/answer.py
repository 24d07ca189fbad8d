"""What a reference function returns when a bare array does not say enough."""

from dataclasses import dataclass
from typing import Any

from numpy.typing import NDArray

Array = NDArray[Any]


@dataclass(frozen=True)
class Answer:
    """One output of an op, with what is known about its accuracy.

    Attributes:
        value: The result. Floats may be wider than the op's result dtype.
        error: The absolute error that an honest implementation may make in each element before
            its last rounding. The ``bound`` accuracy model needs it.
        undefined: True for the elements whose result no standard defines.
        also: Other results that are as right as ``value``, element by element.
        may_raise: Whether a framework may refuse the whole call, as on integer division by zero.
    """

    value: Array
    error: Array | None = None
    undefined: Array | None = None
    also: tuple[Array, ...] = ()
    may_raise: bool = False
